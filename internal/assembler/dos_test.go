package assembler

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/asm/disasm"
	"com86/internal/hostfs"
	"com86/scenario"
)

func testdata(tb testing.TB, name string) string {
	data, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(tb, err)
	return string(data)
}

func sample(tb testing.TB) []sourceLine {
	source, err := readMASMSource(jobFor(filepath.Join("testdata", "sample.asm")))
	require.NoError(tb, err)
	return source.originals()
}

// The listings and maps are what MASM 5.10 and TASM 3.1 made of sample.asm. The
// addresses of the code are those that their linkers give when asked for line numbers.
func TestListingsOfMASMAndTASM(t *testing.T) {
	for tool, want := range map[string][]string{
		"masm": {"3+2 code sample.asm:20 mov ds, ax", "9+2 code sample.asm:21 print msg", "1E+2 code sample.asm:26 jmp fwd",
			"24+3 code sample.asm:32 mov ax, 4c00h", "32+1 code c.inc:4 ret", "8C+80 data sample.asm:13 tab dw 40 dup(1)",
			"F2+4 data sample.asm:15 p1 pt <1,2>", "40+0  other", "F6+0  w"},
		"tasm": {"3+2 code sample.asm:20 mov ds, ax", "8+2 code sample.asm:21 print msg", "1D+2 code sample.asm:26 jmp fwd",
			"22+3 code sample.asm:32 mov ax, 4c00h", "2F+1 code c.inc:4 ret", "7C+80 data sample.asm:13 tab dw 40 dup(1)",
			"E2+4 data sample.asm:15 p1 pt <1,2>", "30+0  other", "E6+0  w"},
	} {
		symbols := parseMASM(sample(t), testdata(t, tool+".lst"), testdata(t, tool+".map")).toMap(nil)
		assert.Subset(t, describe(slices.Concat(symbols.Lines, symbols.Symbols)), want, tool)
		assert.Len(t, symbols.Symbols, 10, "the fields of a structure are no labels")
	}
}

func TestIncludesArePutInAndNothingElseChanges(t *testing.T) {
	source, err := readMASMSource(jobFor(write(t, "a.asm", "#make_COM#\n.startup\ncomment #\ninclude a.asm\n#\n  INCLUDE 'A long name.inc' ; why\ninclude theirs.inc\nendp",
		"a long name.inc", "nop\ninclude a long name.inc")))
	require.NoError(t, err)
	lines := strings.Split(strings.TrimSpace(string(source.tagged())), "\r\n")
	lines = slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(line, lineTag) })
	assert.Equal(t, []string{"#make_COM#", ".startup", "nop", "include theirs.inc", "endp"}, lines)
}

func TestADOSAssemblerGetsNothingFromOutsideTheSourcesFolder(t *testing.T) {
	_, err := readMASMSource(jobFor(write(t, "bob/a.asm", `include ..\solution.asm`, "solution.asm", "ret")))
	assert.ErrorContains(t, err, "not part of this submission")
}

func TestErrorsNameTheAuthorsLines(t *testing.T) {
	complain := func(_ context.Context, _ scenario.File, _ string, drive []scenario.File, output io.Writer) (int, []scenario.File, error) {
		source := findFile(drive, dosSource)
		number := slices.Index(strings.Split(string(source.Data), "\r\n"), "wrong") + 1
		_, err := fmt.Fprintf(output, "com86src.ASM(%d): error A2105: Expected: instruction\r\n", number)
		return 7, nil, err
	}
	tools, err := NewToolchain(new(hostfs.Host), filepath.Dir(write(t, "masm.exe", "M", "Link.exe", "L")), complain)
	require.NoError(t, err)
	_, err = tools.Build(t.Context(), jobFor(write(t, "hw.asm", "org 100h\ninclude my lib.inc\n", "my lib.inc", "\n\nwrong\n")))
	assert.ErrorContains(t, err, "MASM.EXE cannot build it\n  my lib.inc(3): error A2105: Expected: instruction")

	_, err = NewToolchain(new(hostfs.Host), filepath.Dir(write(t, "MASM.EXE", "M", "TLINK.EXE", "L")), complain)
	assert.ErrorContains(t, err, "github.com/microsoft/MS-DOS")
}

func TestOnlyWhatWasMeantAsACOMBecomesOne(t *testing.T) {
	const relocations, stackPointer, entry = 6, 16, 21
	exe := make([]byte, 32+comOrigin+1)
	copy(exe, "MZ\x21\x01\x01\x00\x00\x00\x02")
	exe[entry] = 1
	exe[len(exe)-1] = 0xC3
	com, _ := asCOM(exe)
	assert.Equal(t, []byte{0xC3}, com)
	for _, field := range []int{relocations, stackPointer, entry} {
		other := slices.Clone(exe)
		other[field]++
		_, ok := asCOM(other)
		assert.False(t, ok, field)
	}
}

func FuzzListing(f *testing.F) {
	f.Add(testdata(f, "masm.lst"), testdata(f, "masm.map"))
	f.Add(testdata(f, "tasm.lst"), testdata(f, "tasm.map"))
	f.Add("     1                                  %include 'a'\n     1 00000000 BA[0000]            <1>  ;;; mov dx, a\n",
		"-- Program origin --\n100\n 100 100 103 3 progbits .text\n---- Section .text --\n 100 100  a\n")
	source := sample(f)
	f.Fuzz(func(t *testing.T, listing, mapText string) {
		for _, m := range []*disasm.Map{parseMASM(source, listing, mapText).toMap(nil), parseNASM("a", listing, mapText, nil).toMap(nil)} {
			for _, r := range slices.Concat(m.Lines, m.Symbols) {
				require.GreaterOrEqual(t, min(r.Address, r.Size), 0)
				require.NotContains(t, r.Name+r.Text, "\n")
				require.NotContains(t, r.Name+r.Text, "\x1B")
			}
		}
	})
}
