package nasm

import (
	"slices"
	"strings"

	"com86/asm/source/internal/object"
	"com86/asm/source/internal/scan"
)

// conditional obeys %if and its family, and reports whether the directive is one of them.
func (n *assembler) conditional(open *scan.Conditions, directive string, within *call) bool {
	holds := func(test string) func() bool {
		return func() bool {
			c := &scan.Cursor{Rest: n.tokens(within)}
			c.Next()
			if opposite, ok := strings.CutPrefix(test, "n"); ok && test != "num" {
				return !n.test(opposite, c)
			}
			return n.test(test, c)
		}
	}
	switch {
	case strings.HasPrefix(directive, "%if"):
		n.If(open, holds(directive[len("%if"):]))
	case strings.HasPrefix(directive, "%elif"):
		n.Else(open, holds(directive[len("%elif"):]))
	case directive == "%else":
		n.Else(open, nil)
	case directive == "%endif":
		n.EndIf(open)
	default:
		return false
	}
	return true
}

func (n *assembler) test(test string, c *scan.Cursor) bool {
	switch test {
	case "":
		return n.evaluate(c) != 0
	case "def":
		return slices.ContainsFunc(c.Rest, func(name scan.Token) bool { return len(n.defines.find(name)) > 0 || n.standard(name) != nil })
	case "macro":
		return len(n.macros.find(n.expanded(c).Peek())) > 0
	case "ctx":
		return slices.ContainsFunc(c.Rest, func(name scan.Token) bool {
			return len(n.contexts) > 0 && name.Key == n.contexts[len(n.contexts)-1].name
		})
	case "env": // a source has no environment
		return false
	}
	tokens := n.expand(c.Rest)
	switch first := (&scan.Cursor{Rest: tokens}); test {
	case "idn", "idni":
		return n.identical(tokens, test == "idni")
	case "empty":
		return len(tokens) == 0
	case "token":
		return len(tokens) == 1
	case "id":
		return first.Peek().Kind == scan.Name
	case "str":
		return first.Peek().Kind == scan.String
	case "num":
		for first.Take("-") || first.Take("+") {
			continue
		}
		return first.Peek().Kind == scan.Number && !strings.Contains(first.Peek().Key, ".")
	}
	n.Fatalf(c.Last.Span, "com86 has no %s. If NASM has, %s", c.Last.Text, object.UseNASM)
	return false
}

func (n *assembler) identical(tokens []scan.Token, anyCase bool) bool {
	comma := slices.IndexFunc(tokens, func(t scan.Token) bool { return t.Key == "," })
	if comma < 0 {
		n.Failf(scan.Span{}, "this needs two texts, with a comma between them")
	}
	return slices.EqualFunc(tokens[:comma], tokens[comma+1:], func(x, y scan.Token) bool {
		if x.Kind == scan.String && y.Kind == scan.String {
			x.Text, y.Text = unquote(x), unquote(y)
		}
		return x.Kind == y.Kind && (x.Text == y.Text || anyCase && scan.Lower(x.Text) == scan.Lower(y.Text))
	})
}
