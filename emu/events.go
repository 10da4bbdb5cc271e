package emu

import (
	"fmt"
	"math"

	"com86/emu/cpu"
	"com86/scenario"
)

const never = math.MaxUint64

// Send delivers an event, and runs the program until it waits for the next one
// or exits. If the machine has to stop the program, the error is a [*Stop].
func (m *Machine) Send(event scenario.Event) error {
	switch event.Kind {
	case scenario.ResumeEvent:
		if m.State() == scenario.Waiting {
			return nil
		}
		return m.settleWithin(event.Patience())
	case scenario.ClockEvent:
		m.setClock(event.Ticks % scenario.TicksPerDay)
		return nil
	case scenario.ParkEvent:
		m.mouse.park()
		return nil
	case scenario.WaitEvent:
		return m.wait(uint64(event.Ticks))
	}

	for m.State() == scenario.Busy {
		if err := m.settle(); err != nil {
			return err
		}
	}
	if m.exited {
		return fmt.Errorf("the program has already exited, with code %d", m.exitCode)
	}
	switch event.Kind {
	case scenario.PokeEvent:
		at := cpu.Address{Segment: m.program.psp, Offset: event.Offset}
		m.cpu.Poke(at, event.Value)
		m.cpu.Mark(at.Linear(), 1, m.options.Sanitize)
	case scenario.BuzzEvent:
		m.changeSpeaker(func(s *speaker) { s.channel.reload, s.control = timerHz/scenario.BuzzHz, s.control|3 })
	case scenario.ClickEvent:
		m.forgetTones()
		return m.click(event)
	default:
		m.forgetTones()
		return m.press(event)
	}
	m.idle.verdict = scenario.Polling // it has yet to notice
	return nil
}

func (m *Machine) press(event scenario.Event) error {
	if m.vector(vectorKeyPress) != m.bootVector(vectorKeyPress) {
		return m.stopped(Unsupported, "unsupported service: the program has hooked INT 09h, and keys arrive only through INT 16h")
	}
	if !m.pushKey(event.Key) {
		return m.stopped(Unsupported, "the keyboard buffer is full: the program is not taking its keys")
	}
	if event.Kind == scenario.QueueEvent {
		m.idle.verdict = scenario.Polling
		return nil
	}
	return m.settle()
}

// settle runs until the program waits, exits, or has spent a minute in delays.
func (m *Machine) settle() error { return m.settleWithin(scenario.TicksPerMinute) }

func (m *Machine) settleWithin(ticksOfDelay uint32) error {
	m.pauseAt, m.delaysUntil = never, m.ticks+uint64(ticksOfDelay)
	return m.run()
}

func (m *Machine) wait(ticks uint64) error {
	m.forgetTones()
	m.pauseAt, m.delaysUntil = m.ticks+ticks, never
	for first := true; !m.exited && (first || m.ticks < m.pauseAt); first = false {
		if m.State() == scenario.Waiting && ticks > 0 {
			m.skipTime()
		}
		if err := m.run(); err != nil {
			return err
		}
	}
	return nil
}

// click holds the button until the program next waits, so that one that only
// looks at the button's state sees it down and then up.
func (m *Machine) click(event scenario.Event) error {
	m.mouse.press(event, m.columns())
	err := m.settle()
	if watched := m.mouse.release(event); watched && err == nil {
		return m.settle()
	}
	return err
}

// Call runs the near routine at an offset in the program until it returns, with
// the registers and memory as they are. It is for testing routines one by one.
func (m *Machine) Call(offset uint16) error {
	c := m.cpu
	ip, cs, verdict := c.IP, c.Reg(cpu.CS), m.idle.verdict
	// The routine returns to an INT 20h, which is the first thing in the PSP of a .COM.
	c.SetReg(cpu.SP, c.Reg(cpu.SP)-2)
	sp := c.Reg(cpu.SP)
	c.PokeWord(m.pointer(cpu.SS, cpu.SP), 0)
	c.Mark(m.pointer(cpu.SS, cpu.SP).Linear(), 2, m.options.Sanitize)
	c.SetReg(cpu.CS, m.program.psp)
	c.IP = offset

	m.calling = true
	err := m.settle()
	returned := !m.calling
	m.calling = false
	switch {
	case err != nil:
		return err
	case !returned:
		return fmt.Errorf("the routine at %04X did not return: the program is %v", offset, m.State())
	}
	m.exited, m.idle.verdict = false, verdict
	c.SetFlags(c.PeekWord(m.stackSlot(savedFlags)))
	c.Mark(m.stackSlot(0).Linear(), interruptFrame, false)
	c.SetReg(cpu.SP, c.Reg(cpu.SP)+interruptFrame)
	c.SetReg(cpu.CS, cs)
	c.IP = ip
	if c.Reg(cpu.SP) != sp+2 {
		return fmt.Errorf("the routine at %04X left the stack unbalanced", offset)
	}
	return nil
}
