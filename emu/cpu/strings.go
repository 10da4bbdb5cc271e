package cpu

import "encoding/binary"

const repeatWhileEqual = 0xF3

func (c *CPU) comparesAtAll(o *op) bool { return o.immediate == 0 || c.Reg(CX) != 0 }

// comparesAgain counts an iteration of CMPS or SCAS, and reports whether another follows.
func (c *CPU) comparesAgain(o *op) bool {
	return o.immediate != 0 && c.bump(CX, 0xFFFF) != 0 && c.isZero() == (o.immediate == repeatWhileEqual)
}

// runString executes the other string instructions. A repeated one that runs
// out of budget leaves IP on itself, which is how it is interrupted.
func (c *CPU) runString(o *op, d *detail, budget uint64) error {
	if d.repeat == 0 {
		return c.stringStep(o, d)
	}
	wanted := uint16(min(uint64(c.Reg(CX)), budget))
	done := c.repeatAtOnce(o, d, wanted)
	var err error
	for ; done < wanted && err == nil; done++ {
		err = c.stringStep(o, d)
	}
	c.extraSteps += uint64(max(done, 1) - 1)
	if c.bump(CX, -done) == 0 {
		c.overwritten = instruction{}
		return err
	}
	c.IP = o.ip
	if o.kind == stale {
		c.overwritten = instruction{*o, *d}
		c.overwritten.op.kind, c.overwritten.detail.guard = d.kind, alwaysReport
		c.code[scratchOp] = c.code[c.opNumber(c.instructions-1)]
	}
	return err
}

func (c *CPU) stringStep(o *op, d *detail) error {
	w := d.width()
	by := c.direction * w.bytes()
	switch d.kind {
	case movs:
		c.store(c.advance(ES, DI, by), w, c.load(c.advance(o.segment, SI, by), w))
	case stos:
		c.store(c.advance(ES, DI, by), w, c.get(AX, w))
	case lods:
		c.set(AX, w, c.load(c.advance(o.segment, SI, by), w))
	case outs:
		return c.writePort(c.Reg(DX), w, c.load(c.advance(o.segment, SI, by), w))
	case ins:
		value, err := c.readPort(c.Reg(DX), w)
		if err != nil {
			return err
		}
		c.store(c.advance(ES, DI, by), w, value)
	}
	return nil
}

// repeatAtOnce does count iterations of MOVS or STOS as one copy, if nothing
// wraps and the order of the bytes cannot matter. It returns how many it did.
func (c *CPU) repeatAtOnce(o *op, d *detail, count uint16) uint16 {
	if d.kind != movs && d.kind != stos || count < 2 || c.direction != 1 {
		return 0
	}
	size := uint32(count) * uint32(d.width().bytes())
	to, ok := c.in(ES, c.Reg(DI)).contiguous(size)
	if !ok {
		return 0
	}
	target := c.bytes[to : to+size]
	if d.kind == movs {
		from, ok := c.in(o.segment, c.Reg(SI)).contiguous(size)
		if !ok || from < to && to < from+size {
			return 0
		}
		copy(target, c.bytes[from:])
		c.bump(SI, uint16(size))
	} else {
		fill(target, c.Reg(AX), d.width())
	}
	c.touchRange(to, size)
	c.bump(DI, uint16(size))
	return count
}

// fill repeats a byte or a word.
func fill(target []byte, value uint16, w width) {
	if w == 8 {
		value = value & 0xFF * 0x0101
	}
	pattern := uint64(value) * 0x0001000100010001
	if len(target) < 8 {
		for i := range target {
			target[i] = byte(pattern >> (8 * i))
		}
		return
	}
	for i := 0; i < len(target)-8; i += 8 {
		binary.LittleEndian.PutUint64(target[i:i+8], pattern)
	}
	binary.LittleEndian.PutUint64(target[len(target)-8:], pattern) // which may overlap the last
}

func (p place) contiguous(size uint32) (start uint32, ok bool) {
	return p.low(), uint32(p.offset)+size <= 1<<16 && p.low()+size <= memorySize
}
