package source_test

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/asm/disasm"
	"com86/asm/source"
	"com86/internal/games"
	"com86/internal/testkit"
)

var nasmSamples = map[string]string{
	"numbers":              "dw 10, 0x1F, 1Fh, $1F, 0b101, 101b, 17q, 0o17, 0d9, 1_000, 0bh, 1e1h, 'ab', -1 | dd 'abc'+0, 1.5, -2e3 | dq 0.1, -1 | dt 3.14, 0.0",
	"strings":              "db 'it', \"'s;\", `a\\n\\x41\\101\\e\\\\`, | dw 'abc' | db 2 dup(1, 2), ?",
	"operators":            "dw 2+3*4, 7/2, -7//2, 7 % 4, -7 %% 4, 1<<4|1, 6&3^1, ~0, !5, 3>2, 3<=2, 1&&0, 1||0, 2 == 2 ? 5 : 6, (-8>>>1), 3 != 4",
	"labels":               "org 100h | a: jmp .x | .x: jmp b.x | b dw .x, $, $$, size | .x dw $ax | size equ $-a | $ax: | loop: jmp loop",
	"addresses":            "mov ax, [bx+si+1] | mov ax, [si+bx*1-1] | mov al, [bp] | mov [es:di], ax | mov ax, es:[5] | mov ax, t[bx] | mov ax, [word bx+1] | mov ax, [bx+n] | t: lea si, t | n equ 2",
	"sizes":                "mov [bx], byte 1 | add [bx], word 1 | add word [bx], byte 1 | add ax, strict word 1 | add bx, 0FFFFh | add bx, t | push 1 | push 200 | push byte -1 | t: and al, ~80h",
	"the 186":              "pusha | popa | enter 4, 0 | leave | shl ax, 3 | rol byte [bx], 1 | imul ax, 5 | imul cx, [si], 500 | bound ax, [bx] | rep outsb | insw",
	"prefixes":             "rep movsb | cs lodsb | es rep cmpsw | lock inc word [bx] | rep | stosb | xlat | salc | int3 | int 3 | aam 16 | ret 2 | retf",
	"jumps":                "a: jz b | jmp b | jmp near a | jmp short a | loop a | call a | jmp 1:2 | call far [bx] | jmp [bx] | call si | times 200 nop | b: jc a | jmp 5",
	"sections":             "org 100h | section .bss | v resw 2 | section .data | d db 1 | section .text | dw v, d, w | section far align=16 | db 2 | section .bss | alignb 4 | w resb 1",
	"placement":            "dw a, b, section.late.start | section late start=20h | a: db 1 | section moved follows=late vstart=800h | b: dw $",
	"an origin below zero": "org -32 | times 32 db 0 | mov si, a | jmp a | a: dw $, $-$$",
	"absolute":             "org 100h | mov ax, [v] | mov ax, [bx+p] | absolute $ | v resw 1 | absolute 4 | p resb 1",
	"padding":              "nop | align 4 | db 1 | align 8, db 7 | resb 2 | times 3 dw $ | times 2 jmp $ | times 40-($-$$) db 0",
	"structure":            "struc p | .x resw 1 | .name resb 4 | .y resb 1 | endstruc | mov al, [bx+p.y] | istruc p | at p.x, dw p_size | at p.y, db 1 | iend",
	"defines":              "%define f(x, y) ((x)*(y)) | %idefine Two 2 | %xdefine now TWO | %undef two | %define cat(a, b) a %+ b | %assign i 1 | %assign i i+1 | dw f(f(1, 2), 3), now, cat(1, 2), i",
	"text":                 "%strcat s 'ab', \"c\" | %strlen n s | %substr c s 2 | %substr r s 2, -1 | %defstr d 1+ 2 | %deftok k '7' | db s, n, c, r, d, k",
	"macros": "%macro m 1-3 8, 9 | db %0, %1, %2, %3 | %%l: jmp %%l | %endmacro | m 1 | x: m {2}, 3 | %imacro text 1+ | db %1 | %endm | TEXT 'a', 'b;' | " +
		"%macro push 2 | push %1 | push %2 | %endmacro | push ax, bx | push cx | %macro unless 2 | j%-1 %2 | j%+1 %2 | %endmacro | unless z, x",
	"rotation": "%macro each 1-* | %rep %0 | db %1 | %rotate 1 | %endrep | db %{-1:1} | %endmacro | each 1, 2, 3 | %assign i 0 | %rep 9 | %if i = 3 | %exitrep | %endif | l%[i]: db i | %assign i i+1 | %endrep | dw l2",
	"conditions": "%macro kind 1 | %ifstr %1 | db 1 | %elifnum %1 | db 2 | %elifidni %1, AX | db 3 | %elifid %1 | db 4 | %else | db 5 | %endif | %endmacro | " +
		"kind 'a' | kind 5 | kind ax | kind foo | kind [bx] | %ifndef x | %if 0 | %error no | %else | db __LINE__ | %endif | %endif | %if $-$$ = 6 | db 6 | %endif",
	"returning":  "%macro s 1-2 5 | [section .data] | %%t: db %0, %1, %2 | __SECT__ | dw %%t | %endmacro | s 1, | section two | s 2 | shl ax, byte 1",
	"contexts":   "%macro do 0 | %push loop | %$top: | %endmacro | %macro until 1 | %ifctx loop | j%-1 %$top | %pop | %endif | %endmacro | do | do | dec ax | until z | until c",
	"continuing": "db 1, \\ | 2 ; and \\ | db 3 | [bits 16] anything | global x | db 4",
}

func TestNASMsFeaturesGiveNASMsBytes(t *testing.T) {
	for name, text := range nasmSamples {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, testkit.NASM(t, lines(text), "--before", "cpu 186"), build(t, source.NASM, text).Image)
		})
	}
}

func TestAFarConditionalJumpIsThe386sOnlyIfAskedFor(t *testing.T) {
	const jump = "jz there | times 200 nop | there:"
	assert.Equal(t, []byte{0x75, 3, 0xE9, 200, 0}, build(t, "", jump).Image[:5])
	assert.Equal(t, []byte{0x0F, 0x84, 200, 0}, build(t, "", "cpu 386 | "+jump).Image[:4])
}

// jumpy is a source whose jumps are near the edge of their reach, and push each other over it.
func jumpy(seed uint64, blocks int) string {
	random := rand.New(rand.NewPCG(seed, 0))
	var text strings.Builder
	for i := range blocks {
		target := min(max(i+random.IntN(41)-20, 0), blocks-1)
		fmt.Fprintf(&text, "l%d: %s l%d\n", i, []string{"jmp", "jz", "jc"}[random.IntN(3)], target)
		text.WriteString([]string{"mov ax, [bx+later]\n", "db 1, 2, 3, 4, 5, 6, 7\n", "add bx, later\n", "dw 1, 2, 3\n", "align 2\n"}[random.IntN(5)])
	}
	return text.String() + "later equ 4\n"
}

func TestJumpsSettleWhereNASMsDo(t *testing.T) {
	for seed := range uint64(40) {
		text := jumpy(seed, 50*int(seed+1))
		require.Equal(t, testkit.NASM(t, "cpu 8086\n"+text), build(t, source.NASM, text).Image, "seed %d", seed)
	}
}

func TestOurOwnSourcesGiveNASMsBytes(t *testing.T) {
	testkit.Need(t, "nasm")
	files, count := os.DirFS("../.."), 0
	for _, folder := range []string{"examples", "internal/tools/bench"} {
		require.NoError(t, fs.WalkDir(files, folder, func(name string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.EqualFold(path.Ext(name), ".asm") || strings.Contains(name, "misspelt") {
				return err
			}
			p, err := source.Assemble(t.Context(), files, name, source.Options{})
			if require.NoError(t, err, name); p.Dialect != source.NASM {
				return nil
			}
			assert.Equal(t, testkit.NASM(t, "cpu 186\n%include '"+path.Base(name)+"'", "-I", "../../"+path.Dir(name)+"/"), p.Image, name)
			count++
			return nil
		}))
	}
	assert.Greater(t, count, 20)
}

func TestWhatCom86WritesItReadsBack(t *testing.T) {
	for _, game := range games.All() {
		built, err := game.Build()
		require.NoError(t, err)
		assert.Equal(t, built.Image, build(t, "", strings.ReplaceAll(built.NASM(), " | ", " ")).Image, game.Name)
	}
	noise := make([]byte, 60_000)
	_, err := rand.NewChaCha8([32]byte{}).Read(noise)
	require.NoError(t, err)
	var text strings.Builder
	require.NoError(t, disasm.WriteSource(&text, noise, nil))
	p, err := source.Assemble(t.Context(), oneFile(text.String()), "a.asm", source.Options{})
	require.NoError(t, err)
	assert.Equal(t, noise, p.Image)
}
