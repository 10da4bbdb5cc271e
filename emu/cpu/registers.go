package cpu

import "encoding/binary"

// Reg16 names a word register.
type Reg16 uint8

// Reg8 names a byte register.
type Reg8 uint8

// The word registers.
const (
	AX Reg16 = 2 * iota
	CX
	DX
	BX
	SP
	BP
	SI
	DI
	ES
	CS
	SS
	DS
	// zero always reads 0. It stands for an absent register, so that every
	// address is base+index+displacement and every source is register+immediate.
	zero
)

// The byte registers.
const (
	AL Reg8 = iota
	AH
	CL
	CH
	DL
	DH
	BL
	BH
)

// registerFile holds the registers, whose names are offsets into it. It has
// room for any offset that a byte can hold, so that no access needs a bounds check.
type registerFile [258]byte

// Reg reads a word register.
func (c *CPU) Reg(r Reg16) uint16 { return binary.LittleEndian.Uint16(c.registers[r:]) }

// SetReg writes a word register.
func (c *CPU) SetReg(r Reg16, value uint16) { binary.LittleEndian.PutUint16(c.registers[r:], value) }

// Reg8 reads a byte register.
func (c *CPU) Reg8(r Reg8) byte { return c.registers[r] }

// SetReg8 writes a byte register.
func (c *CPU) SetReg8(r Reg8, value byte) { c.registers[r] = value }

// Operations work on uint32, which leaves room for a carry. These accessors
// convert, and take either kind of register, as an op holds them.

func (c *CPU) get8(r Reg16) uint32     { return uint32(c.registers[r]) }
func (c *CPU) set8(r Reg16, v uint32)  { c.registers[r] = byte(v) }
func (c *CPU) get16(r Reg16) uint32    { return uint32(binary.LittleEndian.Uint16(c.registers[r:])) }
func (c *CPU) set16(r Reg16, v uint32) { binary.LittleEndian.PutUint16(c.registers[r:], uint16(v)) }

// bump adds to a word register and returns the new value.
func (c *CPU) bump(r Reg16, by uint16) uint16 {
	by += binary.LittleEndian.Uint16(c.registers[r:])
	binary.LittleEndian.PutUint16(c.registers[r:], by)
	return by
}

func (c *CPU) get(r Reg16, w width) uint32 {
	if w == 8 {
		return c.get8(r)
	}
	return c.get16(r)
}

func (c *CPU) set(r Reg16, w width, v uint32) {
	if w == 8 {
		c.set8(r, v)
	} else {
		c.set16(r, v)
	}
}

// register decodes a three-bit register number.
func register(number byte, w width) Reg16 {
	if w == 8 {
		return Reg16(number&3<<1 | number>>2)
	}
	return Reg16(number << 1)
}
