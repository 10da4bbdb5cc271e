// Package x86 encodes the instructions of the 8086 and the 186, for Go calls and source text alike.
package x86

import (
	"math"
	"strings"
)

// Width is the size of an operand in bytes. Zero leaves it to the other operand.
type Width uint8

// The widths that an instruction can work on, and that of a far pointer.
const (
	Byte  Width = 1
	Word  Width = 2
	Dword Width = 4
)

func (w Width) String() string {
	switch w {
	case 0:
		return ""
	case Byte:
		return "byte"
	case Word:
		return "word"
	case Dword:
		return "dword"
	}
	return "larger value"
}

// bit is the low bit of the opcodes that come in a byte and a word form.
func (w Width) bit() byte {
	if w == Word {
		return 1
	}
	return 0
}

// Kind says what an operand is.
type Kind uint8

// The kinds of [Operand].
const (
	Register Kind = iota + 1
	Segment
	Memory
	Immediate
)

// The numbers of the segment registers.
const (
	ES = iota
	CS
	SS
	DS
)

// The numbers of the registers that hold a shift's count and a port.
const cl, dx = 1, 2

// The names of the registers, in the processor's order.
var (
	ByteRegisters    = []string{"al", "cl", "dl", "bl", "ah", "ch", "dh", "bh"}
	WordRegisters    = []string{"ax", "cx", "dx", "bx", "sp", "bp", "si", "di"}
	SegmentRegisters = []string{"es", "cs", "ss", "ds"}
)

// Base is the set of registers that an address adds up.
type Base uint8

// The registers that an address can hold.
const (
	BX Base = 1 << iota
	BP
	SI
	DI
)

// BaseOf is zero for a register that an address cannot hold.
func BaseOf(register string) Base {
	switch register {
	case "bx":
		return BX
	case "bp":
		return BP
	case "si":
		return SI
	case "di":
		return DI
	}
	return 0
}

// Valid reports whether there is at most one of BX and BP, and one of SI and DI.
func (b Base) Valid() bool { return b&(BX|BP) != BX|BP && b&(SI|DI) != SI|DI }

func (b Base) String() string {
	var names []string
	for _, name := range [...]string{"bx", "bp", "si", "di"} {
		if b&BaseOf(name) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, "+")
}

// modes has the r/m field for each valid sum of registers.
var modes = [16]byte{BX | SI: 0, BX | DI: 1, BP | SI: 2, BP | DI: 3, SI: 4, DI: 5, BP: 6, BX: 7}

// Override is a segment override, if it is Set.
type Override struct {
	Set      bool
	Register byte
}

// Operand is a register, a place in memory or a number.
type Operand struct {
	Kind     Kind
	Width    Width
	Register byte
	Base     Base
	Override Override
	// Value is the immediate, the displacement of an address, or the target of a jump.
	Value int
	// Floor is the fewest bytes in which Value may be stored. If Exact is set, it is also the most.
	Floor Width
	Exact bool

	// Encoding sets the rest. Stored is how many bytes Value took, if there was a choice, and At where they start.
	Stored Width
	At     int
}

func (o *Operand) isRegister() bool  { return o.Kind == Register }
func (o *Operand) isSegment() bool   { return o.Kind == Segment }
func (o *Operand) isMemory() bool    { return o.Kind == Memory }
func (o *Operand) isImmediate() bool { return o.Kind == Immediate }

// isRM reports whether the r/m field of a ModRM byte can name the operand.
func (o *Operand) isRM() bool { return o.isRegister() || o.isMemory() }

func (o *Operand) isAccumulator() bool { return o.isRegister() && o.Register == 0 }
func (o *Operand) isDirect() bool      { return o.isMemory() && o.Base == 0 }

func (o *Operand) is(w Width, register byte) bool {
	return o.isRegister() && o.Width == w && o.Register == register
}

// Prefixes stand ahead of an instruction. An operand's own override adds to them.
type Prefixes struct {
	Repeat   string // such as "rep" or "repne"
	Lock     bool
	Override Override
}

// Instruction is a mnemonic, in lower case, with its operands. A far jump or call has the segment
// and the offset for operands, or else is "jmp far" or "call far" through memory.
type Instruction struct {
	Mnemonic string
	Prefixes Prefixes
	Operands []Operand
	// Address is where it lies, for the distance of a jump.
	Address int
	// Long gives a relative jump the form that reaches anywhere. Has386 makes that one instruction.
	Long, Has386 bool
	// LikeMASM takes MASM's choice among encodings of the same length, and not NASM's.
	LikeMASM bool

	// Needs186 is set by encoding.
	Needs186 bool
}

// FitsByte reports whether a number is in the range of a signed byte.
func FitsByte(n int) bool { return n >= math.MinInt8 && n <= math.MaxInt8 }
