package masm

import (
	"com86/asm/internal/x86"
	"com86/asm/source/internal/object"
	"com86/asm/source/internal/scan"
)

// dataType is the type of a variable or of a label in the code.
type dataType struct {
	size   int
	signed bool
	// line, fields and initial are a structure's. A record's fields count in bits.
	line              *scan.Line
	name              string
	fields            []*field
	initial           object.Data
	isUnion, isRecord bool
	// align is the most to which a field is aligned, and widest the most that one has been.
	align, widest int
}

var (
	byteType, wordType, dwordType = &dataType{size: 1}, &dataType{size: 2}, &dataType{size: 4}
	nearType, farType             = &dataType{size: 2}, &dataType{size: 4}

	types = map[string]*dataType{
		"byte": byteType, "word": wordType, "dword": dwordType, "fword": {size: 6}, "pword": {size: 6}, "qword": {size: 8}, "tbyte": {size: 10},
		"sbyte": {size: 1, signed: true}, "sword": {size: 2, signed: true}, "sdword": {size: 4, signed: true},
		"real4": {size: 4}, "real8": {size: 8}, "real10": {size: 10}, "near": nearType, "far": farType,
	}
	dataDirectives = map[string]*dataType{
		"db": byteType, "dw": wordType, "dd": dwordType, "df": types["fword"], "dp": types["fword"], "dq": types["qword"], "dt": types["tbyte"],
	}
)

func (t *dataType) isCode() bool { return t == nearType || t == farType }
func (t *dataType) isData() bool { return t != nil && !t.isCode() }

// firstItem is the count of the DUP with which a list starts, if it does, and the bytes of its very first value.
type firstItem struct{ count, size int }

// value is what an expression stands for: a number, an address, a register, a segment or a type.
type value struct {
	// n counts from the label, if there is one.
	n     int64
	label *object.Label
	base  x86.Base
	typ   *dataType
	// count is how many elements a variable's line has.
	count int
	first firstItem

	// override and frame are what stood before a colon: a register, or a segment or a group.
	override x86.Override
	frame    *segment
	// paragraph is a number that stood there, if isPointer is set.
	paragraph int64
	isPointer bool

	// register has a kind, and segment is set, if the value is nothing but that.
	register x86.Operand
	segment  *segment

	isType, isCast, isOffset, isVariable, bracketed, short, unknown bool
	span                                                            scan.Span
}

func (v value) isRegister() bool { return v.register.Kind != 0 }

func register(name string) value {
	r, _ := object.Register(name)
	return value{register: r}
}

// plain fails at a value that nothing can be added to.
func (m *assembler) plain(v value) value {
	switch {
	case v.register.Kind == x86.Register && v.register.Width == x86.Word && m.dialect == Emu8086 && m.takesAddress:
		if base := x86.BaseOf(x86.WordRegisters[v.register.Register]); base != 0 {
			return value{base: base, span: v.span}
		}
		m.BadAddress(v.span)
	case v.isRegister():
		m.Failf(v.span, "an operand cannot calculate with a register; for the memory at that address, put it in [ ]")
	case v.segment != nil:
		m.Failf(v.span, "a segment's address is not known until DOS loads the program, so nothing can be calculated with it here")
	case v.isType:
		return value{n: v.n, span: v.span}
	}
	return v
}

// scalar takes an address for its offset.
func (m *assembler) scalar(v value) int64 {
	if v = m.plain(v); v.base != 0 {
		m.BadAddress(v.span)
	}
	return m.offsetOf(v)
}

func (m *assembler) add(x, y value) value {
	if m.dialect == Emu8086 && x.isVariable && y.isRegister() { // table+si
		defer func(before bool) { m.takesAddress = before }(m.takesAddress)
		m.takesAddress = true
	}
	x, y = m.plain(x), m.plain(y)
	x.span = x.span.To(y.span)
	if x.base&y.base != 0 || !(x.base | y.base).Valid() {
		m.BadAddress(x.span)
	}
	if x.label != nil && y.label != nil {
		if !x.isOffset && !y.isOffset {
			m.Failf(x.span, "two addresses cannot be added; to index by a variable, move it into BX, SI or DI first")
		}
		y.n, y.label = m.offsetOf(y), nil
	}
	if x.label == nil {
		x.label = y.label
	}
	if x.typ == nil || y.isCast && !x.isCast {
		x.typ, x.isCast, x.count, x.first = y.typ, y.isCast, y.count, y.first
	}
	if !x.override.Set && x.frame == nil {
		x.override, x.frame = y.override, y.frame
	}
	x.n, x.base = x.n+y.n, x.base|y.base
	x.isOffset, x.isVariable = x.isOffset || y.isOffset, x.isVariable || y.isVariable
	x.bracketed, x.unknown = x.bracketed || y.bracketed, x.unknown || y.unknown
	return x
}

func (m *assembler) subtract(x, y value) value {
	x, y = m.plain(x), m.plain(y)
	span := x.span.To(y.span)
	switch {
	case y.label == nil || x.label == nil:
		return m.add(x, value{n: -m.scalar(y), unknown: y.unknown, span: y.span})
	case y.base != 0:
		m.BadAddress(span)
	case m.segmentOf(x).frame() != m.segmentOf(y).frame() && (!x.isOffset || !y.isOffset):
		m.Errorf(span, "these two lie in different segments, so they have no distance; a length such as $ - text belongs right after the text")
	}
	x.frame, y.frame = m.segmentOf(x).frame(), m.segmentOf(y).frame()
	return value{n: m.offsetOf(x) - m.offsetOf(y), base: x.base, bracketed: x.base != 0, unknown: x.unknown || y.unknown, span: span}
}
