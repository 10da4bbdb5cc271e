package terminal

import (
	"com86/emu"
	"com86/scenario"
)

// holdTicks is how long a key stays down for a program that takes the keyboard's
// interrupt. A terminal never says when a key comes up, but repeats one that is
// held faster than this.
const holdTicks = 3

// unreadTicks is how long a key may lie unread before the program is taken not to read any.
const unreadTicks = 9

// input decides what the program gets next: what the player has done, or a tick.
type input struct {
	machine   *emu.Machine
	queue     []scenario.Event
	drainedAt uint64 // when the program last had no key to read

	held       scenario.Key // zero if none is
	releaseAt  uint64
	tailBefore uint16 // of the BIOS's buffer, before that key went down
}

func (in *input) add(event scenario.Event) { in.queue = append(in.queue, event) }

func (in *input) next() scenario.Event {
	m := in.machine
	if !m.Keys().Pending {
		in.drainedAt = m.Ticks()
	}
	if m.State() == scenario.Busy {
		return scenario.Wait(1)
	}
	in.absorbRepeats()
	if in.held != 0 && (len(in.queue) > 0 || m.Ticks() >= in.releaseAt) {
		release := scenario.Release(in.held)
		in.held = 0
		return release
	}
	if len(in.queue) == 0 {
		return scenario.Wait(1)
	}
	event := in.queue[0]
	if event.Kind == scenario.KeyEvent && in.mayYetTakeKey() {
		return scenario.Wait(1)
	}
	in.queue = in.queue[1:]
	if event.Kind == scenario.KeyEvent {
		return in.press(event.Key)
	}
	return event
}

// mayYetTakeKey reports whether the next key should wait for the last to be read.
func (in *input) mayYetTakeKey() bool {
	m := in.machine
	return m.State() == scenario.Polling && m.Keys().Pending && m.Ticks() < in.drainedAt+unreadTicks
}

func (in *input) press(key scenario.Key) scenario.Event {
	keys := in.machine.Keys()
	if !keys.Hooked && keys.Full {
		return scenario.Wait(1) // a PC loses the key too
	}
	if _, oneKey := key.Stroke(); !keys.Hooked || !oneKey {
		return scenario.Press(key)
	}
	in.held = key
	in.releaseAt = in.machine.Ticks() + holdTicks
	in.tailBefore = keys.Tail
	return scenario.Hold(key)
}

// absorbRepeats keeps a repeated key down for a game in motion. A program that
// waits for keys, or passes them on to the BIOS, may be reading text and gets each one.
func (in *input) absorbRepeats() {
	if in.held == 0 || in.machine.State() == scenario.Waiting || in.machine.Keys().Tail != in.tailBefore {
		return
	}
	for len(in.queue) > 0 && in.queue[0] == scenario.Press(in.held) {
		in.queue = in.queue[1:]
		in.releaseAt = in.machine.Ticks() + holdTicks
	}
}
