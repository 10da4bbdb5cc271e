package masm

import (
	"strings"

	"com86/asm/source/internal/scan"
)

// tests are what can follow IF, ELSEIF and .ERR.
var tests map[string]func(*assembler, *scan.Cursor) bool

func init() {
	nonZero := func(m *assembler, c *scan.Cursor) bool {
		c.Rest = m.expandText(c.Rest)
		return m.constant(c) != 0
	}
	defined := func(m *assembler, c *scan.Cursor) bool {
		return m.isDefined(c.Peek()) || m.macroNamed(c.Peek()) != nil && m.known(macroKey(c.Peek().Key)).pass == m.Pass
	}
	blank := func(m *assembler, c *scan.Cursor) bool {
		return strings.TrimSpace(strings.Join(m.textItems(c), "")) == ""
	}
	same := func(equal func(x, y string) bool) func(*assembler, *scan.Cursor) bool {
		return func(m *assembler, c *scan.Cursor) bool {
			items := m.textItems(c)
			if len(items) < 2 {
				m.Failf(scan.Span{}, "this needs two texts, as in <a>, <b>")
			}
			return equal(items[0], items[1])
		}
	}
	identical, alike := same(func(x, y string) bool { return x == y }), same(strings.EqualFold)
	not := func(test func(*assembler, *scan.Cursor) bool) func(*assembler, *scan.Cursor) bool {
		return func(m *assembler, c *scan.Cursor) bool { return !test(m, c) }
	}
	// Every pass reads the macros anew, as MASM's first does.
	firstPass := func(*assembler, *scan.Cursor) bool { return true }
	tests = map[string]func(*assembler, *scan.Cursor) bool{
		"": nonZero, "nz": nonZero, "e": not(nonZero), "def": defined, "ndef": not(defined), "b": blank, "nb": not(blank),
		"idn": identical, "dif": not(identical), "idni": alike, "difi": not(alike), "1": firstPass, "2": not(firstPass),
	}
}

// conditional obeys IF and its family, and reports whether the word is one of them.
func (m *assembler) conditional(open *scan.Conditions, word string, c *scan.Cursor) bool {
	holds := func(test string) func() bool {
		return func() bool {
			c.Next()
			return tests[test](m, c)
		}
	}
	switch {
	case strings.HasPrefix(word, "if") && tests[word[len("if"):]] != nil:
		m.If(open, holds(word[len("if"):]))
	case strings.HasPrefix(word, "elseif") && tests[word[len("elseif"):]] != nil:
		m.Else(open, holds(word[len("elseif"):]))
	case word == "else":
		m.Else(open, nil)
	case word == "endif":
		m.EndIf(open)
	case strings.HasPrefix(word, ".err") && tests[word[len(".err"):]] != nil:
		if !open.Skipping() && (word == ".err" || holds(word[len(".err"):])()) {
			m.Errorf(scan.Span{}, "the source itself reports an error here")
		}
	default:
		return false
	}
	return true
}
