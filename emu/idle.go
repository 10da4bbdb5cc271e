package emu

import "com86/scenario"

// idleDetector tells when a program that polls is waiting. The test is exact:
// the whole machine, but for the time, is as it was at an earlier poll, so the
// program would go round the same loop for ever.
type idleDetector struct {
	verdict scenario.State // Busy while the program runs

	recent [8]poll
	count  uint8

	lastPollTick uint64 // plus one, so that zero means none
	lastGap      uint64 // ticks from the poll before that one
	polledTicks  uint8  // ticks in which it has polled without coming to rest
	freeHalts    uint8
	justPolled   bool
}

// poll is the machine at the moment of a poll.
type poll struct {
	fingerprint uint64
	tick        uint32
	forInput    bool
}

const (
	// A program that has polled in this many ticks without resting is animated.
	// From then on it is offered input at its first poll in each tick.
	animatedAfter = 4
	// An idle loop must go round to be recognised, and its HLT would let time
	// pass. So the first few end at once, as if a key's release had woken them.
	freeHalts = 3
)

func (d *idleDetector) resume() {
	if d.verdict != scenario.Busy {
		d.count = 0
	}
	d.verdict = scenario.Busy
}

// tookInput notes that the program is not in an idle loop.
func (d *idleDetector) tookInput() { d.count, d.justPolled = 0, false }

func (d *idleDetector) rest() {
	*d = idleDetector{verdict: scenario.Waiting, freeHalts: freeHalts}
}

func (d *idleDetector) excuseHalt() bool {
	excused := d.justPolled && d.freeHalts > 0
	if d.justPolled = false; excused {
		d.freeHalts--
	}
	return excused
}

// record notes a poll. If it repeats an earlier one, it describes the loop.
func (d *idleDetector) record(p poll) (repeats, pollsInput, sameTick bool) {
	for i := int(d.count) - 1; i >= 0 && !repeats; i-- {
		earlier := d.recent[i]
		pollsInput = pollsInput || earlier.forInput
		repeats, sameTick = earlier.fingerprint == p.fingerprint, earlier.tick == p.tick
	}
	if int(d.count) == len(d.recent) {
		copy(d.recent[:], d.recent[1:])
		d.count--
	}
	d.recent[d.count] = p
	d.count++
	return repeats, pollsInput, sameTick
}

func (m *Machine) thisPoll(forInput bool) poll {
	m.charged += pollCost
	return poll{m.cpu.Fingerprint()[0] ^ m.deviceHash()[0], uint32(m.ticks), forInput}
}

// pauseAtPoll is called before a poll of the keyboard or the mouse is answered.
// If it reports true, the machine has paused, and the poll will be made again.
func (m *Machine) pauseAtPoll() bool {
	d := &m.idle
	d.justPolled = true
	if repeats, _, _ := d.record(m.thisPoll(true)); repeats {
		m.block()
		return true
	}
	if d.lastPollTick == m.ticks+1 {
		return false
	}
	// After an unusual gap, such as the end of a game, the poll may be a flush.
	gap := m.ticks + 1 - d.lastPollTick
	unusual := gap/4 > d.lastGap
	d.lastPollTick, d.lastGap, d.polledTicks = m.ticks+1, gap, min(d.polledTicks+1, animatedAfter)
	if d.polledTicks < animatedAfter || unusual {
		return false
	}
	d.verdict = scenario.Polling
	m.retryService()
	return true
}

// block makes the current service wait for input.
func (m *Machine) block() {
	m.idle.rest()
	m.retryService()
}

// skipAtClockPoll is called before the time is told. In a loop that polls
// nothing else it jumps ahead and reports true; the poll will be made again.
func (m *Machine) skipAtClockPoll() bool {
	repeats, pollsInput, sameTick := m.idle.record(m.thisPoll(false))
	if !repeats || pollsInput || !sameTick {
		return false
	}
	m.idle.count = 0
	m.skipTime()
	m.retryService()
	return true
}

// retryService goes back to the HLT that stands for the current service.
func (m *Machine) retryService() {
	m.cpu.IP--
	m.cpu.EnableInterrupts()
}
