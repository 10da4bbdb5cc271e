package emu

import (
	"slices"

	"com86/emu/cpu"
)

// WatchBranches reports each run of some conditional jumps and loops, named by the
// offsets of the program's map. Tested is what the branch found: the new CX for a loop,
// and else the zero, sign and parity flags, which follow the result of a comparison.
func (m *Machine) WatchBranches(offsets []int, report func(offset int, tested uint16)) (remove func()) {
	return m.AddObserver(cpu.ObserverFunc(func(step *cpu.Step) {
		offset := m.mapOffset(step.At.Linear())
		step.Dismiss = !slices.Contains(offsets, offset)
		switch {
		case step.Dismiss || !step.Branch:
		case isLoop(m.cpu.Peek(step.At)):
			report(offset, m.cpu.Reg(cpu.CX))
		default:
			report(offset, m.cpu.Flags()&(cpu.ZF|cpu.SF|cpu.PF))
		}
	}))
}

// isLoop recognises LOOPNZ, LOOPZ, LOOP and JCXZ.
func isLoop(opcode byte) bool { return opcode&0xFC == 0xE0 }
