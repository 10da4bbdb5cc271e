package assembler

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"com86/asm/disasm"
	"com86/internal/hostfs"
	"com86/internal/testkit"
)

func describe(regions []disasm.Region) (lines []string) {
	for _, r := range regions {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%X+%d %s %s %s", r.Address, r.Size, r.Kind, r.Name, r.Text)))
	}
	return lines
}

// write makes files from pairs of a name and a text, and returns the first one's path.
func write(t *testing.T, pairs ...string) string {
	dir := t.TempDir()
	for i := 0; i < len(pairs); i += 2 {
		testkit.WriteFile(t, dir, pairs[i], []byte(pairs[i+1]))
	}
	return filepath.Join(dir, pairs[0])
}

// jobFor lets a source read its own folder.
func jobFor(path string) Job {
	return Job{Path: path, Main: hostfs.FSPath(path), FS: &hostfs.View{Host: new(hostfs.Host), Shared: []string{filepath.Dir(path)}}}
}

func nasm(t *testing.T, pairs ...string) (*Built, error) {
	testkit.Need(t, "nasm")
	return NASM(t.Context(), jobFor(write(t, pairs...)))
}

func TestNASMListingGivesEachByteItsLine(t *testing.T) {
	job := jobFor(write(t, "hw/hw.asm", `org 100h
%include "../shared/MACROS.inc"
section .data
msg: times 3 db "more than nine bytes"
section .bss
count resw 1
buffer resb 300
section .text
struc point
.x resw 1
endstruc
start:	print msg ; say it
%rep 2
	inc ax
%endrep
	db 0D6h
%if 0
section .data
%endif
	align 16
%include "lib\end.inc"
table:
	dw 1, 2
`, "shared/macros.inc", "%macro print 1\nmov dx, %1\n%%own: int 21h\n%endmacro\n", "hw/lib/end.inc", "; the end\ndone: ret\n"))
	job.FS.(*hostfs.View).AnySource = true
	testkit.Need(t, "nasm")
	built, err := NASM(t.Context(), job)
	require.NoError(t, err)
	assert.Equal(t, []string{
		"100+3 code hw.asm:12 start: print msg ; say it",
		"103+2 code hw.asm:12 start: print msg ; say it",
		"105+1 code hw.asm:14 inc ax",
		"106+1 code hw.asm:14 inc ax",
		"107+1  hw.asm:16 db 0D6h",
		"108+8 pad hw.asm:20 align 16",
		`110+1 code lib\end.inc:2 done: ret`,
		"111+4 data hw.asm:23 dw 1, 2",
		`118+60 data hw.asm:4 msg: times 3 db "more than nine bytes"`,
		"154+2 var hw.asm:6 count resw 1",
		"156+300 var hw.asm:7 buffer resb 300",
	}, describe(built.Symbols.Lines))
	assert.Equal(t, []string{"100+0  start", "110+0  done", "111+0  table", "118+0  msg", "154+2 var count", "156+300 var buffer"},
		describe(built.Symbols.Symbols))
	assert.Equal(t, "more", string(built.Image[0x18:0x1C]))
	assert.True(t, built.Symbols.Describes(built.Image))
	assert.Empty(t, built.Warnings)
}

func TestVariablesBeyondTheFileKeepTheirNames(t *testing.T) {
	built, err := nasm(t, "x.asm", "org 100h\nstart: ret\nabsolute $\nfirst: resb 1\nsecond: resw 1\nthird: resb 1\n")
	require.NoError(t, err)
	assert.Equal(t, []string{"100+0  start", "101+0  first", "102+0  second", "104+0  third"}, describe(built.Symbols.Symbols))
}

func TestAnEXEMadeByHandCountsFromItsLoadSegment(t *testing.T) {
	built, err := nasm(t, "x.asm", "db 'MZ'\ndw 33, 1, 0, 2\nalign 32, db 0\nstart: nop\n")
	require.NoError(t, err)
	assert.Equal(t, []string{"0+1 code x.asm:4 start: nop"}, describe(built.Symbols.Lines))
}

func TestASourceAsEditorsSaveIt(t *testing.T) {
	const source = "org 100h\nmov al, 'a'\nret\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(source)
	require.NoError(t, err)
	for _, text := range []string{"\uFEFF" + source, utf16, strings.ReplaceAll(source, "\n", "\r\n") + "\x1A", strings.ReplaceAll(source, "\n", "\r")} {
		built, err := nasm(t, "-o my file.ASM", text)
		require.NoError(t, err)
		assert.Equal(t, []byte{0xB0, 'a', 0xC3}, built.Image)
		assert.Equal(t, "-o my file.ASM:3", built.Symbols.Lines[1].Name)
	}
	built, err := nasm(t, "box.asm", "db '\xC9\xCD'")
	require.NoError(t, err)
	assert.Equal(t, []byte{0xC9, 0xCD}, built.Image, "code page 437 stays as it is")
}

func TestNASMLeavesTheSourcesFolderAlone(t *testing.T) {
	testkit.Need(t, "nasm")
	path := write(t, "a.asm", "[map symbols a.map]\nret\n")
	built, err := NASM(t.Context(), jobFor(path))
	require.NoError(t, err)
	assert.Empty(t, built.Warnings)
	entries, err := os.ReadDir(filepath.Dir(path))
	require.NoError(t, err)
	assert.Len(t, entries, 1)
}

func TestWhatNASMSaysIsPassedOn(t *testing.T) {
	_, err := nasm(t, "hw.asm", "nop\njmp nowhere\n%warning \x1B[2J\n")
	assert.ErrorContains(t, err, "\n  hw.asm:2: error: symbol `nowhere' not defined")
	assert.NotContains(t, err.Error(), "\x1B")

	built, err := nasm(t, "hw.asm", "mov dx, text\nret\ntext: db '$'\n")
	require.NoError(t, err)
	assert.Contains(t, built.Warnings, "begin with `org 100h`")
}

func TestNASMHasNoEnvironment(t *testing.T) {
	t.Setenv("TOKEN", "secret")
	t.Setenv("NASMENV", "-DFROM_ENVIRONMENT")
	built, err := nasm(t, "a.asm", "%ifenv TOKEN\ndb 1\n%endif\n%ifdef FROM_ENVIRONMENT\ndb 2\n%endif\nret\n")
	require.NoError(t, err)
	assert.Equal(t, []byte{0xC3}, built.Image)
}

func TestNASMIsNotWaitedForEver(t *testing.T) {
	testkit.Need(t, "nasm")
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	_, err := NASM(ctx, jobFor(write(t, "a.asm", "%rep 1000000\n%rep 1000000\n%assign i 1\n%endrep\n%endrep\n")))
	assert.ErrorIs(t, err, context.DeadlineExceeded)
}

func TestWithoutNASM(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	_, err := NASM(t.Context(), jobFor(write(t, "a.asm", "ret")))
	assert.ErrorIs(t, err, ErrNoNASM)
}
