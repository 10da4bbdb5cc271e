package masm

import (
	"cmp"
	"slices"

	"com86/asm/internal/x86"
	"com86/asm/source/internal/object"
	"com86/asm/source/internal/scan"
)

// sourceOperands has the string instructions that take their size from operands. The number is
// that of the operand whose segment can be overridden, or -1.
var sourceOperands = map[string]int{"movs": 1, "cmps": 0, "lods": 0, "outs": 1, "stos": -1, "scas": -1, "ins": -1}

func isMnemonic(word string) bool {
	_, isString := sourceOperands[word]
	return x86.Knows(word) && word != "salc" && word != "int3" || isString
}

func (m *assembler) instruction(c *scan.Cursor) {
	in := &object.Instruction{}
	for in.AddPrefix(c.Peek().Key) || len(c.Peek().Key) == 5 && c.Peek().Key[:3] == "seg" && in.AddPrefix(c.Peek().Key[3:]) {
		in.Word = c.Next()
		c.Take(":")
	}
	var values []value
	if !c.Done() {
		if in.Word = c.Next(); !isMnemonic(in.Word.Key) {
			m.unknownStatement(in.Word, c)
		}
		in.Mnemonic = in.Word.Key
	}
	m.needSegment(true)
	if m.isOwnPrologue(in.Mnemonic, c) {
		m.procedures[len(m.procedures)-1].manual = true
	}
	m.prologue()
	isStack := in.Mnemonic == "push" || in.Mnemonic == "pop"
	for !c.Done() {
		m.takesAddress = in.Mnemonic == "lea" || c.Ahead(1).Key == "ptr"
		values = append(values, m.expression(c))
		m.takesAddress = false
		if in.Mnemonic == "call" && slices.Contains(languages, c.Peek().Key) {
			m.callWith(values[0], &procedure{language: c.Next().Key, isVariadic: true}, c)
			return
		}
		if isStack && startsOperand(c.Peek()) { // TASM takes several
			m.emit(*in, values...)
			values = nil
			continue
		}
		if !c.Take(",") {
			break
		}
		if c.Done() {
			m.loosely(c.Last.Span, "an operand is missing after this comma")
		}
	}
	if len(c.Rest) == 1 && c.Take(":") {
		m.loosely(c.Last.Span, "a label has a colon only where it is defined; leave this one out")
	}
	m.ExpectEnd(c)
	m.emit(*in, values...)
}

// generateWith assembles an instruction that stands in for the current line.
func (m *assembler) generateWith(mnemonic string, values ...value) {
	defer func(before bool) { m.generating = before }(m.generating)
	m.generating = true
	m.emit(object.Instruction{Word: scan.Token{Text: mnemonic}, Mnemonic: mnemonic}, values...)
}

func (m *assembler) emit(in object.Instruction, values ...value) {
	if in.Generated = m.generating; in.Generated {
		m.Expand(0)
	}
	if m.firstInstruction == nil && !m.emu.starting {
		m.firstInstruction = m.Here()
	}
	m.lastCode = m.bySection[m.Section]
	if x86.IsBranch(in.Mnemonic) && len(values) == 1 {
		m.branch(&in, values[0])
	} else {
		for i, v := range values {
			in.Operands = append(in.Operands, m.operand(v, in.Mnemonic, i == 0 && len(values) > 1))
		}
	}
	defer m.noteInstruction(&in) // after all that stands in for it
	if !m.standIn(&in, values) {
		m.Instruction(&in)
	}
}

// standIn assembles what is not one instruction of the 8086 as it is written, and reports whether it has.
func (m *assembler) standIn(in *object.Instruction, values []value) bool {
	var last object.Operand
	if len(in.Operands) > 0 {
		last = in.Operands[len(in.Operands)-1]
	}
	isNumber := last.Kind == x86.Immediate && !last.Unknown
	switch {
	case len(values) > 1 && x86.IsBranch(in.Mnemonic):
		m.Failf(last.Span, "a jump or a call takes one operand")
	case in.Mnemonic == "ret":
		m.ret(in)
	case in.Mnemonic == "int" && isNumber && last.Value == 3 && len(values) == 1:
		in.Mnemonic, in.Operands = "int3", nil
	case in.Mnemonic == "hlt" && m.dialect == Emu8086:
		m.exitAsEmu8086(in.Word, false)
		return true
	case m.CPU == object.CPU8086 && in.Mnemonic == "push" && isNumber && len(values) == 1:
		// As TASM does it, which changes no register and no flag.
		m.generate("push ax\npush bp\nmov bp, sp")
		m.generateWith("mov", value{base: x86.BP, n: 2, typ: wordType}, values[0])
		m.generate("pop bp")
		return true
	case m.CPU == object.CPU8086 && x86.IsShift(in.Mnemonic) && isNumber && len(values) == 2 && last.Value > 1 && last.Value < 256:
		for range last.Value {
			m.generateWith(in.Mnemonic, values[0], value{n: 1})
		}
		return true
	case m.CPU == object.CPU8086 && m.dialect == Emu8086:
		m.CPU = object.CPU186
		defer func() { m.CPU = object.CPU8086 }()
		m.adapt(in, values)
		m.Instruction(in)
		return true
	}
	m.adapt(in, values)
	return false
}

// adapt settles the operands' sizes, and makes a string instruction one that has none.
func (m *assembler) adapt(in *object.Instruction, values []value) {
	if m.adaptString(in) || len(in.Operands) == 0 || x86.IsBranch(in.Word.Key) {
		return
	}
	first, last := &in.Operands[0], &in.Operands[len(in.Operands)-1]
	switch isPair := len(in.Operands) == 2 && !x86.IsShift(in.Mnemonic) && in.Mnemonic[0] != 'l'; {
	case first.Unknown || last.Unknown || in.Mnemonic == "push" || in.Mnemonic == "pop":
	case last.IsSegment && first.Width == x86.Byte:
		m.Failf(last.Span, "a segment's address is a word; move it into AX")
	case isPair && first.Width == x86.Byte && last.Kind == x86.Immediate && last.Label != nil && values[1].isOffset:
		m.doubtfully(last.Span, "an address is a word, and a byte holds only its low half; use a word register, such as DX")
	case first.Kind == x86.Memory && first.Width == 0 && (!isPair || last.Kind == x86.Immediate):
		first.Width = m.guessWidth(*first, *last, isPair)
	case isPair && m.dialect <= TASM && first.Kind != last.Kind && last.Kind != x86.Immediate && first.Width+last.Width == x86.Byte+x86.Word:
		// MASM 5 warns, and takes the register's size.
		variable, other, v := first, last, values[0]
		if last.Kind == x86.Memory {
			variable, other, v = last, first, values[1]
		}
		if variable.Kind == x86.Memory && !v.isCast {
			m.Warnf(first.Span.To(last.Span), "%s", m.Mismatch(*first, *last))
			variable.Width = other.Width
		}
	}
}

// guessWidth sizes memory that has no type by the number that goes with it, if the dialect does.
func (m *assembler) guessWidth(memory, number object.Operand, isPair bool) x86.Width {
	low, high := x86.Byte.Range()
	switch {
	case isPair && number.Width != 0:
		return number.Width
	case isPair && (number.Label != nil || number.IsSegment || number.Value < low || number.Value > high):
		return x86.Word
	case m.dialect == MASM:
		return 0
	case m.dialect != Emu8086:
		m.Warnf(memory.Span, "nothing says whether this is a byte or a word, and TASM takes a word; write `byte ptr` or `word ptr` before it")
		return x86.Word
	case m.assumes:
		m.Warnf(memory.Span, "this is taken for a byte, as in emu8086, but TASM would take a word; write `byte ptr` or `word ptr` before it")
	}
	return x86.Byte
}

func (m *assembler) adaptString(in *object.Instruction) bool {
	source, needsSize := sourceOperands[in.Mnemonic]
	if !needsSize {
		if in.Mnemonic == "" {
			return false
		}
		var isString bool
		source, isString = sourceOperands[in.Mnemonic[:len(in.Mnemonic)-1]]
		if !isString && in.Mnemonic != "xlat" && in.Mnemonic != "xlatb" {
			return false
		}
	}
	var width x86.Width
	for i, o := range in.Operands {
		if o.Kind == x86.Memory {
			width = cmp.Or(width, o.Width)
		}
		if i == source && o.Override.Set {
			in.Prefixes.Override = o.Override
		}
	}
	switch {
	case !needsSize:
	case width != x86.Byte && width != x86.Word:
		m.Failf(in.Word.Span, "nothing says whether this is for bytes or words; write %[1]sb or %[1]sw", in.Word.Text)
	default:
		in.Mnemonic += width.String()[:1]
	}
	in.Operands = nil
	return true
}

// isMemory reports whether a value is what lies at an address.
func (m *assembler) isMemory(v value) bool {
	switch {
	case v.base != 0 || v.override.Set:
		return true
	case v.isOffset && v.isCast && v.label != nil && m.dialect != Emu8086: // to TASM, WORD PTR undoes OFFSET
		return true
	case v.isOffset || v.label == nil:
		return v.bracketed && (m.ideal || m.dialect == Emu8086) || v.frame != nil && !v.isOffset
	}
	return v.bracketed || v.typ.isData()
}

func (m *assembler) operand(v value, mnemonic string, isDestination bool) object.Operand {
	o := object.Operand{Span: v.span, Unknown: v.unknown, Label: v.label}
	switch {
	case v.isRegister() && mnemonic == "lea" && !isDestination && x86.BaseOf(scan.Lower(m.Written(v.span))) != 0:
		m.loosely(v.span, "LEA takes an address; put this in [ ], or use MOV")
		o.Kind, o.Base = x86.Memory, x86.BaseOf(scan.Lower(m.Written(v.span)))
		return o
	case v.isRegister():
		o.Operand = v.register
		return o
	case v.segment != nil:
		o.Kind, o.Value, o.Floor, o.IsSegment = x86.Immediate, v.segment.paragraph(), x86.Word, !v.segment.Fixed
		return o
	case v.isPointer && !v.unknown:
		m.Failf(v.span, "only a segment register can stand before this colon; load ES with the segment, and write es:")
	case m.isMemory(v) || mnemonic == "lea" && !isDestination:
		o.Kind, o.Base = x86.Memory, v.base
		o.Override, v.frame = m.address(v, mnemonic == "lea")
		m.emu.readsAddress = m.emu.readsAddress || v.label == nil && v.base == 0 && !v.override.Set && mnemonic != "lea"
	case v.bracketed && isDestination && !v.unknown:
		m.Failf(v.span, "MASM takes a number in [ ] for a mere number; write ds:%s", m.Written(v.span))
	case v.bracketed && !v.unknown && v.label == nil && m.dialect == TASM:
		o.Kind = x86.Immediate
		m.Warnf(v.span, "MASM and TASM take a number in [ ] for a mere number; for memory, write ds:%s", m.Written(v.span))
	default:
		if o.Kind = x86.Immediate; v.typ.isCode() && v.label != nil && !v.isOffset && v.label.Name != "" && m.dialect <= TASM && !x86.IsBranch(mnemonic) {
			m.Warnf(v.span, "this is taken for the label's address, but MASM 5 would use what is stored there; write OFFSET or WORD PTR")
		}
	}
	if v.typ.isData() && !v.isType && (o.Kind == x86.Memory || v.isCast) {
		o.Width = x86.Width(min(v.typ.size, 255))
	}
	if o.Value = object.Narrow(m.offsetOf(v)); v.label != nil {
		o.Floor = x86.Word
	}
	return o
}

func (m *assembler) branch(in *object.Instruction, v value) {
	canBeFar := x86.Knows(in.Mnemonic + " far")
	isIndirect := v.isRegister() || v.base != 0 || v.typ.isData() && !v.isOffset || v.isVariable && v.bracketed || v.label == nil && m.isMemory(v)
	if v.short {
		in.Reach = object.Short
	} else if v.isCast && v.typ == nearType && canBeFar {
		in.Reach = object.Near
	}
	switch here := m.bySection[m.Section]; {
	case v.unknown:
		in.Operands = []object.Operand{{Operand: x86.Operand{Kind: x86.Immediate}, Unknown: true}}
	case v.isPointer && canBeFar:
		in.Operands = []object.Operand{m.operand(value{n: v.paragraph}, "", false), m.operand(value{n: m.offsetOf(v)}, "", false)}
	case isIndirect && (canBeFar || !v.isVariable):
		in.Operands = []object.Operand{m.operand(v, in.Mnemonic, false)}
		if canBeFar && (v.typ == farType || in.Operands[0].Width == x86.Dword) {
			in.Mnemonic += " far"
		}
	case isIndirect:
		m.Failf(v.span, "%s is a variable, and a conditional jump needs a label", m.Written(v.span))
	case v.label == nil:
		m.loosely(v.span, "a jump or a call needs a label, not a number")
		in.Operands = []object.Operand{m.operand(v, in.Mnemonic, false)}
	case canBeFar && v.typ == farType && !m.emu.flat && !v.short && (v.isCast || in.Mnemonic == "call" || m.segmentOf(v) != here),
		in.Mnemonic == "jmp" && m.segmentOf(v).frame() != here.frame() && len(m.modules) == 1:
		m.farBranch(in, v)
	case m.segmentOf(v).frame() != here.frame() && len(m.modules) == 1:
		m.Failf(v.span, "%s is in another segment, which only a far jump or call reaches; declare it with PROC FAR", m.Written(v.span))
	default:
		if v.typ == farType && in.Mnemonic == "call" {
			m.generate("push cs")
		}
		v.frame = here.frame()
		target := x86.Operand{Kind: x86.Immediate, Value: int(uint16(m.offsetOf(v)))}
		in.Operands = []object.Operand{{Operand: target, Span: v.span, Label: v.label}}
	}
}

// farBranch needs no relocation for a call within the segment, so that a .COM can have one.
func (m *assembler) farBranch(in *object.Instruction, v value) {
	if v.frame = m.segmentOf(v).frame(); in.Mnemonic == "call" && m.model.name == "tiny" && v.frame == m.bySection[m.Section].frame() {
		m.generate("push cs")
		m.branch(in, cast(nearType, v))
		return
	}
	in.Operands = []object.Operand{m.operand(value{segment: v.frame}, "", false), m.operand(m.offset(v), "", false)}
}
