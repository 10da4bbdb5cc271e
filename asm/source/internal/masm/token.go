package masm

import (
	"strconv"
	"strings"

	"com86/asm/source/internal/scan"
)

var syntax = scan.Syntax{NameStart: "$?@", NameRest: "$?@", Marks: strings.Fields("== != <= >= && || ::")}

func init() { syntax.Special = special }

// Split gives the tokens of a line.
func Split(line string) []scan.Token { return syntax.Split(line) }

func special(text string, isFirst bool) (int, scan.Kind) {
	switch {
	case isQuote(text[0]):
		return stringLength(text)
	case isFirst && (text[0] == '.' || text[0] == '%') && syntax.NameLength(text[1:]) > 0:
		return 1 + syntax.NameLength(text[1:]), scan.Name
	case scan.IsDigit(text[0]): // emu8086 needs no blank before DUP
		if count, ok := strings.CutSuffix(scan.Lower(text[:syntax.NameLength(text)]), "dup"); ok {
			return len(count), scan.Number
		}
	}
	return 0, 0
}

func isQuote(c byte) bool { return c == '"' || c == '\'' }

// nesting is 1 for a mark that opens a bracket, -1 for one that closes it, and else 0.
func nesting(mark, openers, closers string) int {
	switch {
	case len(mark) == 1 && strings.Contains(openers, mark):
		return 1
	case len(mark) == 1 && strings.Contains(closers, mark):
		return -1
	}
	return 0
}

// stringLength knows that a doubled quote stands for itself.
func stringLength(text string) (int, scan.Kind) {
	for i := 1; i < len(text); i++ {
		if text[i] != text[0] {
			continue
		}
		if i++; i == len(text) || text[i] != text[0] {
			return i, scan.String
		}
	}
	return len(text), scan.Unclosed
}

func unquote(t scan.Token) string {
	quote := t.Text[:1]
	return strings.ReplaceAll(t.Text[1:len(t.Text)-1], quote+quote, quote)
}

// bytesOf is what a string stands for in the program.
func (m *assembler) bytesOf(t scan.Token) string { return m.Encode(unquote(t), t.Span) }

// joinDot makes one name of a dot and the name right after it, which only the start of a line does by itself.
func joinDot(c *scan.Cursor) {
	if dot, name := c.Peek(), c.Ahead(1); dot.Key == "." && name.Kind == scan.Name && !name.Spaced {
		c.Next()
		c.Rest[0] = scan.Token{Span: dot.To(name.Span), Kind: scan.Name, Text: "." + name.Text, Key: "." + name.Key}
	}
}

func (m *assembler) number(t scan.Token) int64 {
	digits, radix := t.Key, m.radix
	if m.generating {
		radix = 10
	}
	if strings.Contains(digits, "_") {
		m.loosely(t.Span, "a number cannot have _ in it")
		digits = strings.ReplaceAll(digits, "_", "")
	}
	switch last := digits[len(digits)-1]; {
	case strings.HasPrefix(digits, "0x"):
		m.loosely(t.Span, "write a hexadecimal number as 0%sh", t.Text[2:])
		digits, radix = strings.TrimSuffix(digits[2:], "h"), 16
	case radix == 16 && (last == 'b' || last == 'd') && !isNumber(digits[:len(digits)-1], suffixes[last]):
	case suffixes[last] != 0:
		digits, radix = digits[:len(digits)-1], suffixes[last]
	}
	value, err := strconv.ParseUint(digits, radix, 64)
	if err != nil {
		m.BadNumber(t)
	}
	return int64(value)
}

var suffixes = map[byte]int{'b': 2, 'y': 2, 'o': 8, 'q': 8, 'd': 10, 't': 10, 'h': 16}

func isNumber(digits string, radix int) bool {
	_, err := strconv.ParseUint(digits, radix, 64)
	return err == nil
}

// rest is the line's own text after what has been read, for what does not consist of tokens.
func (m *assembler) rest(c *scan.Cursor) string {
	c.Rest = nil
	return strings.TrimSpace(m.Line.Text[min(c.Last.End, len(m.Line.Text)):])
}
