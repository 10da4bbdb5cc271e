package emutest_test

import (
	"bytes"
	"fmt"
	"image/gif"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/emu/emutest"
	"com86/internal/testkit"
)

func TestRunScriptFindsItsProgramInAnyCase(t *testing.T) {
	dir := t.TempDir()
	testkit.WriteFile(t, dir, "echo.com", echoForEver)
	require.NoError(t, emutest.RunScript(t.Context(), testkit.WriteFile(t, dir, "a.scn", []byte("program ECHO.COM\nkey x\nexpect \"x\"")), nil))
	require.ErrorContains(t, emutest.RunScript(t.Context(), testkit.WriteFile(t, dir, "b.scn", []byte("expect running")), nil), "no program line")
}

// updated plays a script with Update, and returns a file that it has written.
func updated(t *testing.T, text string, image []byte, name string) []byte {
	t.Helper()
	dir := t.TempDir()
	testkit.WriteFile(t, dir, "s.scn", []byte(text))
	emutest.Run(t, emutest.Params{Dir: dir, Image: image, Update: true})
	written, err := os.ReadFile(filepath.Join(dir, name))
	require.NoError(t, err)
	return written
}

// dotsThenDone polls the keyboard while it prints a dot at each tick.
const dotsThenDone = `
	mov cx, 12
dot:	hlt
	mov ah, 1
	int 16h
	mov ax, 0E00h + '.'
	int 10h
	loop dot
	mov ah, 9
	mov dx, done
	int 21h
	ret
done:	db "Done$"`

func TestAnUpdateWaitsForAnAnimation(t *testing.T) {
	written := updated(t, "expect screen want.txt", testkit.COM(t, dotsThenDone), "want.txt")
	assert.Equal(t, "............Done\n", string(written))
}

func TestARecordingHasWhatHappensBetweenEvents(t *testing.T) {
	written := updated(t, "record a.gif\nwait 20\nexpect exit 0", testkit.COM(t, dotsThenDone), "a.gif")
	animation, err := gif.DecodeAll(bytes.NewReader(written))
	require.NoError(t, err)
	assert.GreaterOrEqual(t, len(animation.Image), 6)
}

func TestScriptsLookInsideTheMachine(t *testing.T) {
	dir := t.TempDir()
	testkit.WriteFile(t, dir, "sum.com", testkit.COM(t, `
	jmp short start
result:	dw 0
start:	mov ax, 0E00h + 'a'
	int 10h
	mov cx, 30
scroll:	mov al, 10
	int 10h
	loop scroll
	mov word [result], 12
	mov bx, 1234h
	mov ax, 4C00h
	int 21h`))
	testkit.WriteFile(t, dir, "sum.map", []byte("com86 map 1\nsymbol 0102 2 var result\n"))
	for passes, fails := range map[string]string{
		"memory result 0C 00": "memory result 0D", "register BX 1234": "register BX 0", `output line "a"`: `"a"`,
	} {
		err := emutest.RunScript(t.Context(), testkit.WriteFile(t, dir, "s.scn", []byte("program SUM.COM\nexpect "+passes)), nil)
		require.NoError(t, err)
		err = emutest.RunScript(t.Context(), testkit.WriteFile(t, dir, "s.scn", []byte("program SUM.COM\nexpect "+fails)), nil)
		assert.ErrorContains(t, err, "s.scn:2: expect "+fails)
	}
}

func BenchmarkScript(b *testing.B) {
	for _, events := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(events), func(b *testing.B) {
			path := testkit.WriteFile(b, b.TempDir(), "long.scn", []byte(strings.Repeat("key x\nexpect \"x\"\n", events)))
			for b.Loop() {
				require.NoError(b, emutest.RunScript(b.Context(), path, echoForEver))
			}
		})
	}
}
