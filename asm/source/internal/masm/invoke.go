package masm

import (
	"slices"

	"com86/asm/internal/x86"
	"com86/asm/source/internal/scan"
)

// This file has the calls that push their arguments: MASM's INVOKE, and TASM's CALL with a language.

func (m *assembler) invoke(c *scan.Cursor) {
	m.needSegment(true)
	m.prologue()
	name := c.Peek()
	target, p := m.expression(c), m.prototypes[name.Key]
	if s := m.find(name); s != nil {
		p = s.procedure
	}
	if target.unknown {
		m.Skip()
	}
	if p == nil {
		m.Failf(name.Span, "INVOKE needs a procedure, from PROC or PROTO")
	}
	m.callWith(target, p, c)
}

// callWith reads the arguments, each after a comma.
func (m *assembler) callWith(target value, p *procedure, c *scan.Cursor) {
	var pushes []func()
	size := 0
	for c.Take(",") {
		isAddress := c.Take("addr")
		words := []value{m.expression(c)}
		if c.Take("::") {
			words = append(words, m.expression(c))
		}
		isLong := len(words) == 2 || !isAddress && words[0].typ.isData() && words[0].typ.size == 4 || isAddress && m.model.hasFarData()
		if len(pushes) < len(p.parameters) {
			isLong = p.parameters[len(pushes)].size == 4
		}
		size += map[bool]int{false: 2, true: 4}[isLong]
		pushes = append(pushes, func() { m.pushArgument(words, isLong, isAddress) })
	}
	if len(pushes) < len(p.parameters) || len(pushes) > len(p.parameters) && !p.isVariadic {
		m.Failf(target.span, "%s has %d parameters, and gets %d arguments", m.Written(target.span), len(p.parameters), len(pushes))
	}
	if !p.pushesInOrder() {
		slices.Reverse(pushes)
	}
	for _, push := range pushes {
		push()
	}
	if m.generateWith("call", target); size > 0 && !p.popsArguments() {
		m.generate("add sp, %d", size)
	}
}

// pushArgument takes a value, or the two halves of one.
func (m *assembler) pushArgument(words []value, isLong, isAddress bool) {
	v := words[len(words)-1]
	isSigned := v.typ != nil && v.typ.signed
	load := func() { m.generateWith("mov", register("ax"), v) }
	isByte := !isAddress && (v.register.Width == x86.Byte || v.typ.isData() && v.typ.size == 1 && m.isMemory(v))
	if isByte {
		load = func() {
			m.generateWith("mov", register("al"), v)
			m.generate("%s", map[bool]string{true: "cbw", false: "mov ah, 0"}[isSigned])
		}
	}
	switch {
	case !isLong:
	case len(words) == 2:
		m.generateWith("push", words[0])
	case isAddress && v.label == nil:
		m.generate("push ss")
	case isAddress:
		m.generateWith("push", m.seg(v))
	case !v.isRegister() && !m.isMemory(v):
		m.generateWith("push", value{n: m.scalar(v) >> 16})
		v = value{n: m.scalar(v) & 0xFFFF}
	case !v.isRegister() && (!v.typ.isData() || v.typ.size == 4):
		m.generateWith("push", cast(wordType, m.add(v, value{n: 2})))
		v = cast(wordType, v)
	case isSigned:
		m.pushByAX(func() { load(); m.generate("add ax, ax\nsbb ax, ax") })
	default:
		m.generateWith("push", value{})
	}
	switch {
	case isAddress && v.base == 0:
		m.generateWith("push", m.offset(v))
	case isAddress:
		m.pushByAX(func() { m.generateWith("lea", register("ax"), v) })
	case isByte:
		m.pushByAX(load)
	default:
		m.generateWith("push", v)
	}
}

// pushByAX pushes what some code leaves in AX, and keeps AX for the other arguments.
func (m *assembler) pushByAX(load func()) {
	m.generate("push ax\npush bp")
	load()
	m.generate("mov bp, sp\nxchg ax, [bp+2]\npop bp")
}
