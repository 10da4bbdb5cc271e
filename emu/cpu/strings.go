package cpu

const repeatWhileEqual = 0xF3

// runString executes a string instruction. A repeated one that runs out of
// budget leaves IP on itself, to be resumed, which is how it is interrupted.
func (c *CPU) runString(o *op, d *detail, budget uint64) error {
	if d.repeat == 0 {
		return c.stringStep(o, d)
	}
	wanted := uint16(min(uint64(c.Reg(CX)), budget))
	compares, ended := d.kind == cmps || d.kind == scas, false
	var done uint16
	if compares {
		done = c.skipCompares(o, d, wanted)
	} else {
		done = c.repeatAtOnce(o, d, wanted)
	}
	var err error
	for ; done < wanted && !ended && err == nil; done++ {
		err = c.stringStep(o, d)
		ended = compares && c.isZero() != (d.repeat == repeatWhileEqual)
	}
	c.extraSteps += uint64(max(done, 1) - 1)
	if c.bump(CX, -done) != 0 && !ended {
		c.IP = o.ip
		if uint64(done) == budget {
			c.repeatFrom = o.next - o.ip - 2
		}
	}
	return err
}

func (c *CPU) stringStep(o *op, d *detail) error {
	w := d.width()
	by := c.direction * w.bytes()
	switch d.kind {
	case movs:
		c.store(c.advance(ES, DI, by), w, c.load(c.advance(o.segment, SI, by), w))
	case cmps:
		c.sub(c.load(c.advance(o.segment, SI, by), w), c.load(c.advance(ES, DI, by), w), 0, w)
	case stos:
		c.store(c.advance(ES, DI, by), w, c.get(AX, w))
	case lods:
		c.set(AX, w, c.load(c.advance(o.segment, SI, by), w))
	case scas:
		c.sub(c.get(AX, w), c.load(c.advance(ES, DI, by), w), 0, w)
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
		for n := copy(target, c.registers[AX:d.width().bytes()]); n < len(target); {
			n += copy(target[n:], target[:n])
		}
	}
	c.touchRange(to, size)
	c.bump(DI, uint16(size))
	return count
}

// skipCompares passes over the bytes at which CMPSB or SCASB would go on, and
// returns how many. It leaves the last iteration, which alone decides the flags.
func (c *CPU) skipCompares(o *op, d *detail, count uint16) (skipped uint16) {
	if d.bits != 8 {
		return 0
	}
	source, target, whileEqual := c.in(o.segment, c.Reg(SI)), c.in(ES, c.Reg(DI)), d.repeat == repeatWhileEqual
	for value := c.get8(AX); skipped+1 < count; skipped++ {
		if d.kind == cmps {
			value = c.load8(source.plus(skipped * c.direction))
		}
		if equal := value == c.load8(target.plus(skipped*c.direction)); equal != whileEqual {
			break
		}
	}
	if c.bump(DI, skipped*c.direction); d.kind == cmps {
		c.bump(SI, skipped*c.direction)
	}
	return skipped
}

func (p place) contiguous(size uint32) (start uint32, ok bool) {
	return p.low(), uint32(p.offset)+size <= 1<<16 && p.low()+size <= memorySize
}
