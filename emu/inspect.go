package emu

import (
	"com86/emu/cpu"
	"com86/emu/internal/bios"
	"com86/scenario"
)

// State says what the program is doing.
func (m *Machine) State() scenario.State {
	if m.dos.Exited {
		return scenario.Exited
	}
	return m.idle.verdict
}

// Observe describes the machine. The result is valid until the next Send.
func (m *Machine) Observe() *scenario.Observation {
	o := &m.observation
	o.State = m.State()
	o.ExitCode = int(m.dos.ExitCode)
	o.Tones = m.tones
	o.Bells = m.bells
	o.Elapsed = int(m.ticks - m.inputTick)
	x, y := m.bios.Mouse.X, m.bios.Mouse.Y
	o.Pointer = scenario.Pointer{
		X: int(x.Position), Left: int(x.Low), Right: int(x.High),
		Y: int(y.Position), Top: int(y.Low), Bottom: int(y.High),
	}
	m.capture(&o.Frame)
	return o
}

// Registers are as the program left them, even while it is inside a service.
func (m *Machine) Registers() (scenario.Registers, error) { return m.registers(), nil }

func (m *Machine) registers() scenario.Registers {
	c := m.cpu
	r := scenario.Registers{
		AX: c.Reg(cpu.AX), BX: c.Reg(cpu.BX), CX: c.Reg(cpu.CX), DX: c.Reg(cpu.DX),
		SI: c.Reg(cpu.SI), DI: c.Reg(cpu.DI), BP: c.Reg(cpu.BP), SP: c.Reg(cpu.SP),
		CS: c.Reg(cpu.CS), DS: c.Reg(cpu.DS), ES: c.Reg(cpu.ES), SS: c.Reg(cpu.SS),
		IP: c.IP, Flags: c.Flags(),
	}
	if bios.InROM(m.cpu.Here()) {
		back := m.caller.ReturnAddress()
		r.CS, r.IP = back.Segment, back.Offset
		r.SP += bios.FrameSize
		r.Flags = m.caller.ReturnFlags()
	}
	return r
}

// ReadMemory fills a slice from an address. Offsets wrap within the segment.
func (m *Machine) ReadMemory(segment, offset uint16, into []byte) error {
	at := cpu.Address{Segment: segment, Offset: offset}
	for i := range into {
		into[i] = m.cpu.Peek(at.Plus(i))
	}
	return nil
}

// Asked counts how often a program has turned to inputs other than keys. Like
// [Machine.Steps], the counts run on when a snapshot is restored.
type Asked struct {
	// Mouse counts calls of the driver.
	Mouse uint64
	// Clock counts looks at the time, by a service, by the timer's port, or by
	// having hooked the timer. Reads of the tick count in memory are seen only
	// by a machine with the sanitizer, coverage or another observer.
	Clock uint64
	// KeyFlags counts looks at the shift state and at the note of a Ctrl+Break,
	// by a service or, likewise, in memory.
	KeyFlags uint64
	// Date counts looks at the date, which also count as looks at the clock.
	Date uint64
}

// Plus adds two counts.
func (a Asked) Plus(b Asked) Asked {
	return Asked{a.Mouse + b.Mouse, a.Clock + b.Clock, a.KeyFlags + b.KeyFlags, a.Date + b.Date}
}

// Minus is what has been asked since an earlier count.
func (a Asked) Minus(b Asked) Asked {
	return Asked{a.Mouse - b.Mouse, a.Clock - b.Clock, a.KeyFlags - b.KeyFlags, a.Date - b.Date}
}

// Asked says what the program has shown an interest in.
func (m *Machine) Asked() Asked {
	asked := m.asked
	asked.Date = m.bios.DateReads
	return asked
}

// Output is all that the program has printed.
func (m *Machine) Output() *scenario.Transcript { return &m.output }

// Inspect never fails.
func (m *Machine) Inspect() (scenario.Inspection, error) {
	return scenario.Inspection{Steps: m.Steps(), Tweak: m.Tweak()}, nil
}

// WatchTicks has a function called at each tick, before [Options.OnTick].
func (m *Machine) WatchTicks(watch func()) bool {
	m.watchTicks = watch
	return true
}
