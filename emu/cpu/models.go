package cpu

// This file decodes the opcodes on which the models differ.

// chip is the first processor that has an instruction.
type chip uint8

const (
	noChip chip = iota
	chip186
	chip286
	chip386
	chip486
	chipPentium
	chipLaterPentium
	chip8087
)

func (c chip) String() string {
	return [...]string{"", "186", "286", "386", "486", "Pentium", "later Pentium", "8087"}[c]
}

// chipOfTwoByteOpcode goes by the byte after 0F.
func chipOfTwoByteOpcode(b byte) chip {
	switch {
	case b == 0x04, b == 0x0A, b == 0x0B, b == 0x0C, b == 0xA6, b == 0xA7, b == 0xB9, b == 0xFF:
		return noChip
	case b <= 0x06:
		return chip286
	case b == 0x08, b == 0x09, b == 0xB0, b == 0xB1, b == 0xC0, b == 0xC1, b&0xF8 == 0xC8:
		return chip486
	case b >= 0x30 && b <= 0x32, b == 0xA2, b == 0xAA, b == 0xC7:
		return chipPentium
	case b == 0x07, b&0xF8 == 0x20, b&0xC0 == 0x80 && b != 0xAE && b != 0xB8:
		return chip386
	}
	return chipLaterPentium
}

func (dec *decoder) refuse(needs chip) kind {
	dec.d.sub, dec.d.effects = byte(needs), 0
	return refuse
}

// undefined decodes 0F, 60 to 6F, C0, C1, C8, C9 and F1.
func (dec *decoder) undefined(opcode byte) kind {
	if dec.c.model == Silicon8086 {
		return dec.alias(opcode)
	}
	switch opcode {
	case 0x0F:
		second := dec.byte()
		if dec.c.model == Extended8086 && (Opcode{First: opcode, Second: second}).IsLongBranch() {
			return dec.relative(jo+kind(second&15), word)
		}
		return dec.refuse(chipOfTwoByteOpcode(second))
	case 0x63:
		return dec.refuse(chip286)
	case 0x64, 0x65, 0x66, 0x67, 0xF1:
		return dec.refuse(chip386)
	}
	if dec.c.model == Strict8086 {
		return dec.refuse(chip186)
	}
	return dec.instruction186(opcode)
}

// alias follows the chip, which leaves some bits of an opcode undecoded.
func (dec *decoder) alias(opcode byte) kind {
	switch {
	case opcode == 0x0F:
		dec.assigns(CS)
		return dec.pop(loadCS, 2)
	case opcode < 0x70:
		return dec.instruction(opcode | 0x10)
	}
	return dec.instruction(opcode | 2)
}

func (dec *decoder) instruction186(opcode byte) kind {
	size := [...]field{word, signedByte}[opcode>>1&1]
	switch opcode {
	case 0x60:
		return dec.push(pusha)
	case 0x61:
		return dec.pop(popa, 16)
	case 0x62:
		return dec.push(dec.addressOf(bound, special))
	case 0x68, 0x6A:
		dec.immediate(size)
		return dec.push(pushReg)
	case 0x69, 0x6B:
		dec.o.src = dec.modRM()
		dec.immediate(size)
		dec.assigns(dec.o.src)
		return dec.either(imulImmediate, imulImmediate, readsOperand)
	case 0x6C, 0x6D, 0x6E, 0x6F:
		return dec.stringOperation(ins+kind(opcode>>1&1), opcode)
	case 0xC8:
		dec.o.immediate, dec.o.displacement = dec.number(word), dec.number(unsignedByte)&31
		dec.d.effects |= namesStack
		return dec.special(enter)
	case 0xC9:
		dec.d.effects |= namesStack
		return dec.special(leave)
	}
	return dec.shiftGroup(opcode)
}

// escape decodes a coprocessor instruction. With no coprocessor the chip does
// nothing, so a program would compute junk in silence. The strict models allow
// only the three with which a program finds out that there is none.
func (dec *decoder) escape(opcode byte) kind {
	dec.modRM()
	initialises := opcode == 0xDB && !dec.d.inMemory && dec.d.sub == 4
	storesStatusOrControl := (opcode == 0xD9 || opcode == 0xDD) && dec.d.inMemory && dec.d.sub == 7
	if dec.c.model == Silicon8086 || initialises || storesStatusOrControl {
		return nop
	}
	return dec.refuse(chip8087)
}
