package asm

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"com86/asm/internal/x86"
)

// Memory is a memory operand.
type Memory struct {
	width x86.Width
	terms []Operand
}

// Mem is the memory at the sum of its terms, as wide as the instruction's other
// operand. A term is BX, BP, SI or DI, a number, a label, or a segment register
// as an override: Mem(ES, BX, "table", 2) is [es:bx+table+2].
func Mem(terms ...Operand) Memory { return Memory{0, slices.Clone(terms)} }

// Byte is like [Mem], and one byte wide.
func Byte(terms ...Operand) Memory { return Memory{x86.Byte, slices.Clone(terms)} }

// Word is like [Mem], and one word wide.
func Word(terms ...Operand) Memory { return Memory{x86.Word, slices.Clone(terms)} }

// At adds terms to the address and keeps the width: cells.At(BX).
func (m Memory) At(terms ...Operand) Memory {
	return Memory{m.width, slices.Concat(m.terms, terms)}
}

// Size is 1 for a byte, 2 for a word, and 0 where the other operand decides.
func (m Memory) Size() int { return int(m.width) }

// unsized drops the width of memory whose address alone matters.
func unsized(o Operand) Operand {
	if m, ok := o.(Memory); ok {
		return Memory{terms: m.terms}
	}
	return o
}

func (m Memory) parse() (operand, error) {
	op := operand{Operand: x86.Operand{Kind: x86.Memory, Width: m.width}}
	if len(m.terms) == 0 {
		return op, errors.New("empty address")
	}
	var registers []string
	for _, term := range m.terms {
		switch t := term.(type) {
		case SegReg:
			if op.Override.Set || t > DS {
				return op, errors.New("an address takes one segment override")
			}
			op.Override = x86.Override{Set: true, Register: byte(t)}
		case Reg16, Reg8:
			registers = append(registers, fmt.Sprint(t))
		default:
			v, err := toValue(term)
			if err != nil {
				return op, err
			}
			if v.label != "" {
				if op.value.symbolic() {
					return op, errors.New("an address cannot add two labels")
				}
				op.value.label, op.value.minus, op.value.global = v.label, v.minus, v.global
			}
			op.value.offset += v.offset
		}
	}
	for _, name := range registers {
		base := x86.BaseOf(name)
		if base == 0 || op.Base&base != 0 || !(op.Base | base).Valid() {
			return op, fmt.Errorf("impossible address [%s]: the 8086 adds at most one of bx, bp and one of si, di", strings.Join(registers, "+"))
		}
		op.Base |= base
	}
	return op, nil
}
