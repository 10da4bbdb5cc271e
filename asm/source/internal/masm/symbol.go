package masm

import (
	"fmt"
	"slices"
	"strings"

	"com86/asm/source/internal/object"
	"com86/asm/source/internal/scan"
)

type symbolKind uint8

const (
	// A fixed symbol is a label, a variable, a constant, a type or a segment.
	fixedSymbol symbolKind = iota
	// A counter is defined with =, and may change.
	counterSymbol
	textSymbol
	macroSymbol
)

type symbol struct {
	name  string
	kind  symbolKind
	value value
	// own and ownType are what the symbol itself declares. They stay the same objects from pass to pass.
	own       object.Label
	ownType   dataType
	text      string
	macro     *macro
	procedure *procedure
	pass      int
	line      *scan.Line
}

// scopeOf gives the procedure, or else the label, to which a name would be local.
func (m *assembler) scopeOf(key string) string {
	if len(m.procedures) > 0 {
		return m.procedures[len(m.procedures)-1].name.Key
	}
	if strings.HasPrefix(key, "@@") {
		return m.lastLabel
	}
	return ""
}

func scopedKey(scope, key string) string { return scope + " " + key }

func (m *assembler) known(key string) *symbol {
	if s := m.symbols[key]; s != nil && m.Knows(s.pass) {
		return s
	}
	return nil
}

// find looks in the procedure, and then in the module. A label of another procedure is hidden
// in MASM 6 but not in MASM 5, so it is found if it is the only one of its name.
func (m *assembler) find(t scan.Token) *symbol {
	if t.Kind != scan.Name {
		return nil
	}
	scoped := m.scoped[t.Key]
	if len(scoped) > 0 {
		if s := m.known(scopedKey(m.scopeOf(t.Key), t.Key)); s != nil {
			return s
		}
	}
	if s := m.known(t.Key); s != nil || len(scoped) != 1 || !m.Knows(scoped[0].pass) || scoped[0].value.base != 0 {
		return s
	}
	return scoped[0]
}

// isDefined is for IFDEF, which does not look ahead.
func (m *assembler) isDefined(t scan.Token) bool {
	_, isExternal := m.externals[t.Key]
	s := m.find(t)
	return s != nil && s.pass == m.Pass || isExternal || isRegister(t)
}

func (m *assembler) lookUp(t scan.Token) value {
	key := t.Key
	switch key {
	case "@f":
		t.Key = anonymousKey(m.anonymous + 1)
	case "@b":
		t.Key = anonymousKey(m.anonymous)
	}
	s := m.find(t)
	switch {
	case s != nil && s.kind == macroSymbol && m.typeNamed(t) == nil:
		m.Failf(t.Span, "%s is a macro, which has no address; to use it, write its name alone at the start of a line", t.Text)
	case s != nil && s.kind == textSymbol: // it is on its way to having a value, or leads back to itself
		m.unknowns++
		m.Errorf(t.Span, "%s has no value, since its definition at %s has none", t.Text, s.line.Origin().Place())
		return value{unknown: true}
	case s != nil && s.value.segment != nil:
		return m.paragraphOf(s.value.segment)
	case s != nil && s.kind != macroSymbol:
		if m.dialect == Emu8086 {
			m.emu.used[s.value.label] = true
		}
		return s.value
	}
	if v, ok := m.builtIn(t); ok {
		return v
	}
	if declared, ok := m.externals[key]; ok {
		return m.external(t, declared)
	}
	m.unknowns++
	if scoped := m.scoped[key]; len(scoped) > 1 && scoped[0].value.label != nil {
		m.Errorf(t.Span, "%s is a label of other procedures, at %s and %s; give the one that is meant a name of its own", t.Text, scoped[0].line.Origin().Place(), scoped[1].line.Origin().Place())
	} else if emu8086Procedures[key] && !m.Trying() && m.First(key) {
		m.Errorf(t.Span, "%s is not defined; for emu8086's, include emu8086.inc, and put DEFINE_%s before END", t.Text, strings.ToUpper(key))
	} else if !emu8086Procedures[key] && !m.Trying() && !m.generating { // a made-up label is missing only after another error
		m.Undefined(t, m.names)
	}
	return value{unknown: true}
}

func (m *assembler) builtIn(t scan.Token) (value, bool) {
	if typ := m.typeNamed(t); typ != nil {
		return typeValue(typ), true
	}
	if s := m.known(scopedKey(".", t.Key)); s != nil { // a structure's field, which in MASM 5 is global
		return s.value, true
	}
	return m.modelSymbol(t)
}

// typeNamed is nil if the word names no type.
func (m *assembler) typeNamed(t scan.Token) *dataType {
	if s := m.find(t); s != nil && s.value.isType {
		return s.value.typ
	}
	switch t.Key {
	case "proc", "codeptr":
		return m.model.codeType()
	case "dataptr":
		return map[bool]*dataType{false: wordType, true: dwordType}[m.model.hasFarData()]
	}
	return types[t.Key]
}

func (m *assembler) names(yield func(string) bool) {
	for _, s := range m.symbols {
		if m.Knows(s.pass) && s.kind != macroSymbol && !strings.HasPrefix(s.name, "??") && !yield(s.name) {
			return
		}
	}
}

func anonymousKey(number int) string { return fmt.Sprint("@@ ", number) }

func (m *assembler) symbolAt(key string, t scan.Token) *symbol {
	if isRegister(t) {
		m.Failf(t.Span, "%s is a register; choose another name", t.Text)
	}
	if m.symbols[key] == nil {
		m.symbols[key] = &symbol{name: t.Text}
	}
	return m.symbols[key]
}

// declare gives the symbol that is about to be defined. If it already is, that is an error, and the result a spare one.
func (m *assembler) declare(key string, t scan.Token, kind symbolKind) *symbol {
	s := m.symbolAt(key, t)
	if s.pass == m.Pass && (kind == fixedSymbol || s.kind != kind) {
		m.Redefined(t, s.line)
		m.Skip()
	}
	if s.pass != m.Pass {
		m.Define(!m.Knows(s.pass) || s.kind != kind)
	}
	s.pass, s.line, s.kind = m.Pass, m.Line, kind
	return s
}

// set gives a fixed symbol its value.
func (m *assembler) set(s *symbol, v value) {
	if v.span = (scan.Span{}); s.value != v {
		s.value = v
		m.Unsettle()
	}
}

// declareScoped is declare for a name that belongs to the current procedure, if there is one.
func (m *assembler) declareScoped(t scan.Token) *symbol {
	scope := m.scopeOf(t.Key)
	if scope == "" || strings.HasPrefix(t.Key, "??") || m.publics[t.Key] {
		return m.declare(t.Key, t, fixedSymbol)
	}
	key := scopedKey(scope, t.Key)
	if m.symbols[key] == nil {
		m.scoped[t.Key] = append(m.scoped[t.Key], m.symbolAt(key, t))
	}
	return m.declare(key, t, fixedSymbol)
}

// declareVariable is for one that is global, even within a procedure, unless its name starts with @@.
func (m *assembler) declareVariable(t scan.Token) *symbol {
	if strings.HasPrefix(t.Key, "@@") {
		return m.declareScoped(t)
	}
	return m.declare(t.Key, t, fixedSymbol)
}

// placeSymbol makes a symbol stand for the next byte.
func (m *assembler) placeSymbol(s *symbol, t *dataType) {
	if !strings.HasPrefix(s.name, "??") && !strings.HasPrefix(s.name, "@@") {
		s.own.Name = s.name
	}
	if t.isData() {
		s.own.Unit, s.own.Signed = t.size, t.signed
	}
	s.own.Far = t == farType
	m.beforeLabel(&s.own)
	m.Place(&s.own)
	m.set(s, value{label: &s.own, typ: t, isVariable: t.isData(), count: s.value.count, first: s.value.first})
}

// codeLabel defines a name with a colon. With two it is global.
func (m *assembler) codeLabel(t scan.Token, isGlobal bool) {
	m.needSegment(true)
	m.prologue()
	var s *symbol
	switch same := m.find(t); {
	case same != nil && same.pass == m.Pass && same.own.Section == m.Section && same.own.Offset == m.Section.Here && same.value.typ == nearType:
		return // TASM does not mind a label twice at one place
	case t.Key == "@@":
		m.anonymous++
		s = m.declare(anonymousKey(m.anonymous), t, fixedSymbol)
	case isGlobal:
		s = m.declare(t.Key, t, fixedSymbol)
	default:
		s = m.declareScoped(t)
	}
	if !strings.HasPrefix(t.Key, "@@") && !strings.HasPrefix(t.Key, "??") {
		m.lastLabel = t.Key
	}
	m.placeSymbol(s, nearType)
}

func (m *assembler) labelDirective(name scan.Token, c *scan.Cursor) {
	t := nearType
	if !c.Done() {
		t = m.typeName(c)
	}
	m.needSegment(false)
	m.placeSymbol(m.declareVariable(name), t)
}

// typeName reads a type. Whatever a pointer points to, it is a word, or if it is far two.
func (m *assembler) typeName(c *scan.Cursor) *dataType {
	if i := slices.IndexFunc(c.Rest[:min(2, len(c.Rest))], func(t scan.Token) bool { return t.Key == "ptr" }); i >= 0 {
		pointer := map[bool]*dataType{false: wordType, true: dwordType}[c.Peek().Key == "far" || c.Peek().Key != "near" && m.model.hasFarData()]
		for c.Peek().Kind == scan.Name {
			c.Next()
		}
		return pointer
	}
	t := m.typeNamed(c.Peek())
	if t == nil {
		m.Unexpected(c.Peek(), "a type such as BYTE, WORD or NEAR")
	}
	c.Next()
	return t
}

func (m *assembler) typedef(name scan.Token, c *scan.Cursor) {
	m.set(m.declare(name.Key, name, fixedSymbol), typeValue(m.typeName(c)))
}
