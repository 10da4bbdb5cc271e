// Package testkit gives tests their outside references: NASM, DOSBox and the
// hardware vectors.
package testkit

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"com86/asm/source"

	"github.com/stretchr/testify/require"
)

// Missing skips a test that lacks an outside reference, or fails it where
// COM86_NO_SKIP forbids skipping.
func Missing(tb testing.TB, what string) {
	tb.Helper()
	if os.Getenv("COM86_NO_SKIP") != "" {
		tb.Fatalf("%s is missing, and COM86_NO_SKIP forbids skipping", what)
	}
	tb.Skipf("%s is missing", what)
}

// Slow leaves a long test to CI, so that a newcomer's run stays short.
func Slow(tb testing.TB) {
	tb.Helper()
	if testing.Short() || os.Getenv("COM86_NO_SKIP") == "" {
		tb.Skip("slow: COM86_NO_SKIP runs it")
	}
}

// Need skips the test unless every tool is on PATH; see [Missing].
func Need(tb testing.TB, tools ...string) {
	tb.Helper()
	for _, tool := range tools {
		if _, err := exec.LookPath(tool); err != nil {
			Missing(tb, tool)
		}
	}
}

// NASM assembles source to a flat binary.
func NASM(tb testing.TB, source string, options ...string) []byte {
	tb.Helper()
	Need(tb, "nasm")
	input := WriteFile(tb, tb.TempDir(), "in.asm", []byte(source))
	output := input + ".bin"
	messages, err := exec.CommandContext(tb.Context(), "nasm", append(options, "-fbin", "-o", output, input)...).CombinedOutput()
	require.NoError(tb, err, "%.2000s", messages)
	image, err := os.ReadFile(output)
	require.NoError(tb, err)
	return image
}

// Assemble builds a source for NASM with com86's own assembler. Where COM86_NO_SKIP
// is set, NASM must give the same bytes.
func Assemble(tb testing.TB, text string) []byte {
	tb.Helper()
	return assembleIn(tb, fstest.MapFS{"in.asm": {Data: []byte(text)}}, "in.asm", text)
}

func assembleIn(tb testing.TB, files fs.FS, name, textForNASM string, options ...string) []byte {
	tb.Helper()
	program, err := source.Assemble(tb.Context(), files, name, source.Options{Dialect: source.NASM})
	require.NoError(tb, err)
	if os.Getenv("COM86_NO_SKIP") != "" {
		require.Equal(tb, NASM(tb, "cpu 186\n"+textForNASM, options...), program.Image, "NASM's bytes")
	}
	return program.Image
}

// COM assembles the body of an 8086 .COM program.
func COM(tb testing.TB, body string) []byte {
	tb.Helper()
	return Assemble(tb, "cpu 8086\norg 100h\n"+body)
}

// WriteFile creates a file and returns its path.
func WriteFile(tb testing.TB, dir, name string, content []byte) string {
	tb.Helper()
	path := filepath.Join(dir, name)
	require.NoError(tb, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(tb, os.WriteFile(path, content, 0o644))
	return path
}

// SampleEXE is an .EXE with three segments and two relocations. It prints "far
// data", and exits with 7 if its registers and its memory block are as DOS sets them.
func SampleEXE(tb testing.TB) []byte {
	tb.Helper()
	return Assemble(tb, `
	db "MZ"
	dw (end-$$) % 512, (end-$$+511) / 512, 2, (module-$$) / 16, 20h, 30h
	dw (stack-module) / 16, 128, 0, start-code, (code-module) / 16, table, 0
table:	dw fixup+1-code, (code-module) / 16, pointer+2-module, 0
	align 16, db 0
module:	db "far data$"
pointer: dw print-code, (code-module) / 16
	align 16, db 0
code:
print:	mov ah, 9
	int 21h
	retf
start:	mov bx, [2]
	mov ax, es
	sub bx, ax              ; the block: PSP, one page less the header, and the most extra
	add bx, sp
	mov cx, ss
	sub cx, ax
	add bx, cx
fixup:	mov ax, 0
	mov ds, ax
	xor dx, dx
	call far [pointer-module]
	lea ax, [bx+4C07h - (10h + 32 - (module-$$)/16 + 30h) - 128 - (10h + (stack-module)/16)]
	int 21h
	align 16, db 0
stack:	times 128 db 0
end:`)
}

// Case is a program with a script that must pass in the interpreter and in DOSBox alike.
type Case struct {
	Image  []byte
	Script string
}

// Cases assembles those in a folder of this package's testdata, and gives them by name.
func Cases(tb testing.TB, folder string) map[string]Case {
	tb.Helper()
	_, self, _, _ := runtime.Caller(0)
	dir := filepath.Join(filepath.Dir(self), "testdata", folder)
	scripts, err := filepath.Glob(filepath.Join(dir, "*.scn"))
	require.NoError(tb, err)
	require.NotEmpty(tb, scripts)
	cases := map[string]Case{}
	for _, path := range scripts {
		script, err := os.ReadFile(path)
		require.NoError(tb, err)
		name := strings.TrimSuffix(filepath.Base(path), ".scn")
		cases[name] = Case{assembleIn(tb, os.DirFS(dir), name+".asm", `%include "`+name+`.asm"`, "-I", dir+"/"), string(script)}
	}
	return cases
}
