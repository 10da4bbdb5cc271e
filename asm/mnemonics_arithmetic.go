package asm

// Add adds src to dst.
func (a *Assembler) Add(dst, src Operand) { a.instruction("add", dst, src) }

// Or sets the bits of src in dst.
func (a *Assembler) Or(dst, src Operand) { a.instruction("or", dst, src) }

// Adc adds src and the carry to dst.
func (a *Assembler) Adc(dst, src Operand) { a.instruction("adc", dst, src) }

// Sbb subtracts src and the carry from dst.
func (a *Assembler) Sbb(dst, src Operand) { a.instruction("sbb", dst, src) }

// And keeps only the bits of src in dst.
func (a *Assembler) And(dst, src Operand) { a.instruction("and", dst, src) }

// Sub subtracts src from dst.
func (a *Assembler) Sub(dst, src Operand) { a.instruction("sub", dst, src) }

// Xor flips the bits of src in dst.
func (a *Assembler) Xor(dst, src Operand) { a.instruction("xor", dst, src) }

// Cmp sets the flags as Sub would.
func (a *Assembler) Cmp(dst, src Operand) { a.instruction("cmp", dst, src) }

// Test sets the flags as And would.
func (a *Assembler) Test(dst, src Operand) { a.instruction("test", dst, src) }

// Inc adds one and keeps the carry.
func (a *Assembler) Inc(dst Operand) { a.instruction("inc", dst) }

// Dec subtracts one and keeps the carry.
func (a *Assembler) Dec(dst Operand) { a.instruction("dec", dst) }

// Not flips every bit.
func (a *Assembler) Not(dst Operand) { a.instruction("not", dst) }

// Neg changes the sign.
func (a *Assembler) Neg(dst Operand) { a.instruction("neg", dst) }

// Mul multiplies AL into AX, or AX into DX:AX.
func (a *Assembler) Mul(src Operand) { a.instruction("mul", src) }

// Imul is the signed Mul.
func (a *Assembler) Imul(src Operand) { a.instruction("imul", src) }

// Div divides AX into AL rest AH, or DX:AX into AX rest DX.
func (a *Assembler) Div(src Operand) { a.instruction("div", src) }

// Idiv is the signed Div.
func (a *Assembler) Idiv(src Operand) { a.instruction("idiv", src) }

// Rol rotates left by 1 or CL.
func (a *Assembler) Rol(dst, by Operand) { a.instruction("rol", dst, by) }

// Ror rotates right by 1 or CL.
func (a *Assembler) Ror(dst, by Operand) { a.instruction("ror", dst, by) }

// Rcl rotates left through the carry by 1 or CL.
func (a *Assembler) Rcl(dst, by Operand) { a.instruction("rcl", dst, by) }

// Rcr rotates right through the carry by 1 or CL.
func (a *Assembler) Rcr(dst, by Operand) { a.instruction("rcr", dst, by) }

// Shl shifts left by 1 or CL.
func (a *Assembler) Shl(dst, by Operand) { a.instruction("shl", dst, by) }

// Sal shifts left by 1 or CL.
func (a *Assembler) Sal(dst, by Operand) { a.instruction("sal", dst, by) }

// Shr shifts right by 1 or CL.
func (a *Assembler) Shr(dst, by Operand) { a.instruction("shr", dst, by) }

// Sar shifts right, keeping the sign, by 1 or CL.
func (a *Assembler) Sar(dst, by Operand) { a.instruction("sar", dst, by) }

// Cbw extends the sign of AL through AH.
func (a *Assembler) Cbw() { a.instruction("cbw") }

// Cwd extends the sign of AX through DX.
func (a *Assembler) Cwd() { a.instruction("cwd") }

// Daa adjusts AL after adding packed decimals.
func (a *Assembler) Daa() { a.instruction("daa") }

// Das adjusts AL after subtracting packed decimals.
func (a *Assembler) Das() { a.instruction("das") }

// Aaa adjusts AX after adding decimal digits.
func (a *Assembler) Aaa() { a.instruction("aaa") }

// Aas adjusts AX after subtracting decimal digits.
func (a *Assembler) Aas() { a.instruction("aas") }

// Aam splits AL into tens in AH and units in AL.
func (a *Assembler) Aam() { a.instruction("aam") }

// Aad joins tens in AH and units in AL into AL.
func (a *Assembler) Aad() { a.instruction("aad") }

// AamBase is Aam in another base than ten.
func (a *Assembler) AamBase(base Operand) { a.instruction("aam", base) }

// AadBase is Aad in another base than ten.
func (a *Assembler) AadBase(base Operand) { a.instruction("aad", base) }
