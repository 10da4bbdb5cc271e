package cpu

// This file is the one place that says what an operation computes and what it
// does to the flags. Operands are zero-extended; a result may have junk above
// its width. runCommon inlines these functions with a constant width, so each
// must stay within the compiler's inlining budget.

// width is the size of an operand in bits: 8 or 16.
type width uint32

func (w width) bytes() uint16             { return uint16(w / 8) }
func (w width) signed(value uint32) int32 { return int32(value<<(32-w)) >> (32 - w) }

func (f *flags) add(a, b, carry uint32, w width) uint32 { return f.summed(a^b, a+b+carry, w) }
func (f *flags) sub(a, b, carry uint32, w width) uint32 { return f.summed(a^b, a-b-carry, w) }

// summed records a sum or a difference. Its operands, XORed with it, give the
// carry into every bit. For a byte they are shifted up by 8, and the mask 32-2*w keeps AF in bit 4.
func (f *flags) summed(operands, sum uint32, w width) uint32 {
	f.result = int32(sum<<(32-w)) >> (32 - w)
	f.carry = sum >> w & 1
	operands ^= sum
	f.carries = operands<<(16-w) | operands&uint32(32-2*w)
	return sum
}

// count is INC with 1 and DEC with minusOne. Both leave the carry.
func (f *flags) count(a, by uint32, w width) uint32 {
	by += a
	f.result = int32(by<<(32-w)) >> (32 - w)
	a ^= by ^ 1
	f.carries = a<<(16-w) | a&uint32(32-2*w)
	return by
}

const minusOne = ^uint32(0)

// logic records the result of AND, OR, XOR or TEST.
func (f *flags) logic(result uint32, w width) uint32 {
	f.result = int32(result<<(32-w)) >> (32 - w)
	f.carries, f.carry = 0, 0
	return result
}

// A shift's count must be at least 1, and a rotation's less than the number of bits that rotate.

func (f *flags) shl(a, n uint32, w width) uint32 { return f.summed(0, a<<n, w) }

func (f *flags) shr(a, n uint32, w width) uint32 {
	f.carries = a >> (w - 1) << 16
	a >>= n - 1
	f.carry = a & 1
	f.result = int32(a >> 1)
	return a >> 1
}

func (f *flags) sar(a, n uint32, w width) uint32 {
	shifted := int32(a<<(32-w)) >> (32 - w) >> (n - 1)
	f.carries, f.carry = 0, uint32(shifted&1)
	f.result = shifted >> 1
	return uint32(f.result)
}

func (f *flags) rol(a, n uint32, w width) uint32 {
	a = a<<n | a>>(uint32(w)-n)
	f.setCarryAndOverflow(a, a^a>>(w-1))
	return a
}

func (f *flags) ror(a, n uint32, w width) uint32 {
	a = a>>n | a<<(uint32(w)-n)
	f.setCarryAndOverflow(a>>(w-1), (a^a<<1)>>(w-1))
	return a
}

func (f *flags) rcl(a, n uint32, w width) uint32 {
	a |= f.carry << w
	a = a<<n | a>>(uint32(w)+1-n)
	f.setCarryAndOverflow(a>>w, (a^a<<1)>>w)
	return a
}

func (f *flags) rcr(a, n uint32, w width) uint32 {
	a |= f.carry << w
	a = a>>n | a<<(uint32(w)+1-n)
	f.setCarryAndOverflow(a>>w, (a^a<<1)>>(w-1))
	return a
}

// mul returns a product of twice the width.
func (f *flags) mul(a, b uint32, w width) uint32 {
	a *= b
	return f.multiplied(a, a>>w)
}

// imul takes its operands sign-extended.
func (f *flags) imul(a, b int32, w width) uint32 {
	a *= b
	return f.multiplied(uint32(a), uint32(a+1<<(w-1))>>w&0xFFFF)
}

// multiplied sets CF and OF if the product has any excess over the low half.
func (f *flags) multiplied(product, excess uint32) uint32 {
	f.carry = (excess + 0xFFFF) >> 16
	f.carries = f.carry << 16
	return product
}

// divide returns the remainder above the quotient, or reports that the
// quotient does not fit.
func divide(dividend, divisor uint32, w width) (result uint32, fits bool) {
	if dividend>>w >= divisor {
		return 0, false
	}
	return dividend%divisor<<w | dividend/divisor, true
}

// signedDivide is like divide. A REP prefix negates the chip's quotient, and
// it cannot deliver the most negative one. Later chips have neither fault.
func (c *CPU) signedDivide(dividend, divisor uint32, w width, negate bool) (result uint32, fits bool) {
	a, b := int64((2 * w).signed(dividend)), int64(w.signed(divisor))
	if b == 0 {
		return 0, false
	}
	quotient, limit := a/b, int64(1)<<(w-1)
	hasFaults := c.model == Strict8086 || c.model == Silicon8086
	if quotient >= limit || quotient < -limit || quotient == -limit && hasFaults {
		return 0, false
	}
	if negate && hasFaults {
		quotient = -quotient
	}
	return uint32(a%b)<<w | uint32(quotient)&(1<<w-1), true
}

// adjustPacked is DAA with 1 and DAS with minusOne.
func (c *CPU) adjustPacked(sign uint32) {
	al, limit := c.get8(AX), uint32(0x99)
	if c.half() {
		limit = 0x9F
	}
	low := uint32(when(al&15 > 9 || c.half(), 1))
	high := uint32(when(al > limit || c.carry != 0, 1))
	c.set8(AX, c.logic(al+sign*(6*low+0x60*high), 8))
	c.carries, c.carry = low<<4, high
}

// adjustUnpacked is AAA with 1 and AAS with minusOne. AL does not carry into AH.
func (c *CPU) adjustUnpacked(sign uint32) {
	adjust := uint32(when(c.Reg8(AL)&15 > 9 || c.half(), 1))
	c.SetReg8(AH, c.Reg8(AH)+byte(sign*adjust))
	c.set8(AX, c.logic(c.get8(AX)+6*sign*adjust, 8)&15)
	c.carries, c.carry = adjust<<4, adjust
}
