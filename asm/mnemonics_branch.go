package asm

// Jo jumps on overflow.
func (a *Assembler) Jo(target Operand) { a.relativeJump("jo", target) }

// Jno jumps on no overflow.
func (a *Assembler) Jno(target Operand) { a.relativeJump("jno", target) }

// Jb jumps if below (carry set).
func (a *Assembler) Jb(target Operand) { a.relativeJump("jb", target) }

// Jc jumps if below (carry set).
func (a *Assembler) Jc(target Operand) { a.relativeJump("jc", target) }

// Jnae jumps if below (carry set).
func (a *Assembler) Jnae(target Operand) { a.relativeJump("jnae", target) }

// Jae jumps if above or equal (carry clear).
func (a *Assembler) Jae(target Operand) { a.relativeJump("jae", target) }

// Jnc jumps if above or equal (carry clear).
func (a *Assembler) Jnc(target Operand) { a.relativeJump("jnc", target) }

// Jnb jumps if above or equal (carry clear).
func (a *Assembler) Jnb(target Operand) { a.relativeJump("jnb", target) }

// Je jumps if equal (zero).
func (a *Assembler) Je(target Operand) { a.relativeJump("je", target) }

// Jz jumps if equal (zero).
func (a *Assembler) Jz(target Operand) { a.relativeJump("jz", target) }

// Jne jumps if not equal (not zero).
func (a *Assembler) Jne(target Operand) { a.relativeJump("jne", target) }

// Jnz jumps if not equal (not zero).
func (a *Assembler) Jnz(target Operand) { a.relativeJump("jnz", target) }

// Jbe jumps if below or equal.
func (a *Assembler) Jbe(target Operand) { a.relativeJump("jbe", target) }

// Jna jumps if below or equal.
func (a *Assembler) Jna(target Operand) { a.relativeJump("jna", target) }

// Ja jumps if above.
func (a *Assembler) Ja(target Operand) { a.relativeJump("ja", target) }

// Jnbe jumps if above.
func (a *Assembler) Jnbe(target Operand) { a.relativeJump("jnbe", target) }

// Js jumps if negative.
func (a *Assembler) Js(target Operand) { a.relativeJump("js", target) }

// Jns jumps if not negative.
func (a *Assembler) Jns(target Operand) { a.relativeJump("jns", target) }

// Jp jumps on even parity.
func (a *Assembler) Jp(target Operand) { a.relativeJump("jp", target) }

// Jpe jumps on even parity.
func (a *Assembler) Jpe(target Operand) { a.relativeJump("jpe", target) }

// Jnp jumps on odd parity.
func (a *Assembler) Jnp(target Operand) { a.relativeJump("jnp", target) }

// Jpo jumps on odd parity.
func (a *Assembler) Jpo(target Operand) { a.relativeJump("jpo", target) }

// Jl jumps if less, signed.
func (a *Assembler) Jl(target Operand) { a.relativeJump("jl", target) }

// Jnge jumps if less, signed.
func (a *Assembler) Jnge(target Operand) { a.relativeJump("jnge", target) }

// Jge jumps if greater or equal, signed.
func (a *Assembler) Jge(target Operand) { a.relativeJump("jge", target) }

// Jnl jumps if greater or equal, signed.
func (a *Assembler) Jnl(target Operand) { a.relativeJump("jnl", target) }

// Jle jumps if less or equal, signed.
func (a *Assembler) Jle(target Operand) { a.relativeJump("jle", target) }

// Jng jumps if less or equal, signed.
func (a *Assembler) Jng(target Operand) { a.relativeJump("jng", target) }

// Jg jumps if greater, signed.
func (a *Assembler) Jg(target Operand) { a.relativeJump("jg", target) }

// Jnle jumps if greater, signed.
func (a *Assembler) Jnle(target Operand) { a.relativeJump("jnle", target) }

// Jcxz jumps if CX is zero. Like the loops, it is always short.
func (a *Assembler) Jcxz(target Operand) { a.relativeJump("jcxz", target) }

// Loop counts CX down and jumps unless it is zero.
func (a *Assembler) Loop(target Operand) { a.relativeJump("loop", target) }

// Loope is Loop while equal.
func (a *Assembler) Loope(target Operand) { a.relativeJump("loope", target) }

// Loopz is Loop while equal.
func (a *Assembler) Loopz(target Operand) { a.relativeJump("loopz", target) }

// Loopne is Loop while not equal.
func (a *Assembler) Loopne(target Operand) { a.relativeJump("loopne", target) }

// Loopnz is Loop while not equal.
func (a *Assembler) Loopnz(target Operand) { a.relativeJump("loopnz", target) }
