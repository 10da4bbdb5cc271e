package emu

import (
	"errors"
	"fmt"

	"com86/emu/cpu"
	"com86/scenario"
)

// run executes the program until it waits, exits, or is busy at m.pauseAt.
func (m *Machine) run() error {
	m.idle.resume()
	for !m.exited && m.idle.verdict == scenario.Busy {
		if m.tickLeft == 0 {
			if m.ticks >= m.pauseAt {
				return nil
			}
			if err := m.tick(); err != nil {
				return err
			}
		}
		m.raiseTimerInterrupt()
		if m.Steps() >= m.budget {
			return m.stopped(BudgetSpent, fmt.Sprintf("the step budget of %d is spent", m.granted))
		}
		if err := m.runSlice(); err != nil {
			return err
		}
	}
	if m.idle.verdict == scenario.Waiting {
		m.rewindTick()
	}
	return nil
}

// runSlice runs the CPU up to the next event in time, or to a halt.
func (m *Machine) runSlice() error {
	slice := min(m.untilNextEvent(), uint32(min(m.budget-m.Steps(), clocksPerTick)))
	m.sliceStart = m.cpu.Steps()
	if m.options.Sanitize {
		m.grantTrust()
	}
	err := m.cpu.Run(int(slice))
	m.pass(min(slice, uint32(m.cpu.Steps()-m.sliceStart)))
	if err != nil {
		return m.explain(err)
	}
	if !m.cpu.Halted() {
		return nil
	}
	if offset := m.here().Linear() - 1 - romStart; offset < romSize {
		return m.serve(offset)
	}
	return m.halt()
}

func (m *Machine) explain(err error) error {
	refused, ok := errors.AsType[*cpu.OpcodeError](err)
	if !ok {
		return err
	}
	text := m.disassemble(m.here()).Text
	switch refused.Needs {
	case "":
		return m.stoppedAt(m.here(), BadInstruction, fmt.Sprintf("undefined opcode %02X (%s)", m.cpu.Peek(m.here()), text))
	case "186":
		return m.stoppedAt(m.here(), LaterCPU, fmt.Sprintf(`later CPU: "%s" needs a 186 (--cpu 186 allows it)`, text))
	case "8087":
		return m.stoppedAt(m.here(), LaterCPU, fmt.Sprintf(`later CPU: "%s" needs an 8087`, text))
	}
	return m.stoppedAt(m.here(), LaterCPU, fmt.Sprintf(`later CPU: "%s" needs a %s`, text, refused.Needs))
}

// halt handles a HLT in the program.
func (m *Machine) halt() error {
	enabled := m.cpu.Flags()&cpu.IF != 0
	switch {
	case enabled && m.cpu.Requested():
	case enabled && m.idle.excuseHalt():
		m.cpu.Wake()
	case !enabled || m.timer.masked || m.timer.inService:
		return m.stopped(Halted, "HLT with the timer interrupt disabled: nothing can wake the processor")
	default:
		m.skipTime()
	}
	return nil
}

func (m *Machine) here() cpu.Address {
	return cpu.Address{Segment: m.cpu.Reg(cpu.CS), Offset: m.cpu.IP}
}

func (m *Machine) pointer(segment, offset cpu.Reg16) cpu.Address {
	return cpu.Address{Segment: m.cpu.Reg(segment), Offset: m.cpu.Reg(offset)}
}

func plus(at cpu.Address, offset int) cpu.Address {
	at.Offset += uint16(offset)
	return at
}
