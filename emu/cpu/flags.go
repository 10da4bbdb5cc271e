package cpu

import "math/bits"

// The bits of the FLAGS register.
const (
	CF uint16 = 1 << 0
	PF uint16 = 1 << 2
	AF uint16 = 1 << 4
	ZF uint16 = 1 << 6
	SF uint16 = 1 << 7
	TF uint16 = 1 << 8
	IF uint16 = 1 << 9
	DF uint16 = 1 << 10
	OF uint16 = 1 << 11

	alwaysSet uint16 = 0xF002
)

// flags keeps the by-products of the last operation, from which a flag is
// worked out only when it is wanted. Most flags are overwritten unread, so this
// is far cheaper than setting six bits each time.
//
// Take ADD AL, 1 with AL = 7Fh. The sum is 80h, so result becomes FFFFFF80h:
// negative (SF), not zero (no ZF), and with one bit in its low byte (no PF).
// Where the sum differs from 7Fh XOR 01h, a carry has come in: that is FEh, or
// bits 1 to 7. Bit 4 is AF. Bit 7 was carried into the sign, and bit 8 was not
// carried out of it, so there is overflow (OF) but no CF. For a byte, carries
// holds those two bits again as 15 and 16, where a word has them.
type flags struct {
	// result is sign-extended. Its low word gives ZF, its top bit SF, its low
	// byte PF. If the top two bits differ, which only SetFlags brings about,
	// PF is inverted.
	result int32
	// carries has AF in bit 4, and the carries into and out of the sign in bits
	// 15 and 16, which differ on overflow.
	carries uint32
	carry   uint32 // CF, as 0 or 1

	direction    uint16 // 1, or -1 when DF is set
	interruptsOn bool
	trap         bool
}

func (f *flags) isZero() bool   { return uint16(f.result) == 0 }
func (f *flags) sign() bool     { return f.result < 0 }
func (f *flags) overflow() bool { return int32(f.carries<<15^f.carries<<16) < 0 }
func (f *flags) less() bool     { return int32(f.carries<<15^f.carries<<16)^f.result < 0 }
func (f *flags) half() bool     { return f.carries&uint32(AF) != 0 }

func (f *flags) parity() bool {
	return (bits.OnesCount8(uint8(f.result))&1 == 0) != (f.result^f.result<<1 < 0)
}

// setCarryAndOverflow takes the low bit of each argument.
func (f *flags) setCarryAndOverflow(carry, overflow uint32) {
	f.carry = carry & 1
	f.carries = f.carries&0x10 | overflow<<16
}

func when(condition bool, bit uint16) uint16 {
	if condition {
		return bit
	}
	return 0
}

// Flags reads the FLAGS register.
func (c *CPU) Flags() uint16 {
	return alwaysSet | uint16(c.carry) | when(c.parity(), PF) | when(c.half(), AF) | when(c.isZero(), ZF) |
		when(c.sign(), SF) | when(c.trap, TF) | when(c.interruptsOn, IF) | when(c.direction != 1, DF) |
		when(c.overflow(), OF)
}

// EnableInterrupts sets IF alone.
func (c *CPU) EnableInterrupts() { c.interruptsOn = true }

// SetFlags writes the FLAGS register.
func (c *CPU) SetFlags(value uint16) {
	bit := func(flag uint16) uint32 { return uint32(value & flag / flag) }
	c.result = int32(bit(SF)<<31 | (bit(SF)^bit(PF)^1)<<30 | (bit(ZF)^1)<<8)
	c.carries = bit(AF)<<4 | bit(OF)<<16
	c.carry = bit(CF)
	c.direction = uint16(1 - 2*bit(DF))
	c.interruptsOn = value&IF != 0
	c.trap = value&TF != 0
}
