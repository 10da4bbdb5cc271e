package dosbox

import (
	"com86/dosbox/internal/launcher"
	"com86/scenario"
)

const (
	timerHz = 1193182
	bell    = 0x07
)

// journal follows what the launcher has noted while the program ran.
type journal struct {
	output  scenario.Transcript
	places  uint32 // the latest four of those entries
	speaker speaker
	toneAge int

	// These cover the span since the last key, click or wait began.
	tones          []scenario.Tone
	bells, elapsed int
}

func (j *journal) read(entries []byte) {
	for ; len(entries) >= 2; entries = entries[2:] {
		switch kind, value := entries[0], entries[1]; kind {
		case launcher.PrintEntry, launcher.EchoEntry, launcher.TeletypeEntry, launcher.BlackEntry:
			j.output.Add(value, scenario.Via(kind))
			if value == bell {
				j.bells++
			}
		case launcher.PlaceEntry:
			j.places = j.places<<8 | uint32(value)
		case launcher.VideoEntry:
			j.output.NoteVideoCall(value, uint16(j.places), uint16(j.places>>16))
		case launcher.BellEntry:
			j.bells++
		case launcher.TickEntry:
			j.elapsed++
			j.toneAge++
		default:
			before := j.speaker.hz()
			j.speaker.write(kind, value)
			j.hear(before)
		}
	}
}

func (j *journal) buzz() {
	before := j.speaker.hz()
	j.speaker.count = timerHz / scenario.BuzzHz
	j.speaker.on = true
	j.speaker.once = false
	j.hear(before)
}

// hear logs a change from the pitch that the speaker had before.
func (j *journal) hear(before int) {
	if hz := j.speaker.hz(); hz != before {
		j.tones = scenario.LogPitch(j.tones, j.toneAge, hz)
		j.toneAge = 0
	}
}

// startSpan forgets all but a tone that is still sounding.
func (j *journal) startSpan() {
	j.tones = scenario.LogPitch(nil, 0, j.speaker.hz())
	j.bells = 0
	j.elapsed = 0
}

// speaker is channel 2 of the timer and its gate, as the program has set them.
type speaker struct {
	on     bool
	once   bool   // the mode is one that does not repeat its count, and so has no pitch
	count  uint16 // zero stands for 65,536
	access byte   // which bytes of a count are written
	low    byte
	hasLow bool
}

func newJournal(page scenario.CodePage) journal {
	const beepPeriod = 1320 // as the BIOS leaves the timer
	return journal{speaker: speaker{count: beepPeriod}, output: scenario.Transcript{CodePage: page}}
}

func (s *speaker) hz() int {
	if !s.on || s.once {
		return 0
	}
	period := int(s.count-1) + 1
	return (timerHz + period/2) / period
}

func (s *speaker) write(port, value byte) {
	const gateAndData, channel, latch = 0x03, 2, 0
	const repeatingModes = 0x04 // the bit that modes 2 and 3 have in the control byte
	switch port {
	case launcher.PortSpeaker:
		s.on = value&gateAndData == gateAndData
	case launcher.PortTimerControl:
		if access := value >> 4 & 3; value>>6 == channel && access != latch {
			s.access = access
			s.once = value&repeatingModes == 0
			s.hasLow = false
		}
	case launcher.PortTone:
		s.writeCount(value)
	}
}

func (s *speaker) writeCount(value byte) {
	const lowOnly, highOnly = 1, 2
	switch {
	case s.access == lowOnly:
		s.count = uint16(value)
	case s.access == highOnly:
		s.count = uint16(value) << 8
	case s.hasLow:
		s.count = uint16(value)<<8 | uint16(s.low)
		s.hasLow = false
	default:
		s.low = value
		s.hasLow = true
	}
}
