package scenario

import (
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

// WordRegisters and Flags are in the order in which a debugger shows them.
var WordRegisters, Flags, byteRegisters = func() (words, flags, halves []Register) {
	for i, name := range strings.Fields("AX BX CX DX SI DI BP SP DS ES SS CS IP FLAGS") {
		words = append(words, Register{name, i, 0xFFFF})
		if name[1] == 'X' {
			halves = append(halves, Register{name[:1] + "L", i, 0x00FF}, Register{name[:1] + "H", i, 0xFF00})
		}
	}
	for i, letter := range "ODITSZ-A-P-C" { // from bit 11 down
		if letter != '-' {
			flags = append(flags, Register{string(letter) + "F", len(words) - 1, 0x800 >> i})
		}
	}
	return words, flags, halves
}()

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

// In is the register's value.
func (r Register) In(all Registers) uint16 {
	words := [...]uint16{all.AX, all.BX, all.CX, all.DX, all.SI, all.DI, all.BP, all.SP, all.DS, all.ES, all.SS, all.CS, all.IP, all.Flags}
	return words[r.word] & r.mask >> bits.TrailingZeros16(r.mask)
}
