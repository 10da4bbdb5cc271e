package emu

import "com86/scenario"

// speaker is channel 2 of the timer, gated by the low two bits of port 61h.
type speaker struct {
	channel timerChannel
	control byte
}

// mostTones bounds the memory of a program that plays for ever.
const mostTones = 4096

// hz is the pitch, or 0 in silence.
func (s *speaker) hz() int {
	if s.control&3 != 3 {
		return 0
	}
	period := s.channel.period()
	return int((timerHz + period/2) / period)
}

// changeSpeaker applies a change, and logs the tones that it ends and starts.
func (m *Machine) changeSpeaker(change func(*speaker)) {
	before := m.speaker.hz()
	change(&m.speaker)
	if m.speaker.hz() == before {
		return
	}
	tones := m.observation.Tones
	if last := len(tones) - 1; last >= 0 && tones[last].Ticks == scenario.Sounding {
		tones[last].Ticks = int(m.ticks - m.toneStart)
	}
	m.toneStart = m.ticks
	m.logTone()
}

func (m *Machine) logTone() {
	if hz := m.speaker.hz(); hz != 0 && len(m.observation.Tones) < mostTones {
		m.observation.Tones = append(m.observation.Tones, scenario.Tone{Hz: hz, Ticks: scenario.Sounding})
	}
}

// forgetTones keeps only a tone that is still sounding.
func (m *Machine) forgetTones() {
	m.observation.Tones = m.observation.Tones[:0]
	m.logTone()
}
