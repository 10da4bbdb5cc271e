package object

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"com86/asm/source/internal/scan"
	"com86/scenario"
)

// Encode gives the bytes of a string's text. Those of a Unicode source become the code page's.
func (a *Assembly) Encode(text string, at scan.Span) string {
	isASCII := !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
	if isASCII || a.Line.File.Raw || a.Line.Origin().File.Raw || !utf8.ValidString(text) {
		return text
	}
	var encoded []byte
	for _, r := range norm.NFC.String(text) {
		if b, ok := a.CodePage.Encode(r); ok {
			encoded = append(encoded, b)
			continue
		}
		a.lacks(r, text, at)
		encoded = utf8.AppendRune(encoded, r)
	}
	return string(encoded)
}

// lacks is an error if another code page would serve. If none would, the bytes stay
// what any other assembler makes of them.
func (a *Assembly) lacks(r rune, text string, at scan.Span) {
	type lacking scenario.CodePage
	page, found := scenario.CodePageFor(string(r))
	if whole, ok := scenario.CodePageFor(text); ok {
		page = whole
	}
	switch {
	case !a.First(lacking(page)):
	case found:
		a.Errorf(at, "code page %v has no %q (%U); --codepage %v has it", a.CodePage, r, r, page)
	default:
		a.Warnf(at, "no DOS code page has %q (%U), so the program gets its UTF-8 bytes, and shows other characters", r, r)
	}
}
