package asm

import (
	"errors"
	"fmt"

	"com86/asm/internal/x86"
)

// Operand is a register, a [Memory], a [Value], or a bare literal: an integer,
// a rune, or a string that names a label.
type Operand = any

// operand is an Operand after checking.
type operand struct {
	x86.Operand
	value expression // the immediate, or the displacement of an address
}

func immediate(v Value) operand {
	return operand{x86.Operand{Kind: x86.Immediate}, expression{Value: v}}
}

func register(kind x86.Kind, w x86.Width, number byte) operand {
	return operand{Operand: x86.Operand{Kind: kind, Width: w, Register: number}}
}

func parseOperand(o Operand) (operand, error) {
	switch v := o.(type) {
	case Reg8:
		return register(x86.Register, x86.Byte, byte(v)), checkRegister(v)
	case Reg16:
		return register(x86.Register, x86.Word, byte(v)), checkRegister(v)
	case SegReg:
		return register(x86.Segment, x86.Word, byte(v)), checkRegister(v)
	case Memory:
		return v.parse()
	}
	v, err := toValue(o)
	return immediate(v), err
}

func checkRegister(r fmt.Stringer) error {
	if r.String() == "?" {
		return errors.New("no such register")
	}
	return nil
}
