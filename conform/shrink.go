package conform

import (
	"slices"

	"com86/emu/access"
	"com86/scenario"
)

// inputShrinker needs no model, and so may change the inputs as it likes.
type inputShrinker struct {
	*shrinker[none]
	*hunter
}

func (h *hunter) shrink(k *shrinker[none]) {
	s := inputShrinker{k, h}
	if k.steps = flattened(k.steps); h.template != nil {
		s.shrinkFilling()
		return
	}
	k.adopt(keeping(k.steps, access.Sources))
	for s.cutRuns() || s.simplify() {
	}
	k.adopt(keeping(k.steps, access.Sources))
}

// flattened has a step for each link of a chain, with the values of sources as its events.
func flattened(steps []Step[none]) (flat []Step[none]) {
	for _, step := range steps {
		for link := &step; link != nil; link = link.Then {
			plain := Step[none]{Events: link.appendEvents(nil), given: link.given.only(link.given.sources & access.Arguments), keeps: step.keeps, filling: link.filling}
			if link.Then != nil {
				plain.keeps = access.Sources
			}
			flat = append(flat, plain)
		}
	}
	return flat
}

// cutRuns removes runs of steps, from long ones to single ones. The opening stays.
func (k inputShrinker) cutRuns() (progress bool) {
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
func (k inputShrinker) simplify() (progress bool) {
	for i := 0; i < len(k.steps) && !k.exhausted(); i++ {
		for _, events := range k.simpler(k.steps[i].Events) {
			steps := slices.Clone(k.steps)
			steps[i].Events = events
			if slices.ContainsFunc(events, scenario.Event.RunsProgram) && k.adopt(steps) {
				progress = true
				break
			}
		}
	}
	return progress
}

func (k inputShrinker) simpler(events []scenario.Event) (options [][]scenario.Event) {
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
func (k inputShrinker) inPlaceOf(event scenario.Event) (options [][]scenario.Event) {
	switch event.Kind {
	case scenario.KeyEvent:
		return k.inPlaceOfKey(event.Key)
	case scenario.QueueEvent:
		return [][]scenario.Event{{scenario.Press(event.Key)}}
	case scenario.QueueClickEvent:
		event.Kind = scenario.ClickEvent
		return [][]scenario.Event{{event}}
	case scenario.MoveEvent:
		options = append(options, nil)
	case scenario.DateEvent:
		options = append(options, nil)
		if date, usual := event.Date(), usualSources.date(); date.Year() != usual.Year() {
			options = append(options, []scenario.Event{scenario.SetDate(usual.Year(), date.Month(), date.Day())})
		}
	case scenario.ShiftEvent:
		options = append(options, nil)
		for rest := event.Ticks; rest != 0; rest &= rest - 1 {
			options = append(options, []scenario.Event{scenario.SetShift(uint16(event.Ticks &^ (rest & -rest)))})
		}
	case scenario.ClockEvent, scenario.TimerEvent, scenario.WaitEvent:
		options = append(options, nil)
		for less := event.Ticks / 2; less > 0; less /= 2 {
			options = append(options, []scenario.Event{{Kind: event.Kind, Ticks: event.Ticks - less}})
		}
	}
	return options
}

// inPlaceOfKey offers the plain keys that come earlier in the alphabet.
func (k inputShrinker) inPlaceOfKey(key scenario.Key) (options [][]scenario.Event) {
	const plainKeys = 12
	for i, other := range k.alphabet.keys {
		otherKey := other.Events[0].Key
		if otherKey == key {
			break
		}
		if i < plainKeys || otherKey.Char() == key.Char() && key.Char() != 0 {
			options = append(options, other.Events)
		}
	}
	// DOS gives an extended key as two characters, and a reader would rather see two.
	if first := k.alphabet.keys[0].Events[0]; key.Char() == 0 && first.Key.Char() != 0 {
		options = append(options, []scenario.Event{first, first})
	}
	return options
}

func (k inputShrinker) shrinkFilling() {
	for progress := true; progress && len(k.steps) == 2; {
		progress = false
		for filling := range k.template.Simpler(k.steps[1].filling) {
			progress = k.adopt([]Step[none]{k.steps[0], k.typing(filling)})
			if progress || k.exhausted() {
				break
			}
		}
	}
}
