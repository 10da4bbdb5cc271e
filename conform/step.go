package conform

import (
	"slices"

	"com86/scenario"
)

// Step is an input and its expected result.
//
// So that the past does not multiply the states, each step is followed by
// [scenario.Park] if it clicked, and by setting the clock to zero. A model
// whose program reads the clock sets it as the first event of a step.
type Step[S comparable] struct {
	Events []scenario.Event
	Next   S
	// Tones are what the last event should sound.
	Tones []scenario.Tone
	// Move, if not zero, counts the step as a move. Steps from one state that
	// agree in Move and Next are the same move.
	Move int
	// Exits says that the program should end, with the screen of Next.
	Exits    bool
	ExitCode int
	// KeepsClock leaves the clock alone, for a program that is timing something.
	KeepsClock bool
	// Leaf checks the step, but explores no further from it.
	Leaf bool
	// Then, if set, is taken and judged straight after this step, as part of it.
	// The search goes on from the last of such a chain.
	Then *Step[S]

	// The rest is for [Verify] alone.

	// Bells is how often the last event should ring the bell.
	Bells int
	// Ticks is how long the reply to the last event may take.
	Ticks int
	// OtherKeys do the same as the step's key.
	OtherKeys []scenario.Key
	// Area is where else the step's click does the same. It defaults to the
	// character that is clicked.
	Area Area
	// NextAt gives Next at any time of day, for a step whose result depends on the
	// clock. Without it, a step that sets the clock is tried at that time only.
	NextAt func(clock uint32) S

	clock    uint32 // set before the events, as clockUse says
	clockUse clockUse
	origin   condition // under which Verify has made this step of another
	orElse   *Step[S]  // another result that would be right
}

// clockUse says why a step is taken at some time of day.
type clockUse uint8

const (
	clockUnset  clockUse = iota
	clockVaried          // any other time should do as well
	clockNeeded          // Next depends on it
)

// OnKey is the step in which a key leads to a state.
func OnKey[S comparable](key scenario.Key, next S) Step[S] {
	return Step[S]{Events: []scenario.Event{scenario.Press(key)}, Next: next}
}

// OnClick is the step in which a left click anywhere in an area leads to a state.
func OnClick[S comparable](area Area, next S) Step[S] {
	return Step[S]{Events: []scenario.Event{scenario.Click(area.Col, area.Row)}, Next: next, Area: area}
}

// AsMove returns the step with [Step.Move] set.
func (s Step[S]) AsMove(move int) Step[S] {
	s.Move = move
	return s
}

// Exiting returns the step as one that ends the program.
func (s Step[S]) Exiting(code int) Step[S] {
	s.Exits = true
	s.ExitCode = code
	return s
}

// last is the end of the step's chain.
func (s *Step[S]) last() *Step[S] {
	for s.Then != nil {
		s = s.Then
	}
	return s
}

// goesOn reports whether the search continues where the step ends.
func (s *Step[S]) goesOn() bool { return !s.Leaf && !s.last().Leaf && !s.last().Exits }

func (s *Step[S]) setsOwnClock() bool {
	return len(s.Events) > 0 && s.Events[0].Kind == scenario.ClockEvent
}

// inputs are the events but for a first one that sets the clock.
func (s *Step[S]) inputs() []scenario.Event {
	if s.setsOwnClock() {
		return s.Events[1:]
	}
	return s.Events
}

// is reports whether the step is a single event of a kind, at whatever time of day.
func (s *Step[S]) is(kind scenario.EventKind) bool {
	inputs := s.inputs()
	return s.Then == nil && len(inputs) == 1 && inputs[0].Kind == kind
}

// input is the last event.
func (s *Step[S]) input() scenario.Event { return s.Events[len(s.Events)-1] }

// startClock is the time of day at which the step is taken.
func (s *Step[S]) startClock() uint32 {
	if s.setsOwnClock() {
		return s.Events[0].Ticks
	}
	return s.clock
}

// clicks reports whether the step uses the mouse.
func (s *Step[S]) clicks() bool {
	isClick := func(e scenario.Event) bool {
		return e.Kind == scenario.ClickEvent || e.Kind == scenario.QueueClickEvent
	}
	return s != nil && (slices.ContainsFunc(s.Events, isClick) || s.Then.clicks())
}

// moveTo changes the time of day at which the step is taken. It reports false if
// the model does not say what happens then.
func (s *Step[S]) moveTo(clock uint32) bool {
	switch {
	case s.NextAt != nil:
		s.Events = s.inputs()
		s.Next = s.NextAt(clock)
		s.clockUse = clockNeeded
	case s.setsOwnClock() || s.clockUse == clockNeeded:
		return false
	default:
		s.clockUse = clockVaried
	}
	s.clock = clock
	// A program that is timing something has noted the time, so each time of day
	// would be another state.
	s.Leaf = s.Leaf || s.last().KeepsClock && clock != 0
	return true
}
