package disasm_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"com86/asm/disasm"
	"com86/internal/testkit"
	"com86/internal/text"
)

// withMap assembles a .COM with NASM, which also writes a map of a kind.
func withMap(t *testing.T, kind, body string) (image []byte, mapText string) {
	path := filepath.Join(t.TempDir(), "out.map")
	image = testkit.NASM(t, fmt.Sprintf("cpu 8086\norg 100h\n[map %s %s]\n%s", kind, path, body))
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return image, string(text)
}

const sample = `
start:	mov dx, text
	;FIRST
	call one
	call two
	jnz $+5
	call three
	call inline
	db "says its text stays up", 13, 10, 0
	times 12 nop
one:	ret
two:	ret
three:	ret
inline:	int 20h
	;SECOND
beyond	equ $+1000
section .data
text:	db "text$"
	;THIRD
section .bss
buffer:	resb 100
`

func TestANASMMapFitsOnlyItsOwnBuild(t *testing.T) {
	edited := func(edits ...string) []byte { return testkit.COM(t, strings.NewReplacer(edits...).Replace(sample)) }
	moved := edited(";FIRST", "times 4 nop")
	sameSize := edited("times 12", "times 8", ";SECOND", "times 4 nop")
	longerData := edited(";THIRD", "db 1, 2, 3, 4")
	for kind, others := range map[string][][]byte{
		"all":     {moved, sameSize, longerData, edited(`"text$"`, `"tex$"`), {0xC3}},
		"symbols": {moved, sameSize, longerData, {0xC3}},
		"brief":   {moved, longerData, {0xC3}},
	} {
		image, text := withMap(t, kind, sample)
		require.Len(t, sameSize, len(image))
		symbols := parse(t, text)
		assert.True(t, symbols.Describes(image), kind)
		for i, other := range others {
			assert.False(t, symbols.Describes(other), "%s map, file %d", kind, i)
		}
	}
}

const linkMap = `
 Start  Stop   Length Name                   Class
 00000H 00011H 00012H _TEXT                  CODE
 00012H 00023H 00012H _DATA                  DATA
 00030H 0012FH 00100H STACK                  STACK

 Origin   Group
 0001:0   DGROUP

Program entry point at 0000:0002
`

// exe is a file with a header of 32 bytes.
func exe(module, extraParagraphs, ss, sp, ip uint16) []byte {
	header := [16]uint16{0: 'M' | 'Z'<<8, 1: 32 + module, 2: 1, 4: 2, 5: extraParagraphs, 7: ss, 8: sp, 10: ip}
	file, _ := binary.Append(nil, binary.LittleEndian, header)
	return append(file, make([]byte, module)...)
}

func TestALinkerMapWithoutPublics(t *testing.T) {
	symbols := parse(t, linkMap)
	assert.Empty(t, symbols.Symbols)
	assert.True(t, symbols.Describes(exe(0x24, 0x11, 3, 0x100, 2)))
	for what, other := range map[string][]byte{
		"another entry point":   exe(0x24, 0x11, 3, 0x100, 0),
		"another stack":         exe(0x24, 0x12, 4, 0x100, 2),
		"a smaller stack":       exe(0x24, 0x11, 3, 0x80, 2),
		"more than is mapped":   exe(0x131, 0, 3, 0x100, 2),
		"an end in no segment":  exe(0x26, 0x11, 3, 0x100, 2),
		"less than is mapped":   exe(0x24, 0x08, 3, 0x100, 2),
		"a .COM, not this .EXE": {0xC3},
	} {
		assert.False(t, symbols.Describes(other), what)
	}

	tiny := parse(t, " 00000H 00109H 0010AH _TEXT  CODE\nProgram entry point at 0000:0100\n")
	assert.True(t, tiny.Describes(make([]byte, 10)))
	assert.False(t, tiny.Describes(make([]byte, 11)))
}

func TestMapsAsPeopleSaveThem(t *testing.T) {
	for _, clean := range []string{
		linkMap + "  Address  Publics by Value\n 0001:0002       text\n",
		"com86 map 1\nimage 1 0\nsymbol 0100 4 code main\n",
	} {
		utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
		require.NoError(t, err)
		want := parse(t, clean)
		require.Len(t, want.Symbols, 1)
		for _, saved := range []string{
			strings.ReplaceAll(clean, "\n", "\r"), strings.ReplaceAll(clean, "\n", "\r\n") + "\x1A", "\uFEFF" + clean, utf16,
		} {
			assert.Equal(t, want, parse(t, text.Decode([]byte(saved))))
		}
	}
}

func TestANumberStaysANumber(t *testing.T) {
	image, text := withMap(t, "all", `
start:	mov ax, 100h
	int 16h
	mov cx, 256
	mov bx, 256
	mov al, [bx+256]
.again:	mov cx, 11Fh
	mov si, 10Fh
	mov dx, text
	mov ax, text
	loop .again
	jmp start
text:	db "text$"`)
	symbols := parse(t, text)
	require.Equal(t, "text", symbols.Label(0x11F))
	require.Equal(t, "start.again", symbols.Label(0x10F))
	source := roundTrip(t, image, symbols)
	for _, want := range []string{
		"mov ax, 0x100", "mov cx, 0x100", "mov bx, 0x100", "[bx+0x100]", "mov cx, 0x11F", "mov si, 0x10F",
		"mov dx, text", "mov ax, text", "loop start.again", "jmp short start",
	} {
		assert.Contains(t, source, want)
	}
	assert.Equal(t, "mov cx, 0x100", disasm.Decode(image[5:], 0x105, symbols).Text)
}

// fullDisk takes one write, and counts the others.
type fullDisk struct{ writes, longest int }

func (d *fullDisk) Write(data []byte) (int, error) {
	d.writes++
	d.longest = max(d.longest, len(data))
	if d.writes > 1 {
		return 0, os.ErrClosed
	}
	return len(data), nil
}

func TestSourceIsWrittenAsItGoes(t *testing.T) {
	var disk fullDisk
	err := disasm.WriteSource(&disk, bytes.Repeat([]byte{0xC3, 1}, 1<<20), nil)
	require.ErrorIs(t, err, os.ErrClosed)
	assert.Equal(t, 2, disk.writes)
	assert.Less(t, disk.longest, 1<<16)
}
