package masm

import (
	"slices"
	"strings"

	"com86/asm/source/internal/scan"
)

type macro struct {
	name       string
	parameters []parameter
	locals     []string
	body       []*scan.Line
	// isFunction is for one that gives a text by EXITM.
	isFunction bool
}

type parameter struct {
	key, fallback    string
	required, vararg bool
}

// argument is a part of a list. A literal one has stood in < >.
type argument struct {
	text    string
	literal bool
}

// splitArguments divides text at the commas outside strings and < >, up to its comment.
func splitArguments(text string) (arguments []argument) {
	var current []byte
	depth, literal := 0, false
	finish := func() {
		a := argument{string(current), literal}
		if !literal {
			a.text = strings.TrimSpace(a.text)
		}
		arguments, current, literal = append(arguments, a), nil, false
	}
	for i := 0; i < len(text) && (depth > 0 || text[i] != ';'); i++ {
		switch c := text[i]; {
		case isQuote(c):
			length, kind := stringLength(text[i:])
			if kind == scan.Unclosed {
				length = 1
			}
			current, i = append(current, text[i:i+length]...), i+length-1
		case c == '!' && i+1 < len(text) && text[i+1] != '=':
			current, i = append(current, text[i+1]), i+1
		case c == '<' && depth == 0 && len(current) == 0 && strings.Contains(text[i:], ">"):
			depth, literal = 1, true
		case c == '>' && depth == 1:
			depth = 0
		case c == ',' && depth == 0:
			finish()
		case c <= ' ' && depth == 0 && (literal || len(current) == 0):
		default:
			if depth > 0 {
				depth += nesting(text[i:i+1], "<", ">")
			}
			current = append(current, c)
		}
	}
	if len(arguments) > 0 || len(current) > 0 || literal {
		finish()
	}
	return arguments
}

// argumentText works out an argument that starts with %.
func (m *assembler) argumentText(a argument) string {
	expression, ok := strings.CutPrefix(a.text, "%")
	if !ok || a.literal {
		return a.text
	}
	if tokens := Split(expression); len(tokens) == 1 {
		if s := m.find(tokens[0]); s != nil && s.kind == textSymbol {
			return s.text
		}
	}
	return m.formatNumber(m.evaluate(expression))
}

func (m *assembler) newMacro(name string, body []*scan.Line) *macro {
	d := &macro{name: name}
	inHeading := true
	for _, line := range body {
		m.Work(len(line.Text))
		tokens := Split(line.Text)
		switch {
		case len(tokens) == 0:
		case inHeading && tokens[0].Key == "local" && !slices.ContainsFunc(tokens, func(t scan.Token) bool { return t.Key == ":" }):
			for _, t := range tokens[1:] {
				if t.Kind == scan.Name {
					d.locals = append(d.locals, t.Key)
				}
			}
		default:
			// emu8086 takes LOCAL anywhere.
			inHeading = m.dialect == Emu8086
			d.body = append(d.body, line)
			d.isFunction = d.isFunction || len(tokens) > 1 && tokens[0].Key == "exitm"
		}
	}
	return d
}

func (m *assembler) defineMacro(name scan.Token, c *scan.Cursor, body []*scan.Line) {
	d := m.newMacro(name.Text, body)
	m.hasMacros = true
	m.declare(macroKey(name.Key), name, macroSymbol).macro = d
	for !c.Done() {
		if c.Peek().Kind != scan.Name {
			c.Next() // brackets and commas
			continue
		}
		p := parameter{key: c.Next().Key}
		if c.Take(":") {
			p.required, p.vararg = c.Take("req"), c.Take("vararg") || c.Take("rest")
		}
		if c.Take("=") {
			given := *c
			if arguments := splitArguments(m.rest(&given)); len(arguments) > 0 {
				p.fallback = arguments[0].text
			}
			for !c.Done() && !c.Take(",") {
				c.Next()
			}
		}
		d.parameters = append(d.parameters, p)
	}
	if d.isFunction {
		m.declare(name.Key, name, macroSymbol).macro = d
	}
}

func (m *assembler) purge(c *scan.Cursor) {
	for more := true; more; more = c.Take(",") {
		if s := m.known(macroKey(m.ExpectName(c, "a macro's name").Key)); s != nil {
			s.macro = nil
		}
	}
}

// macroKey keeps macros apart from labels, since emu8086 lets one have the other's name.
func macroKey(key string) string { return scopedKey("macro", key) }

// macroNamed also finds a macro that comes later, unless it would hide an instruction.
func (m *assembler) macroNamed(t scan.Token) *macro {
	if !m.hasMacros || m.generating {
		return nil
	}
	if s := m.known(macroKey(t.Key)); s != nil && (s.pass == m.Pass || !isKeyword(t.Key)) {
		return s.macro
	}
	return nil
}

// call expands a macro with the text of its arguments, and gives what EXITM has given.
func (m *assembler) call(d *macro, text string) string {
	arguments := splitArguments(text)
	if len(arguments) < len(d.parameters) {
		arguments = splitAtBlanks(arguments)
	}
	values := map[string]string{}
	for i, p := range d.parameters {
		var texts []string
		for j := i; j < len(arguments) && (j == i || p.vararg); j++ {
			texts = append(texts, m.argumentText(arguments[j]))
		}
		if values[p.key] = strings.Join(texts, ","); values[p.key] == "" {
			values[p.key] = p.fallback
		}
		if p.required && values[p.key] == "" {
			m.Failf(scan.Span{}, "the macro %s needs a value for %s", d.name, p.key)
		}
		m.Work(len(values[p.key]))
	}
	if count := len(d.parameters); len(arguments) > count && arguments[count].text != "" && (count == 0 || !d.parameters[count-1].vararg) {
		m.Warnf(scan.Span{}, "the macro %s has no parameter for %.40s, so that is left out", d.name, arguments[count].text)
	}
	return m.expand(d, values).text
}

// splitAtBlanks is for MASM 5, where blanks part arguments as commas do.
func splitAtBlanks(arguments []argument) (split []argument) {
	for _, a := range arguments {
		tokens := Split(a.text)
		if a.literal || len(tokens) == 0 {
			split = append(split, a)
			continue
		}
		isOperator := func(t scan.Token) bool { return precedence(t.Key) > 0 || t.Key == "ptr" || t.Key == ":" }
		start, depth := 0, 0
		for i, t := range tokens[1:] {
			before := tokens[i]
			depth += nesting(before.Key, "<([", ">)]")
			if t.Spaced && depth == 0 && !isOperator(t) && !isOperator(before) && operators[before.Key] == nil && types[before.Key] == nil && t.Key != "dup" && before.Key != "dup" {
				split, start = append(split, splitArguments(a.text[start:before.End])...), t.At
			}
		}
		split = append(split, splitArguments(a.text[start:])...)
	}
	return split
}

// callFunction reads the arguments in brackets.
func (m *assembler) callFunction(d *macro, c *scan.Cursor) string {
	opening := c.Next()
	start := c.Rest
	for depth := 1; depth > 0; depth += nesting(c.Next().Key, "(", ")") {
		if m.Work(0); c.Done() {
			m.Failf(opening.Span, "this ( has no )")
		}
	}
	return m.call(d, scan.Join(start[:len(start)-len(c.Rest)-1]))
}

// expand assembles a body with values for its parameters. A repeat, which has no name, stays its own lines.
func (m *assembler) expand(d *macro, values map[string]string) exit {
	for _, local := range d.locals {
		m.Expand(0)
		values[local] = m.newName()
	}
	caller := m.Line
	defer func() { m.Line = caller }()
	m.Expand(0)
	lines := make([]*scan.Line, len(d.body))
	for i, line := range d.body {
		if d.name != "" {
			line = line.CalledBy(caller, d.name)
		}
		lines[i] = line.With(m.substitute(line.Text, values))
		m.Expand(len(lines[i].Text))
	}
	return m.block(lines)
}

// substitute replaces parameters. In a string it takes only those that touch an &, which is then dropped.
func (m *assembler) substitute(text string, values map[string]string) string {
	if len(values) == 0 {
		return text
	}
	var out []byte
	var quote byte
	for i := 0; i < len(text); {
		length := syntax.NameLength(text[i:])
		if length == 0 {
			if c := text[i]; c == quote {
				quote = 0
			} else if quote == 0 && isQuote(c) {
				quote = c
			}
			out, i = append(out, text[i]), i+1
			continue
		}
		word, end := text[i:i+length], i+length
		before, after := i > 0 && text[i-1] == '&', end < len(text) && text[end] == '&'
		if replacement, ok := values[scan.Lower(word)]; ok && (quote == 0 || before || after) {
			if before && len(out) > 0 && out[len(out)-1] == '&' {
				out = out[:len(out)-1]
			}
			if word = replacement; after {
				end++
			}
		}
		out, i = append(out, word...), end
		m.CheckLength(len(out))
	}
	return string(out)
}

func isRepeat(word string) bool {
	switch word {
	case "rept", "repeat", "irp", "for", "irpc", "forc", "while":
		return true
	}
	return false
}

// repeat obeys REPT, IRP, IRPC and WHILE, and their other names.
func (m *assembler) repeat(word scan.Token, c *scan.Cursor, body []*scan.Line) {
	d := m.newMacro("", body)
	switch word.Key {
	case "rept", "repeat":
		for range m.evaluate(scan.Join(c.Rest)) {
			if m.expand(d, map[string]string{}).early {
				return
			}
		}
	case "while":
		for m.evaluate(scan.Join(c.Rest)) != 0 && !m.expand(d, map[string]string{}).early {
			continue
		}
	default:
		name := m.ExpectName(c, "a parameter's name")
		for !c.Done() && c.Peek().Key != "," {
			c.Next()
		}
		m.Expect(c, ",")
		for _, item := range m.repeatItems(m.rest(c), strings.HasSuffix(word.Key, "c")) {
			if m.expand(d, map[string]string{name.Key: item}).early {
				return
			}
		}
	}
}

func (m *assembler) repeatItems(text string, areCharacters bool) (items []string) {
	list := splitArguments(text)
	switch {
	case len(list) == 0:
	case areCharacters:
		items = strings.Split(list[0].text, "")
	default:
		for _, a := range splitArguments(list[0].text) {
			items = append(items, m.argumentText(a))
		}
	}
	return items
}
