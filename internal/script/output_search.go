package script

import (
	"bytes"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"
)

// accept says whether a match, from one offset of the text to another, counts.
type accept func(o *output, start, end int) bool

func anywhere(*output, int, int) bool { return true }

// outsideEcho accepts a match unless all that can be seen of it is typed input.
func outsideEcho(o *output, start, end int) bool {
	hasEcho := false
	for i, char := range o.text[start:end] {
		if char > ' ' && !o.echoed[start+i] {
			return true
		}
		hasEcho = hasEcho || o.echoed[start+i]
	}
	return !hasEcho
}

// find returns the offset of a match, or -1. Scripts check their output more or less in
// order, so it looks near the last match first, and costs as much as the way from there.
func (o *output) find(p pattern, counts accept) int {
	near := min(o.lastMatch, len(o.text))
	for reach := 64; ; reach *= 4 {
		from, to := max(near-reach, 0), min(near+reach, len(o.text))
		if start := o.findBetween(p, from, to, counts); start >= 0 {
			o.lastMatch = start
			return start
		}
		if to-from == len(o.text) {
			return -1
		}
	}
}

// findFirst is find for a pattern that should be absent. It does not read again what has lacked it before.
func (o *output) findFirst(p pattern) int {
	start := o.findBetween(p, o.absent[p.key()], len(o.text), anywhere)
	if start >= 0 {
		return start
	}
	// A line that has not ended may yet lose its blanks, or become a whole match.
	switch final := bytes.TrimRight(o.text[:o.final], " \t"); {
	case p.regexp == nil:
		put(&o.absent, p.key(), max(len(final)-len(p.text), 0))
	case p.isWithinLine:
		put(&o.absent, p.key(), max(bytes.LastIndexByte(final, '\n'), 0))
	}
	return -1
}

func (o *output) findBetween(p pattern, from, to int, counts accept) int {
	if p.regexp != nil {
		return o.findRegexp(p.regexp, from, to, counts)
	}
	text := trimLineEnds(p.text)
	core := strings.TrimRight(text, " \t")
	for start := from; start <= to; start++ {
		skipped := bytes.Index(o.text[start:to], []byte(core))
		if skipped < 0 {
			break
		}
		start += skipped
		end := start + len(core)
		if (!p.wholeLine || o.isLine(start, end)) && o.hasBlanksAt(end, text[len(core):]) && counts(o, start, end) {
			return start
		}
	}
	return -1
}

func (o *output) isLine(start, end int) bool {
	before, after := bytes.TrimRight(o.text[:start], " \t"), bytes.TrimLeft(o.text[end:], " \t")
	return (len(before) == 0 || before[len(before)-1] == '\n') && (len(after) == 0 || after[0] == '\n')
}

// hasBlanksAt is for a text that ends in a space, as a prompt may.
func (o *output) hasBlanksAt(offset int, blanks string) bool {
	rest := o.text[offset:]
	return bytes.HasPrefix(rest, []byte(blanks)) || len(rest) > 0 && rest[0] == '\n' && strings.HasPrefix(o.blanks[offset], blanks)
}

func (o *output) findRegexp(expression *regexp.Regexp, from, to int, counts accept) int {
	text := bytes.TrimRight(o.text, " \t")
	from, to = min(from, len(text)), min(to, len(text))
	for from > 0 && from < len(text) && !utf8.RuneStart(text[from]) {
		from--
	}
	for to < len(text) && !utf8.RuneStart(text[to]) {
		to++
	}
	for _, match := range expression.FindAllIndex(text[from:to], -1) {
		start, end := from+match[0], from+match[1]
		// Where the text has been cut, ^, $ and \b would hold without reason.
		if (start > from || from == 0) && (end < to || to == len(text)) && counts(o, start, end) {
			return start
		}
	}
	return -1
}

// isWithinLine reports whether every match of an expression lies in one line, and depends on no other.
func isWithinLine(expression *syntax.Regexp) bool {
	for i, r := range expression.Rune {
		startsRange := expression.Op == syntax.OpCharClass && i%2 == 0
		if r == '\n' || startsRange && r < '\n' && expression.Rune[i+1] > '\n' {
			return false
		}
	}
	spansLines := slices.Contains([]syntax.Op{syntax.OpAnyChar, syntax.OpBeginText, syntax.OpEndText}, expression.Op)
	return !spansLines && !slices.ContainsFunc(expression.Sub, func(part *syntax.Regexp) bool { return !isWithinLine(part) })
}
