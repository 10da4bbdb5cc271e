package scenario

import (
	"slices"
	"strings"

	"golang.org/x/text/encoding/charmap"
)

// glyphs is code page 437 as a screen shows it: with pictures for control codes.
var glyphs = func() (all [256]rune) {
	for b := range all {
		all[b] = charmap.CodePage437.DecodeByte(byte(b))
	}
	copy(all[:], []rune(" ☺☻♥♦♣♠•◘○◙♂♀♪♫☼►◄↕‼¶§▬↨↑↓→←∟↔▲▼"))
	all[0x7F], all[0xFF] = '⌂', ' '
	return all
}()

// Glyph is what a byte looks like on the screen. It is never a control character.
func Glyph(b byte) rune { return glyphs[b] }

// Encode finds a character, or a control code's picture, in code page 437.
func Encode(r rune) (b byte, ok bool) {
	if b, ok := charmap.CodePage437.EncodeRune(r); ok {
		return b, true
	}
	i := slices.Index(glyphs[:], r)
	return byte(i), i >= 0
}

var escaper = strings.NewReplacer(`"`, `\"`, `\`, `\\`, "\n", `\n`, "\r", `\r`, "\t", `\t`, "\b", `\b`)

// Quote writes text as a script does.
func Quote(text string) string { return `"` + escaper.Replace(text) + `"` }
