package nasm

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"com86/asm/source/internal/scan"
)

var syntax = scan.Syntax{
	NameStart: ".?@", NameRest: ".?@$#~",
	Marks: strings.Fields("<<< >>> <=> %?? << >> <= >= <> != == && || ^^ // %% %+ %? %!"),
}

func init() { syntax.Special = special }

// Split gives the tokens of a line.
func Split(line string) []scan.Token { return syntax.Split(line) }

func special(text string, isFirst bool) (int, scan.Kind) {
	switch c := text[0]; {
	case isQuote(c):
		return stringLength(text)
	case c == '%' && isFirst && len(text) > 1 && syntax.StartsName(text[1]) && text[1] != '?':
		return 1 + syntax.NameLength(text[1:]), scan.Mark
	case c != '$':
		return 0, 0
	case strings.HasPrefix(text, "$$"):
		return 2, scan.Mark
	case len(text) > 1 && scan.IsDigit(text[1]):
		return 1 + syntax.NameLength(text[1:]), scan.Number
	case len(text) > 1 && syntax.StartsName(text[1]): // a name that would else be a keyword
		return 1 + syntax.NameLength(text[1:]), scan.Name
	}
	return 1, scan.Mark
}

func isQuote(c byte) bool { return c == '"' || c == '\'' || c == '`' }

func stringLength(text string) (int, scan.Kind) {
	for i := 1; i < len(text); i++ {
		if text[i] == text[0] {
			return i + 1, scan.String
		}
		if text[0] == '`' && text[i] == '\\' {
			i++
		}
	}
	return len(text), scan.Unclosed
}

// bytesOf is what a string stands for in the program.
func (n *assembler) bytesOf(t scan.Token) string {
	t.Text = n.Encode(t.Text, t.Span)
	return unquote(t)
}

func unquote(t scan.Token) string {
	text := t.Text[1 : len(t.Text)-1]
	if t.Text[0] != '`' {
		return text
	}
	var out []byte
	for {
		before, rest, found := strings.Cut(text, `\`)
		if out = append(out, before...); !found || rest == "" {
			return string(out)
		}
		out, text = appendEscape(out, rest)
	}
}

// appendEscape reads what follows a backslash, and returns the text after it.
func appendEscape(out []byte, text string) ([]byte, string) {
	digits := func(from, most, base int) (value uint64, rest string) {
		end := from
		for ; end < min(len(text), from+most); end++ {
			digit, err := strconv.ParseUint(text[end:end+1], base, 8)
			if err != nil {
				break
			}
			value = value*uint64(base) + digit
		}
		return value, text[end:]
	}
	switch c := text[0]; {
	case c >= '0' && c <= '7':
		value, rest := digits(0, 3, 8)
		return append(out, byte(value)), rest
	case c == 'x' || c == 'X':
		value, rest := digits(1, 2, 16)
		return append(out, byte(value)), rest
	case c == 'u' || c == 'U':
		value, rest := digits(1, map[byte]int{'u': 4, 'U': 8}[c], 16)
		return utf8.AppendRune(out, rune(value)), rest
	}
	if i := strings.IndexByte("abtnvfre", text[0]); i >= 0 {
		return append(out, "\a\b\t\n\v\f\r\x1B"[i]), text[1:]
	}
	return append(out, text[0]), text[1:]
}

var escaper = strings.NewReplacer(`\`, `\\`, "`", "\\`", "\n", `\n`, "\r", `\r`)

func quote(text string) scan.Token {
	return scan.Token{Kind: scan.String, Text: "`" + escaper.Replace(text) + "`"}
}

func radixOf(letter byte) int {
	switch letter {
	case 'b', 'y':
		return 2
	case 'o', 'q':
		return 8
	case 'd', 't':
		return 10
	case 'h', 'x':
		return 16
	}
	return 0
}

// number reads digits with a letter for the radix before or after them. If there seem to be both, the larger wins.
func (n *assembler) number(t scan.Token) int64 {
	digits, radix := t.Key, 10
	prefix, prefixLength, suffix := 0, 2, radixOf(digits[len(digits)-1])
	if digits[0] == '$' {
		prefix, prefixLength = 16, 1
	} else if len(digits) > 2 && digits[0] == '0' {
		prefix = radixOf(digits[1])
	}
	if prefix > suffix {
		digits, radix = digits[prefixLength:], prefix
	} else if suffix > prefix {
		digits, radix = digits[:len(digits)-1], suffix
	}
	value, err := strconv.ParseUint(strings.ReplaceAll(digits, "_", ""), radix, 64)
	if err != nil {
		n.BadNumber(t)
	}
	return int64(value)
}
