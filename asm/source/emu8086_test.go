package source_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/asm/source"
)

// looseSources each leave 7 in BX.
var looseSources = []string{
	"mov bx, 7",
	"org 100h | data segment | n dw 7 | data ends | code segment | go: mov ax, data | mov ds, ax | mov bx, n | code ends | end go",
	"org 100h | mov si, 2 | mov bx, n+si | ret | n dw 1, 7",
	"org 100h | mov bx, n | hlt | mov bx, 1 | n dw 7",
	"org 100h | mov bx, n | n dw 7",
	"org 100h | mov bx, 7 | jmp done | mov bx, 1 | done: | text: db 'data, not code'",
	"#make_COM# | name \"x\" | org 100h | .data | n dw 0111b | .code | mov ax, @data | mov ds, ax | mov bx, n | ret",
	".model small | .data | n dw 7 | .code | main proc | mov ax, data | mov ds, ax | mov bx, n | endp | end code",
	".model small | .stack | .code | main proc | mov bx, 7 | ret",
	".model small | .data | n dw 7 | .code | org 100h | go: mov bx, n | ret | end go",
	"data segment | n dw 0x7 | ends | stack segment | dw 16 dup(0) | ends | code segment | go: mov ax, data | mov ds, ax | mov bx, n | ends | end go",
	"org 100h | mov [300h], 7 | mov [301h], 0 | mov w.[302h], 1 | mov bx, [300h] | ret",
	"org 100h | mov si, 0000_0111b | lea bx, si | jmp over: | text dw 'a long string' | over: ret",
	"org 100h | lea bx, [si+7] | add bx, di | add bx, dx | add bx, bp | ret",
	"org 100h | mov bx, 7 << 2 | shr bx, 2 | pusha | popa | late | ret | late macro | nop | late endm",
}

func TestEmu8086sProgramsRunAndEndWithTheirRegisters(t *testing.T) {
	for _, text := range looseSources {
		_, machine := run(t, build(t, source.Emu8086, text), "")
		r, err := machine.Registers()
		require.NoError(t, err)
		assert.EqualValues(t, 7, r.BX, text)
		assert.Zero(t, machine.Observe().ExitCode, text)
	}
}

const library = " | ret | DEFINE_SCAN_NUM | DEFINE_PRINT_NUM | DEFINE_PRINT_NUM_UNS | DEFINE_PRINT_STRING | DEFINE_GET_STRING | DEFINE_PTHIS | DEFINE_CLEAR_SCREEN | buffer db 9 dup(1)"

var librarySamples = []struct{ code, keys, screen string }{
	{"print 'a, b' | putc 'c' | printn \"d\" | printn | gotoxy 2, 3 | cursoroff | cursoron | putc 65", "", "a, bcd\n\n\n  A\n"},
	{"mov ax, -32768 | call print_num | call print_num_uns | mov ax, 0 | call print_num", "", "-32768327680\n"},
	{"call scan_num | printn | mov ax, cx | call print_num", "-1x29\b3\r", "-123\n-123\n"},
	{"call scan_num | printn | mov ax, cx | call print_num_uns", "655369\r", "6553\n6553\n"},
	{"lea di, buffer | mov dx, 4 | call get_string | mov si, di | call print_string", "\bax\bbcd\r", "abcabc\n"},
	{"print 'gone' | call clear_screen | call pthis | db 'hi', 0 | putc '!'", "", "hi!\n"},
}

func TestEmu8086sLibrary(t *testing.T) {
	for _, sample := range librarySamples {
		_, machine := run(t, build(t, "", "include 'emu8086.inc' | org 100h | "+sample.code+library), sample.keys)
		assert.Equal(t, sample.screen, machine.Observe().Frame.Text(), sample.code)
	}
}

func TestEmu8086sLibraryKeepsTheRegisters(t *testing.T) {
	const calls = "print 'a' | gotoxy 1, 1 | cursoroff | call print_num | call pthis | db 0 | call get_string | call print_string"
	_, machine := run(t, build(t, "", "include emu8086.inc | mov ax, 1 | mov bx, 2 | mov cx, 3 | mov dx, 4 | mov si, 500h | mov di, si | mov bp, 7 | "+calls+library), "a\r")
	r, err := machine.Registers()
	require.NoError(t, err)
	assert.Equal(t, []uint16{1, 2, 3, 4, 0x500, 0x500, 7}, []uint16{r.AX, r.BX, r.CX, r.DX, r.SI, r.DI, r.BP})
}
