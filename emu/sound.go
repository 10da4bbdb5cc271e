package emu

import "com86/scenario"

// hear logs a change from the pitch that the speaker had before.
func (m *Machine) hear(before int) {
	if hz := m.chips.Pitch(); hz != before {
		m.tones = scenario.LogPitch(m.tones, int(m.toneAge), hz)
		m.toneAge = 0
	}
}

// startListening begins the span that an observation's tones, bells and time
// cover. Only a tone that is still sounding carries over.
func (m *Machine) startListening() {
	m.inputTick = m.ticks
	m.bells = 0
	m.tones = scenario.LogPitch(m.tones[:0], 0, m.chips.Pitch())
}
