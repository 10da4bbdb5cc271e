package source_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/asm/source"
)

func onlyError(t *testing.T, dialect source.Dialect, text string) source.Message {
	t.Helper()
	_, err := assemble(t, source.Options{Dialect: dialect}, text)
	var mistakes *source.Error
	require.ErrorAs(t, err, &mistakes, text)
	require.Len(t, mistakes.Messages, 1, "%s\n%v", text, err)
	return mistakes.Messages[0]
}

// mistake has a part of its message, and the text that is marked.
type mistake struct{ message, marked string }

var commonMistakes = map[string]mistake{
	"mov al, bx":                         {"use bl for the low byte of bx", "mov al, bx"},
	"mov al, FFh":                        {"write 0FFh", "FFh"},
	"mov al, 4C":                         {"in hexadecimal it is 4Ch", "4C"},
	"mov ah, O9h":                        {"the letter O", "O9h"},
	"jmp finsh | jz finsh | finish: ret": {"did you mean finish?", "finsh"},
	"mvo ax, 1 | mvo bx, 1":              {"did you mean mov?", "mvo"},
	"int21h ax":                          {"write int 21h", "int21h"},
	"mov ax bx":                          {"a comma", "bx"},
	"mov ax":                             {"takes two operands", "mov ax"},
	"mul ax, bx":                         {"multiplies AL or AX", "mul ax, bx"},
	"div 10":                             {"move it into a register first", "div 10"},
	"mov ds, 5":                          {"write `mov ax, 5` and `mov ds, ax`", "mov ds, 5"},
	"mov 5, ax":                          {"not a number", "mov 5, ax"},
	"mov [si], [di]":                     {"two operands in memory", "mov [si], [di]"},
	"mov ax, [cx]":                       {"no such address", "cx"},
	"mov ax, bx+2":                       {"put it in [ ]", "bx"},
	"push al":                            {"use AX", "al"},
	"mov cs, ax":                         {"CS cannot be loaded", "cs"},
	"shl ax, bl":                         {"a number or cl", "shl ax, bl"},
	"mov eax, 1 | add eax, 2":            {"EAX needs a 386", "eax"},
	"movzx ax, bl":                       {"MOVZX needs a 386", "movzx"},
	"fld1":                               {"needs an 8087", "fld1"},
	"a: nop | a: nop | jmp a":            {"already defined, at a.asm:", "a"},
	"text db 'hi | mov dx, [text]":       {"no closing '", "'hi"},
	"mov al, ‘a’":                        {"not the plain '", "‘a’"},
	"mov ax, 1 // one":                   {"a comment starts with ;", "/"},
	"a: times_200 | jmp short a | ret":   {"-128 to 127", "a"},
	"count dww 5 | mov ax, [count]":      {"did you mean dw?", "dww"},
	"mov ax, (1 + 2":                     {"`)` is missing", ""},
	"mov ax, 1/0":                        {"divides by zero", "1/0"},
}

var nasmMistakes = map[string]mistake{
	"n equ 1 + | mov ax, n | mov bx, n":       {"a value is missing", ""},
	"inc [bx]":                                {"write `byte` or `word`", "[bx]"},
	"n: dw 0 | inc n":                         {"write [n]", "inc n"},
	"cpu 8086 | shl ax, 4":                    {"says `cpu 8086`", "shl ax, 4"},
	"a: times 200 nop | loop a":               {"`dec cx` and `jnz`", "a"},
	"times 9 nop | times 5-($-$$) nop":        {"4 bytes too long", "5-($-$$)"},
	"%macro m 1 | %endmacro | m 1, 2":         {"takes 1 parameter, not 2", "m 1, 2"},
	"%macro m 0 | a: nop | %endmacro | m | m": {"write %%a", ""},
	"%if 1 | nop":                             {"no %endif", ""},
	"%use smartalign | nop":                   {"--assembler nasm", "%use"},
	"%include 'gone.inc' | call theirs":       {"no file gone.inc", "'gone.inc'"},
	"mov dx, offset a | a:":                   {"NASM has no OFFSET", "offset"},
}

var masmMistakes = map[string]mistake{
	"display text":                        {"no macro display", "display"},
	"%rotate 1":                           {"not an instruction", "%rotate"},
	"call print_num":                      {"DEFINE_PRINT_NUM", "print_num"},
	"mov ах, 1":                           {"not Latin", "ах"},
	"mov al, 256":                         {"out of range for a byte", "256"},
	"out 3F8h, al":                        {"goes into DX", "3F8h"},
	"n db 300":                            {"use DW", "300"},
	"again | jmp again":                   {"needs a colon", "again"},
	"n 5 | mov al, n":                     {"needs DB or DW", "n"},
	"print 'a' | print 'b'":               {"include emu8086.inc", "print"},
	"m macro | a: nop | endm | m | m | m": {"after LOCAL", ""},
	"m macro | mov al, bx | endm | m | m": {"al is a byte", ""},
	"m macro | nop":                       {"no ENDM", ""},
	".if ax = 1 | nop | .endif":           {"write ==", "="},
	".while ax | nop":                     {"no .ENDW", ""},
	"n dw 1 | mov ax, n + n":              {"cannot be added", "n + n"},
}

func TestOneMistakeGivesOneErrorThatSaysWhatToDo(t *testing.T) {
	check := func(mistakes map[string]mistake, dialect source.Dialect, before, after, filler string) {
		for text, want := range mistakes {
			m := onlyError(t, dialect, before+strings.ReplaceAll(text, "times_200", filler)+after)
			assert.Contains(t, m.Text, want.message, text)
			assert.Contains(t, m.Source[m.Start:min(m.End, len(m.Source))], want.marked, text)
		}
	}
	check(commonMistakes, "", "[org 100h] | ", "", "times 200 nop")
	check(nasmMistakes, source.NASM, "", "", "")
	check(commonMistakes, "", ".model small | .code | go: | ", " | end go", "db 200 dup(0)")
	check(masmMistakes, "", ".model small | .code | go: | ", " | end go", "")
}

func TestWhatIsHardlyMeantGetsAWarning(t *testing.T) {
	for text, want := range map[string]string{
		".model small | .code | main proc | ret | main endp | end mian": "did you mean main?",
		"org 100 | ret":                   "write `org 100h`",
		"#make_com# | org 100 | ret":      "write `org 100h`",
		"bits 16 | mov dx, a | a: ret":    "begin with `org 100h`",
		"org 100h | int 21 | ret":         "write 21h",
		"[org 100h] | lodbs | ret":        "did you mean lodsb?",
		"[org 100h] | mov al, a | a: ret": "[a] is what is stored there",
		".model small | .data | b db 1 | .code | go: mov ax, b | ret | end go": "declare it with DW",
	} {
		p := build(t, "", text)
		require.Len(t, p.Warnings, 1, text)
		assert.Contains(t, p.Warnings[0].Text, want)
	}
}

func TestASourceThatMayBeForEitherGetsBothErrors(t *testing.T) {
	_, err := assemble(t, source.Options{}, "org 100h | mov dx, text | mov word ptr [bx], 1 | ret | text db 'hi$'")
	assert.Regexp(t, `(?s)^a.asm:2: .*write OFFSET.*That is for emu8086. If the source is for NASM:\na.asm:3: error: NASM has no PTR`, err.Error())
}

func TestAnErrorInAMacroShowsBothLines(t *testing.T) {
	assert.Equal(t, `a.asm:4: error: al is a byte, but bx is a word; use bl for the low byte of bx, or ax for a word
    load bx
    ^^^^^^^
  in the macro load, at a.asm:2:
    mov al, bx
    ^^^^^^^^^^`, onlyError(t, "", "%macro load 1 | \tmov al, %1 | %endmacro | \tload bx").String())
}

func TestASourcesTextCannotSteerATerminalOrFloodAReport(t *testing.T) {
	_, err := assemble(t, source.Options{Dialect: source.NASM}, "%error \x1B[2J | db '\x1B', "+strings.Repeat("x", 9000)+strings.Repeat(" | mov al, bx", 150))
	require.Error(t, err)
	assert.NotContains(t, err.Error(), "\x1B")
	assert.Less(t, len(err.Error()), 20_000)
	assert.True(t, strings.HasSuffix(err.Error(), "and 52 more errors"))
}
