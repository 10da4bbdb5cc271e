package run_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/emu"
	"com86/internal/run"
	"com86/internal/testkit"
)

func lines(text string) []byte { return []byte(strings.ReplaceAll(text, "|", "\n")) }

// failure plays a script on a source, and is empty if it passes. Lines are parted by bars.
func failure(t *testing.T, source, script string) string {
	t.Helper()
	dir := t.TempDir()
	testkit.WriteFile(t, dir, "p.asm", lines(source))
	return failureIn(t, dir, "program p.asm|"+script)
}

func failureIn(t *testing.T, dir, script string) string {
	t.Helper()
	loaded, spec, err := new(run.Loader).OpenScript(t.Context(), testkit.WriteFile(t, dir, "s.scn", lines(script)))
	if err != nil {
		return err.Error()
	}
	played, err := spec.Play(t.Context(), loaded, run.PlayOptions{Machine: emu.Options{Diagnosable: true}})
	require.NoError(t, err)
	for _, f := range played.Findings {
		return f.Error()
	}
	return ""
}

// sums has in each layout a `sum` that adds the two words at SI into `total`, and a main program that waits for a key.
var sums = func() map[string]string {
	const body = "push bx|mov ax, [si]|add ax, [si+2]|mov total, ax|pop bx|ret|"
	const data, rest = "pad db 20 dup(1)|list dw 1, 2|total dw 0|", "mov ah, 8|int 21h|done: mov ax, 4C05h|int 21h|"
	const main = "go: mov ax, @data|mov ds, ax|" + rest
	const segments = "go: mov ax, d|mov ds, ax|" + rest + "sum proc|" + body + "sum endp|c ends|"
	return map[string]string{
		"nasm":        "org 100h|" + rest + "sum: " + strings.Replace(body, "total", "[total]", 1) + "list:|dw 1|dw 2|section .bss|total resw 1",
		"small":       ".model small|.stack 100h|.data|" + data + ".code|" + main + "sum proc|" + body + "sum endp|end go",
		"large":       ".model large|.stack 100h|.data|" + data + ".code|" + main + ".code other|sum proc|" + body + "sum endp|end go",
		"startup":     ".model small|.stack|.data|" + data + ".code|.startup|" + rest + "sum proc|mov bp, si|mov ax, [bp]|add ax, [bp+2]|mov total, ax|ret|sum endp|end",
		"ideal":       "ideal|model small|stack 100h|dataseg|" + data + "codeseg|" + main + "proc sum far|" + strings.Replace(body, "total", "[total]", 1) + "endp|end go",
		"data last":   "s segment stack|dw 64 dup(?)|s ends|c segment|assume cs:c, ds:d|" + segments + "d segment|" + data + "d ends|end go",
		"emu8086":     "#make_exe#|d segment|" + data + "ends|stack segment|dw 64 dup(0)|ends|c segment|" + segments + "end go",
		"loads SS":    ".model small|.stack|.data|" + data + ".code|go: mov ax, @data|mov ds, ax|mov ss, ax|mov sp, 400h|" + rest + "sum proc|mov bp, si|mov ax, [bp]|add ax, [bp+2]|mov total, ax|ret|sum endp|end go",
		"second data": "s segment stack|dw 64 dup(?)|s ends|t segment|db 'text'|t ends|d segment|" + data + "d ends|c segment|assume cs:c, ds:t|assume ds:d|" + segments + "end go",
		"two dones":   ".model small|.stack|.data|" + data + ".code|sum proc|done: " + body + "sum endp|go proc|" + strings.TrimPrefix(main, "go: ") + "go endp|end go",
		"among code":  ".model small|.stack|.code|" + data + "go: push cs|pop ds|" + rest + "sum proc|" + body + "sum endp|end go",
	}
}()

const callsSum = "set words list -3 500|set register SI offset list|call sum|expect words total 497|expect register AX 01F1|expect kept BX SI DS"

func TestACallWorksInAnyLayoutAtAnyTime(t *testing.T) {
	for name, source := range sums {
		for _, script := range []string{
			callsSum + "|resume|key a|expect exit 5",
			"expect waiting|" + callsSum + "|expect waiting|key a|expect exit 5",
			"key a|expect exit 5|" + callsSum + "|expect exit 5",
			"until done|key a|" + callsSum + "|" + callsSum + "|expect exit 5",
			"sanitize|" + callsSum + "|resume|key a|expect exit 5",
			"junk|" + callsSum,
		} {
			assert.Empty(t, failure(t, source, script), "%s: %s", name, script)
		}
	}
}

func TestACallWorksInAnEXEWithOnlyAMap(t *testing.T) {
	for _, name := range []string{"small", "ideal", "data last"} {
		dir := t.TempDir()
		path := testkit.WriteFile(t, dir, "p.asm", lines(sums[name]))
		built, err := new(run.Loader).Program(t.Context(), path, path, run.Build{})
		require.NoError(t, err)
		testkit.WriteFile(t, dir, "q.exe", built.Image)
		testkit.WriteFile(t, dir, "q.map", []byte(built.Symbols.Text()))
		assert.Empty(t, failureIn(t, dir, "program q.exe|"+callsSum), name)
		assert.Contains(t, failureIn(t, dir, "program q.exe|set words list 1 2 3|expect running"), "room for 4 bytes", name)
	}
}

func TestWhatAProcedureMayAndMayNotDo(t *testing.T) {
	const com, arguments = "org 100h|mov word [v], 7|ret|v: dw 0|w: db 0|f: ", "push 0002|push 0003|call f|expect running"
	const exe = ".model small|.stack 4|.data|v dw 1|w db 0|.code|go: mov ax, 4C00h|int 21h|f proc|"
	for _, c := range []struct{ source, script, want string }{
		{com + "ret", "call f|expect words v 7", "wanted 7\n  found  0"}, // the main program must not make up for it
		{com + "ret", "call f|expect register AX 0000", "wanted AX=0000"},
		{com + "xor bx, bx|ret", "call f|expect kept SI BX", "not kept: BX=B3B4 before the call, and BX=0000 after it"},
		{com + "std|ret", "call f|expect kept DF", "not kept: DF=0"},
		{com + "cmc|ret", "set flag CF 1|call f|expect flag CF 0|call f|expect flag CF 1", ""},
		{com + "cmc|ret", "set flag CF 1|call f|expect flag CF 1", "wanted CF=1, found 0"},
		{com + "mov bp, sp|mov ax, [bp+4]|sub ax, [bp+2]|ret", arguments + "|expect register AX FFFF|expect popped 0", ""},
		{com + "ret 4", arguments + "|expect popped 4", ""},
		{com + "ret", arguments + "|expect popped 4", "it has removed 0"},
		{com + "ret 2", arguments, "removing 2 bytes where its arguments have 4"},
		{com + "ret 2", "call f|expect running", "removing 2 bytes where its arguments have 0"},
		{com + "push ax|nop|ret", "call f|expect running", "no matching POP, so the stack is unbalanced\n  at 0192:010A f (p.asm:6): f: push ax"},
		{com + "pop ax|ret", arguments, "this POP has no matching PUSH"},
		{com + "pop bx|jmp bx", "call f|expect running", ""},
		{com + "mov ax, on|push ax|ret|on: ret", "call f|expect running", ""},
		{com + "call .here|.here: pop ax|ret", "call f|expect running", ""},
		{com + "retf", "call f|expect running", "it is called near"},
		{com + "retf", "call far f|expect running", ""},
		{com + "ret", "call far f|expect running", "it must end with RETF"},
		{com + "mov ax, 4C00h|int 21h", "call f|expect exit 0", "f has not returned: the program has exited, with code 0, at 0192:010D f+3 (p.asm:7)"},
		{com + "inc al|jmp f", "call f|expect running", "f has not returned: the program has come back to an earlier state"},
		{com + "jmp $", "call f|expect running", "f has not returned: the program jumps to itself"},
		{com + "nop", "call f|expect running", "f has not returned"},
		{com + "mov ah, 1|int 21h|ret", "call f|expect waiting", "s.scn:2: call f\n  f has not returned: the program is waiting for input"},
		{com + "mov ah, 1|int 21h|ret", "call f|expect register AH 01", "f has not returned"},
		{com + "mov ah, 1|int 21h|ret", "call f|key 5|expect register AL 35|expect kept BX", ""},
		{com + "mov ah, 1|int 21h|ret", "call f|key 5 6|expect running", "has not asked for `key 6`"},
		{com + "mov al, 'x'|int 29h|ret", `call f|expect output line "x"|expect output not "y"`, ""},
		{com + "mov cx, 2000|.wait: hlt|loop .wait|ret", "call f|expect register CX 0000", ""},
		{com + "ret", "call f|resume|expect kept BX", "has gone on since the last call"},
		{com + "ret", "call g|expect running", "no label \"g\"\n  its variables are v, w\n  its code has f"},
		{com + "ret", "set words v 1 2|expect running", "v has room for 2 bytes, at p.asm:4, but this data needs 4"},
		{com + "ret", "set bytes v+2 1|expect running", "v has room for 2 bytes"},
		{com + "ret", "set bytes w 1 2|expect running", "w has room for 1 byte"},
		{com + "ret|free:", `set bytes free "any length"|expect memory free "any length"`, ""},
		{com + "ret", "until f|expect running", "f has not been reached: the program has exited"},
		{"org 100h|mov cx, 3|l: inc ax|loop l|e: ret", "until l|expect register CX 3|until l|expect register CX 2|until e|expect register AX 3", ""},
		{"org 100h|l: mov cx, 9|rep lodsb|inc bx|cmp bx, 900|je e|jmp l|e: ret", "until l|until l|expect register BX 1|until e|expect register BX 0384", ""},
		{"org 100h|mov ah, 8|int 21h|mov ax, 4C00h|adc al, 0|int 21h", "expect waiting|set flag CF 1|expect flag CF 1|key a|expect exit 1", ""},
		{exe + "mov cx, 500|l: push cx|loop l|add sp, 1000|ret|f endp|end go", "call f|expect words v 1", ""},
		{exe + "mov bp, si|mov ax, [bp]|ret|f endp|end go", "set register SI offset v|call f|expect register AX 0001", "found 0000"},
		{exe + "mov ax, [si]|ret|f endp|end go", "set words DS:8000 9|set register SI 8000|call f|expect register AX 0009", ""},
		{exe + "ret|f endp|end go", "set bytes w 1 2|expect running", "w has room for 1 byte"},
		{strings.Replace(exe, "go: ", "go: mov ax, v|mov v, 5|", 1) + "ret|f endp|end go", "set words v 2|expect words v 5", "found  2"}, // it has not set DS
		{"#make_com#|mov ax, 5|done:", "until done|expect register AX 0005|expect exit 0", ""},
		{"#make_com#|lea bx, free|mov word ptr [bx], 0|mov ax, 5|free:", "expect exit 0|expect register AX 0005", ""},
		{com + "ret", "push 1|expect running|call f", "only set and push may stand between"},
		{com + "ret", "expect kept BX", "no call comes before it"},
		{com + "ret", "set register SP 0|expect running", "SP cannot be set"},
		{com + "ret", "set words v 65536|expect running", "not a number from -32768 to 65535"},
	} {
		got := failure(t, c.source, c.script)
		assert.Contains(t, got, c.want, "%s: %s", c.source, c.script)
		assert.Equal(t, c.want == "", got == "", "%s: %s: %s", c.source, c.script, got)
	}
}
