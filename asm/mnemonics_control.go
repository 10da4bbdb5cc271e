package asm

// Ret returns from a near call.
func (a *Assembler) Ret() { a.instruction("ret", fixed(0xC3)) }

// Retf returns from a far call.
func (a *Assembler) Retf() { a.instruction("retf", fixed(0xCB)) }

// Iret returns from an interrupt.
func (a *Assembler) Iret() { a.instruction("iret", fixed(0xCF)) }

// Int3 is the one-byte breakpoint.
func (a *Assembler) Int3() { a.instruction("int3", fixed(0xCC)) }

// Into raises interrupt 4 on overflow.
func (a *Assembler) Into() { a.instruction("into", fixed(0xCE)) }

// Clc clears the carry.
func (a *Assembler) Clc() { a.instruction("clc", fixed(0xF8)) }

// Stc sets the carry.
func (a *Assembler) Stc() { a.instruction("stc", fixed(0xF9)) }

// Cmc flips the carry.
func (a *Assembler) Cmc() { a.instruction("cmc", fixed(0xF5)) }

// Cld makes string instructions count up.
func (a *Assembler) Cld() { a.instruction("cld", fixed(0xFC)) }

// Std makes string instructions count down.
func (a *Assembler) Std() { a.instruction("std", fixed(0xFD)) }

// Cli disables interrupts.
func (a *Assembler) Cli() { a.instruction("cli", fixed(0xFA)) }

// Sti enables interrupts.
func (a *Assembler) Sti() { a.instruction("sti", fixed(0xFB)) }

// Hlt halts until an interrupt.
func (a *Assembler) Hlt() { a.instruction("hlt", fixed(0xF4)) }

// Wait waits for the coprocessor.
func (a *Assembler) Wait() { a.instruction("wait", fixed(0x9B)) }

// Nop does nothing.
func (a *Assembler) Nop() { a.instruction("nop", fixed(0x90)) }

// Int raises an interrupt.
func (a *Assembler) Int(number Operand) { a.instruction("int", withImmediate(0xCD, byteWidth), number) }

// Esc passes a six-bit code and an operand to the coprocessor.
func (a *Assembler) Esc(code, src Operand) { a.instruction("esc", encodeEsc, code, src) }

// RetN returns from a near call and drops arguments from the stack.
func (a *Assembler) RetN(bytes Operand) { a.instruction("ret", withImmediate(0xC2, wordWidth), bytes) }

// RetfN returns from a far call and drops arguments from the stack.
func (a *Assembler) RetfN(bytes Operand) {
	a.instruction("retf", withImmediate(0xCA, wordWidth), bytes)
}
