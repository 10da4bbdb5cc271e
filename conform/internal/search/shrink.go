package search

import (
	"slices"

	"com86/internal/result"
	"com86/scenario"
)

// shrinker makes the input of a fault as short and as simple as it can.
type shrinker struct {
	*searcher
	harness *harness
	target  *fault
	steps   []step
	end     work // the harness's, at which it gives up
	err     error
}

// shrink returns steps that lead to a fault.
func (s *searcher) shrink(r *harness, target *fault) ([]step, error) {
	k := &shrinker{searcher: s, harness: r, target: target, steps: target.path.since(s.root)}
	k.end = r.work().plus(work{inputs: 2_000_000, steps: 400_000_000}.over(len(s.faults) + 1))
	if s.Template != nil {
		k.shrinkFilling()
		return k.steps, k.err
	}
	k.dropResets()
	for k.cut() || k.simplify() {
	}
	k.dropResets()
	return k.steps, k.err
}

func (k *shrinker) exhausted() bool { return k.err != nil || k.harness.work().exceeds(k.end) }

// adopt takes other steps if they lead to the same fault.
func (k *shrinker) adopt(steps []step) bool {
	if k.exhausted() {
		return false
	}
	var taken int
	var f *fault
	taken, f, k.err = k.harness.play(k.harness.loaded, steps)
	if f == nil || !k.isTarget(f) {
		return false
	}
	k.steps = steps[:taken]
	return true
}

// isTarget takes any difference for the one that was found, but for a hang that may be none.
func (k *shrinker) isTarget(f *fault) bool {
	return f.kind == result.Difference && k.target.kind == result.Difference && !f.suspect || f.repeats(k.target)
}

// dropResets leaves out the resets, unless the fault depends on it.
func (k *shrinker) dropResets() {
	steps := slices.Clone(k.steps)
	for i := range steps {
		steps[i].noReset = true
	}
	k.adopt(steps)
}

// cut removes runs of steps, from long ones to single ones. The opening stays.
func (k *shrinker) cut() (progress bool) {
	for length := len(k.steps) - 1; length > 0; length = shorter(length) {
		stride := max(length/2, 1)
		for at := 1; at+length <= len(k.steps) && !k.exhausted(); {
			if k.adopt(slices.Concat(k.steps[:at], k.steps[at+length:])) {
				progress = true
			} else {
				at += stride
			}
		}
	}
	return progress
}

// shorter halves a long run, and takes a short one down by one: two or three
// inputs that undo each other can only go together.
func shorter(length int) int {
	if length <= 6 {
		return length - 1
	}
	return max(length/2, 6)
}

// simplify puts simpler steps in place of each.
func (k *shrinker) simplify() (progress bool) {
	for i := 0; i < len(k.steps) && !k.exhausted(); i++ {
		for _, events := range k.simpler(k.steps[i].events) {
			steps := slices.Clone(k.steps)
			steps[i].events = events
			if k.adopt(steps) {
				progress = true
				break
			}
		}
	}
	return progress
}

func (k *shrinker) simpler(events []scenario.Event) (options [][]scenario.Event) {
	for i, event := range events {
		if event.Kind == scenario.HoldEvent {
			return [][]scenario.Event{{scenario.Press(event.Key)}}
		}
		if i > 0 && event.Kind != scenario.ResumeEvent && events[i-1].RunsProgram() {
			options = append(options, events[i:], events[:i])
		}
		for _, others := range k.inPlaceOf(event) {
			options = append(options, slices.Concat(events[:i], others, events[i+1:]))
		}
	}
	return options
}

// inPlaceOf lists what would be simpler than an event, the simplest first.
func (k *shrinker) inPlaceOf(event scenario.Event) (options [][]scenario.Event) {
	switch event.Kind {
	case scenario.KeyEvent:
		return k.inPlaceOfKey(event.Key)
	case scenario.QueueEvent:
		return [][]scenario.Event{{scenario.Press(event.Key)}}
	case scenario.QueueClickEvent:
		event.Kind = scenario.ClickEvent
		return [][]scenario.Event{{event}}
	case scenario.ClockEvent, scenario.WaitEvent:
		options = append(options, nil)
		for less := event.Ticks / 2; less > 0; less /= 2 {
			options = append(options, []scenario.Event{{Kind: event.Kind, Ticks: event.Ticks - less}})
		}
	}
	return options
}

// inPlaceOfKey offers the plain keys that come earlier in the alphabet.
func (k *shrinker) inPlaceOfKey(key scenario.Key) (options [][]scenario.Event) {
	const plainKeys = 12
	for i, other := range k.alphabet.keys {
		otherKey := other.events[0].Key
		if otherKey == key {
			break
		}
		if i < plainKeys || otherKey.Char() == key.Char() && key.Char() != 0 {
			options = append(options, other.events)
		}
	}
	// DOS gives an extended key as two characters, and a reader would rather see two.
	if first := k.alphabet.keys[0].events[0]; key.Char() == 0 && first.Key.Char() != 0 {
		options = append(options, []scenario.Event{first, first})
	}
	return options
}

func (k *shrinker) shrinkFilling() {
	for progress := true; progress && len(k.steps) == 2; {
		progress = false
		for filling := range k.Template.Simpler(k.steps[1].filling) {
			progress = k.adopt([]step{k.steps[0], k.typing(filling)})
			if progress || k.exhausted() {
				break
			}
		}
	}
}
