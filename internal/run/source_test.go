package run

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/asm/disasm"
	"com86/internal/testkit"
	"com86/scenario"
)

// standIn is a DOS tool that fails unless its input is there, and writes bytes to its output.
func standIn(t *testing.T, input, output string, content []byte) []byte {
	code := testkit.COM(t, fmt.Sprintf(`
	mov dx, input
	mov ax, 3D00h
	int 21h
	jc end
	mov dx, output
	xor cx, cx
	mov ah, 3Ch
	int 21h
	xchg bx, ax
	mov dx, content
	mov cx, %d
	mov ah, 40h
	int 21h
	xor ax, ax
end:	mov ah, 4Ch
	int 21h
input:	db "%s", 0
output:	db "%s", 0
content:`, len(content), input, output))
	return append(code, content...)
}

func TestDOSToolsRunInsideTheInterpreter(t *testing.T) {
	tools := t.TempDir()
	source := testkit.WriteFile(t, t.TempDir(), "hw.asm", []byte("ret"))
	exe := testkit.SampleEXE(t)
	testkit.WriteFile(t, tools, "masm.exe", standIn(t, "COM86SRC.ASM", "COM86SRC.OBJ", []byte("object")))
	build := func(linker []byte) (Program, error) {
		testkit.WriteFile(t, tools, "link.exe", linker)
		return (&Loader{Assembler: tools}).file(t.Context(), source, Build{})
	}
	program, err := build(standIn(t, "COM86SRC.OBJ", "COM86SRC.EXE", exe))
	require.NoError(t, err)
	assert.Equal(t, exe, program.Image)
	assert.Equal(t, "HW.EXE", program.FileName())
	assert.ErrorContains(t, program.MapError, "no listing")

	_, err = build(standIn(t, "MISSING.LIB", "COM86SRC.EXE", exe))
	assert.ErrorContains(t, err, "LINK.EXE cannot build it")
	_, err = build(testkit.COM(t, "mov dx, ask\nmov ah, 9\nint 21h\nmov ah, 8\nint 21h\nret\nask: db 'Libraries?$'"))
	assert.ErrorContains(t, err, "LINK.EXE did not finish: it waits for input\n  Libraries?")
}

// MASM and TASM are not ours to ship, so this test needs to be told where one is.
func TestWithARealDOSAssembler(t *testing.T) {
	finder := &Loader{Assembler: os.Getenv("COM86_ASSEMBLER")}
	if finder.Assembler == "" {
		t.Skip("COM86_ASSEMBLER names no folder with MASM or TASM")
	}
	const body = "mov dx, offset text\nmov ah, 9\nint 21h\nmov ax, 4C00h\nint 21h\n"
	for name, source := range map[string]string{
		"SMALL.EXE":   ".model small\n.stack\n.data\ntext db 'hi$'\n.code\ngo: mov ax, @data\nmov ds, ax\n" + body + "end go",
		"CLASSIC.COM": "one segment\nassume cs:one\norg 100h\ngo:\n" + body + "text db 'hi$'\none ends\nend go",
	} {
		path := testkit.WriteFile(t, t.TempDir(), name[:len(name)-3]+"asm", []byte(source))
		program, err := finder.file(t.Context(), path, Build{})
		require.NoError(t, err)
		assert.Equal(t, name, program.FileName())
		var output strings.Builder
		_, _, err = runTool(t.Context(), scenario.File{Path: name, Data: program.Image}, "", nil, &output)
		require.NoError(t, err)
		assert.Equal(t, "hi", output.String(), name)
		assert.True(t, slices.ContainsFunc(program.Symbols.Lines, func(line disasm.Region) bool { return line.Text == "mov ah, 9" }), name)
	}
}
