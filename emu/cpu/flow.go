package cpu

// Opcode is as much of an instruction as observers need. They cannot afford a disassembler.
type Opcode struct {
	First, Second byte
	hasRepeat     bool
}

// OpcodeAt skips the prefixes at an address.
func (c *CPU) OpcodeAt(at Address) (o Opcode) {
	const mostPrefixes = 15
	for range mostPrefixes {
		o.First = c.Peek(at)
		at = at.Plus(1)
		switch o.First {
		case 0xF2, 0xF3:
			o.hasRepeat = true
		case 0x26, 0x2E, 0x36, 0x3E, 0xF0: // segments and LOCK
		default:
			o.Second = c.Peek(at)
			return o
		}
	}
	return o
}

// IsString is for MOVS and its like.
func (o Opcode) IsString() bool {
	b := o.First
	return b >= 0xA4 && b <= 0xA7 || b >= 0xAA && b <= 0xAF || b >= 0x6C && b <= 0x6F
}

// IsLongBranch is for the 386's conditional jump, whose distance is a word.
func (o Opcode) IsLongBranch() bool { return o.First == 0x0F && o.Second&0xF0 == 0x80 }

// BranchesOnFlags is for the conditional jumps, LOOPNE and LOOPE.
func (o Opcode) BranchesOnFlags() bool {
	return o.First&0xF0 == 0x70 || o.First&^1 == 0xE0 || o.IsLongBranch()
}

// BranchTarget is where a step that was a branch goes if it is taken.
func (c *CPU) BranchTarget(step *Step) Address {
	next := step.At.Plus(int(step.Length))
	if c.OpcodeAt(step.At).IsLongBranch() {
		return next.Plus(int(c.PeekWord(next.Plus(-2))))
	}
	return next.Plus(int(int8(c.Peek(next.Plus(-1)))))
}

// Repeats is for a string instruction with a REP.
func (o Opcode) Repeats() bool { return o.hasRepeat && o.IsString() }

// Unfinished reports whether a step was a REP with rounds still to go.
func (c *CPU) Unfinished(step *Step) bool {
	return c.Here() == step.At && c.OpcodeAt(step.At).Repeats()
}

// Flow is what an instruction can do to the calls in progress.
type Flow uint8

// The flows. One that goes on may also jump to a place that its own bytes give.
const (
	GoesOn Flow = iota
	CallsNear
	CallsFar
	Interrupts
	Returns
	// MayReturn is an IRET, or an indirect jump, by which some routines go back.
	MayReturn
)

// Flow tells the instruction's.
func (o Opcode) Flow() Flow {
	switch o.First {
	case 0xE8:
		return CallsNear
	case 0x9A:
		return CallsFar
	case 0xCC, 0xCD, 0xCE:
		return Interrupts
	case 0xC2, 0xC3, 0xCA, 0xCB:
		return Returns
	case 0xCF:
		return MayReturn
	case 0xFF:
		return [8]Flow{2: CallsNear, 3: CallsFar, 4: MayReturn, 5: MayReturn}[o.Second>>3&7]
	}
	return GoesOn
}
