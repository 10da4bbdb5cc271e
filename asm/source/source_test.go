package source_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"com86/asm/disasm"
	"com86/asm/source"
	"com86/emu"
	"com86/scenario"
)

// lines lets " | " stand for the end of a line.
func lines(text string) string { return strings.ReplaceAll(text, " | ", "\n") + "\n" }

// assemble builds a.asm. The other files come as pairs of a name and a text.
func assemble(tb testing.TB, options source.Options, text string, others ...string) (*source.Program, error) {
	files := fstest.MapFS{"a.asm": {Data: []byte(lines(text))}}
	for i := 0; i < len(others); i += 2 {
		files[others[i]] = &fstest.MapFile{Data: []byte(lines(others[i+1]))}
	}
	return source.Assemble(tb.Context(), files, "a.asm", options)
}

func build(tb testing.TB, dialect source.Dialect, text string, others ...string) *source.Program {
	tb.Helper()
	program, err := assemble(tb, source.Options{Dialect: dialect}, text, others...)
	require.NoError(tb, err, text)
	return program
}

// run plays a program to its end, with some keys, and gives what it has printed.
func run(t *testing.T, program *source.Program, keys string) (printed string, machine *emu.Machine) {
	t.Helper()
	var out strings.Builder
	machine, err := emu.New(t.Context(), program.Image, emu.Options{Stdout: &out, MaxSteps: 100_000})
	require.NoError(t, err)
	require.NoError(t, machine.Send(scenario.Resume()))
	for _, char := range []byte(keys) {
		require.NoError(t, machine.Send(scenario.Press(scenario.KeyFor(char))))
	}
	require.Equal(t, scenario.Exited, machine.State(), "after %q", out.String())
	return out.String(), machine
}

func ExampleAssemble() {
	files := fstest.MapFS{"hi.asm": {Data: []byte("org 100h\nmov dl, bx\nret\n")}}
	_, err := source.Assemble(context.Background(), files, "hi.asm", source.Options{})
	fmt.Println(err)
	// Output:
	// hi.asm:2: error: dl is a byte, but bx is a word; use bl for the low byte of bx, or dx for a word
	//     mov dl, bx
	//     ^^^^^^^^^^
}

func describe(regions []disasm.Region) (described []string) {
	for _, r := range regions {
		described = append(described, strings.Join(strings.Fields(fmt.Sprintf("%X+%d*%d %s %s %s", r.Address, r.Size, r.Unit, r.Kind, r.Name, r.Text)), " "))
	}
	return described
}

func TestEachByteHasItsLineAndEachVariableItsType(t *testing.T) {
	p := build(t, "", `org 100h | %include "LIB\say.inc" | section .bss | count resw 2 | section .text | start: say text ; it | db 0D6h | align 8 | text: db "hi"`,
		"lib/say.inc", "%macro say 1 | mov dx, %1 | %%own: int 21h | %endmacro | nop")
	assert.Equal(t, []string{
		"100+1*0 code lib/say.inc:5 nop", "101+3*0 code a.asm:6 start: say text ; it", "104+2*0 code a.asm:6 start: say text ; it",
		"106+1*0 a.asm:7 db 0D6h", "107+1*0 pad a.asm:8 align 8", `108+2*0 data a.asm:9 text: db "hi"`, "10C+4*0 var a.asm:4 count resw 2",
	}, describe(p.Symbols.Lines))
	assert.Equal(t, []string{"101+0*0 start", "108+0*1 text", "10C+4*2 var count"}, describe(p.Symbols.Symbols))
	assert.Equal(t, []string{"a.asm", "lib/say.inc"}, p.Files)

	p = build(t, "", ".model small | .data | Total dw 1, 2 | .data? | spare db 3 dup(?) | .code | main proc | again: jmp again | main endp | end main")
	assert.Equal(t, []string{"0+0*0 main", "0+0*0 again", "10+0*2 Total", "14+3*1 var spare"}, describe(p.Symbols.Symbols))
	address, found := p.Symbols.Address("total")
	assert.True(t, found && address == 0x10)

	saved, err := disasm.ParseMap(p.Symbols.Text())
	require.NoError(t, err)
	assert.True(t, saved.Describes(p.Image))
	assert.Equal(t, "Total+3", saved.Label(0x13))
	assert.Equal(t, "a.asm:8", saved.Place(1))
}

func TestASourceAsEditorsSaveIt(t *testing.T) {
	for _, clean := range []string{"[org 100h]\nmov al, 'é'\nret\n", ".model tiny\n.code\norg 100h\ngo: mov al, 'é'\nret\nend go\n"} {
		utf16, err := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(clean)
		require.NoError(t, err)
		for _, saved := range []string{
			clean, "\uFEFF" + clean, utf16, strings.ReplaceAll(clean, "\n", "\r\n") + "\x1A", strings.ReplaceAll(clean, "\n", "\r"),
			strings.ReplaceAll(clean, " ", "\u00A0"), strings.ReplaceAll(clean, "é", "e\u0301"), strings.ReplaceAll(clean, "é", "\x82"),
		} {
			p, err := source.Assemble(t.Context(), fstest.MapFS{"a.asm": {Data: []byte(saved)}}, "a.asm", source.Options{})
			require.NoError(t, err, "%q", saved)
			assert.Equal(t, []byte{0xB0, 0x82, 0xC3}, p.Image, "%q", saved)
		}
	}
}

func TestStringsBecomeTheCodePagesBytes(t *testing.T) {
	p, err := assemble(t, source.Options{CodePage: 866}, "db 'Сумма' ; 中")
	require.NoError(t, err)
	assert.Equal(t, "\x91\xE3\xAC\xAC\xA0", string(p.Image))
	assert.Empty(t, p.Warnings)

	_, err = assemble(t, source.Options{}, "db 'Сумма' | db 'да'")
	assert.EqualError(t, err, "a.asm:1: error: code page 437 has no 'С' (U+0421); --codepage 866 has it\n    db 'Сумма'\n       ^^^^^^^")

	p = build(t, "", "db '中'")
	assert.Equal(t, "中", string(p.Image))
	assert.Contains(t, source.Format(p.Warnings), "no DOS code page has '中'")

	assert.Equal(t, "é", string(build(t, "", "db 'é' ; \xFF").Image), "a source that is not Unicode stays as it is")
}

func TestIncludesAreFoundAsDOSWould(t *testing.T) {
	for _, name := range []string{`A LONG NAME.INC`, `alongn~1.inc`, `sub\..\a long name.inc`, `c:\tasm\inc\a long name.inc`, `shared.inc`} {
		p, err := assemble(t, source.Options{Dialect: source.NASM, Include: []string{"lib"}}, "%include '"+name+"'", "A long name.inc", "ret", "lib/Shared.inc", "ret")
		require.NoError(t, err, name)
		assert.Equal(t, []byte{0xC3}, p.Image)
	}
	_, err := assemble(t, source.Options{}, "%include '../../etc/passwd'")
	assert.ErrorContains(t, err, "there is no file ../../etc/passwd")
}

func TestASourceHasItsDefinesAndNoEnvironment(t *testing.T) {
	options := source.Options{Defines: []string{"LEVEL=3", "DEBUG"}}
	for _, text := range []string{"%ifdef DEBUG | db LEVEL | %endif", "c segment | org 100h | go: | ifdef debug | db level | endif | c ends | end go"} {
		p, err := assemble(t, options, text)
		require.NoError(t, err)
		assert.Equal(t, []byte{3}, p.Image)
	}
	_, err := assemble(t, source.Options{Defines: []string{"1 x"}}, "ret")
	assert.ErrorContains(t, err, "NAME=VALUE")

	require.NotEmpty(t, os.Getenv("PATH"))
	assert.Equal(t, []byte{0xC3}, build(t, "", "%ifenv PATH | nop | %endif | ret").Image)
	_, err = assemble(t, source.Options{}, "%defstr path %!PATH | db path")
	assert.ErrorContains(t, err, "cannot read the environment")
}
