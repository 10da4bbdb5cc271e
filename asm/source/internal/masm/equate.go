package masm

import (
	"slices"
	"strconv"
	"strings"

	"com86/asm/source/internal/scan"
)

// defineSettings makes text macros of what the user has defined.
func (m *assembler) defineSettings() {
	m.Line = &scan.Line{File: m.file}
	for _, setting := range m.Defines {
		name, text, _ := strings.Cut(setting, "=")
		m.Statement(func() { m.defineText(nameToken(name), text) })
	}
}

func (m *assembler) defineText(name scan.Token, text string) {
	m.CheckLength(len(text))
	m.Expand(len(text))
	m.declare(name.Key, name, textSymbol).text = text
}

// equ defines a constant or an address. What is neither is kept as text, and in ideal mode everything.
func (m *assembler) equ(name scan.Token, c *scan.Cursor) {
	written, s := *c, m.symbols[name.Key]
	isDefined := s != nil && s.pass == m.Pass
	if c.Peek().Key == "<" {
		m.textequ(name, c)
		return
	}
	var v value
	unknowns := m.unknowns
	c.Rest = m.expandText(c.Rest)
	isString := len(c.Rest) == 1 && c.Peek().Kind == scan.String
	isValue := !isString && !m.ideal && m.Try(func() { v = m.expression(c) }) && c.Done() && m.unknowns == unknowns &&
		!v.isRegister() && v.base == 0 && !v.override.Set && !v.isType
	c.Rest, v.span = nil, scan.Span{}
	switch {
	case !isValue || isDefined && s.kind == textSymbol:
		m.defineText(name, scan.Join(written.Rest))
	case !isDefined || s.value != v:
		m.set(m.declare(name.Key, name, fixedSymbol), v)
	}
}

// assign defines a number that may be given another value later.
func (m *assembler) assign(name scan.Token, c *scan.Cursor) {
	if len(c.Rest) == 1 && isRegister(c.Peek()) { // TASM allows that
		m.defineText(name, c.Next().Text)
		return
	}
	v := value{unknown: true}
	defer func() { m.declare(name.Key, name, counterSymbol).value = v }() // even after an error, or each use would be one
	if v = m.expression(c); v.unknown {
		v = value{}
	}
}

// textItems reads a list of <text>, %expressions and text macros.
func (m *assembler) textItems(c *scan.Cursor) (items []string) {
	for _, a := range splitArguments(m.rest(c)) {
		tokens := Split(a.text)
		if !a.literal && len(tokens) == 1 {
			if s := m.find(tokens[0]); s != nil && s.kind == textSymbol {
				a = argument{s.text, true}
			}
		}
		items = append(items, m.argumentText(a))
		m.Expand(len(items[len(items)-1]))
	}
	return items
}

func (m *assembler) textequ(name scan.Token, c *scan.Cursor) {
	m.defineText(name, strings.Join(m.textItems(c), ""))
}

// evaluate reads a number from some text.
func (m *assembler) evaluate(text string) int64 {
	line := m.Line
	defer func() { m.Line = line }()
	m.Line = line.With(text)
	c := &scan.Cursor{Rest: m.expandText(Split(text))}
	n := m.constant(c)
	m.ExpectEnd(c)
	return n
}

// textFunction obeys SIZESTR, SUBSTR and INSTR, which count from 1.
func (m *assembler) textFunction(name scan.Token, c *scan.Cursor) {
	word := c.Last
	items := m.textItems(c)
	position := func(item, text string) int { return int(min(max(m.evaluate(item), 1), int64(len(text))+1)) - 1 }
	if word.Key == "instr" && len(items) == 2 {
		items = slices.Insert(items, 0, "1")
	}
	switch {
	case word.Key == "sizestr" && len(items) == 1:
		m.declare(name.Key, name, counterSymbol).value = value{n: int64(len(items[0]))}
	case word.Key == "substr" && (len(items) == 2 || len(items) == 3):
		text := items[0][position(items[1], items[0]):]
		if len(items) == 3 {
			text = text[:position("1+"+items[2], text)]
		}
		m.defineText(name, text)
	case word.Key == "instr" && len(items) == 3:
		start, found := position(items[0], items[1]), 0
		if i := strings.Index(items[1][start:], items[2]); i >= 0 {
			found = start + i + 1
		}
		m.declare(name.Key, name, counterSymbol).value = value{n: int64(found)}
	default:
		m.Failf(word.Span, "%s cannot take %d operands", word.Text, len(items))
	}
}

// expandText puts in the text macros, and the results of macro functions.
func (m *assembler) expandText(tokens []scan.Token) []scan.Token { return m.expandExcept(tokens, nil) }

func (m *assembler) expandExcept(tokens []scan.Token, active []*symbol) []scan.Token {
	isText := func(t scan.Token) bool {
		s := m.find(t)
		return s != nil && (s.kind == textSymbol || s.kind == macroSymbol && s.macro.isFunction) && !slices.Contains(active, s)
	}
	first := slices.IndexFunc(tokens, isText)
	if first < 0 {
		return tokens
	}
	m.Enter()
	defer m.Leave()
	out := slices.Clone(tokens[:first])
	for c := (&scan.Cursor{Rest: tokens[first:]}); !c.Done(); m.CheckLength(len(out)) {
		name := c.Next()
		s := m.find(name)
		if !isText(name) || s.kind == macroSymbol && c.Peek().Key != "(" {
			out = append(out, name)
			continue
		}
		text := s.text
		if s.kind == macroSymbol {
			text = m.callFunction(s.macro, c)
		}
		m.Expand(len(text))
		for i, t := range m.expandExcept(Split(text), append(active, s)) {
			// A message can only point at what is written on the line.
			t.Span, t.Spaced = c.Since(name), t.Spaced || name.Spaced && i == 0
			out = append(out, t)
		}
	}
	return out
}

func (m *assembler) formatNumber(n int64) string {
	text := strconv.FormatInt(n, m.radix)
	if !scan.IsDigit(text[0]) && n > 0 {
		return "0" + text
	}
	return text
}
