package source_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/asm/disasm"
	"com86/asm/source"
)

func oneFile(text string) fstest.MapFS { return fstest.MapFS{"a.asm": {Data: []byte(text)}} }

// doubling defines 40 things, each of which uses the one before twice.
func doubling(format string) (text string) {
	for i := range 40 {
		text += fmt.Sprintf(format, i+1, i) + " | "
	}
	return text
}

var bombs = map[string]string{
	".code | rept 400000 | shl ax, 255 | endm":                                                           "more than 16 MiB of text",
	"%assign i 0 | %rep 2000 | %defstr name i | incbin name | %assign i i+1 | %endrep | %include 'last'": "at most 1000 files",
	"o\x00r\x00g\x00":                                                                        "UTF-16 with no byte order mark",
	".model small | .code | go: | end go":                                                    "has no code",
	"%rep 1000000000 | %rep 1000000000 | %endrep | %endrep":                                  "more than 16 MiB of text",
	doubling("%%macro m%d 0 | m%[2]d | m%[2]d | %%endmacro") + "%define m0 | m40":            "more than 16 MiB of text",
	doubling("%%define d%d d%[2]d d%[2]d") + "db d40":                                        "which is the limit",
	"%define s 'x' | %rep 99 | %strcat s s, s | %endrep":                                     "longer than 256 KiB",
	"%include 'a.asm'":                                                                       "200 deep",
	"times 1 db " + strings.Repeat("(", 5000):                                                "200 deep",
	"times 1000000000 nop":                                                                   "larger than 16 MiB",
	"times 16000000 dq 0":                                                                    "larger than 16 MiB",
	"times 16000000 nop":                                                                     "which is the limit",
	"section a start=0 | db 1 | section b start=99999999 | db 1":                             "larger than 16 MiB",
	"a: times 1-(b-a) nop | b:":                                                              "after 50 passes",
	".code | m macro | m | endm | m":                                                         "200 deep",
	".code | while 1 | endm":                                                                 "more than 16 MiB of text",
	".code | m macro a | m <a a> | endm | m x":                                               "longer than 256 KiB",
	doubling("t%d equ <t%[2]d t%[2]d>") + ".code | db t40":                                   "which is the limit",
	".code | db 9999 dup(9999 dup(9999 dup(0)))":                                             "larger than 16 MiB",
	".data | db 40000 dup(0) | db 40000 dup(0)":                                              "holds at most 65536",
	"s0 struc | db ? | s0 ends | " + doubling("s%d struc | s%[2]d 2 dup(<>) | ends") + "end": "which is the limit",
	strings.Repeat("\n", 600_000):                                                            "at most 500000 lines",
	strings.Repeat(";", 17<<20):                                                              "at most 16 MiB",
}

func TestABombIsRefused(t *testing.T) {
	for text, want := range bombs {
		_, err := assemble(t, source.Options{}, text)
		assert.ErrorContains(t, err, want, "%.100s", text)
	}
}

func TestAnAssemblyEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := source.Assemble(ctx, oneFile("%rep 100000\nnop\n%endrep"), "a.asm", source.Options{})
	assert.ErrorIs(t, err, context.Canceled)
}

func fuzz(f *testing.F, seeds []string, dialects ...source.Dialect) {
	for _, seed := range seeds {
		f.Add(lines(seed))
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, dialect := range dialects {
			p, err := source.Assemble(t.Context(), oneFile(text), "a.asm", source.Options{Dialect: dialect})
			if mistakes, ok := errors.AsType[*source.Error](err); ok {
				require.NotEmpty(t, mistakes.Messages)
				require.NotContains(t, err.Error(), "\x1B")
				continue
			}
			require.NoError(t, err)
			require.NotEmpty(t, p.Image)
			require.NotContains(t, source.Format(p.Warnings)+p.Symbols.Listing(p.Image), "\x1B")
			_, err = disasm.ParseMap(p.Symbols.Text())
			require.NoError(t, err)
		}
	})
}

func FuzzNASM(f *testing.F) {
	fuzz(f, slices.Concat(slices.Collect(maps.Values(nasmSamples)), slices.Collect(maps.Keys(nasmMistakes)), slices.Collect(maps.Keys(commonMistakes))), source.NASM)
}

func FuzzMASM(f *testing.F) {
	seeds := slices.Concat(looseSources, []string{
		".data | n db 1 | .code | jz n", ".model small | .code | nop | #make_com#", "group g, s | g segment | a: loop a",
	})
	for _, text := range programs {
		seeds = append(seeds, show+text)
	}
	for _, text := range slices.Concat(slices.Collect(maps.Keys(masmSamples)), slices.Collect(maps.Keys(tasmSamples)), slices.Collect(maps.Keys(masmMistakes))) {
		seeds = append(seeds, inCOM(text))
	}
	fuzz(f, seeds, source.MASM, source.Ideal, source.Emu8086, "")
}

// Ten times the source should take ten times as long.
func BenchmarkAssemble(b *testing.B) {
	for _, dialect := range []source.Dialect{source.NASM, source.MASM} {
		for _, blocks := range []int{500, 5000} {
			text := jumpy(1, blocks)
			if dialect == source.MASM {
				text = ".model small\n.code\n" + text + "end l0"
			}
			b.Run(fmt.Sprintf("%s/%d lines", dialect, 2*blocks), func(b *testing.B) {
				for b.Loop() {
					_, err := source.Assemble(b.Context(), oneFile(text), "a.asm", source.Options{})
					require.NoError(b, err)
				}
			})
		}
	}
}
