package chip

// Timer is the programming interface of the 8253. Channel 0 interrupts, and
// channel 2 drives the speaker. The machine does the counting, so that a timer
// stays the same value while time passes.
type Timer struct {
	Channels [3]TimerChannel
}

// The channels that the PC uses.
const (
	ClockChannel   = 0
	RefreshChannel = 1
	SpeakerChannel = 2
)

// refreshPeriod is that of channel 1, which refreshes memory every 15 microseconds.
const refreshPeriod = 18

// beepPeriod is that of channel 2, which the BIOS has used for its beep: 904 Hz.
const beepPeriod = 1320

// NewTimer is a timer as the BIOS leaves it.
func NewTimer() Timer {
	return Timer{Channels: [3]TimerChannel{
		RefreshChannel: {reload: refreshPeriod, access: lowOnly, mode: rate},
		SpeakerChannel: {reload: beepPeriod},
	}}
}

// Control is OUT to port 43h. Count is that of the
// channel which the value names. It reports false for decimal counting, for the
// modes that wait for a gate, and for the 8254's read-back.
func (t *Timer) Control(value byte, count uint16) (supported bool) {
	channel := int(value >> 6)
	return channel < len(t.Channels) && t.Channels[channel].control(value, count)
}

// TimerChannel is one counter of the [Timer].
type TimerChannel struct {
	reload    uint16
	access    access
	mode      timerMode
	stopped   bool // a mode has been set, and no count yet
	low       byte // written, and waiting for its high byte
	writeHigh bool
	readHigh  bool
	latched   bool
	latch     uint16
}

// access says which bytes of a count go over the port.
type access uint8

const (
	lowThenHigh access = iota
	lowOnly
	highOnly
)

// timerMode is what a channel does at the end of its count.
type timerMode uint8

const (
	squareWave timerMode = iota // starts again, and counts by twos, once for each half of the wave
	rate                        // starts again
	oneShot                     // signals once
)

// Repeats reports whether the count starts again at its end.
func (t *TimerChannel) Repeats() bool { return t.mode != oneShot }

// Count is the counter's value, with some clocks left to its end.
func (t *TimerChannel) Count(left uint32) uint16 {
	if t.mode == squareWave {
		return uint16(2*left%t.Period()) &^ 1
	}
	return uint16(left)
}

func (t *TimerChannel) output(left uint32) bool {
	switch t.mode {
	case squareWave:
		return left > t.Period()/2
	case oneShot:
		return left == 0 && !t.stopped
	}
	return left != 1
}

// Period is the clocks from one reload to the next.
func (t *TimerChannel) Period() uint32 {
	if t.reload == 0 {
		return ClocksPerTick
	}
	return uint32(t.reload)
}

func (t *TimerChannel) control(value byte, count uint16) (supported bool) {
	const latchCommand, decimal = 0, 0x01
	field := value >> 4 & 3
	if field == latchCommand {
		if !t.latched {
			t.latched = true
			t.latch = count
			t.readHigh = false
		}
		return true
	}
	var mode timerMode
	switch value >> 1 & 7 {
	case 0, 4:
		mode = oneShot
	case 2, 6:
		mode = rate
	case 3, 7:
		mode = squareWave
	default:
		return false
	}
	*t = TimerChannel{reload: t.reload, mode: mode, stopped: true, access: [...]access{1: lowOnly, 2: highOnly, 3: lowThenHigh}[field]}
	return value&decimal == 0
}

// Write is OUT to the channel's port. It reports whether the count starts afresh.
// Otherwise a new period takes effect when the current one ends.
func (t *TimerChannel) Write(value byte) (restarts bool) {
	switch {
	case t.access == lowOnly:
		t.reload = uint16(value)
	case t.access == highOnly:
		t.reload = uint16(value) << 8
	case t.writeHigh:
		t.reload = uint16(value)<<8 | uint16(t.low)
		t.low = 0
		t.writeHigh = false
	default:
		t.low = value
		t.writeHigh = true
		return false
	}
	restarts = t.stopped || !t.Repeats()
	t.stopped = false
	return restarts
}

// Read is IN from the channel's port, at some count. It reports whether that was the count's last byte.
func (t *TimerChannel) Read(count uint16) (value byte, last bool) {
	if t.latched {
		count = t.latch
	}
	if t.access == highOnly || t.readHigh {
		count >>= 8
	}
	t.readHigh = t.access == lowThenHigh && !t.readHigh
	if !t.readHigh {
		t.latched = false
		t.latch = 0
	}
	return byte(count), !t.readHigh
}
