package cpu

// Observer is told of every step after it has been taken. An error ends [CPU.Run].
type Observer interface {
	Observe(step *Step) error
}

// Span is a run of bytes. Its offsets wrap within the segment.
type Span struct {
	Address
	Size int
}

// Step describes one instruction, one part of a repeated one, or the entry to
// an interrupt that no instruction caused. It is valid during Observe only.
type Step struct {
	At     Address
	Length uint16 // 0 for the entry to an interrupt
	// Stack is SS:SP before the step.
	Stack Address
	// Pushed and Popped count the bytes written below Stack and read from it.
	Pushed, Popped uint16
	// LoadsSP tells an assignment to SP from arithmetic on it.
	LoadsSP bool
	// Branch is set for a conditional jump or a loop.
	Branch bool
	// Reads and Write are the other accesses to memory. An unused one has no size.
	Reads [2]Span
	Write Span
}

// executeObserved executes instructions one by one, for as long as execute would.
func (c *CPU) executeObserved(budget uint64) error {
	step := &c.step
	for end := c.Steps() + budget; ; {
		pc := c.fetch()
		o, d := &c.ops[pc], &c.details[pc]
		effects := d.effects
		step.At, step.Length, step.Stack = Address{d.cs, o.ip}, o.next-o.ip, Address{c.Reg(SS), c.Reg(SP)}
		step.Pushed, step.Popped = 0, uint16(d.pops)
		step.LoadsSP, step.Branch = effects&loadsSP != 0, effects&branches != 0
		step.Reads[0].Size, step.Reads[1].Size, step.Write.Size = 0, 0, 0

		steps := uint64(1)
		if effects&readsOperand != 0 {
			step.Reads[0] = c.operandSpan(o, d.width().bytes())
		}
		if effects&writesOperand != 0 {
			step.Write = c.operandSpan(o, d.width().bytes())
		}
		if effects&special != 0 {
			steps = c.describeSpecial(o, d, end-min(end, c.Steps()))
		}
		if err := c.execute(pc, steps); err != nil {
			return err
		}
		if effects&pushes != 0 {
			step.Pushed = step.Stack.Offset - c.Reg(SP)
		}
		if err := c.Observer.Observe(step); err != nil || c.halted || c.trap || c.requested || c.Steps() >= end {
			return err
		}
	}
}

func (c *CPU) operandSpan(o *op, size uint16) Span {
	return Span{Address{c.Reg(o.segment), c.operand(o).offset}, int(size)}
}

// describeSpecial notes the accesses that an op's operand does not show, and
// returns how many steps to take. Only a fill is described in more than one.
func (c *CPU) describeSpecial(o *op, d *detail, budget uint64) (steps uint64) {
	step, size := &c.step, d.width().bytes()
	source := Span{Address{c.Reg(o.segment), c.Reg(SI)}, int(size)}
	destination := Span{Address{c.Reg(ES), c.Reg(DI)}, int(size)}
	idle := d.repeat != 0 && c.Reg(CX) == 0
	switch d.kind {
	case xlat:
		step.Reads[0] = c.operandSpan(o, 1)
		step.Reads[0].Offset += uint16(c.Reg8(AL))
	case loadPointer, jmpFar, callFar, bound:
		step.Reads[0] = c.operandSpan(o, 4)
	case enter:
		step.Pushed = 2 + 2*o.displacement
	case leave:
		step.Reads[0] = Span{Address{c.Reg(SS), c.Reg(BP)}, 2}
	default:
		if idle {
			return 1
		}
	}
	switch d.kind {
	case lods8, lods16, lods, outs:
		step.Reads[0] = source
	case stos8, stos16, ins:
		step.Write = destination
	case movs:
		step.Reads[0], step.Write = source, destination
	case cmps:
		step.Reads = [2]Span{source, destination}
	case scas:
		step.Reads[0] = destination
	case stos:
		steps = min(uint64(c.Reg(CX)), budget)
		if c.direction != 1 {
			destination.Offset -= uint16(steps-1) * size
		}
		step.Write = Span{destination.Address, int(steps) * int(size)}
	}
	return max(steps, 1)
}
