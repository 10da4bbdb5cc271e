package scenario

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// CodePage is the number of a single-byte DOS code page. Zero stands for 437, the PC's own.
type CodePage uint16

var charmaps = map[CodePage]*charmap.Charmap{
	437: charmap.CodePage437, 850: charmap.CodePage850, 852: charmap.CodePage852, 855: charmap.CodePage855, 858: charmap.CodePage858,
	860: charmap.CodePage860, 862: charmap.CodePage862, 863: charmap.CodePage863, 865: charmap.CodePage865, 866: charmap.CodePage866,
}

// ParseCodePage reads the number of one. Its error lists those that there are.
func ParseCodePage(text string) (CodePage, error) {
	n, err := strconv.ParseUint(text, 10, 16)
	if err != nil || charmaps[CodePage(n)] == nil {
		return 0, fmt.Errorf("there is no code page %.20q; choose one of %s", text, strings.Trim(fmt.Sprint(slices.Sorted(maps.Keys(charmaps))), "[]"))
	}
	return CodePage(n), nil
}

func (p CodePage) String() string { return strconv.Itoa(int(cmp.Or(p, 437))) }

func (p CodePage) charmap() *charmap.Charmap { return cmp.Or(charmaps[p], charmap.CodePage437) }

// lowGlyphs is the half that all code pages share, as a screen shows it: with pictures for control codes.
var lowGlyphs = func() (all [128]rune) {
	for b := range all {
		all[b] = rune(b)
	}
	copy(all[:], []rune(" ☺☻♥♦♣♠•◘○◙♂♀♪♫☼►◄↕‼¶§▬↨↑↓→←∟↔▲▼"))
	all[0x7F] = '⌂'
	return all
}()

// Glyph is what a byte looks like on the screen. It is never a control character.
func (p CodePage) Glyph(b byte) rune {
	switch {
	case int(b) < len(lowGlyphs):
		return lowGlyphs[b]
	case b == 0xFF:
		return ' '
	case p == 0:
		return charmap.CodePage437.DecodeByte(b)
	}
	return p.charmap().DecodeByte(b)
}

// Encode finds a character, or a control code's picture.
func (p CodePage) Encode(r rune) (b byte, ok bool) {
	if b, ok := p.charmap().EncodeRune(r); ok {
		return b, true
	}
	i := slices.Index(lowGlyphs[:], r)
	return byte(i), i >= 0
}

// In437 spells texts with the characters of code page 437 that have the same bytes, for what knows no other.
func (p CodePage) In437(texts ...string) []string {
	recoded := slices.Clone(texts)
	for i, text := range texts {
		recoded[i] = recode(text, p, 0)
	}
	return recoded
}

// From437 undoes [CodePage.In437].
func (p CodePage) From437(text string) string { return recode(text, 0, p) }

// recode changes only the upper half, in which code pages differ. What the first lacks, but the second has, is replaced.
func recode(text string, from, to CodePage) string {
	if from.charmap() == to.charmap() {
		return text
	}
	return strings.Map(func(r rune) rune {
		if b, ok := from.charmap().EncodeRune(r); ok {
			return to.charmap().DecodeByte(b)
		}
		if _, ok := to.charmap().EncodeRune(r); ok {
			return utf8.RuneError
		}
		return r
	}, text)
}

// CodePageFor is the first code page that has all of some text's characters.
func CodePageFor(text string) (page CodePage, found bool) {
	for _, page := range []CodePage{437, 850, 866, 852, 858, 862, 855, 860, 863, 865} { // the most used first
		if !strings.ContainsFunc(text, func(r rune) bool { _, ok := page.Encode(r); return !ok }) {
			return page, true
		}
	}
	return 0, false
}

// Glyph is [CodePage.Glyph] for code page 437.
func Glyph(b byte) rune { return CodePage(0).Glyph(b) }

// Encode is [CodePage.Encode] for code page 437.
func Encode(r rune) (b byte, ok bool) { return CodePage(0).Encode(r) }

var escaper = strings.NewReplacer(`"`, `\"`, `\`, `\\`, "\n", `\n`, "\r", `\r`, "\t", `\t`, "\b", `\b`)

// Quote writes text as a script does.
func Quote(text string) string { return `"` + escaper.Replace(text) + `"` }
