package asm

import (
	"errors"
	"fmt"
)

// Operand is a register, a [Memory], a [Value], or a bare literal: an integer,
// a rune, or a string that names a label.
type Operand = any

// width is the size of an operand in bytes.
type width uint8

const (
	unknownWidth width = iota
	byteWidth
	wordWidth
)

func (w width) String() string { return [...]string{"", "byte", "word"}[w] }

// bit is the low bit of the opcodes that come in a byte and a word form.
func (w width) bit() byte {
	if w == wordWidth {
		return 1
	}
	return 0
}

type operandKind uint8

const (
	registerOperand operandKind = iota + 1
	segmentOperand
	memoryOperand
	immediateOperand
)

// operand is an Operand after checking.
type operand struct {
	kind     operandKind
	width    width
	register byte
	address  address
	value    expression // the immediate, or the displacement of an address

	// floor is the fewest bytes in which value may be encoded. It only grows,
	// which is why layout ends.
	floor width
	// stored is how many bytes value took when it was last encoded, if the
	// encoding offered a choice.
	stored width
}

func parseOperand(o Operand) (operand, error) {
	switch v := o.(type) {
	case Reg8:
		return operand{kind: registerOperand, width: byteWidth, register: byte(v)}, checkRegister(v)
	case Reg16:
		return operand{kind: registerOperand, width: wordWidth, register: byte(v)}, checkRegister(v)
	case SegReg:
		return operand{kind: segmentOperand, width: wordWidth, register: byte(v)}, checkRegister(v)
	case Memory:
		return v.parse()
	}
	v, err := toValue(o)
	return operand{kind: immediateOperand, value: expression{Value: v}}, err
}

func checkRegister(r fmt.Stringer) error {
	if r.String() == "?" {
		return errors.New("no such register")
	}
	return nil
}

func (o *operand) isRegister() bool  { return o.kind == registerOperand }
func (o *operand) isSegment() bool   { return o.kind == segmentOperand }
func (o *operand) isMemory() bool    { return o.kind == memoryOperand }
func (o *operand) isImmediate() bool { return o.kind == immediateOperand }

// isRM reports whether the r/m field of a ModRM byte can name the operand.
func (o *operand) isRM() bool { return o.isRegister() || o.isMemory() }

func (o *operand) isAccumulator() bool { return o.isRegister() && o.register == 0 }
func (o *operand) isDirect() bool      { return o.isMemory() && o.address.registers == "" }

func (o *operand) is(w width, register byte) bool {
	return o.isRegister() && o.width == w && o.register == register
}
