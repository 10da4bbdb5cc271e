package cpu

// Trusted describes the accesses that a dismissed instruction may make without
// a report. All are to marked bytes.
type Trusted struct {
	// RedZone is how many bytes below SP may not be read.
	RedZone uint32
	// Writable is where it may write.
	Writable [2]Range
}

// Range is the linear addresses from Start up to End.
type Range struct{ Start, End uint32 }

// trust says what must be checked before an op runs without a report.
type trust uint8

const (
	notTrusted trust = iota
	whollyTrusted
	trustedOperand
	trustedLoad  // of LODS
	trustedStore // of STOS
	trustedBlock // of a repeated MOVS or STOS
)

func (d *detail) dismiss() {
	switch {
	case d.effects&(pushes|namesStack|loadsSP) != 0 || d.pops > 0:
	case d.effects&^branches == 0:
		d.trust = whollyTrusted
	case d.effects&special == 0:
		d.trust = trustedOperand
	case d.kind == lods8 || d.kind == lods16:
		d.trust = trustedLoad
	case d.kind == stos8 || d.kind == stos16:
		d.trust = trustedStore
	case (d.kind == movs || d.kind == stos) && d.repeat != 0:
		d.trust = trustedBlock
	}
}

func (c *CPU) trusts(o *op, d *detail) bool {
	size := uint32(d.bits / 8)
	switch d.trust {
	case trustedOperand:
		at := c.operand(o)
		return (d.effects&readsOperand == 0 || c.mayRead(at, size)) && (d.effects&writesOperand == 0 || c.mayWrite(at, size))
	case trustedLoad:
		return c.mayRead(c.in(o.segment, c.Reg(SI)), size)
	case trustedStore:
		return c.mayWrite(c.in(ES, c.Reg(DI)), size)
	case trustedBlock:
		size *= c.get16(CX)
		return c.direction == 1 && c.mayWrite(c.in(ES, c.Reg(DI)), size) && (d.kind == stos || c.mayRead(c.in(o.segment, c.Reg(SI)), size))
	}
	return false
}

func (c *CPU) mayRead(at place, size uint32) bool {
	start, ok := at.contiguous(size)
	sp := c.in(SS, c.Reg(SP)).low()
	return ok && (start >= sp || start+size+c.Trusted.RedZone <= sp) && c.Marked(start, int(size))
}

func (c *CPU) mayWrite(at place, size uint32) bool {
	start, ok := at.contiguous(size)
	for i := range c.Trusted.Writable {
		if r := &c.Trusted.Writable[i]; start >= r.Start && start+size <= r.End {
			return ok && c.Marked(start, int(size))
		}
	}
	return false
}
