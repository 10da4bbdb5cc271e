package nasm

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"com86/asm/internal/x86"
	"com86/asm/source/internal/scan"
	"com86/internal/display"
)

// macro is a multi-line macro.
type macro struct {
	name        string
	least, most int
	// greedy gives the last parameter all that is left of the line.
	greedy   bool
	defaults []string
	body     []*scan.Line
	// takesLabel is for a body that places the caller's label itself, as %00.
	takesLabel bool
	// active keeps it from expanding within itself, so that it can have an instruction's name.
	active bool
}

// call is a macro that is being expanded.
type call struct {
	*macro
	line  *scan.Line
	label string
	// written is the macro's name as the call has it.
	written   string
	arguments []string
	number    int
}

// bring makes a line of the body part of the call. Outside a macro the line stays as it is.
func (c *call) bring(line *scan.Line) *scan.Line {
	if c == nil {
		return line
	}
	return line.CalledBy(c.line, c.name)
}

func (n *assembler) defineMacro(c *scan.Cursor, word scan.Token, body []*scan.Line) {
	name := n.ExpectName(c, "a macro's name")
	c = n.expanded(c)
	m := &macro{name: name.Text, body: body}
	count := func() int {
		t := c.Next()
		if t.Kind != scan.Number {
			n.Unexpected(t, "the number of its parameters")
		}
		t.Key = strings.TrimSuffix(t.Key, ".nolist")
		return int(min(uint64(n.number(t)), math.MaxInt32))
	}
	n.macros.add(name, word.Key[1] == 'i', m, func(*macro) bool { return false })
	m.most = math.MaxInt32 // so that after an error here its calls are none
	m.least = count()
	if !c.Take("-") {
		m.most = m.least
	} else if !c.Take("*") {
		m.most = count()
	}
	m.greedy = c.Take("+")
	c.Take(".nolist")
	m.defaults = splitArguments(c.Rest, math.MaxInt32)
	m.takesLabel = slices.ContainsFunc(body, func(line *scan.Line) bool { return strings.Contains(line.Text, "%00") })
}

// splitArguments divides at commas outside braces, into at most some parts.
func splitArguments(tokens []scan.Token, most int) (arguments []string) {
	start, depth := 0, 0
	for i, t := range tokens {
		switch {
		case t.Key == "{":
			depth++
		case t.Key == "}":
			depth--
		case t.Key == "," && depth == 0 && len(arguments)+1 < most:
			arguments, start = append(arguments, scan.Join(withoutBraces(tokens[start:i]))), i+1
		}
	}
	if len(tokens) > 0 {
		arguments = append(arguments, scan.Join(withoutBraces(tokens[start:])))
	}
	return arguments
}

// callMacro reports whether a line, after any label, is the call of a macro, and then assembles it.
func (n *assembler) callMacro(tokens []scan.Token) bool {
	c := &scan.Cursor{Rest: tokens}
	var label scan.Token
	if len(n.macros.find(c.Peek())) == 0 || c.Ahead(1).Key == ":" {
		if label = c.Next(); !c.Take(":") && startsStatement(label.Key) || label.Kind != scan.Name {
			return false
		}
	}
	name := c.Next()
	candidates := n.macros.find(name)
	if len(candidates) == 0 {
		return false
	}
	arguments := splitArguments(c.Rest, math.MaxInt32)
	n.Work(len(candidates))
	m := choose(candidates, len(arguments))
	if last := len(arguments) - 1; last > 0 && tokens[len(tokens)-1].Key == "," { // NASM drops an empty last one if it can
		if shorter := choose(candidates, last); shorter != nil {
			m, arguments = shorter, arguments[:last]
		}
	}
	switch {
	case m == nil && (startsStatement(name.Key) || c.Done() || declared[c.Peek().Key] > 0):
		if !startsStatement(name.Key) && c.Done() {
			n.Warnf(name.Span, "this is taken for a label, since the macro %s takes %s", name.Text, display.Count(candidates[0].least, "parameter"))
		}
		return false
	case m == nil && candidates[0].active:
		n.Failf(name.Span, "the macro %s cannot call itself", name.Text)
	case m == nil:
		n.Failf(name.To(tokens[len(tokens)-1].Span), "the macro %s takes %s, not %d", name.Text, display.Count(candidates[0].least, "parameter"), len(arguments))
	case m.greedy:
		arguments = splitArguments(c.Rest, m.most)
	}
	if given := len(arguments) - m.least; given < len(m.defaults) {
		arguments = append(arguments, m.defaults[given:]...)
	}
	if label.Kind == scan.Name && !m.takesLabel {
		n.defineLabel(label)
	}
	n.unique++
	n.Expand(scan.Size(m.body))
	m.active = true
	defer func() { m.active = false }()
	n.block(m.body, &call{m, n.Line, label.Text, name.Text, arguments, n.unique})
	return true
}

func choose(candidates []*macro, count int) *macro {
	for _, m := range candidates {
		if !m.active && count >= m.least && (count <= m.most || m.greedy && m.most > 0) {
			return m
		}
	}
	return nil
}

func (n *assembler) rotate(c *scan.Cursor, within *call) {
	if within == nil {
		n.Failf(c.Last.Span, "%%rotate must be in a macro")
	}
	if count := int64(len(within.arguments)); count > 0 {
		by := (n.evaluate(c)%count + count) % count
		n.Work(int(count))
		within.arguments = slices.Concat(within.arguments[by:], within.arguments[:by])
	}
}

// substitute puts in what % stands for, outside strings and comments: parameters, local names and %[...].
func (n *assembler) substitute(text string, within *call) string {
	var out strings.Builder
	for {
		i := strings.IndexAny(text, "%;'\"`")
		if i < 0 || text[i] == ';' {
			return out.String() + text
		}
		out.WriteString(text[:i])
		text = text[i:]
		var put string
		var length int
		if text[0] == '%' {
			put, length = n.percent(text, within)
			n.Expand(len(put))
		} else {
			length, _ = stringLength(text)
			put = text[:length]
		}
		out.WriteString(put)
		n.CheckLength(out.Len())
		text = text[length:]
	}
}

// percent gives what the start of some text stands for, and how long that start is.
func (n *assembler) percent(text string, within *call) (put string, length int) {
	n.Enter()
	defer n.Leave()
	rest := text[1:]
	dollars := len(rest) - len(strings.TrimLeft(rest, "$"))
	unsigned := rest
	if strings.HasPrefix(rest, "+") || strings.HasPrefix(rest, "-") {
		unsigned = rest[1:]
	}
	digits := len(rest) - len(strings.TrimLeft(unsigned, "0123456789"))
	switch {
	case strings.HasPrefix(rest, "["):
		return n.indirect(text, within)
	case strings.HasPrefix(rest, "{") && strings.Contains(rest, "}"):
		inside, _, _ := strings.Cut(rest[1:], "}")
		if from, to, isRange := strings.Cut(inside, ":"); isRange && within != nil {
			return within.between(from, to), len(inside) + 3
		}
		return n.substitute("%"+inside, within), len(inside) + 3
	case dollars > 0 && syntax.NameLength(rest[dollars:]) > 0:
		return n.contextPrefix(dollars), 1 + dollars
	case within == nil:
	case strings.HasPrefix(rest, "%") && syntax.NameLength(rest[1:]) > 0:
		return fmt.Sprintf("..@%d.", within.number), 2
	case strings.HasPrefix(rest, "?") && !strings.Contains(directiveOf(n.Line), "define"):
		if strings.HasPrefix(rest, "??") {
			return within.name, len("%??")
		}
		return within.written, len("%?")
	case digits > 0 && scan.IsDigit(rest[digits-1]):
		return n.parameter(rest[:digits], within), 1 + digits
	}
	return "%", 1
}

// indirect expands what stands in %[...].
func (n *assembler) indirect(text string, within *call) (put string, length int) {
	n.Work(len(text))
	depth := 0
	for i, c := range []byte(text) {
		switch c {
		case '[':
			depth++
		case ']':
			if depth--; depth == 0 {
				return scan.Join(n.expand(Split(n.substitute(text[2:i], within)))), i + 1
			}
		}
	}
	n.Failf(scan.Span{}, "this %%[ has no ]")
	return "", 0
}

func (n *assembler) parameter(digits string, within *call) string {
	number, _ := strconv.Atoi(strings.TrimLeft(digits, "+-")) // too many digits are no parameter
	switch {
	case digits == "00":
		return within.label
	case number == 0:
		return strconv.Itoa(len(within.arguments))
	case number > len(within.arguments):
		return ""
	case digits[0] != '-':
		return within.arguments[number-1]
	}
	inverse := x86.Inverse("j" + scan.Lower(within.arguments[number-1]))
	if inverse == "" {
		n.Failf(scan.Span{}, "%%%s needs a condition such as NZ, and gets %s", digits, within.arguments[number-1])
	}
	return inverse[1:]
}

// between lists the parameters from one to another. A negative number counts from the end.
func (c *call) between(first, last string) string {
	index := func(text string) int {
		number, _ := strconv.Atoi(text) // anything else is the first
		if number < 0 {
			number += len(c.arguments) + 1
		}
		return min(max(number, 1), len(c.arguments)) - 1
	}
	if len(c.arguments) == 0 {
		return ""
	}
	from, to := index(first), index(last)
	chosen := slices.Clone(c.arguments[min(from, to) : max(from, to)+1])
	if from > to {
		slices.Reverse(chosen)
	}
	return strings.Join(chosen, ",")
}
