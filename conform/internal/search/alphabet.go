package search

import (
	"fmt"
	"slices"
	"strings"

	"com86/scenario"
)

// alphabet is the single inputs, each list with the simplest first.
type alphabet struct {
	keys, clicks []step
	everyKey     bool
}

// clocks are the times at which an input is tried that makes a program look at
// the clock, besides zero: small counts, carries, and some from all over the day.
var clocks = []uint32{1, 2, 3, 4, 5, 7, 0xFF, 0x1235, 0xFFFF, 0x10000, 0x5A7C6, 0xC0059, 0x14B3E8, scenario.TicksPerDay - 1}

// A wait of a second shows whether time matters at all.
var (
	secondWait = stepOf(scenario.Wait(19))
	otherWaits = []step{stepOf(scenario.Wait(1)), stepOf(scenario.Wait(scenario.TicksPerMinute))}
)

func newAlphabet(keys []scenario.Key, noClicks bool) alphabet {
	a := alphabet{everyKey: len(keys) == 0}
	if a.everyKey {
		keys = everyKey()
	}
	for i, key := range keys {
		if slices.Index(keys, key) == i {
			a.keys = append(a.keys, stepOf(scenario.Press(key)))
		}
	}
	if !noClicks {
		a.clicks = everyClick()
	}
	return a
}

// everyKey is each character of code page 437, and all else that a keyboard can type.
func everyKey() (keys []scenario.Key) {
	for _, char := range []byte("123456789" + "0abcdefghijklmnopqrstuvwxyz\r \x1b") {
		keys = append(keys, scenario.KeyFor(char))
	}
	for char := range 256 {
		keys = append(keys, scenario.KeyFor(byte(char+' ')))
	}
	for code := range 1 << 16 {
		key := scenario.Key(code)
		if _, typed := key.Stroke(); typed && !key.IsShift() {
			keys = append(keys, key)
		}
	}
	// The lock keys stay out: see [sweep.tryLocked].
	return append(keys, scenario.Shift, scenario.RightShift, scenario.Ctrl, scenario.Alt)
}

// everyClick is, for each character, either button on its first pixel and the left one on its last.
func everyClick() []step {
	const last = scenario.CellPixels - 1
	var left, right, corners []step
	for row := range scenario.Rows {
		for col := range scenario.Cols {
			click := scenario.Click(col, row)
			left = append(left, stepOf(click))
			corners = append(corners, stepOf(scenario.ClickPixel(int(click.X)+last, int(click.Y)+last)))
			click.Right = true
			right = append(right, stepOf(click))
		}
	}
	return slices.Concat(left, right, corners)
}

// at is a step with the clock set before it.
func (s step) at(clock uint32) step {
	s.events = append([]scenario.Event{scenario.SetClock(clock)}, s.events...)
	return s
}

// ahead makes one step of two single inputs, so that the program finds both at once.
func ahead(first, second step) step {
	queued := scenario.Queue(first.events[0].Key)
	if isClick(first.events[0]) {
		queued = scenario.QueueClick(first.events[0])
	}
	return stepOf(queued, second.events[0])
}

// tried says in words which inputs the search has given in each state.
func (s *searcher) tried() []string {
	lines := s.triedInputs()
	if s.fillings > 0 && !s.ended && len(s.faults) == 0 {
		lines = append(lines, `NOT the end of a run: after every value more input is awaited. Does the template lack a \n, or a line?`)
	}
	if s.asked.Date > 0 {
		lines = append(lines, "NOT other dates, though the date is read: every run starts on 1 January 2000")
	}
	return lines
}

func (s *searcher) triedInputs() []string {
	if s.Template != nil {
		return s.triedFillings()
	}
	if s.states == 0 && s.asked.Clock > 0 {
		return []string{fmt.Sprintf("none, since no run gets as far as asking for one; it was started at %d clock values and in every hour", len(clocks)+1)}
	}
	if s.states == 0 {
		return []string{"none, since no run gets as far as asking for one"}
	}
	lines := []string{s.alphabet.describeKeys() + ", and some pairs typed ahead"}
	if s.asked.KeyFlags > 0 && s.alphabet.everyKey {
		lines = append(lines, "where the shift state is read: every key, and some clicks, with each lock key on")
	}
	if s.asked.Mouse > 0 && !s.NoClicks {
		lines = append(lines, "where the mouse is read: both buttons on every character, and some pairs in one poll; it is parked after each")
	}
	if s.asked.Clock == 0 {
		return append(lines, "a wait of a second; and of a tick and a minute, where that changed anything")
	}
	return append(lines, "waits of a tick, a second and a minute",
		fmt.Sprintf("%d clock values for the start, keys and waits that read the clock, and for some clicks; every hour for some; it is set to 0 after each", len(clocks)+1))
}

func (a alphabet) describeKeys() string {
	if a.everyKey {
		return fmt.Sprintf("every key (%d)", len(a.keys))
	}
	var names []string
	for _, key := range a.keys {
		names = append(names, key.events[0].Key.String())
	}
	return "the keys " + strings.Join(names, " ")
}
