package cpu

// instruction decodes what follows the prefixes. It is the 8086's opcode map.
func (dec *decoder) instruction(opcode byte) kind {
	o, d := dec.o, dec.d
	if opcode < 0x40 && opcode&7 < 6 {
		return dec.arithmetic(opcode)
	}
	switch number := opcode & 7; opcode &^ 7 {
	case 0x40:
		o.dst = register(number, 16)
		return incReg16
	case 0x48:
		o.dst = register(number, 16)
		return decReg16
	case 0x50:
		o.src = register(number, 16)
		return dec.push(pushReg)
	case 0x58:
		return dec.popInto(register(number, 16))
	case 0x60, 0x68:
		return dec.undefined(opcode)
	case 0x70, 0x78:
		return dec.relative(jo+kind(opcode&15), signedByte)
	case 0x90:
		o.dst, o.src = AX, register(number, 16)
		dec.assigns(o.src)
		return xchg16
	case 0xB0, 0xB8:
		dec.sized(opcode >> 3)
		o.dst = register(number, d.width())
		dec.sizedImmediate()
		return dec.toRM(movReg8)
	case 0xD8:
		return dec.escape(opcode)
	}

	switch opcode {
	case 0x06, 0x0E, 0x16, 0x1E:
		o.src = segmentRegister(opcode >> 3)
		return dec.push(pushReg)
	case 0x07, 0x17, 0x1F:
		return dec.popInto(segmentRegister(opcode >> 3))
	case 0x27, 0x2F, 0x37, 0x3F:
		return daa + kind(opcode>>3&3)
	case 0x80, 0x81, 0x82, 0x83:
		dec.sized(opcode)
		dec.modRM()
		dec.immediate([...]field{unsignedByte, word, unsignedByte, signedByte}[opcode&3])
		return dec.toRM(addReg8 + kind(d.sub)*formsOfOperation)
	case 0x84, 0x85:
		dec.sized(opcode)
		return dec.fromRM(testReg8, dec.modRM())
	case 0x86, 0x87:
		dec.sized(opcode)
		o.src = dec.modRM()
		dec.assigns(o.src)
		dec.assigns(o.dst)
		return dec.either(dec.wide(xchg8), xchg, readsOperand|writesOperand)
	case 0x88, 0x89, 0x8A, 0x8B:
		return dec.twoOperands(movReg8, opcode)
	case 0x8C, 0x8E:
		return dec.moveSegment(opcode)
	case 0x8D:
		return dec.addressOf(lea, 0)
	case 0x8F:
		dec.modRM()
		if d.sub != 0 && dec.c.model != Silicon8086 {
			return dec.refuse(noChip)
		}
		dec.assigns(o.dst)
		return dec.pop(dec.either(popReg, popStore, writesOperand), 2)
	case 0x98:
		return cbw
	case 0x99:
		return cwd
	case 0x9A, 0xEA:
		o.immediate, o.displacement = dec.number(word), dec.number(word)
		if opcode == 0xEA {
			return jmpFar
		}
		return dec.push(callFar)
	case 0x9B: // WAIT: no coprocessor is busy
		return nop
	case 0x9C:
		return dec.push(pushf)
	case 0x9D:
		return dec.pop(popf, 2)
	case 0x9E:
		return sahf
	case 0x9F:
		return lahf
	case 0xA0, 0xA1:
		dec.sized(opcode)
		dec.displacement(word)
		return dec.fromRM(movReg8, AX)
	case 0xA2, 0xA3:
		dec.sized(opcode)
		dec.displacement(word)
		o.src = AX
		return dec.toRM(movReg8)
	case 0xA4, 0xA5:
		return dec.stringOperation(movs, opcode)
	case 0xA6, 0xA7:
		return dec.stringOperation(cmps8, opcode)
	case 0xA8, 0xA9:
		dec.sized(opcode)
		dec.sizedImmediate()
		return dec.toRM(testReg8)
	case 0xAA, 0xAB:
		return dec.stringOperation(stos, opcode)
	case 0xAC, 0xAD:
		return dec.stringOperation(lods, opcode)
	case 0xAE, 0xAF:
		return dec.stringOperation(scas8, opcode)
	case 0xC2, 0xC3, 0xCA, 0xCB:
		if opcode&1 == 0 {
			dec.immediate(word)
		}
		if opcode < 0xCA {
			return dec.pop(ret, 2)
		}
		return dec.pop(retFar, 4)
	case 0xC4, 0xC5:
		o.src = [...]Reg16{ES, DS}[opcode&1]
		return dec.addressOf(loadPointer, special)
	case 0xC6, 0xC7:
		dec.sized(opcode)
		dec.modRM()
		if d.sub != 0 && dec.c.model != Silicon8086 {
			return dec.refuse(noChip)
		}
		dec.sizedImmediate()
		return dec.toRM(movReg8)
	case 0xCC:
		o.immediate = vectorBreakpoint
		return dec.push(interrupt)
	case 0xCD:
		dec.immediate(unsignedByte)
		return dec.push(interrupt)
	case 0xCE:
		return dec.push(into)
	case 0xCF:
		return dec.pop(iret, 6)
	case 0xD0, 0xD1, 0xD2, 0xD3:
		return dec.shiftGroup(opcode)
	case 0xD4:
		dec.immediate(unsignedByte)
		return dec.push(aam)
	case 0xD5:
		dec.immediate(unsignedByte)
		return aad
	case 0xD6:
		return salc
	case 0xD7:
		o.base = BX
		return dec.special(xlat)
	case 0xE0, 0xE1, 0xE2, 0xE3:
		return dec.relative(loopne+kind(opcode&3), signedByte)
	case 0xE4, 0xE5, 0xE6, 0xE7, 0xEC, 0xED, 0xEE, 0xEF:
		dec.sized(opcode)
		if opcode < 0xEC {
			dec.immediate(unsignedByte)
		} else {
			o.src = DX
		}
		return in + kind(opcode>>1&1)
	case 0xE8:
		return dec.push(dec.relative(call, word))
	case 0xE9:
		return dec.relative(jmp, word)
	case 0xEB:
		return dec.relative(jmp, signedByte)
	case 0xF4:
		return hlt
	case 0xF5:
		return cmc
	case 0xF6, 0xF7:
		return dec.unaryGroup(opcode)
	case 0xF8, 0xF9:
		o.immediate = uint16(opcode & 1)
		return setCarry
	case 0xFA, 0xFB:
		o.immediate = uint16(opcode & 1)
		d.delay = delay(opcode&1) * delaysRequests
		return setInterrupts
	case 0xFC, 0xFD:
		o.immediate = 1 - 2*uint16(opcode&1)
		return setDirection
	case 0xFE, 0xFF:
		return dec.miscellaneousGroup(opcode)
	}
	return dec.undefined(opcode)
}

func (dec *decoder) arithmetic(opcode byte) kind {
	operation := addReg8 + kind(opcode>>3)*formsOfOperation
	if opcode&4 == 0 {
		return dec.twoOperands(operation, opcode)
	}
	dec.sized(opcode)
	dec.sizedImmediate()
	return dec.toRM(operation) // dst is AX already
}

func (dec *decoder) twoOperands(operation kind, opcode byte) kind {
	dec.sized(opcode)
	reg := dec.modRM()
	if opcode&2 != 0 {
		return dec.fromRM(operation, reg)
	}
	dec.o.src = reg
	return dec.toRM(operation)
}

func (dec *decoder) popInto(r Reg16) kind {
	dec.o.dst = r
	dec.assigns(r)
	return dec.pop(popReg, 2)
}

func (dec *decoder) moveSegment(opcode byte) kind {
	dec.modRM()
	segment, loads := segmentRegister(dec.d.sub), opcode == 0x8E
	if dec.c.model != Silicon8086 {
		switch number := dec.d.sub; {
		case number == 4 || number == 5: // FS and GS
			return dec.refuse(chip386)
		case number > 5 || loads && segment == CS:
			return dec.refuse(noChip)
		}
	}
	switch {
	case loads && segment == CS:
		dec.assigns(CS)
		return dec.either(loadCS, loadCS, readsOperand)
	case loads:
		return dec.fromRM(movReg8, segment)
	}
	dec.o.src = segment
	return dec.toRM(movReg8)
}

// addressOf decodes the instructions that take a register and memory only.
func (dec *decoder) addressOf(k kind, e effects) kind {
	dec.o.dst = dec.modRM()
	if !dec.d.inMemory {
		return dec.refuse(noChip)
	}
	dec.assigns(dec.o.dst)
	dec.d.effects |= e
	return k
}

func (dec *decoder) stringOperation(k kind, opcode byte) kind {
	dec.sized(opcode)
	if dec.d.repeat != 0 {
		dec.d.effects |= repeats
	}
	switch {
	case k == cmps8 || k == scas8:
		k, dec.o.immediate = dec.wide(k), uint16(dec.d.repeat)
	case dec.d.repeat != 0:
	case k == lods:
		k = dec.wide(lods8)
		dec.o.base = SI
	case k == stos:
		k = dec.wide(stos8)
		dec.o.segment = ES
		dec.o.base = DI
	}
	return dec.special(k)
}

const (
	shiftLeft, shiftRight = 4, 5
	setMinusOne           = 6 // the 8086's undocumented SETMO, in the unused slot among the shifts
)

// shiftGroup decodes D0 to D3, and the 186's C0 and C1.
func (dec *decoder) shiftGroup(opcode byte) kind {
	o, d := dec.o, dec.d
	dec.sized(opcode)
	dec.modRM()
	switch opcode &^ 1 {
	case 0xC0:
		o.immediate = dec.number(unsignedByte) & 0x1F // as does every chip that has this form
	case 0xD0:
		o.immediate = 1
	default:
		o.src = CX
	}
	switch {
	case d.sub == setMinusOne && dec.c.model != Silicon8086:
		return dec.refuse(noChip)
	case d.inMemory || d.sub == setMinusOne:
	case opcode&^1 == 0xD0:
		return dec.wide(rol8 + 2*kind(min(d.sub, setMinusOne)))
	case d.bits == 16 && (d.sub == shiftLeft || d.sub == shiftRight):
		return shlBy16 + kind(d.sub-shiftLeft)
	}
	return dec.either(shift, shift, readsOperand|writesOperand)
}

// unaryGroup decodes F6 and F7.
func (dec *decoder) unaryGroup(opcode byte) kind {
	dec.sized(opcode)
	dec.modRM()
	if dec.d.sub < 2 {
		dec.sizedImmediate()
		return dec.toRM(testReg8)
	}
	k, isWord := not+kind(dec.d.sub-2), dec.d.bits == 16
	inRegister, inMemory := k, k
	switch {
	case k == not || k == neg:
		return dec.either(dec.wide(not8+2*(k-not)), k, readsOperand|writesOperand)
	case k == mul && isWord:
		inRegister, inMemory = mulReg16, mulLoad16
	case k == mul:
		inRegister = mulReg8
	case k == imul && isWord:
		inRegister = imulReg16
	case k == div && isWord:
		inRegister, inMemory = divReg16, divLoad16
	}
	if k == div || k == idiv {
		dec.d.effects |= pushes // in a fault
	}
	return dec.either(inRegister, inMemory, readsOperand)
}

// miscellaneousGroup decodes FE and FF.
func (dec *decoder) miscellaneousGroup(opcode byte) kind {
	dec.sized(opcode)
	dec.modRM()
	switch sub := dec.d.sub; {
	case sub == 0:
		return dec.wide(dec.either(incReg8, incStore8, readsOperand|writesOperand))
	case sub == 1:
		return dec.wide(dec.either(decReg8, decStore8, readsOperand|writesOperand))
	case opcode == 0xFE:
		// The chip runs the word operations below on a byte, and fills in the
		// other half from latches that are not modelled.
	case sub == 2:
		return dec.push(dec.either(callReg, callLoad, readsOperand))
	case sub == 3 && dec.d.inMemory:
		return dec.push(dec.special(callFar))
	case sub == 4:
		return dec.either(jmpReg, jmpLoad, readsOperand)
	case sub == 5 && dec.d.inMemory:
		return dec.special(jmpFar)
	case sub == 6 || sub == 7 && dec.c.model == Silicon8086:
		dec.o.src = dec.o.dst
		return dec.push(dec.either(pushReg, pushLoad, readsOperand))
	}
	return dec.refuse(noChip)
}
