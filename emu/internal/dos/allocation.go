package dos

import "com86/emu/cpu"

// The calls by which a program gets and returns memory.

func (d *DOS) allocate() error {
	segment, err := d.reserve(d.CPU.Reg(cpu.BX))
	if err != nil {
		d.CPU.SetReg(cpu.BX, d.largestFree())
		return err
	}
	d.CPU.SetReg(cpu.AX, segment)
	return nil
}

func (d *DOS) free() error {
	b, valid := d.readBlock(d.CPU.Reg(cpu.ES))
	if !valid {
		return errInvalidBlock
	}
	d.release(b)
	return nil
}

// resizeBlock makes a block as near to a size as it can be.
func (d *DOS) resizeBlock(segment, size uint16) (reached uint16, err error) {
	b, valid := d.readBlock(segment)
	if !valid {
		return 0, errArenaDestroyed
	}
	b = d.grown(b)
	d.absorb(b)
	reached = min(size, b.size)
	d.claim(b, reached)
	return reached, nil
}

func (d *DOS) resize() error {
	segment, size := d.CPU.Reg(cpu.ES), d.CPU.Reg(cpu.BX)
	reached, err := d.resizeBlock(segment, size)
	if err != nil {
		return err
	}
	if reached < size {
		d.CPU.SetReg(cpu.BX, reached)
		return errNoMemory
	}
	d.CPU.SetReg(cpu.AX, segment)
	return nil
}

func (d *DOS) controlStrategy() error {
	const get, set, getUpperMemory = 0, 1, 2
	switch d.CPU.Reg8(cpu.AL) {
	case get:
		d.CPU.SetReg(cpu.AX, uint16(d.strategy))
	case set:
		d.strategy = strategy(d.CPU.Reg8(cpu.BL))
	case getUpperMemory:
		d.CPU.SetReg8(cpu.AL, 0)
	default:
		return errInvalidFunction
	}
	return nil
}
