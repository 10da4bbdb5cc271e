package asm

// Ret returns from a near call.
func (a *Assembler) Ret() { a.instruction("ret") }

// Retf returns from a far call.
func (a *Assembler) Retf() { a.instruction("retf") }

// Iret returns from an interrupt.
func (a *Assembler) Iret() { a.instruction("iret") }

// Int3 is the one-byte breakpoint.
func (a *Assembler) Int3() { a.instruction("int3") }

// Into raises interrupt 4 on overflow.
func (a *Assembler) Into() { a.instruction("into") }

// Clc clears the carry.
func (a *Assembler) Clc() { a.instruction("clc") }

// Stc sets the carry.
func (a *Assembler) Stc() { a.instruction("stc") }

// Cmc flips the carry.
func (a *Assembler) Cmc() { a.instruction("cmc") }

// Cld makes string instructions count up.
func (a *Assembler) Cld() { a.instruction("cld") }

// Std makes string instructions count down.
func (a *Assembler) Std() { a.instruction("std") }

// Cli disables interrupts.
func (a *Assembler) Cli() { a.instruction("cli") }

// Sti enables interrupts.
func (a *Assembler) Sti() { a.instruction("sti") }

// Hlt halts until an interrupt.
func (a *Assembler) Hlt() { a.instruction("hlt") }

// Wait waits for the coprocessor.
func (a *Assembler) Wait() { a.instruction("wait") }

// Nop does nothing.
func (a *Assembler) Nop() { a.instruction("nop") }

// Int raises an interrupt.
func (a *Assembler) Int(number Operand) { a.instruction("int", number) }

// Esc passes a six-bit code and an operand to the coprocessor.
func (a *Assembler) Esc(code, src Operand) { a.instruction("esc", code, src) }

// RetN returns from a near call and drops arguments from the stack.
func (a *Assembler) RetN(bytes Operand) { a.instruction("ret", bytes) }

// RetfN returns from a far call and drops arguments from the stack.
func (a *Assembler) RetfN(bytes Operand) { a.instruction("retf", bytes) }
