package debugger

import "com86/emu/cpu"

const (
	opcodeINT  = 0xCD
	opcodeINT3 = 0xCC
	opcodeINTO = 0xCE

	romStart = 0xF0000
)

// inROM tells the BIOS's and DOS's instructions from the program's.
func inROM(at cpu.Address) bool { return at.Linear() >= romStart }

// opcode is as much of an instruction as observers need. They cannot afford a disassembler.
type opcode struct {
	first, second byte
	hasRepeat     bool
}

func opcodeAt(c *cpu.CPU, at cpu.Address) (o opcode) {
	const mostPrefixes = 15
	for range mostPrefixes {
		o.first = c.Peek(at)
		at = at.Plus(1)
		switch o.first {
		case 0xF2, 0xF3:
			o.hasRepeat = true
		case 0x26, 0x2E, 0x36, 0x3E, 0xF0: // segments and LOCK
		default:
			o.second = c.Peek(at)
			return o
		}
	}
	return o
}

func (o opcode) isString() bool {
	b := o.first
	return b >= 0xA4 && b <= 0xA7 || b >= 0xAA && b <= 0xAF || b >= 0x6C && b <= 0x6F
}

func (o opcode) repeats() bool { return o.hasRepeat && o.isString() }

// flow is what an instruction can do to the calls in progress.
type flow uint8

const (
	goesOn flow = iota
	callsNear
	callsFar
	interrupts
	// mayReturn includes an indirect jump, by which some routines go back.
	mayReturn
)

func (o opcode) flow() flow {
	switch o.first {
	case 0xE8:
		return callsNear
	case 0x9A:
		return callsFar
	case opcodeINT, opcodeINT3, opcodeINTO:
		return interrupts
	case 0xC2, 0xC3, 0xCA, 0xCB, 0xCF:
		return mayReturn
	case 0xFF:
		return [8]flow{2: callsNear, 3: callsFar, 4: mayReturn, 5: mayReturn}[o.second>>3&7]
	}
	return goesOn
}

// mayWrite reports whether an instruction could write to memory, this time or another.
func mayWrite(c *cpu.CPU, step *cpu.Step) bool {
	return step.Write.Size > 0 || step.Pushed > 0 || opcodeAt(c, step.At).isString()
}

// unfinished reports whether a step was a REP with rounds still to go.
func unfinished(c *cpu.CPU, step *cpu.Step) bool {
	return c.Here() == step.At && opcodeAt(c, step.At).repeats()
}
