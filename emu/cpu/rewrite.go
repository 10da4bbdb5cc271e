package cpu

import "encoding/binary"

// This file updates the decoded ops when code modifies itself.

// watch tags an instruction's bytes, so that a write to one is noticed.
func (c *CPU) watch(address uint32, o *op) {
	for i := range uint32(o.next - o.ip) {
		t := &c.tags[address+i]
		*t = max(*t, *t&dirty|tag(i+1)<<codeShift)
		c.hasCode[(address+i)/pageSize] = true
	}
}

// codeChanged brings every op that covers a written byte up to date. The bytes
// are one, or two that are adjacent.
func (c *CPU) codeChanged(first, last uint32) {
	stillCode := false
	earliest := min(first+1-uint32(c.tags[first]>>codeShift), last+1-uint32(c.tags[last]>>codeShift))
	for start := earliest; start <= last; start++ {
		pc := c.opAt[start&addressMask]
		o, d := &c.ops[pc], &c.details[pc]
		switch {
		case o.kind <= stale || start+uint32(o.next-o.ip) <= first:
		case start+uint32(d.operandsAt) <= first:
			// Patching a number is the usual kind of self-modification, and is cheap.
			operands := c.bytes[(start+uint32(d.operandsAt))&addressMask:]
			if d.displacement != absent {
				o.displacement = d.displacement.value(operands[0], operands[1])
			}
			if at := d.displacement.size(); d.immediate != absent {
				o.immediate = d.immediate.value(operands[at], operands[at+1])
			}
			c.noteRewrite(pc, start&addressMask)
			stillCode = true
		default:
			o.kind = stale
		}
	}
	if !stillCode {
		c.tags[first] &= dirty
		c.tags[last] &= dirty
	}
}

// decodeAgain renews a stale op in place. If the new instruction does not fit
// there, it retires the op and reports false.
func (c *CPU) decodeAgain(pc uint16) bool {
	o, address := &c.ops[pc], c.in(CS, c.IP).low()
	c.noteRewrite(pc, address)
	keepable := c.recall(address, pc)
	followed := pc+1 < c.used && c.ops[pc+1].ip == o.next && c.details[pc+1].cs == c.Reg(CS)
	if keepable && (followed || !c.details[pc].kind.runsOn()) {
		c.watch(address, o)
		return true
	}
	o.kind, c.opAt[address] = lookUp, fetchOp
	return false
}

// version is how some bytes at some address were once decoded. Code that rewrites
// an opcode mostly goes back and forth between a few.
type version struct {
	bytes, mask uint64
	op          op
	detail      detail
}

// recall decodes the instruction at CS:IP into an op, unless it has a version
// of it. It reports whether the op can be kept.
func (c *CPU) recall(address uint32, pc uint16) bool {
	bytes := binary.LittleEndian.Uint64(c.bytes[address:])
	v := &c.versions[(address<<16|uint32(uint16(bytes)))*goldenRatio>>24]
	if v.mask != 0 && v.bytes == bytes&v.mask && v.op.ip == c.IP && v.detail.cs == c.Reg(CS) {
		c.ops[pc], c.details[pc] = v.op, v.detail
		return true
	}
	length := c.decode(c.IP, pc)
	keepable := c.keepable(c.IP, length)
	if keepable && length <= 8 {
		v.mask = 1<<(8*length) - 1
		v.bytes, v.op, v.detail = bytes&v.mask, c.ops[pc], c.details[pc]
	}
	return keepable
}

const goldenRatio = 0x9E3779B1 // spreads a key over the top bits of a product
