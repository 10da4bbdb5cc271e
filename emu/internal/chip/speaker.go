package chip

// Speaker is port 61h, whose low two bits connect the timer to the speaker.
type Speaker struct {
	control byte
}

const gateAndData = 0x03

// ReadSpeaker is IN from port 61h, some clocks into a tick, while the speaker's
// channel has some clocks left. Programs time short delays by its two upper bits.
func (b *Board) ReadSpeaker(clocks, left uint32) byte {
	const refresh, timerOutput = 0x10, 0x20
	value := b.Speaker.control
	if clocks/refreshPeriod%2 == 1 {
		value |= refresh
	}
	if b.Timer.Channels[SpeakerChannel].output(left) {
		value |= timerOutput
	}
	return value
}

// Write is OUT to port 61h. It reports whether that clicks the speaker, which makes a sound but no tone.
func (s *Speaker) Write(value byte) (clicks bool) {
	const dataAlone = 0x02
	clicks = s.control&gateAndData == dataAlone && value&gateAndData == 0
	s.control = value & 0x0F
	return clicks
}

// PlaysSamples reports whether each count for the speaker's channel makes a single pulse.
func (b *Board) PlaysSamples() bool {
	return b.Speaker.control&gateAndData == gateAndData && !b.Timer.Channels[SpeakerChannel].Repeats()
}

// Pitch is what the speaker sounds, in Hz, or 0 in silence.
func (b *Board) Pitch() int {
	channel := &b.Timer.Channels[SpeakerChannel]
	if b.Speaker.control&gateAndData != gateAndData || !channel.Repeats() {
		return 0
	}
	period := channel.Period()
	return int((ClockHz + period/2) / period)
}

// Sound switches the speaker on at a pitch.
func (b *Board) Sound(hz int) {
	channel := &b.Timer.Channels[SpeakerChannel]
	channel.mode = squareWave
	channel.reload = uint16(ClockHz / hz)
	b.Speaker.control |= gateAndData
}
