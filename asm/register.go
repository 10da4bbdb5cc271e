package asm

import "com86/asm/internal/x86"

// Reg8 is a byte register.
type Reg8 uint8

// Reg16 is a word register.
type Reg16 uint8

// SegReg is a segment register.
type SegReg uint8

// The byte registers, in the processor's order.
const (
	AL Reg8 = iota
	CL
	DL
	BL
	AH
	CH
	DH
	BH
)

// The word registers, in the processor's order.
const (
	AX Reg16 = iota
	CX
	DX
	BX
	SP
	BP
	SI
	DI
)

// The segment registers, in the processor's order.
const (
	ES SegReg = iota
	CS
	SS
	DS
)

func (r Reg8) String() string   { return registerName(x86.ByteRegisters, int(r)) }
func (r Reg16) String() string  { return registerName(x86.WordRegisters, int(r)) }
func (r SegReg) String() string { return registerName(x86.SegmentRegisters, int(r)) }

func registerName(names []string, number int) string {
	if number >= len(names) {
		return "?"
	}
	return names[number]
}
