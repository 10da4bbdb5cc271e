package source_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/asm/source"
	loading "com86/internal/run"
	"com86/internal/testkit"
)

// inCOM puts lines into a .COM, after some data and definitions.
func inCOM(text string) string {
	return "one segment | assume cs:one, ds:one | org 200h | b db 1, 2, 3 | w dw 4 dup(5), 6 | d dd 0 | org 100h | go: | " + text + " | one ends | end go"
}

// masmSamples have the bytes that MASM 5.10 and TASM 4.1 give, which TestMASMsSamplesInARealAssembler holds.
var masmSamples = map[string]string{
	"mov ax, -2[bp] | mov ax, w-2[bx] | mov ax, -2[bp+5] | mov al, (not 0) shr 8": "8B46FE 8B870102 8B46F9 B0FF",
	"a db 'ab', $-a | dw $, $":                                                                                   "616202 0301 0501",
	"mov ax, bx | add ax, 1 | add bx, 1 | int 3":                                                                 "8BC3 050100 83C301 CC",
	"mov al, b | mov ax, w+2 | mov ax, [w][si] | mov al, b[bx][di]+1":                                            "A00002 A10502 8B840302 8A810102",
	"mov ax, offset w | mov ax, word ptr b | inc w | mov al, es:[di]":                                            "B80302 A10002 FF060302 268A05",
	"mov ax, [5] | mov ax, ds:[5] | mov ax, 2[bp] | mov ax, ss:[bp]":                                             "B80500 A10500 8B4602 8B4600",
	"db type w, length w, size w, length b, w - b, high 1234h, low 1234h":                                        "02 04 08 01 03 12 34",
	"dw 7 mod 4, 1 shl 4 or 1, not 0 and 5, 2 gt 1, -(3), 'ab', 101b":                                            "0300 1100 0500 FFFF FDFF 6261 0500",
	"db 'it''s', 2 dup(1, 2 dup(3)) | dd 1.5 | dt 12":                                                            "69742773 010303010303 0000C03F 12000000000000000000",
	"lods b | stos word ptr es:[di] | rep movs byte ptr es:[di], cs:[si] | xlat b":                               "AC AB F32EA4 D7",
	"jmp w | call d | jmp dword ptr [bx] | call bx | jmp short go":                                               "FF260302 FF1E0D02 FF2F FFD3 EBF2",
	"f proc far | ret 2 | f endp | n proc | ret | n endp":                                                        "CA0200 C3",
	"k = 1 | k = k + 1 | db k | s equ <bx + 1> | mov al, [s] | t equ <3, 4> | db t":                              "02 8A4701 0304",
	"p struc | x dw 7 | y db 'ab' | p ends | p <> | p <1, 'c'> | mov ax, [bx].x | mov al, [bx].y | db size p":    "07006162 01006320 8B07 8A4702 04",
	"r record hi:3, lo:5=1 | r <2> | db mask hi, width lo, hi":                                                   "41 E0 05 05",
	"m macro a, z | local l | l: db a, '&a' | ifnb <z> | db z | endif | jmp l | endm | m 1 | m 2, <3, 4>":        "0131 EBFC 0232 0304 EBFA",
	"rept 2 | db 1 | endm | irp x, <2, 3> | db x | endm | irpc x, 45 | db x | endm":                              "0101 0203 0405",
	"n macro v | l&v: db v | exitm | db 9 | endm | k = 6 | n %k+1 | dw l7":                                       "07 0001",
	"if 1 lt 2 | db 1 | else | db 2 | endif | ifdef nothing_such | db 3 | endif | ifidn <a>, <a> | db 4 | endif": "01 04",
	"comment * db 1 | db 2 * | db 3 | even | .radix 16 | db 10 | .radix 10":                                      "03 00 10",
	"@@: jmp short @f | @@: jmp @b":                                                                              "EB00 EBFE",
}

// Only TASM has these, or only com86.
var tasmSamples = map[string]string{
	"t textequ <7> | % db t | %nolist | nop macro | db 1 | endm | nop | purge nop | nop":                 "07 01 90",
	"option language:pascal, prologue:none, epilogue:none | f proc x:word | mov ax, x | ret | f endp":    "8B4604 C3",
	"local @@ | x: | X: add ax, bx[si] | mov word ptr offset w, bx":                                      "0300 891E0302",
	"m macro x, y, z | db x, y, z | endm | m 1 + 1 <3> 5 | m 6 7, 8":                                     "020305 060708",
	"s struc | x dw 1 | y dw 2 | s ends | p macro q | mov dx, q | endm | p s.y":                          "BA0200",
	"ideal | mov al, [byte high w] | mov ax, [word low d] | n equ 4+1 | db n*2, size w, length w | masm": "A00402 A10D02 06 02 04",
	"call go pascal, ax, bx | call go c, ax, bx":                                                         "5053E8FBFF 5350E8F6FF83C404",
	"s struct 2 | x byte 1 | y word 2 | z byte 3 | s ends | s <> | db s.y":                               "010002000300 02",
	"push ax bx | shl ax, 2 | .186 | shl ax, 2 | push 5":                                                 "5053 D1E0D1E0 C1E002 6A05",
	"f proc | arg x:word, y:byte = n | mov ax, x | mov al, y | ret n | endp":                             "8B4604 8A4606 C20400",
	"ideal | mov ax, [5] | mov [byte bx], 1 | mov al, [es:di] | masm":                                    "A10500 C60701 268A05",
	"f proc | @@a: jmp @@a | f endp | g proc | @@a: jmp @@a | g endp":                                    "EBFE EBFE",
	"jz there | loop there | db 200 dup(0) | there:":                                                     "7503E9CF00 E202EB03E9C800",
	".386 | jz there | db 200 dup(0) | there:":                                                           "0F84C800",
}

func hexOf(image []byte, like string) (got, want string) {
	want = strings.ReplaceAll(like, " ", "")
	return fmt.Sprintf("%X", image[:len(want)/2]), want
}

func TestMASMsLinesGiveMASMsBytes(t *testing.T) {
	for _, samples := range []map[string]string{masmSamples, tasmSamples} {
		for text, bytes := range samples {
			got, want := hexOf(build(t, source.MASM, inCOM(text)).Image, bytes)
			assert.Equal(t, want, got, text)
		}
	}
}

// MASM and TASM are not ours to ship, so this test needs to be told where one is.
func TestMASMsSamplesInARealAssembler(t *testing.T) {
	loader := &loading.Loader{Assembler: os.Getenv("COM86_ASSEMBLER")}
	if loader.Assembler == "" {
		t.Skip("COM86_ASSEMBLER names no folder with MASM or TASM")
	}
	for text, bytes := range masmSamples {
		path := testkit.WriteFile(t, t.TempDir(), "a.asm", []byte(lines(inCOM(text))))
		spec, err := loader.Open(t.Context(), path, nil)
		if assert.NoError(t, err, text) {
			got, want := hexOf(spec.Program.Image, bytes)
			assert.Equal(t, want, got, text)
		}
	}
}

const (
	show = "show macro char | push ax | push dx | mov dl, char | mov ah, 2 | int 21h | pop dx | pop ax | endm | "
	quit = " | mov ax, 4C00h | int 21h | "
)

// programs each print "ok".
var programs = map[string]string{
	"full segments": "s segment stack | dw 64 dup(?) | s ends | d segment | o db 'o' | d ends | e segment | k db 'k' | e ends | " +
		"c segment | assume cs:c, ds:d, es:e | go: mov ax, d | mov ds, ax | mov ax, seg k | mov es, ax | show o | show k" + quit + "c ends | end go",
	"a group": "g group one, two | one segment | o db 'o' | one ends | two segment | k db 'k' | two ends | " +
		"c segment | assume cs:c, ds:g | go: mov ax, g | mov ds, ax | show o | mov bx, offset g:k | show [bx]" + quit + "c ends | end go",
	"a far procedure": ".model large | .stack | .data | p dd k | .code other | o proc | show 'o' | ret | o endp | k proc | show 'k' | ret | k endp | " +
		".code | .startup | call o | call p | .exit 0 | end",
	"the PSP's exit":   "c segment | assume cs:c | main proc far | push ds | sub ax, ax | push ax | show 'o' | show 'k' | ret | main endp | c ends | end main",
	"the tiny model":   ".model tiny | .data | k db 'k' | .code | .startup | show 'o' | show k | ret | end",
	"data in the code": ".model small | .code | k db 'k' | go: show 'o' | show k" + quit + "end go",
	"conditions": ".model small | .data | n sword -1 | .code | .startup | mov ax, -1 | .if ax < 0 | show 'x' | .elseif n < 0 && !(ax == 1 || carry? && 0) | show 'o' | " +
		".else | show 'y' | .endif | .if (ax & 2) && (n + 0) | show 'k' | .endif | .exit 0 | end",
	"loops": ".model small | .code | .startup | mov al, 'a' | .while 1 | inc al | .continue .if al < 'o' | .break | .endw | show al | " +
		".repeat | dec al | .until al == 'm' | mov cx, 2 | .repeat | dec al | .untilcxz | show al | .exit 0 | end",
	"C's calls": ".model small, c | .stack | two proto :byte, :ptr byte | .data | k db 'k' | .code | .startup | mov si, sp | invoke two, 'o', addr k | .if si != sp | show 'x' | .endif | .exit 0 | " +
		"two proc uses si, first:byte, second:ptr byte | local copy[3]:byte | mov si, second | mov al, [si] | mov copy[2], al | show first | show copy[2] | ret | two endp | end",
	"widened arguments": ".model small, c | .stack | .data | n sbyte -1 | .code | two proc a:byte, b:byte, x:sdword, y:dword | show a | " +
		".if word ptr x+2 == -1 && word ptr x == -1 && word ptr y+2 == 5 | show b | .endif | ret | two endp | " +
		".startup | mov ax, 'ok' | mov dx, 5 | invoke two, ah, al, n, dx::ax | .exit 0 | end",
	"far pointers": ".model compact, c | .stack | .data | o db 'o' | .code | two proc p:ptr byte, k:byte | les bx, p | show es:[bx] | show k | ret | two endp | " +
		".startup | invoke two, addr o, 'k' | .exit 0 | end",
	"Pascal's calls": ".model small, pascal | .stack | .code | two proc a:word, b:word | show <byte ptr a> | show <byte ptr b> | ret | two endp | " +
		".startup | mov si, sp | invoke two, 'o', 'k' | .if si != sp | show 'x' | .endif | .exit 0 | end",
	"structures": ".model small | pair struct | a byte ? | union | b byte 'k' | w word ? | ends | pair ends | outer struct | x word ? | p pair <> | outer ends | " +
		".data | v outer {1, {'o'}} | .code | .startup | show v.p.a | mov bx, offset v.p | show (pair ptr [bx]).b | .exit 0 | end",
	"macro functions": ".model small | next macro c:req, by:=<1> | exitm <c + by> | endm | all macro list:vararg | for c, <list> | show c | endm | endm | " +
		".code | .startup | all next('n'), 'k' | .exit 0 | end",
	"labels of procedures": ".model small | .code | a proc | jmp done | show 'x' | done: show 'o' | ret | a endp | b proc | jmp done | show 'x' | done: jmp away | b endp | " +
		"main proc | call a | jmp b | away: show 'k'" + quit + "main endp | end main",
	"reserved words as names": ".model small | .data | name db 'o' | size db 'k' | .code | add proc | show name | ret | add endp | " +
		"go: mov ax, @data | mov ds, ax | call add | jmp loop | loop: show size" + quit + "end go",
	"ideal mode": "ideal | model small | stack 100h | struc pair | a db 'o' | b db 'k' | ends | dataseg | v pair <> | codeseg | proc both | show [v.a] | show [v.b] | ret | endp both | " +
		"go: mov ax, @data | mov ds, ax | call both | exitcode 0 | end go",
}

func TestProgramsRun(t *testing.T) {
	for name, text := range programs {
		t.Run(name, func(t *testing.T) {
			p := build(t, "", show+text)
			printed, _ := run(t, p, "")
			assert.Equal(t, "ok", printed)
			assert.NotEqual(t, source.Emu8086, p.Dialect)
			assert.Empty(t, source.Format(p.Warnings))
		})
	}
}

func TestPushingANumberOnAn8086ChangesNothingElse(t *testing.T) {
	p := build(t, source.MASM, inCOM("mov ax, 1 | mov bp, 2 | stc | push 1234h | pop bx | int 20h"))
	assert.NotContains(t, string(p.Image), "\x68\x34\x12", "the 186's PUSH")
	_, machine := run(t, p, "")
	r, err := machine.Registers()
	require.NoError(t, err)
	assert.Equal(t, []uint16{1, 2, 0x1234, 1}, []uint16{r.AX, r.BP, r.BX, r.Flags & 1})
}

func TestModulesOfAFolderAreLinked(t *testing.T) {
	const main = ".model small | .stack | extrn say:near, k:byte | public o | .data | o db 'o' | .code | .startup | call say | mov dl, k | int 21h | .exit 0 | end"
	files := []string{
		"say.asm", ".model small | extrn o:byte, put:proc | public say, k | .data | k db 'k' | .code | say: mov dl, o | jmp put | end",
		"sub/PUT.ASM", ".model small | .code | put proc | mov ah, 2 | int 21h | ret | put endp | end",
		"other program.asm", ".model small | public say | .code | say: ret | end say",
	}
	p := build(t, "", main, files...)
	printed, _ := run(t, p, "")
	assert.Equal(t, "ok", printed)
	assert.Equal(t, []string{"a.asm", "say.asm", "sub/PUT.ASM"}, p.Files)
	assert.Empty(t, p.Warnings)

	_, err := assemble(t, source.Options{}, main, append(files, "again.asm", files[1])...)
	assert.ErrorContains(t, err, "say could be that of again.asm, say.asm")
	_, err = assemble(t, source.Options{}, main)
	assert.ErrorContains(t, err, "say is external, but no other source in the folder")
	_, err = assemble(t, source.Options{Include: []string{"the/lib"}}, main, "the/lib/say.asm", files[1], "the/lib/put.asm", files[3])
	assert.NoError(t, err)
}
