package asm

import (
	"com86/asm/internal/layout"
	"com86/asm/internal/x86"
)

func (a *Assembler) relativeJump(mnemonic string, target Operand) {
	short, isShort := target.(ShortTarget)
	if isShort {
		target = short.label
	}
	it := a.instruction(mnemonic, target)
	it.relative = true
	if !isShort && !x86.IsLoop(mnemonic) {
		in := x86.Instruction{Mnemonic: mnemonic, Operands: []x86.Operand{it.operands[0].Operand}}
		it.Jump = &layout.Jump{Growth: in.Growth()}
	}
}

func (it *item) grown() bool { return it.Jump != nil && it.Jump.Grown }

// Jmp jumps to a label, or to the offset in a register or in memory.
func (a *Assembler) Jmp(target Operand) {
	switch target.(type) {
	case Reg8, Reg16, SegReg, Memory:
		a.instruction("jmp", target)
	default:
		a.relativeJump("jmp", target)
	}
}

// Call calls a label, or the offset in a register or in memory.
func (a *Assembler) Call(target Operand) { a.instruction("call", target) }

// JmpFar jumps to a [Ptr], or through an offset and a segment in memory.
func (a *Assembler) JmpFar(target Operand) { a.far("jmp", target) }

// CallFar calls a [Ptr], or through an offset and a segment in memory.
func (a *Assembler) CallFar(target Operand) { a.far("call", target) }

func (a *Assembler) far(mnemonic string, target Operand) {
	if pointer, ok := target.(FarPointer); ok {
		a.instruction(mnemonic, pointer.segment, pointer.offset)
	} else {
		a.instruction(mnemonic+" far", unsized(target))
	}
}
