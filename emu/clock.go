package emu

import (
	"time"

	"com86/emu/cpu"
	"com86/scenario"
)

// Time is counted in clocks of the timer chip, and a step takes one clock.
const (
	timerHz       = 1193182
	clocksPerTick = 65536
)

// timing is where the machine is between two ticks.
type timing struct {
	tickLeft  uint32 // clocks to the next tick
	timerLeft uint32 // clocks to the next timer interrupt, which is a tick unless reprogrammed
	sleepLeft uint32 // clocks for which INT 15h still waits
	sleeping  bool
	toneStart uint64 // the tick at which the current tone began
}

// timer is channel 0 of the timer chip, and its line of the interrupt controller.
type timer struct {
	channel   timerChannel
	masked    bool
	otherMask byte
	inService bool // until the handler acknowledges
	pending   bool
	days      uint16 // midnights passed
}

func (m *Machine) untilNextEvent() uint32 {
	next := min(m.tickLeft, m.timerLeft)
	if m.sleepLeft > 0 {
		return min(next, m.sleepLeft)
	}
	return next
}

func (m *Machine) pass(clocks uint32) {
	m.tickLeft -= clocks
	m.timerLeft -= min(clocks, m.timerLeft)
	m.sleepLeft -= min(clocks, m.sleepLeft)
}

// skipTime jumps to the next event in time.
func (m *Machine) skipTime() {
	m.charged += serviceCost
	m.pass(m.untilNextEvent())
	if m.ticks >= m.delaysUntil {
		m.pauseAt = m.ticks
	}
}

// rewindTick puts a waiting program at the start of its tick, so that how long
// it took to get there is not part of its state.
func (m *Machine) rewindTick() {
	if m.timer.channel.period() == clocksPerTick {
		m.tickLeft, m.timerLeft = clocksPerTick, clocksPerTick
	}
}

func (m *Machine) tick() error {
	m.ticks++
	m.tickLeft = clocksPerTick
	if m.options.OnTick != nil {
		if err := m.options.OnTick(); err != nil {
			return err
		}
	}
	return m.ctx.Err()
}

func (m *Machine) raiseTimerInterrupt() {
	t := &m.timer
	if m.timerLeft == 0 {
		m.timerLeft, t.pending = t.channel.period(), true
	}
	if t.pending && !t.masked && !t.inService {
		t.pending, t.inService = false, true
		m.cpu.Request(vectorTimer)
	}
}

// Clock is the BIOS tick count.
func (m *Machine) Clock() uint32 {
	return uint32(m.bdaWord(bdaTicks+2))<<16 | uint32(m.bdaWord(bdaTicks))
}

func (m *Machine) storeClock(ticks uint32) {
	m.setBDAWord(bdaTicks, uint16(ticks))
	m.setBDAWord(bdaTicks+2, uint16(ticks>>16))
}

func (m *Machine) setClock(ticks uint32) {
	m.storeClock(ticks)
	m.setBDA(bdaMidnight, 0)
	m.timer.days = 0
	m.rewindTick()
}

// countTick is the BIOS's handler of the timer interrupt.
func (m *Machine) countTick() {
	ticks := m.Clock() + 1
	if ticks >= scenario.TicksPerDay {
		ticks = 0
		m.setBDA(bdaMidnight, 1)
		m.timer.days++
	}
	m.storeClock(ticks)
}

// timeService is INT 1Ah.
func (m *Machine) timeService() {
	c := m.cpu
	function := c.Reg8(cpu.AH)
	if (function == 0x00 || function == 0x02) && m.skipAtClockPoll() {
		return
	}
	now := m.now()
	switch function {
	case 0x00:
		c.SetReg(cpu.CX, m.bdaWord(bdaTicks+2))
		c.SetReg(cpu.DX, m.bdaWord(bdaTicks))
		c.SetReg8(cpu.AL, m.bda(bdaMidnight))
		m.setBDA(bdaMidnight, 0)
	case 0x01:
		m.storeClock(uint32(c.Reg(cpu.CX))<<16 | uint32(c.Reg(cpu.DX)))
		m.setBDA(bdaMidnight, 0)
	case 0x02:
		c.SetReg(cpu.CX, bcd(now.Hour())<<8|bcd(now.Minute()))
		c.SetReg(cpu.DX, bcd(now.Second())<<8)
		m.returnFlag(cpu.CF, false)
	case 0x04:
		c.SetReg(cpu.CX, bcd(now.Year()/100)<<8|bcd(now.Year()%100))
		c.SetReg(cpu.DX, bcd(int(now.Month()))<<8|bcd(now.Day()))
		m.returnFlag(cpu.CF, false)
	default:
		m.unsupportedFunction(vectorTime)
	}
}

func bcd(n int) uint16 { return uint16(n/10<<4 | n%10) }

// now is the virtual date and time. Every run starts on 1 January 2000.
func (m *Machine) now() time.Time {
	hundredths := uint64(m.Clock()) * clocksPerTick * 100 / timerHz
	return time.Date(2000, 1, 1+int(m.timer.days), 0, 0, 0, 0, time.UTC).Add(time.Duration(hundredths) * 10 * time.Millisecond)
}

func (m *Machine) dosDate() {
	now := m.now()
	m.cpu.SetReg(cpu.CX, uint16(now.Year()))
	m.cpu.SetReg(cpu.DX, uint16(now.Month())<<8|uint16(now.Day()))
	m.cpu.SetReg8(cpu.AL, byte(now.Weekday()))
}

func (m *Machine) dosTime() {
	if !m.skipAtClockPoll() {
		now := m.now()
		m.cpu.SetReg(cpu.CX, uint16(now.Hour()<<8|now.Minute()))
		m.cpu.SetReg(cpu.DX, uint16(now.Second()<<8|now.Nanosecond()/1e7))
	}
}

// systemService is INT 15h, of which there is only the wait for CX:DX microseconds.
func (m *Machine) systemService() {
	if m.cpu.Reg8(cpu.AH) != 0x86 {
		m.unsupportedFunction(vectorSystem)
		return
	}
	if !m.sleeping {
		microseconds := uint64(m.cpu.Reg(cpu.CX))<<16 | uint64(m.cpu.Reg(cpu.DX))
		m.sleepLeft = uint32(min(microseconds*timerHz/1e6, 1<<32-1))
	}
	if m.sleeping = m.sleepLeft > 0; m.sleeping {
		m.skipTime()
		m.retryService()
	} else {
		m.returnFlag(cpu.CF, false)
	}
}
