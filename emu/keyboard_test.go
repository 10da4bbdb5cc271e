package emu_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/emu"
	"com86/emu/cpu"
	"com86/internal/testkit"
	"com86/scenario"
)

func TestKeyboard(t *testing.T) {
	for name, c := range testkit.Cases(t, "keyboard") {
		t.Run(name, func(t *testing.T) { play(t, newMachine(t, c.Image, emu.Options{MaxSteps: 1e8}), c.Script) })
	}
}

func TestHandlersDoNotAlarmTheSanitizer(t *testing.T) {
	cases := testkit.Cases(t, "keyboard")
	for _, name := range []string{"make-and-break-codes", "a-hook-that-chains", "a-key-is-not-held-back", "a-handler-of-the-mouse"} {
		c := cases[name]
		play(t, newMachine(t, c.Image, emu.Options{Setup: scenario.Setup{Sanitize: true}}), c.Script)
	}
}

// hopping moves to a new machine after every few steps, with or without an observer.
type hopping struct {
	*emu.Machine
	t        *testing.T
	machines [2]*emu.Machine
	plain    *emu.Machine
}

func (h *hopping) Send(event scenario.Event) error {
	require.NoError(h.t, h.plain.Send(event))
	h.Begin(event)
	for hop, done := 0, false; !done; hop++ {
		snapshot := h.Snapshot()
		h.Machine = h.machines[hop%2]
		h.Restore(snapshot)
		var err error
		done, err = h.Step(uint64(1 + hop*hop%1999))
		require.NoError(h.t, err)
	}
	require.Equal(h.t, h.plain.Position(), h.Position(), "after %v", event)
	require.Equal(h.t, h.plain.Fingerprint(), h.Fingerprint(), "after %v", event)
	return nil
}

func TestInputDependsOnNeitherSnapshotsNorObservers(t *testing.T) {
	for name, c := range testkit.Cases(t, "keyboard") {
		t.Run(name, func(t *testing.T) {
			image := c.Image
			h := &hopping{t: t, plain: newMachine(t, image, emu.Options{})}
			h.machines = [...]*emu.Machine{newMachine(t, image, emu.Options{}), newMachine(t, image, emu.Options{Coverage: &emu.Coverage{}})}
			h.Machine = h.machines[0]
			require.NoError(t, playScript(t, h, c.Script))
		})
	}
}

// The names of keys and the BIOS's layout are two tables, written apart.
func TestEveryKeyArrivesAsItself(t *testing.T) {
	const reads = "again: mov ah, 10h | int 16h | mov bx, ax | inc cx | jmp again"
	for _, program := range []string{reads, "mov dx, hook | mov ax, 2515h | int 21h | " + reads + " | hook: iret"} {
		m := newMachine(t, com(t, program), emu.Options{})
		require.NoError(t, m.Send(scenario.Resume()))
		typed := 0
		for value := range 1 << 16 {
			key := scenario.Key(value)
			if down, _ := key.Codes(); down == nil || key.IsShift() {
				continue
			}
			count := m.CPU().Reg(cpu.CX)
			require.NoError(t, m.Send(scenario.Press(key)))
			require.Equal(t, [2]uint16{uint16(key), count + 1}, [2]uint16{m.CPU().Reg(cpu.BX), m.CPU().Reg(cpu.CX)}, "%v", key)
			typed++
		}
		assert.Greater(t, typed, 450)
	}
}

func TestCtrlBreak(t *testing.T) {
	program := `mov dx, hook | mov ax, 251Bh | int 21h | mov ah, 0 | int 16h | add al, ah | add al, [count] | mov ah, 4Ch | int 21h
		hook: inc byte [cs:count] | iret | count: db 6`
	play(t, newMachine(t, com(t, program), emu.Options{}), "key Ctrl+Break\nexpect exit 7")
}

func TestAGameThatWatchesTheRingGetsKeys(t *testing.T) {
	program := `mov ax, 40h | mov es, ax | frame: hlt | hlt | inc si | mov ax, [es:1Ah] | cmp ax, [es:1Ch] | je frame
		mov ax, 4C01h | int 21h`
	m := newMachine(t, com(t, program), emu.Options{})
	play(t, m, "key a\nexpect exit 1")
	assert.Less(t, m.Ticks(), uint64(20))
}

func TestADelayUnderAKeyboardHookIsNotRest(t *testing.T) {
	program := `mov dx, hook | mov ax, 2509h | int 21h | mov ax, 40h | mov es, ax | delay: cmp word [es:6Ch], 30 | jb delay
		mov ax, 4C03h | int 21h | hook: iret`
	play(t, newMachine(t, com(t, program), emu.Options{}), "expect exit 3")
}

func TestMisuseOfKeysIsNamed(t *testing.T) {
	hold, release, press := scenario.Hold, scenario.Release, scenario.Press
	var tooMany, unread []scenario.Event
	for char := range byte(16) {
		tooMany = append(tooMany, hold(scenario.KeyFor('a'+char)))
		unread = append(unread, press(scenario.Enter))
	}
	for want, events := range map[string][]scenario.Event{
		"Shift is already held":   {hold(scenario.Shift), hold(scenario.Shift)},
		"Esc is not held":         {release(scenario.Esc)},
		"é cannot be held":        {hold(scenario.KeyFor(0x82))},
		"at most 8 keys":          tooMany[:9],
		"keyboard buffer is full": unread,
		"Ctrl+Alt+Del":            {hold(scenario.Ctrl), hold(scenario.Alt), press(0x5300)},
	} {
		m := newMachine(t, com(t, "jmp $"), emu.Options{})
		last := len(events) - 1
		for _, event := range events[:last] {
			require.NoError(t, m.Send(event))
		}
		assert.ErrorContains(t, m.Send(events[last]), want)
	}
}

func TestAProgramThatReadsThePortMayLeaveTheRingFull(t *testing.T) {
	m := newMachine(t, com(t, "again: in al, 60h | dec al | jnz again | ret"), emu.Options{})
	play(t, m, "type \"more keys than the buffer holds\"\nkey Esc\nexpect exit 0")
}

type stepCounter struct{ steps uint64 }

func (c *stepCounter) Observe(step *cpu.Step) error {
	if step.Length > 0 {
		c.steps++
	}
	return nil
}

func TestWatchedTicksLeaveAnObserverInPlace(t *testing.T) {
	m := newMachine(t, com(t, "mov bx, 10 | again: loop $ | dec bx | jnz again | ret"), emu.Options{})
	counter := &stepCounter{}
	m.AddObserver(counter)
	play(t, m, "expect exit 0")
	assert.Equal(t, m.Position(), counter.steps)
}
