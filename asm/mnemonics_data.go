package asm

// Mov copies src to dst.
func (a *Assembler) Mov(dst, src Operand) { a.instruction("mov", encodeMov, dst, src) }

// Xchg swaps its operands.
func (a *Assembler) Xchg(x, y Operand) { a.instruction("xchg", encodeXchg, x, y) }

// Lea loads the offset of src.
func (a *Assembler) Lea(dst, src Operand) { a.instruction("lea", loadAddress(0x8D), dst, src) }

// Lds loads dst and DS from a far pointer.
func (a *Assembler) Lds(dst, src Operand) { a.instruction("lds", loadAddress(0xC5), dst, src) }

// Les loads dst and ES from a far pointer.
func (a *Assembler) Les(dst, src Operand) { a.instruction("les", loadAddress(0xC4), dst, src) }

// Push pushes a word.
func (a *Assembler) Push(src Operand) { a.instruction("push", encodePush, src) }

// Pop pops a word.
func (a *Assembler) Pop(dst Operand) { a.instruction("pop", encodePop, dst) }

// In reads a port into AL or AX.
func (a *Assembler) In(dst, port Operand) { a.instruction("in", encodeIn, dst, port) }

// Out writes AL or AX to a port.
func (a *Assembler) Out(port, src Operand) { a.instruction("out", encodeOut, port, src) }

// Xlatb loads AL from [BX+AL].
func (a *Assembler) Xlatb() { a.instruction("xlatb", fixed(0xD7)) }

// Lahf copies the low byte of the flags to AH.
func (a *Assembler) Lahf() { a.instruction("lahf", fixed(0x9F)) }

// Sahf copies AH to the low byte of the flags.
func (a *Assembler) Sahf() { a.instruction("sahf", fixed(0x9E)) }

// Pushf pushes the flags.
func (a *Assembler) Pushf() { a.instruction("pushf", fixed(0x9C)) }

// Popf pops the flags.
func (a *Assembler) Popf() { a.instruction("popf", fixed(0x9D)) }

// Movsb copies a byte from [SI] to [ES:DI].
func (a *Assembler) Movsb() { a.instruction("movsb", fixed(0xA4)) }

// Movsw copies a word from [SI] to [ES:DI].
func (a *Assembler) Movsw() { a.instruction("movsw", fixed(0xA5)) }

// Cmpsb compares the bytes at [SI] and [ES:DI].
func (a *Assembler) Cmpsb() { a.instruction("cmpsb", fixed(0xA6)) }

// Cmpsw compares the words at [SI] and [ES:DI].
func (a *Assembler) Cmpsw() { a.instruction("cmpsw", fixed(0xA7)) }

// Stosb stores AL at [ES:DI].
func (a *Assembler) Stosb() { a.instruction("stosb", fixed(0xAA)) }

// Stosw stores AX at [ES:DI].
func (a *Assembler) Stosw() { a.instruction("stosw", fixed(0xAB)) }

// Lodsb loads AL from [SI].
func (a *Assembler) Lodsb() { a.instruction("lodsb", fixed(0xAC)) }

// Lodsw loads AX from [SI].
func (a *Assembler) Lodsw() { a.instruction("lodsw", fixed(0xAD)) }

// Scasb compares AL with [ES:DI].
func (a *Assembler) Scasb() { a.instruction("scasb", fixed(0xAE)) }

// Scasw compares AX with [ES:DI].
func (a *Assembler) Scasw() { a.instruction("scasw", fixed(0xAF)) }
