package masm

import (
	"cmp"
	"slices"
	"strings"

	"com86/asm/internal/x86"
	"com86/asm/source/internal/object"
	"com86/asm/source/internal/scan"
)

const notPrecedence = 3

func precedence(operator string) int {
	switch operator {
	case "or", "xor":
		return 1
	case "and":
		return 2
	case "eq", "ne", "lt", "le", "gt", "ge":
		return 4
	case "+", "-":
		return 5
	case "*", "/", "mod", "shl", "shr", "%":
		return 6
	}
	return 0
}

func (m *assembler) expression(c *scan.Cursor) value { return m.binary(c, 1) }

// constant reads a number. One that is not known yet is zero.
func (m *assembler) constant(c *scan.Cursor) int64 {
	v := m.expression(c)
	switch {
	case v.unknown:
		return 0
	case v.isRegister() || v.isVariable && !v.isOffset:
		m.Failf(v.span, "%s has no value until the program runs, and a number is needed here; define a constant with EQU", m.Written(v.span))
	}
	return m.scalar(v)
}

func (m *assembler) binary(c *scan.Cursor, least int) value {
	v := m.unary(c)
	for m.spellShift(c); precedence(c.Peek().Key) >= least; m.spellShift(c) {
		operator := c.Next().Key
		v = m.apply(operator, v, m.binary(c, precedence(operator)+1))
	}
	return v
}

// spellShift reads emu8086's << and >>, which elsewhere are brackets.
func (m *assembler) spellShift(c *scan.Cursor) {
	if key := c.Peek().Key; m.dialect == Emu8086 && (key == "<" || key == ">") && c.Ahead(1).Key == key && startsOperand(c.Ahead(2)) {
		c.Rest = c.Rest[1:]
		c.Rest[0].Key = map[string]string{"<": "shl", ">": "shr"}[key]
	}
}

func (m *assembler) apply(operator string, x, y value) value {
	result := value{unknown: x.unknown || y.unknown, span: x.span.To(y.span)}
	switch {
	case y.base != 0 && m.brackets == 0 && (operator == "-" || operator == "*"): // as in -2[bp], which works on the displacement alone
		index := value{base: y.base, bracketed: true, span: y.span}
		y.base = 0
		return m.add(m.apply(operator, x, y), index)
	case operator == "+":
		return m.add(x, y)
	case operator == "-":
		return m.subtract(x, y)
	case result.unknown:
	case m.scalar(y) == 0 && slices.Contains([]string{"/", "%", "mod"}, operator):
		m.Failf(result.span, "this divides by zero")
	default:
		result.n = calculate(operator, m.scalar(x), m.scalar(y))
	}
	return result
}

func calculate(operator string, x, y int64) int64 {
	switch operator {
	case "*":
		return x * y
	case "/":
		return x / y
	case "mod", "%":
		return x % y
	case "shl":
		return x << uint64(y)
	case "shr":
		if x < 0 && x >= -0x10000 { // a mask of a word, such as NOT 0
			x &= 0xFFFF
		}
		return int64(uint32(x) >> uint64(y))
	case "and":
		return x & y
	case "or":
		return x | y
	case "xor":
		return x ^ y
	}
	if map[string]bool{"eq": x == y, "ne": x != y, "lt": x < y, "le": x <= y, "gt": x > y, "ge": x >= y}[operator] {
		return -1
	}
	return 0
}

// startsOperand tells an operator's word from a symbol that has the same name.
func startsOperand(t scan.Token) bool {
	return t.Kind == scan.Name && precedence(t.Key) == 0 && t.Key != "dup" || t.Kind == scan.Number || t.Kind == scan.String || t.Key == "[" || t.Key == "("
}

func (m *assembler) unary(c *scan.Cursor) (v value) {
	m.Enter()
	defer m.Leave()
	first, second := c.Peek(), c.Ahead(1)
	defer func() { v.span = c.Since(first) }()
	switch operator := operators[first.Key]; {
	case c.Take("+"):
		return m.unary(c)
	case c.Take("-"):
		v = m.unary(c)
		return m.apply("-", value{span: v.span}, v)
	case types[first.Key] != nil && second.Key == "ptr": // even if a variable has that name
		c.Rest = c.Rest[2:]
		return cast(types[first.Key], m.unary(c))
	case first.Key == "not" && m.find(first) == nil:
		c.Next()
		return m.apply("xor", m.binary(c, notPrecedence+1), value{n: -1})
	case operator != nil && startsOperand(second) && (second.Kind == scan.Name || m.find(first) == nil):
		c.Next()
		return operator(m, m.unary(c))
	case (first.Key == "b" || first.Key == "w") && second.Key == "." && !m.hasFields(first):
		m.loosely(first.Span, "write BYTE PTR or WORD PTR")
		c.Rest = c.Rest[2:]
		return cast(map[string]*dataType{"b": byteType, "w": wordType}[first.Key], m.unary(c))
	}
	v = m.postfix(c)
	v.span = c.Since(first)
	switch next := c.Peek(); {
	case v.isType && (next.Key == "high" || next.Key == "low") && startsOperand(c.Ahead(1)): // TASM's half of a variable
		c.Next()
		whole := m.unary(c)
		if next.Key == "high" && whole.typ.isData() {
			whole.n += int64(whole.typ.size - v.typ.size)
		}
		return cast(v.typ, whole)
	case v.isType && (c.Take("ptr") || startsOperand(next) && next.Key != "("):
		return cast(v.typ, m.unary(c))
	case next.Key == "ptr" && !v.unknown:
		m.Failf(v.span, "PTR needs a type before it, such as BYTE or WORD")
	case c.Take("ptr"):
		m.unary(c)
	case next.Key == ":" && c.Ahead(1).Kind != scan.End:
		c.Next()
		return m.inSegment(v, m.unary(c))
	}
	return v
}

func cast(t *dataType, v value) value {
	v.typ, v.isCast = t, true
	return v
}

// inSegment applies what stands before a colon.
func (m *assembler) inSegment(segment, v value) value {
	switch v = m.plain(v); {
	case segment.register.Kind == x86.Segment:
		v.override = x86.Override{Set: true, Register: segment.register.Register}
	case segment.segment != nil:
		v.frame = segment.segment
	case segment.isRegister():
		m.Failf(segment.span, "only CS, DS, ES or SS can stand before a colon")
	default:
		v.paragraph, v.isPointer, v.unknown = m.scalar(segment), true, v.unknown || segment.unknown
	}
	return v
}

func (m *assembler) postfix(c *scan.Cursor) value {
	first := c.Peek()
	v := m.primary(c)
	for {
		v.span = c.Since(first)
		switch next := c.Peek(); {
		case next.Key == "[" && !next.Spaced && x86.BaseOf(first.Key) != 0 && v.isRegister(): // TASM takes BX[SI]
			v = value{base: x86.BaseOf(first.Key)}
		case v.isRegister() && next.Key == "[" && v.register.Kind != x86.Segment:
			return v
		case v.isType && next.Key == "[" && !m.ideal && m.dialect != Emu8086:
			m.Warnf(v.span, "without PTR after it, %s only adds %d to the address", first.Text, v.n)
			v = m.plain(v)
		case v.isType && next.Key != ".":
			m.emu.readsAddress = m.emu.readsAddress || next.Key == "["
			return v
		case next.Key == "[" && v.register.Kind == x86.Segment:
			m.loosely(next.Span, "a colon is missing here")
			v = m.inSegment(v, m.postfix(c))
		case next.Key == "[", c.Last.Key == "]" && startsOperand(next) && next.Kind != scan.String && (!next.Spaced || !isRegister(next)):
			v = m.add(v, m.primary(c))
		case c.Take("."):
			v = m.member(v, c)
		default:
			return v
		}
	}
}

func isRegister(t scan.Token) bool {
	_, ok := object.Register(t.Key)
	return ok
}

func (m *assembler) primary(c *scan.Cursor) (v value) {
	joinDot(c)
	t := c.Next()
	defer func() { v.span = c.Since(t) }()
	switch {
	case t.Kind == scan.Number:
		if strings.Contains(t.Key, ".") {
			m.Failf(t.Span, "an 8086 has only whole numbers")
		}
		v.n = m.number(t)
	case t.Kind == scan.String:
		text := m.bytesOf(t)
		if len(text) > 4 {
			m.Failf(t.Span, "a string this long is no number; define it with DB, and use its OFFSET")
		}
		for _, b := range []byte(text) {
			v.n = v.n<<8 | int64(b)
		}
	case t.Key == "(":
		v = m.expression(c)
		m.Expect(c, ")")
	case t.Key == "[":
		m.brackets++
		defer func() { m.brackets-- }()
		v = m.plain(m.expression(c))
		m.Expect(c, "]")
		v.bracketed = true
	case t.Key == "$":
		v = m.here(nearType)
		if m.list != nil { // it moves on with each item
			v.n = int64(len(m.list.Bytes))
		}
	case t.Kind != scan.Name:
		m.Unexpected(t, "a value")
	case isRegister(t):
		return m.register(t)
	default:
		return m.lookUp(t)
	}
	return v
}

func (m *assembler) register(t scan.Token) value {
	v := register(t.Key)
	switch base := x86.BaseOf(t.Key); {
	case m.brackets == 0 || v.register.Kind == x86.Segment:
		return v
	case base != 0:
		return value{base: base}
	}
	m.BadAddress(t.Span)
	return v
}

func (m *assembler) here(t *dataType) value {
	m.needSegment(false)
	return value{label: m.Here(), typ: t, isVariable: t.isData()}
}

// operators are the words that stand before one operand.
var operators map[string]func(*assembler, value) value

func init() {
	numeric := func(of func(*assembler, value) int64) func(*assembler, value) value {
		return func(m *assembler, v value) value {
			if v.unknown {
				return value{unknown: true}
			}
			return value{n: of(m, v)}
		}
	}
	operators = map[string]func(*assembler, value) value{
		"offset": (*assembler).offset, "seg": (*assembler).seg, "type": (*assembler).typeOf,
		"short":    func(_ *assembler, v value) value { v.short = true; return v },
		"small":    func(_ *assembler, v value) value { return v },
		"this":     func(m *assembler, v value) value { return m.here(cmp.Or(v.typ, byteType)) },
		"low":      numeric(func(m *assembler, v value) int64 { return m.scalar(v) & 0xFF }),
		"high":     numeric(func(m *assembler, v value) int64 { return m.scalar(v) >> 8 & 0xFF }),
		"lowword":  numeric(func(m *assembler, v value) int64 { return m.scalar(v) & 0xFFFF }),
		"highword": numeric(func(m *assembler, v value) int64 { return m.scalar(v) >> 16 & 0xFFFF }),
		"length":   numeric(func(_ *assembler, v value) int64 { return int64(max(v.first.count, 1)) }),
		"lengthof": numeric(func(_ *assembler, v value) int64 { return int64(max(v.count, 1)) }),
		"size":     numeric((*assembler).size),
		"sizeof":   numeric(func(m *assembler, v value) int64 { return m.typeOf(v).n * int64(max(v.count, 1)) }),
		"width":    numeric(func(m *assembler, v value) int64 { return int64(m.bitsOf(v).count) }),
		"mask":     numeric(func(m *assembler, v value) int64 { return (1<<m.bitsOf(v).count - 1) << m.bitsOf(v).offset }),
	}
}

func (m *assembler) offset(v value) value {
	if v.isRegister() {
		m.Failf(v.span, "a register has no address; leave out OFFSET")
	}
	if v.segment != nil {
		return value{n: int64(v.segment.Size)}
	}
	if v.override.Set && v.frame == nil && v.label != nil && m.reaches(m.assumed[v.override.Register], v) {
		v.frame = m.assumed[v.override.Register]
	}
	return value{n: v.n, label: v.label, base: v.base, frame: v.frame, isOffset: true, unknown: v.unknown}
}

func (m *assembler) seg(v value) value {
	switch {
	case v.unknown || v.segment != nil || v.register.Kind == x86.Segment:
		return v
	case v.label == nil:
		m.Failf(v.span, "SEG needs a variable or a label")
	}
	return m.paragraphOf(m.frameOf(v))
}

// size is for a variable's first item. In ideal mode it leaves out the count of a DUP, but not the length of a string.
func (m *assembler) size(v value) int64 {
	if m.ideal && v.first.size > 0 {
		return int64(v.first.size)
	}
	return m.typeOf(v).n * int64(max(v.first.count, 1))
}

func (m *assembler) typeOf(v value) value {
	t := v.typ
	if v.isRegister() {
		t = map[x86.Width]*dataType{x86.Byte: byteType, x86.Word: wordType}[v.register.Width]
	}
	if t == nil {
		return value{unknown: v.unknown}
	}
	return typeValue(t)
}

func typeValue(t *dataType) value {
	v := value{n: int64(t.size), typ: t, isType: true}
	switch t {
	case nearType:
		v.n = 0xFFFF
	case farType:
		v.n = 0xFFFE
	}
	return v
}
