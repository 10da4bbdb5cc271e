package emu

import (
	"fmt"

	"com86/emu/cpu"
)

// Call runs the near routine at an offset of the program's map until it returns,
// with the registers and memory as they are. It is for testing routines one by one.
// In an .EXE, CS is that of the entry point if the routine lies in or after it.
func (m *Machine) Call(offset uint16) error {
	c := m.cpu
	from, verdict, sp := m.cpu.Here(), m.idle.verdict, c.Reg(cpu.SP)
	routine := m.routineAt(offset)
	c.SetReg(cpu.SP, sp-2)
	top := m.caller.Pointer(cpu.SS, cpu.SP)
	c.PokeWord(top, 0)
	m.define(top, 2)
	m.jump(routine)

	returned := false
	remove := m.AddObserver(cpu.ObserverFunc(func(step *cpu.Step) {
		step.Dismiss = step.Popped != 2
		if step.Popped == 2 && c.Here() == (cpu.Address{Segment: routine.Segment}) {
			returned = true
			m.Pause()
		}
	}))
	defer remove()
	m.delivery = delivery{}
	m.settle()
	for done := false; !done && !returned; {
		var err error
		done, err = m.Step(never)
		if err != nil {
			return err
		}
	}
	if !returned {
		return fmt.Errorf("the routine at %04X did not return: the program is %v", offset, m.State())
	}
	m.delivery = delivery{}
	m.idle.verdict = verdict
	m.jump(from)
	if c.Reg(cpu.SP) != sp {
		return fmt.Errorf("the routine at %04X left the stack unbalanced", offset)
	}
	return nil
}

func (m *Machine) routineAt(offset uint16) cpu.Address {
	routine := m.Address(offset)
	code := cpu.Address{Segment: m.dos.Program.Entry.Segment}
	if distance := routine.Linear() - code.Linear(); distance <= 0xFFFF {
		return code.Plus(int(distance))
	}
	return routine
}

func (m *Machine) jump(to cpu.Address) {
	m.cpu.SetReg(cpu.CS, to.Segment)
	m.cpu.IP = to.Offset
}
