package masm

import (
	"cmp"
	"strings"

	"com86/asm/source/internal/object"
	"com86/asm/source/internal/scan"
)

// data assembles a line of variables, or of a structure's fields. The name may be empty.
func (m *assembler) data(name scan.Token, t *dataType, c *scan.Cursor) {
	if len(m.structures) > 0 {
		m.addField(name, t, c)
		return
	}
	m.needSegment(false)
	s := &symbol{}
	if name.Kind == scan.Name {
		s = m.declareVariable(name)
		m.placeSymbol(s, t)
	} else if m.emu.last[1] != "call" { // as of PTHIS, which returns past its text
		m.endCode()
	}
	m.Declare(t.size)
	d := object.Data{OnlyNumbers: name.Kind != scan.Name}
	m.list = &d
	defer func() { m.list = nil }()
	first := m.items(c, &d, t)
	if name.Kind == scan.Name {
		v := s.value
		v.count, v.first = len(d.Bytes)/max(t.size, 1), first
		m.set(s, v)
	}
	m.Emit(&d)
}

// items reads a list.
func (m *assembler) items(c *scan.Cursor, d *object.Data, t *dataType) (first firstItem) {
	isEnd := func() bool { return c.Done() || c.Peek().Key == ")" }
	if isEnd() && t.fields == nil {
		m.loosely(c.Peek().Span, "a value is missing here; write ? for none")
		d.Number(0, t.size)
		return first
	}
	first = m.item(c, d, t)
	for {
		switch {
		case c.Take(","):
		case c.Peek().Kind == scan.String || c.Last.Kind == scan.String && startsOperand(c.Peek()):
			m.loosely(c.Peek().Span, "a comma is missing before this")
		default:
			return first
		}
		if !isEnd() {
			m.item(c, d, t)
		}
	}
}

func (m *assembler) item(c *scan.Cursor, d *object.Data, t *dataType) firstItem {
	m.Enter()
	defer m.Leave()
	first, second, from := c.Peek(), c.Ahead(1), len(d.Bytes)
	isString := first.Kind == scan.String && precedence(second.Key) == 0 && second.Key != "dup"
	switch {
	case first.Key == "(" && second.Key == "?" && c.Ahead(2).Key == ")":
		c.Rest = c.Rest[3:]
		d.Text(strings.Repeat("\x00", t.size), 1)
	case first.Key == "," || c.Take("?"):
		d.Text(strings.Repeat("\x00", t.size), 1)
	case t.line != nil && (first.Key == "<" || first.Key == "{" || c.Done()):
		m.instance(c, d, t)
	case isString && (t.size == 1 || len(m.bytesOf(first)) > max(2, min(t.size, 4))):
		if t.size > 1 {
			m.loosely(first.Span, "a string needs DB")
		}
		d.Text(m.bytesOf(c.Next()), max(t.size, 1))
	case m.Float(c, d, t.size):
	default:
		return m.valueOrRepeat(c, d, t)
	}
	return firstItem{size: len(d.Bytes) - from}
}

func (m *assembler) valueOrRepeat(c *scan.Cursor, d *object.Data, t *dataType) (first firstItem) {
	start := *c
	v := m.expression(c)
	if c.Peek().Key != "dup" {
		m.datum(v, d, t)
		return first
	}
	*c = start
	times, from := m.constant(c), len(d.Bytes)
	if c.Next(); times < 0 {
		m.Failf(v.span, "this count is %d, which is less than none", times)
	}
	if c.Take("(") {
		first = m.items(c, d, t)
		m.Expect(c, ")")
	} else {
		first = m.item(c, d, t)
	}
	m.Repeat(d, from, times)
	return firstItem{int(times), cmp.Or(first.size, t.size)}
}

func (m *assembler) datum(v value, d *object.Data, t *dataType) {
	d.HasAddress = d.HasAddress || v.label != nil || v.segment != nil
	switch {
	case v.unknown:
		d.Number(0, t.size)
	case v.isRegister() || v.base != 0:
		m.Failf(v.span, "a register has no value until the program runs; store it with MOV")
	case v.segment != nil && t.size >= 2:
		m.paragraphDatum(v.segment, d)
		d.Number(0, t.size-2)
	case t.size == 4 && v.isPointer:
		d.Number(m.offsetOf(v), 2)
		d.Number(v.paragraph, 2)
	case t.size == 4 && v.label != nil && !v.isOffset:
		d.Number(m.offsetOf(v), 2)
		m.paragraphDatum(m.frameOf(v), d)
	case t.size == 1 && v.isVariable && !v.isOffset && m.dialect != Emu8086:
		m.Failf(v.span, "a variable's value cannot be copied here, and its address needs DW")
	case t == types["tbyte"] && strings.Trim(m.Written(v.span), "-0123456789") == "":
		packedDecimal(m.scalar(v), d)
	default:
		m.CheckDatum(v.span, m.scalar(v), t.size)
		d.Number(m.scalar(v), t.size)
	}
}

func (m *assembler) paragraphDatum(s *segment, d *object.Data) {
	if !s.Fixed {
		d.Segments = append(d.Segments, len(d.Bytes))
	}
	d.Number(int64(s.paragraph()), 2)
}

// packedDecimal is what DT makes of a whole number: two digits to a byte, and a sign.
func packedDecimal(n int64, d *object.Data) {
	var sign int64
	if n < 0 {
		n, sign = -n, 0x80
	}
	for range 9 {
		d.Number(n%10|n/10%10<<4, 1)
		n /= 100
	}
	d.Number(sign, 1)
}
