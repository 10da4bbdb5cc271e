package emu

import "com86/emu/internal/chip"

// This file does the counting for the timer chip, and serves the other ports that tell the time.

func (m *Machine) clockChannel() *chip.TimerChannel {
	return &m.chips.Timer.Channels[chip.ClockChannel]
}

// runTimer raises the timer's line if its count has run out.
func (m *Machine) runTimer() {
	if m.timerLeft > 0 {
		return
	}
	channel := m.clockChannel()
	if channel.Repeats() || !m.timerSpent {
		m.chips.Interrupts.Raise(chip.TimerLine)
	}
	m.timerSpent = !channel.Repeats()
	m.timerLeft = channel.Period()
	if m.timerSpent {
		m.timerLeft = chip.ClocksPerTick // it counts on from zero
	}
}

// timerClocksLeft is the time to the end of a channel's count. The channels that
// do not interrupt are taken to start with each tick, unless they count once.
func (m *Machine) timerClocksLeft(number int) uint32 {
	channel := &m.chips.Timer.Channels[number]
	switch {
	case number == chip.ClockChannel:
		return m.timerLeft - min(m.timerLeft, m.intoSlice())
	case number == chip.SpeakerChannel && !channel.Repeats():
		return m.oneShotLeft - min(m.oneShotLeft, m.intoSlice())
	}
	return channel.Period() - m.intoTick()%channel.Period()
}

func (m *Machine) readTimer(number int) byte {
	m.lookAtClock()
	return m.chips.Timer.Channels[number].Read(m.timerClocksLeft(number))
}

func (m *Machine) writeTimer(number int, value byte) {
	channel := &m.chips.Timer.Channels[number]
	restarts := channel.Write(value)
	switch {
	case !restarts:
	case number == chip.ClockChannel:
		// The clocks that this slice has taken are yet to be subtracted.
		m.timerLeft = channel.Period() + m.intoSlice()
		m.timerSpent = false
		m.cpu.Pause()
	case number == chip.SpeakerChannel && !channel.Repeats():
		m.oneShotLeft = channel.Period() + m.intoSlice()
	}
}

func (m *Machine) controlTimer(value byte) (supported bool) {
	number := int(value >> 6)
	return number < len(m.chips.Timer.Channels) && m.chips.Timer.Control(value, m.timerClocksLeft(number))
}

func (m *Machine) readSpeaker() byte {
	m.idle.noteClock()
	return m.chips.ReadSpeaker(m.intoTick(), m.timerClocksLeft(chip.SpeakerChannel))
}

func (m *Machine) readCalendar() byte {
	m.lookAtClock()
	if m.chips.Calendar.DateSelected() {
		m.bios.DateReads++
	}
	return m.chips.Calendar.Read(m.bios.Now())
}

// readVideoStatus counts as a delay, since that is what waiting for the retrace is.
func (m *Machine) readVideoStatus() byte {
	m.idle.noteClock()
	m.limitDelay()
	return m.chips.Video.Status(m.framePhase + m.intoTick())
}

// lookAtClock notes that the program has been told the time.
func (m *Machine) lookAtClock() {
	m.asked.Clock++
	m.idle.noteClock()
}
