package asm

// Mov copies src to dst.
func (a *Assembler) Mov(dst, src Operand) { a.instruction("mov", dst, src) }

// Xchg swaps its operands.
func (a *Assembler) Xchg(x, y Operand) { a.instruction("xchg", x, y) }

// Lea loads the offset of src.
func (a *Assembler) Lea(dst, src Operand) { a.instruction("lea", dst, unsized(src)) }

// Lds loads dst and DS from a far pointer.
func (a *Assembler) Lds(dst, src Operand) { a.instruction("lds", dst, unsized(src)) }

// Les loads dst and ES from a far pointer.
func (a *Assembler) Les(dst, src Operand) { a.instruction("les", dst, unsized(src)) }

// Push pushes a word.
func (a *Assembler) Push(src Operand) { a.instruction("push", src) }

// Pop pops a word.
func (a *Assembler) Pop(dst Operand) { a.instruction("pop", dst) }

// In reads a port into AL or AX.
func (a *Assembler) In(dst, port Operand) { a.instruction("in", dst, port) }

// Out writes AL or AX to a port.
func (a *Assembler) Out(port, src Operand) { a.instruction("out", port, src) }

// Xlatb loads AL from [BX+AL].
func (a *Assembler) Xlatb() { a.instruction("xlatb") }

// Lahf copies the low byte of the flags to AH.
func (a *Assembler) Lahf() { a.instruction("lahf") }

// Sahf copies AH to the low byte of the flags.
func (a *Assembler) Sahf() { a.instruction("sahf") }

// Pushf pushes the flags.
func (a *Assembler) Pushf() { a.instruction("pushf") }

// Popf pops the flags.
func (a *Assembler) Popf() { a.instruction("popf") }

// Movsb copies a byte from [SI] to [ES:DI].
func (a *Assembler) Movsb() { a.instruction("movsb") }

// Movsw copies a word from [SI] to [ES:DI].
func (a *Assembler) Movsw() { a.instruction("movsw") }

// Cmpsb compares the bytes at [SI] and [ES:DI].
func (a *Assembler) Cmpsb() { a.instruction("cmpsb") }

// Cmpsw compares the words at [SI] and [ES:DI].
func (a *Assembler) Cmpsw() { a.instruction("cmpsw") }

// Stosb stores AL at [ES:DI].
func (a *Assembler) Stosb() { a.instruction("stosb") }

// Stosw stores AX at [ES:DI].
func (a *Assembler) Stosw() { a.instruction("stosw") }

// Lodsb loads AL from [SI].
func (a *Assembler) Lodsb() { a.instruction("lodsb") }

// Lodsw loads AX from [SI].
func (a *Assembler) Lodsw() { a.instruction("lodsw") }

// Scasb compares AL with [ES:DI].
func (a *Assembler) Scasb() { a.instruction("scasb") }

// Scasw compares AX with [ES:DI].
func (a *Assembler) Scasw() { a.instruction("scasw") }
