package masm

import (
	"cmp"
	"slices"
	"strings"

	"com86/asm/internal/layout"
	"com86/asm/source/internal/object"
	"com86/asm/source/internal/scan"
)

// field is a part of a structure, or some bits of a record.
type field struct {
	key           string
	typ           *dataType
	offset, count int
	first         firstItem
	// initial is a record field's own value.
	initial int64
}

func (f *field) value() value {
	return value{n: int64(f.offset), typ: f.typ, count: f.count, first: f.first}
}

func (t *dataType) field(key string) *field {
	if t == nil {
		return nil
	}
	if i := slices.IndexFunc(t.fields, func(f *field) bool { return f.key == key }); i >= 0 {
		return t.fields[i]
	}
	return nil
}

func (m *assembler) hasFields(name scan.Token) bool {
	s := m.find(name)
	return s != nil && s.value.typ != nil && s.value.typ.fields != nil
}

// maxFields keeps the search for one short.
const maxFields = 2000

// structure opens a STRUC or a UNION. One within another is a field of it.
func (m *assembler) structure(name scan.Token, c *scan.Cursor) {
	t := &dataType{line: m.Line, name: name.Text, isUnion: c.Last.Key == "union", fields: []*field{}, align: 1, widest: 1}
	if len(m.structures) > 0 {
		t.align = m.structures[len(m.structures)-1].align
	}
	if m.structures = append(m.structures, t); c.Peek().Kind == scan.Number {
		t.align = int(min(max(m.constant(c), 1), 32))
	}
	c.Take(",")
	c.Take("nonunique")
}

// alignField pads the open structure for a field of a type.
func (m *assembler) alignField(of *dataType) {
	t := m.structures[len(m.structures)-1]
	boundary := min(t.align, cmp.Or(of.widest, max(of.size, 1)))
	if t.widest = max(t.widest, boundary); !t.isUnion {
		m.appendToStructure(&object.Data{Bytes: make([]byte, layout.Padding(t.size, boundary))})
	}
}

func (m *assembler) endStructure() {
	t := m.structures[len(m.structures)-1]
	m.structures = m.structures[:len(m.structures)-1]
	t.initial.Number(0, layout.Padding(t.size, t.widest))
	t.size = len(t.initial.Bytes)
	name := nameToken(t.name)
	if len(m.structures) == 0 {
		m.defineType(name, t)
		return
	}
	inner := t.fields
	if name.Key != "" {
		inner = []*field{{key: name.Key, typ: t, count: 1}}
	}
	m.alignField(t)
	offset := m.appendToStructure(&t.initial)
	for _, f := range inner {
		f.offset += offset
		m.structures[len(m.structures)-1].fields = append(m.structures[len(m.structures)-1].fields, f)
	}
}

func (m *assembler) defineType(name scan.Token, t *dataType) {
	s := m.declare(name.Key, name, fixedSymbol)
	s.ownType = *t
	m.set(s, typeValue(&s.ownType))
}

// appendToStructure gives the offset at which the bytes lie. A union keeps those of its first field.
func (m *assembler) appendToStructure(d *object.Data) (offset int) {
	t := m.structures[len(m.structures)-1]
	if m.Work(len(t.fields)); len(t.fields) >= maxFields {
		m.Fatalf(scan.Span{}, "a structure may have at most %d fields", maxFields)
	}
	if !t.isUnion {
		offset = t.size
	}
	added := *d
	added.Bytes = added.Bytes[min(len(added.Bytes), t.size-offset):]
	m.Grow(len(added.Bytes))
	t.initial.Append(&added)
	t.size = len(t.initial.Bytes)
	return offset
}

func (m *assembler) addField(name scan.Token, typ *dataType, c *scan.Cursor) {
	var d object.Data
	f := &field{key: name.Key, typ: typ}
	f.first = m.items(c, &d, typ)
	m.alignField(typ)
	f.count, f.offset = len(d.Bytes)/max(typ.size, 1), m.appendToStructure(&d)
	t := m.structures[len(m.structures)-1]
	t.fields = append(t.fields, f)
	if key := scopedKey(".", name.Key); name.Kind == scan.Name && (m.symbols[key] == nil || m.symbols[key].pass != m.Pass) {
		m.set(m.declare(key, name, fixedSymbol), f.value())
	}
}

// member reads what follows a dot. MASM 5 adds whatever stands there.
func (m *assembler) member(v value, c *scan.Cursor) value {
	var member value
	name := c.Peek()
	if f, global := v.typ.field(name.Key), m.known(scopedKey(".", name.Key)); f != nil {
		c.Next()
		member = f.value()
	} else if global != nil {
		c.Next()
		member = global.value
	} else if member = m.primary(c); member.isType {
		return cast(member.typ, v)
	}
	if member.span = name.Span; v.isType {
		return member
	}
	v = m.add(v, member)
	v.typ, v.count, v.first = member.typ, member.count, member.first
	return v
}

// instance reads a structure's or a record's values, in < > or { }. A field that has none keeps its own.
func (m *assembler) instance(c *scan.Cursor, d *object.Data, t *dataType) {
	closer := map[string]string{"<": ">", "{": "}"}[c.Next().Key]
	isGiven := func() bool { return c.Peek().Key != "," && c.Peek().Key != closer && !c.Done() }
	start, bits := len(d.Bytes), int64(0)
	m.Work(t.size + len(t.fields))
	m.CheckSize(int64(start + t.size))
	d.Append(&t.initial)
	for _, f := range t.fields {
		switch {
		case t.isRecord && isGiven():
			bits |= m.constant(c) & (1<<f.count - 1) << f.offset
		case t.isRecord:
			bits |= f.initial << f.offset
		case isGiven():
			m.fieldValue(c, d, f, start+f.offset)
		}
		c.Take(",")
	}
	if t.isRecord {
		d.Number(bits, t.size)
	}
	if closer != "" {
		m.Expect(c, closer)
	}
}

func (m *assembler) fieldValue(c *scan.Cursor, d *object.Data, f *field, at int) {
	var given object.Data
	first, room := c.Peek(), f.count*f.typ.size
	if closer := map[string]string{"<": ">", "{": "}"}[first.Key]; closer != "" && (f.typ.line == nil || f.count > 1) {
		c.Next()
		m.items(c, &given, f.typ)
		m.Expect(c, closer)
	} else {
		m.item(c, &given, f.typ)
	}
	if len(given.Bytes) > room || at+room > len(d.Bytes) {
		m.Failf(c.Since(first), "this has %d bytes, and its field only %d", len(given.Bytes), room)
	}
	if first.Kind == scan.String {
		given.Text(strings.Repeat(" ", room-len(given.Bytes)), 1)
	}
	d.Overwrite(at, &given)
}

// record defines fields of bits, the highest first.
func (m *assembler) record(name scan.Token, c *scan.Cursor) {
	t := &dataType{line: m.Line, isRecord: true}
	var names []scan.Token
	bits := 0
	for more := true; more; more = c.Take(",") {
		names = append(names, m.ExpectName(c, "a field's name"))
		m.Expect(c, ":")
		f := &field{key: names[len(names)-1].Key, count: int(min(max(m.constant(c), 1), 33))}
		if c.Take("=") {
			f.initial = m.constant(c) & (1<<f.count - 1)
		}
		if bits += f.count; bits > 32 {
			m.Failf(c.Last.Span, "a record has at most 32 bits")
		}
		t.fields = append(t.fields, f)
	}
	for t.size = 1; 8*t.size < bits; {
		t.size *= 2
	}
	for i, f := range t.fields {
		bits -= f.count
		f.offset = bits
		m.set(m.declare(f.key, names[i], fixedSymbol), f.value())
	}
	m.defineType(name, t)
}

// bitsOf gives the bits of a record, or of a field of one.
func (m *assembler) bitsOf(v value) field {
	switch {
	case v.typ != nil && v.typ.isRecord:
		return field{count: v.typ.fields[0].offset + v.typ.fields[0].count}
	case v.typ != nil || v.count == 0 || v.n < 0:
		m.Failf(v.span, "this is not a record, or a field of one")
	}
	return field{offset: int(v.n), count: v.count}
}
