package scenario

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"
)

// Registers are the processor's.
type Registers struct {
	AX, BX, CX, DX, SI, DI, BP, SP uint16
	CS, DS, ES, SS, IP, Flags      uint16
}

// Register is one of the [Registers], half of one, or a flag.
type Register struct {
	Name string
	word int // its index in WordRegisters
	mask uint16
}

// The registers, in the order in which a debugger shows them.
var (
	WordRegisters = []Register{
		{"AX", 0, 0xFFFF}, {"BX", 1, 0xFFFF}, {"CX", 2, 0xFFFF}, {"DX", 3, 0xFFFF}, {"SI", 4, 0xFFFF}, {"DI", 5, 0xFFFF}, {"BP", 6, 0xFFFF},
		{"SP", 7, 0xFFFF}, {"DS", 8, 0xFFFF}, {"ES", 9, 0xFFFF}, {"SS", 10, 0xFFFF}, {"CS", 11, 0xFFFF}, {"IP", 12, 0xFFFF}, {"FLAGS", 13, 0xFFFF},
	}
	Flags = []Register{
		{"OF", 13, 0x800}, {"DF", 13, 0x400}, {"IF", 13, 0x200}, {"TF", 13, 0x100}, {"SF", 13, 0x80},
		{"ZF", 13, 0x40}, {"AF", 13, 0x10}, {"PF", 13, 0x04}, {"CF", 13, 0x01},
	}
	byteRegisters = []Register{
		{"AL", 0, 0xFF}, {"AH", 0, 0xFF00}, {"BL", 1, 0xFF}, {"BH", 1, 0xFF00},
		{"CL", 2, 0xFF}, {"CH", 2, 0xFF00}, {"DL", 3, 0xFF}, {"DH", 3, 0xFF00},
	}
)

// FindRegister takes a name in any letter case.
func FindRegister(name string) (register Register, found bool) {
	for _, r := range slices.Concat(WordRegisters, Flags, byteRegisters) {
		if strings.EqualFold(r.Name, name) {
			return r, true
		}
	}
	return Register{}, false
}

// Bits is 16, 8 or 1.
func (r Register) Bits() int { return bits.OnesCount16(r.mask) }

// Overlaps reports whether two registers share a bit, as AX and AL do.
func (r Register) Overlaps(other Register) bool {
	return r.word == other.word && r.mask&other.mask != 0
}

// IsFlags is for FLAGS, and for each flag.
func (r Register) IsFlags() bool { return r.word == Flags[0].word }

func (r Register) of(all *Registers) *uint16 {
	return [...]*uint16{&all.AX, &all.BX, &all.CX, &all.DX, &all.SI, &all.DI, &all.BP, &all.SP, &all.DS, &all.ES, &all.SS, &all.CS, &all.IP, &all.Flags}[r.word]
}

// In is the register's value.
func (r Register) In(all Registers) uint16 {
	return *r.of(&all) & r.mask >> bits.TrailingZeros16(r.mask)
}

// Text is the register with a value, as in AX=000C.
func (r Register) Text(value uint16) string {
	return fmt.Sprintf("%s=%0*X", r.Name, (r.Bits()+3)/4, value)
}

// Set gives the registers with a new value in this one.
func (r Register) Set(all Registers, value uint16) Registers {
	word := r.of(&all)
	*word = *word&^r.mask | value<<bits.TrailingZeros16(r.mask)&r.mask
	return all
}
