package dos_test

import (
	"bytes"
	"encoding/binary"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/emu/cpu"
	"com86/emu/internal/dos"
)

// exe puts a header before code that does not mind where it lies.
func exe(t *testing.T, program string) []byte {
	header, err := binary.Append(nil, binary.LittleEndian, [16]uint16{'Z'<<8 | 'M', 0, 1, 0, 2, 0x20, 0x20, 0, 0x400})
	require.NoError(t, err)
	return append(header, assemble(t, program)...)
}

func TestEndingsThatWouldCrashDOSAreNamed(t *testing.T) {
	for program, want := range map[string]string{
		"int 20h":                              "INT 20h or function 00h with CS at 01A2, away from the PSP at 0192, would crash DOS: an .EXE ends by INT 21h function 4Ch",
		"do 0":                                 "away from the PSP",
		"mov word [0Ah], 0":                    "its PSP overwritten: DOS would jump to F000:0000",
		"mov byte [18h], 9 | do 100h":          "handle 0 is closed",
		"push ds | mov ax, 5 | push ax | retf": "CALL 5",
		"mov ax, 4310h | int 2Fh":              "INT 2Fh function 43h, subfunction 10h",
		"do 0F00h":                             "INT 21h function 0Fh",
		"do 440Dh":                             "INT 21h function 44h, subfunction 0Dh",
	} {
		assert.ErrorContains(t, load(t, dos.Config{}, dos.Command{Image: exe(t, program)}).run(""), want, program)
	}
	assert.NoError(t, load(t, dos.Config{}, dos.Command{Image: exe(t, "push ds | xor ax, ax | push ax | retf")}).run(""))
	assert.ErrorContains(t, start(t, dos.Config{}, `on 4B00h, "z:\command.com"`).run(""), "there is no shell")
}

func TestArgumentsBecomeFCBs(t *testing.T) {
	for tail, want := range map[string]struct{ first, second, ax string }{
		"":                        {"\x00           ", "\x00           ", "0"},
		" *.c a*b.?":              {"\x00????????C  ", "\x00A???????" + "?  ", "0"},
		" c:longer-name.text,q:b": {"\x03LONGER-NTEX", "\x11B          ", "FF00"},
		` a:\dir\file next`:       {"\x01           ", "\x00NEXT       ", "FF"},
	} {
		r := load(t, msDOS, dos.Command{Image: assemble(t, "note ax"), Tail: []byte(tail)})
		var fcbs [28]byte
		r.CPU.Read(cpu.Address{Segment: r.Program.PSP, Offset: 0x5C}.Linear(), fcbs[:])
		assert.Equal(t, want.first, string(fcbs[:12]), tail)
		assert.Equal(t, want.second, string(fcbs[16:]), tail)
		assert.Equal(t, want.ax, r.finish(t, ""), tail)
	}
}

func TestALargeEnvironmentMovesTheProgramUp(t *testing.T) {
	variables := []byte("A=" + strings.Repeat("x", 30_000) + "\x00\x00")
	r := load(t, dos.Config{}, dos.Command{Image: assemble(t, `do 0200h, 0, 0, "!"`), Environment: variables})
	r.finish(t, "")
	assert.Equal(t, "!", r.printed())
	got := make([]byte, len(variables)+11)
	r.CPU.Read(uint32(r.CPU.PeekWord(cpu.Address{Segment: r.Program.PSP, Offset: 0x2C}))*16, got)
	assert.Equal(t, string(variables)+"\x01\x00C:\\P.COM\x00", string(got))
}

func TestChildren(t *testing.T) {
	const parent = `%macro exec 1 | jmp %%over | %%path: db %1, 0 | %%over: mov [block+4], cs | do 4B00h, block, 0, %%path | outcome | %endmacro
		jmp main | block: dw 0, 80h, 0, 0, 0, 0, 0 | main: mov sp, 0FFEh | do 4A00h, 100h | `
	for name, c := range map[string]struct{ program, keys, notes string }{
		"the result is told once":    {`exec "seven.exe" | do 4D00h | note ax | do 4D00h | note ax`, "", "0 7 0"},
		"Ctrl+C ends only the child": {`exec "key.com" | do 4D00h | note ax`, "\x03", "0 100"},
		"what is no program":         {`exec "bad.exe" | exec "d" | exec "x\key.com" | do 4B02h | outcome`, "", "B 5 3 1"},
		"a .COM in little memory": {`do 4800h, -1 | sub bx, 100h | mov ah, 48h | int 21h | exec "stack.com"
			do 4800h, 0F0h | exec "stack.com" | do 4800h, -1 | note bx`, "", "FBE 0 8 E"},
		"an environment of its own": {`do 4800h, 801h | mov [block], ax | mov es, ax | xor di, di | mov cx, 4008h | mov ax, "BB" | rep stosw | push cs | pop es
			exec "env.com" | mov es, [block] | mov word [es:3], 0 | push cs | pop es | exec "env.com"`, "", "A 4242 0"},
		"grandchildren until memory ends": {`exec "self.com" | do 4D00h | note ax | do 4800h, -1 | note bx`, "", "0 9 9D6C"},
	} {
		r := start(t, msDOS, parent+c.program)
		r.install(t, "SEVEN.EXE", exe(t, "do 4C07h"))
		r.install(t, "KEY.COM", assemble(t, "do 0800h | note ax"))
		r.install(t, "STACK.COM", assemble(t, "note sp"))
		r.install(t, "ENV.COM", assemble(t, "mov ds, [2Ch] | note [0]"))
		r.install(t, "SELF.COM", assemble(t, `do 4A00h, 1000h | jc last | do 4B00h, block, 0, name | do 4D00h | inc ax | mov ah, 4Ch | int 21h
			last: do 4C00h | name: db "self.com", 0 | block: times 7 dw 0`))
		r.install(t, "BAD.EXE", bytes.Repeat([]byte("MZ"), 20))
		r.install(t, `D\X`, nil)
		assert.Equal(t, c.notes, r.finish(t, c.keys), name)
	}
}
