package asm

import (
	"fmt"
	"slices"

	"golang.org/x/text/encoding/charmap"
)

// controlGlyphs is what a PC shows for the codes 0 to 31.
var controlGlyphs = []rune("\x00☺☻♥♦♣♠•◘○◙♂♀♪♫☼►◄↕‼¶§▬↨↑↓→←∟↔▲▼")

func toCodePage(r rune) (byte, error) {
	if b, ok := charmap.CodePage437.EncodeRune(r); ok {
		return b, nil
	}
	if i := slices.Index(controlGlyphs, r); i >= 0 {
		return byte(i), nil
	}
	if r == '⌂' {
		return 0x7F, nil
	}
	return 0, fmt.Errorf("character %q (%U) is not in code page 437", r, r)
}
