package dosbox_test

import (
	"bytes"
	"io/fs"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/dosbox"
	"com86/internal/script"
	"com86/internal/testkit"
	"com86/scenario"
)

// assemble builds a .COM from lines that | may also separate. It has the macro
// "call21 AX, BX, CX, DX", of which the last three may be left out.
func assemble(t *testing.T, source string) []byte {
	t.Helper()
	const macro = "%macro call21 1-4 0,0,0 | mov ax, %1 | mov bx, %2 | mov cx, %3 | mov dx, %4 | int 21h | %endmacro |"
	return testkit.COM(t, strings.ReplaceAll(macro+source, "|", "\n"))
}

func sendAll(t *testing.T, machine scenario.Machine, events ...scenario.Event) {
	t.Helper()
	for _, event := range events {
		require.NoError(t, machine.Send(event), "%v", event)
	}
}

func typeText(t *testing.T, machine scenario.Machine, text string) {
	t.Helper()
	for _, char := range []byte(text) {
		sendAll(t, machine, scenario.Press(scenario.KeyFor(char)))
	}
}

func outputOf(t *testing.T, machine scenario.Machine) string {
	t.Helper()
	output, err := machine.Output().Since(0)
	require.NoError(t, err)
	var codes []byte
	for _, char := range output {
		codes = append(codes, char.Code)
	}
	return string(codes)
}

func registersOf(t *testing.T, machine scenario.Machine) scenario.Registers {
	t.Helper()
	registers, err := machine.Registers()
	require.NoError(t, err)
	return registers
}

func memoryOf(t *testing.T, machine scenario.Machine, segment, offset uint16, size int) string {
	t.Helper()
	memory := make([]byte, size)
	require.NoError(t, machine.ReadMemory(segment, offset, memory))
	return string(memory)
}

func TestOutputHasEachPrintedCharacterOnce(t *testing.T) {
	t.Parallel()
	session := start(t, assemble(t, `
		call21 0200h, 0, 0, "a" | call21 0600h, 0, 0, "b" | call21 0900h, 0, 0, text | call21 4000h, 2, 2, text
		mov al, "e" | int 29h | mov ax, 0E07h | int 10h | mov ax, 0A58h | mov cx, 1 | int 10h
		call21 0100h | call21 0800h | call21 0A00h, 0, 0, line | call21 3F00h, 0, 9, line
		call21 3C00h, 0, 0, name | xchg bx, ax | call21 4000h, bx, 2, text | call21 4600h, bx, 1
		call21 0900h, 0, 0, text | call21 0200h, 0, 0, "!" | ret
		text: db "cd$" | name: db "OUT.TXT", 0 | line: db 9`), dosbox.Options{})
	sendAll(t, session, scenario.Resume())
	assert.Equal(t, 1, session.Observe().Bells)
	typeText(t, session, "\n-gx\bh\ni\n")
	assert.Equal(t, "abcdcde\a\r\ngx\b \bh\ri\r\n", outputOf(t, session))
	redirected, err := session.ReadFile("out.txt")
	require.NoError(t, err)
	assert.Equal(t, "cdcd!", string(redirected))
}

func TestLongOutputIsWhole(t *testing.T) {
	t.Parallel()
	session := start(t, assemble(t, `mov di, 1000h | mov cx, 9000 | mov al, "x" | rep stosb | call21 4000h, 1, 9000, 1000h
		mov si, 3000 | next: mov al, "y" | int 29h | dec si | jnz next | ret`), dosbox.Options{})
	sendAll(t, session, scenario.Resume())
	assert.Equal(t, strings.Repeat("x", 9000)+strings.Repeat("y", 3000), outputOf(t, session))
}

func TestRegistersAndMemory(t *testing.T) {
	t.Parallel()
	session := start(t, assemble(t, `mov si, 1111h | mov di, 2222h | mov bp, 3333h | push si | call21 0800h, 4, 5, 6
		mov [200h], al | mov word [0FFFFh], 0 | stc | call21 4C07h, 8`), dosbox.Options{})
	const psp = 0x192
	assert.EqualValues(t, psp, session.BaseSegment(), "as without a launcher")
	assert.Equal(t, "\xBE\x11\x11", memoryOf(t, session, psp, 0x100, 3), "before the start")
	_, err := session.Registers()
	require.ErrorContains(t, err, "started")

	sendAll(t, session, scenario.Resume())
	assert.Equal(t, scenario.Registers{
		AX: 0x0800, BX: 4, CX: 5, DX: 6, SI: 0x1111, DI: 0x2222, BP: 0x3333, SP: 0xFFFC,
		CS: psp, DS: psp, ES: psp, SS: psp, IP: 0x118, Flags: 0xF202,
	}, registersOf(t, session))

	typeText(t, session, "k")
	last := registersOf(t, session)
	assert.Equal(t, []uint16{0x4C07, 8, 0xF203}, []uint16{last.AX, last.BX, last.Flags})
	assert.Equal(t, "k", memoryOf(t, session, psp, 0x200, 1), "after the exit")
	whole := memoryOf(t, session, psp, 0xFFFF, 0x10000)
	assert.Equal(t, "\x00\xCD\x20", whole[:3], "offsets wrap")
	assert.Equal(t, "k", whole[0x201:0x202])
}

func TestBaseSegmentOfAnEXE(t *testing.T) {
	t.Parallel()
	session := start(t, testkit.SampleEXE(t), dosbox.Options{})
	assert.Equal(t, "far data$", memoryOf(t, session, session.BaseSegment(), 0, 9))
}

// listFiles prints the names in each drive's root, but for DOSBox's own Z.
const listFiles = `
	drive: call21 4E00h, 0, 16h, pattern | jc next
	found: cmp byte [9Eh], "." | je more | mov al, [pattern] | int 29h | mov si, 9Eh
	name: lodsb | int 29h | test al, al | jnz name | more: call21 4F00h | jnc found
	next: inc byte [pattern] | cmp byte [pattern], "Z" | jb drive | ret
	pattern: db "A:\*.*", 0`

func TestProgramSeesOnlyItsOwnFiles(t *testing.T) {
	t.Parallel()
	session := start(t, assemble(t, listFiles), dosbox.Options{
		Name:  "my list.com",
		Drive: []scenario.File{{Path: "DATA", Folder: true}, {Path: `DATA\A.TXT`}, {Path: "B.TXT"}},
	})
	sendAll(t, session, scenario.Resume())
	assert.ElementsMatch(t, []string{"CDATA", "CB.TXT", "CPROGRAM.COM", ""}, strings.Split(outputOf(t, session), "\x00"))
}

func TestNameAndEnvironment(t *testing.T) {
	t.Parallel()
	long := "LONG=" + strings.Repeat("x", scenario.MaxEnvironment-100)
	session := start(t, assemble(t, "ret"), dosbox.Options{Name: "exit&dir.com", Env: []string{"level=3\nmount d .", long}})
	psp := memoryOf(t, session, session.BaseSegment(), 0x2C, 2)
	want := "PATH=Z:\\\x00COMSPEC=Z:\\COMMAND.COM\x00LEVEL=3\nmount d .\x00" + long + "\x00\x00\x01\x00C:\\EXIT&DIR.COM\x00"
	assert.Equal(t, want, memoryOf(t, session, uint16(psp[1])<<8|uint16(psp[0]), 0, len(want)))
	sendAll(t, session, scenario.Resume())
	assert.Equal(t, scenario.Exited, session.Observe().State)
}

func TestFilesAreReadWhileOpen(t *testing.T) {
	t.Parallel()
	original := []byte("old text")
	modified := time.Date(1991, 6, 11, 5, 0, 0, 0, time.UTC)
	session := start(t, assemble(t, `call21 3D02h, 0, 0, name | xchg bx, ax | call21 5700h, bx | mov si, cx | mov di, dx
		call21 4000h, bx, 3, new | call21 0800h | ret | name: db "data\a.txt", 0 | new: db "new"`),
		dosbox.Options{Drive: []scenario.File{{Path: `DATA\A.TXT`, Data: original, Modified: modified}}})
	sendAll(t, session, scenario.Resume())
	content, err := session.ReadFile(`c:\data/A.txt`)
	require.NoError(t, err)
	assert.Equal(t, "new text", string(content))
	assert.Equal(t, "old text", string(original))
	registers := registersOf(t, session)
	assert.Equal(t, []uint16{5 << 11, 11<<9 | 6<<5 | 11}, []uint16{registers.SI, registers.DI}, "the file's time and date")

	for _, path := range []string{"NONE.TXT", "DATA", `..\dosbox.conf`, `..\launcher\RECORDS`} {
		_, err = session.ReadFile(path)
		assert.ErrorIs(t, err, fs.ErrNotExist, path)
	}
	_, err = session.ReadFile("data")
	assert.ErrorIs(t, err, scenario.ErrFolder)
}

// runChild starts CHILD.COM, prints its exit code as a digit, calls INT 60h if
// that is hooked, and ends with 9 after a key.
const runChild = `
	mov sp, 1000h | call21 4A00h, 100h | mov [block+4], cs | call21 4B00h, block, 0, name
	call21 4D00h | add al, "0" | int 29h | call21 3560h | mov ax, es | test ax, ax | jz none | int 60h
	none: call21 0800h | call21 4C09h | name: db "CHILD.COM", 0 | block: dw 0, 80h, 0, 0, 0, 0, 0`

func TestChildrenDoNotConfuseTheLauncher(t *testing.T) {
	for name, c := range map[string]struct{ child, output string }{
		"a child that ends": {`call21 0100h | call21 4C03h`, "a3"},
		"a child that stays": {`call21 0100h | call21 2560h, 0, 0, handler | call21 3104h, 0, 0, 20h
			handler: mov al, "R" | int 29h | iret`, "a4R"},
		"a child that stays and hooks DOS": {`call21 0100h | call21 3521h | mov [old], bx | mov [old+2], es
			call21 2521h, 0, 0, dos | mov dx, 200h | int 27h
			dos: cmp ah, 8 | jne on | push ax | mov al, "H" | int 29h | pop ax | on: jmp far [cs:old] | old: dd 0`, "a0H"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			session := start(t, assemble(t, runChild), dosbox.Options{Drive: []scenario.File{{Path: "CHILD.COM", Data: assemble(t, c.child)}}})
			base := session.BaseSegment()
			sendAll(t, session, scenario.Resume())
			assert.Greater(t, registersOf(t, session).CS, base, "the child waits")
			_, err := session.ReadFile("CHILD.COM")
			require.NoError(t, err)
			typeText(t, session, "a")
			assert.Equal(t, scenario.Waiting, session.Observe().State)
			typeText(t, session, "b")
			assert.Equal(t, c.output, outputOf(t, session))
			assert.Equal(t, 9, session.Observe().ExitCode)
			assert.Equal(t, []uint16{base, base}, []uint16{session.BaseSegment(), registersOf(t, session).CS})
		})
	}
}

func TestReplayStartsEachPathAfresh(t *testing.T) {
	t.Parallel()
	// It prints whether it finds a trace of an earlier run. Key f leaves a file, and any key hooks INT 9 and changes memory.
	session := start(t, assemble(t, `call21 3D00h, 0, 0, name | mov al, "n" | jc new | mov al, "o" | new: add al, [8000h] | int 29h
		call21 0100h | inc byte [8000h] | cmp al, "f" | jne hook | call21 3C00h, 0, 0, name
		hook: call21 2509h, 0, 0, deaf | call21 0800h | deaf: iret | name: db "TRACE", 0`), dosbox.Options{})
	var paths [][]scenario.Event
	for _, char := range []byte("abfc") {
		paths = append(paths, []scenario.Event{scenario.Press(scenario.KeyFor(char))})
	}
	var outputs [][]byte
	require.NoError(t, session.Replay(paths, func(_, event int, _ *scenario.Observation) error {
		if event < 0 {
			assert.ErrorContains(t, session.ReadMemory(0, 0, make([]byte, 1)), "end of a replayed path")
		} else {
			outputs = append(outputs, []byte(outputOf(t, session)))
		}
		return nil
	}))
	assert.Equal(t, "na nb nf nc", string(bytes.Join(outputs, []byte(" "))))
}

// playScript returns the line that fails, if one does.
func playScript(t *testing.T, machine scenario.Machine, text string) error {
	t.Helper()
	parsed, err := script.Parse("test.scn", text)
	require.NoError(t, err)
	failure, err := parsed.Play(t.Context(), machine, script.PlayOptions{})
	if failure != nil {
		return failure
	}
	return err
}
