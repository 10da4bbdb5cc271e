package terminal

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gdamore/tcell/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/emit/duel"
	"com86/emu/emutest"
	"com86/internal/result"
	"com86/internal/run"
	"com86/internal/script"
	"com86/internal/testkit"
)

func TestKeys(t *testing.T) {
	for want, key := range map[string]*tcell.EventKey{
		"é": tcell.NewEventKey(tcell.KeyRune, 'é', 0), "]": tcell.NewEventKey(tcell.KeyRune, ']', 0),
		"Enter": tcell.NewEventKey(tcell.KeyEnter, 0, 0), "Esc": tcell.NewEventKey(tcell.KeyEsc, 0, 0),
		"Backspace": tcell.NewEventKey(tcell.KeyBackspace2, 0, 0), "Shift+Tab": tcell.NewEventKey(tcell.KeyBacktab, 0, 0),
		"Up": tcell.NewEventKey(tcell.KeyUp, 0, tcell.ModShift), "Del": tcell.NewEventKey(tcell.KeyDelete, 0, 0),
		"Ctrl+C": tcell.NewEventKey(tcell.KeyCtrlC, 0, tcell.ModCtrl), "Alt+X": tcell.NewEventKey(tcell.KeyRune, 'x', tcell.ModAlt),
		"Shift+F2": tcell.NewEventKey(tcell.KeyF2, 0, tcell.ModShift),
	} {
		got, ok := translate(key, 0)
		assert.True(t, ok, want)
		assert.Equal(t, want, got.String())
	}
}

// scripted is a terminal whose user has acted already.
type scripted struct {
	tcell.SimulationScreen
	events   []tcell.Event
	restored bool
}

func (s *scripted) ChannelEvents(to chan<- tcell.Event, _ <-chan struct{}) {
	for _, event := range s.events {
		to <- event
	}
}

func (s *scripted) Fini() { s.restored = true }

func playThrough(t *testing.T, image []byte, events ...tcell.Event) (recorded string, err error) {
	session, err := New(t.Context(), run.Spec{Program: run.Program{Image: image}}, script.Settings{Program: "A.COM"})
	require.NoError(t, err)
	screen := &scripted{SimulationScreen: tcell.NewSimulationScreen(""), events: events}
	err = session.Play(screen)
	assert.True(t, screen.restored)
	return session.Recording.Script(), err
}

func TestARecordingPasses(t *testing.T) {
	program, err := duel.Build()
	require.NoError(t, err)
	script, err := playThrough(t, program.Image, tcell.NewEventKey(tcell.KeyRune, '1', 0), tcell.NewEventMouse(28, 11, tcell.ButtonPrimary, 0),
		tcell.NewEventMouse(28, 11, 0, 0), tcell.NewEventKey(tcell.KeyRune, '9', 0), tcell.NewEventKey(tcell.KeyEsc, 0, 0))
	require.NoError(t, err)
	assert.Regexp(t, `(?s)key 1\n.*click 28 11\n.*Yellow to move.*key Esc\nexpect exit 0\n$`, script)
	dir := t.TempDir()
	require.NoError(t, emutest.RunScript(t.Context(), testkit.WriteFile(t, dir, "a.scn", []byte(script)), program.Image))
	var failure *result.Finding
	changed := testkit.WriteFile(t, dir, "b.scn", []byte(strings.Replace(script, "key 9", "key 8", 1)))
	assert.ErrorAs(t, emutest.RunScript(t.Context(), changed, program.Image), &failure)
}

// watchesKeys does something at each tick while a key is down. At Esc it exits with the count of presses.
const watchesKeys = `
	mov ax, 2509h
	mov dx, handler
	int 21h
idle:	hlt
	mov al, [last]
	cmp al, 1
	je quit
	test al, 80h
	jnz idle
	%s
	jmp idle
quit:	mov al, [presses]
	mov ah, 4Ch
	int 21h
handler: push ax
	in al, 60h
	mov [cs:last], al
	cmp al, 80h
	adc byte [cs:presses], 0
	mov al, 20h
	out 20h, al
	pop ax
	iret
last:	db 80h
presses: db 0
moved:	dw 0`

func TestKeysAreHeldForAProgramThatTakesTheInterrupt(t *testing.T) {
	right, esc := tcell.NewEventKey(tcell.KeyRight, 0, 0), tcell.NewEventKey(tcell.KeyEsc, 0, 0)
	for whileDown, want := range map[string]string{
		"inc word [moved]": "hold Right release Right hold Esc expect exit 2",
		"nop":              "hold Right release Right hold Right release Right hold Esc expect exit 3",
	} {
		image := testkit.COM(t, fmt.Sprintf(watchesKeys, whileDown))
		script, err := playThrough(t, image, right, right, esc)
		require.NoError(t, err)
		withoutWaits := regexp.MustCompile(`wait \d+`).ReplaceAllString(script, "")
		assert.Equal(t, strings.Fields("program A.COM "+want), strings.Fields(withoutWaits), whileDown)
		assert.NoError(t, emutest.RunScript(t.Context(), testkit.WriteFile(t, t.TempDir(), "a.scn", []byte(script)), image))
	}
}

func TestKeysThatAreNeverReadStopNothing(t *testing.T) {
	const untilClick = `
idle:	hlt
	%s
	mov ax, 5
	xor bx, bx
	int 33h
	test bx, bx
	jz idle
	ret
chain:	jmp 0:0`
	const hook = `
	mov ax, 3509h
	int 21h
	mov [chain+1], bx
	mov [chain+3], es
	mov ax, 2509h
	mov dx, chain
	int 21h`
	events := slices.Repeat([]tcell.Event{tcell.NewEventKey(tcell.KeyRune, 'a', 0)}, 16)
	events = append(events, tcell.NewEventKey(tcell.KeyRune, 'é', 0), tcell.NewEventMouse(1, 1, tcell.ButtonPrimary, 0))
	for name, source := range map[string]string{
		"waiting":  fmt.Sprintf(untilClick, ""),
		"animated": fmt.Sprintf(untilClick, "inc si"),
		"hooked":   hook + fmt.Sprintf(untilClick, ""),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			script, err := playThrough(t, testkit.COM(t, source), events...)
			require.NoError(t, err)
			assert.Contains(t, script, "click 1 1")
		})
	}
}

func TestOneKeyLeavesAnEndlessLoop(t *testing.T) {
	_, err := playThrough(t, []byte{0xFA, 0xEB, 0xFE}, tcell.NewEventKey(tcell.KeyCtrlRightSq, 0, tcell.ModCtrl))
	assert.NoError(t, err)
}

func TestAStopRestoresTheTerminal(t *testing.T) {
	_, err := playThrough(t, []byte{0xCD, 0x13})
	assert.ErrorContains(t, err, "INT 13h")
}
