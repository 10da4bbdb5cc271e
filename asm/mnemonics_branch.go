package asm

// Jo jumps on overflow.
func (a *Assembler) Jo(target Operand) { a.relativeJump("jo", 0x70, target) }

// Jno jumps on no overflow.
func (a *Assembler) Jno(target Operand) { a.relativeJump("jno", 0x71, target) }

// Jb jumps if below (carry set).
func (a *Assembler) Jb(target Operand) { a.relativeJump("jb", 0x72, target) }

// Jc jumps if below (carry set).
func (a *Assembler) Jc(target Operand) { a.relativeJump("jc", 0x72, target) }

// Jnae jumps if below (carry set).
func (a *Assembler) Jnae(target Operand) { a.relativeJump("jnae", 0x72, target) }

// Jae jumps if above or equal (carry clear).
func (a *Assembler) Jae(target Operand) { a.relativeJump("jae", 0x73, target) }

// Jnc jumps if above or equal (carry clear).
func (a *Assembler) Jnc(target Operand) { a.relativeJump("jnc", 0x73, target) }

// Jnb jumps if above or equal (carry clear).
func (a *Assembler) Jnb(target Operand) { a.relativeJump("jnb", 0x73, target) }

// Je jumps if equal (zero).
func (a *Assembler) Je(target Operand) { a.relativeJump("je", 0x74, target) }

// Jz jumps if equal (zero).
func (a *Assembler) Jz(target Operand) { a.relativeJump("jz", 0x74, target) }

// Jne jumps if not equal (not zero).
func (a *Assembler) Jne(target Operand) { a.relativeJump("jne", 0x75, target) }

// Jnz jumps if not equal (not zero).
func (a *Assembler) Jnz(target Operand) { a.relativeJump("jnz", 0x75, target) }

// Jbe jumps if below or equal.
func (a *Assembler) Jbe(target Operand) { a.relativeJump("jbe", 0x76, target) }

// Jna jumps if below or equal.
func (a *Assembler) Jna(target Operand) { a.relativeJump("jna", 0x76, target) }

// Ja jumps if above.
func (a *Assembler) Ja(target Operand) { a.relativeJump("ja", 0x77, target) }

// Jnbe jumps if above.
func (a *Assembler) Jnbe(target Operand) { a.relativeJump("jnbe", 0x77, target) }

// Js jumps if negative.
func (a *Assembler) Js(target Operand) { a.relativeJump("js", 0x78, target) }

// Jns jumps if not negative.
func (a *Assembler) Jns(target Operand) { a.relativeJump("jns", 0x79, target) }

// Jp jumps on even parity.
func (a *Assembler) Jp(target Operand) { a.relativeJump("jp", 0x7A, target) }

// Jpe jumps on even parity.
func (a *Assembler) Jpe(target Operand) { a.relativeJump("jpe", 0x7A, target) }

// Jnp jumps on odd parity.
func (a *Assembler) Jnp(target Operand) { a.relativeJump("jnp", 0x7B, target) }

// Jpo jumps on odd parity.
func (a *Assembler) Jpo(target Operand) { a.relativeJump("jpo", 0x7B, target) }

// Jl jumps if less, signed.
func (a *Assembler) Jl(target Operand) { a.relativeJump("jl", 0x7C, target) }

// Jnge jumps if less, signed.
func (a *Assembler) Jnge(target Operand) { a.relativeJump("jnge", 0x7C, target) }

// Jge jumps if greater or equal, signed.
func (a *Assembler) Jge(target Operand) { a.relativeJump("jge", 0x7D, target) }

// Jnl jumps if greater or equal, signed.
func (a *Assembler) Jnl(target Operand) { a.relativeJump("jnl", 0x7D, target) }

// Jle jumps if less or equal, signed.
func (a *Assembler) Jle(target Operand) { a.relativeJump("jle", 0x7E, target) }

// Jng jumps if less or equal, signed.
func (a *Assembler) Jng(target Operand) { a.relativeJump("jng", 0x7E, target) }

// Jg jumps if greater, signed.
func (a *Assembler) Jg(target Operand) { a.relativeJump("jg", 0x7F, target) }

// Jnle jumps if greater, signed.
func (a *Assembler) Jnle(target Operand) { a.relativeJump("jnle", 0x7F, target) }

// Jcxz jumps if CX is zero. Like the loops, it is always short.
func (a *Assembler) Jcxz(target Operand) { a.relativeJump("jcxz", 0xE3, target) }

// Loop counts CX down and jumps unless it is zero.
func (a *Assembler) Loop(target Operand) { a.relativeJump("loop", 0xE2, target) }

// Loope is Loop while equal.
func (a *Assembler) Loope(target Operand) { a.relativeJump("loope", 0xE1, target) }

// Loopz is Loop while equal.
func (a *Assembler) Loopz(target Operand) { a.relativeJump("loopz", 0xE1, target) }

// Loopne is Loop while not equal.
func (a *Assembler) Loopne(target Operand) { a.relativeJump("loopne", 0xE0, target) }

// Loopnz is Loop while not equal.
func (a *Assembler) Loopnz(target Operand) { a.relativeJump("loopnz", 0xE0, target) }
