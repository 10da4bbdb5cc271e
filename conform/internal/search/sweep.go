package search

import (
	"slices"

	"com86/emu"
	"com86/scenario"
)

// sweep tries every input from the state at which a job has begun. It works out
// from what the programs do which inputs can matter there.
type sweep struct {
	*job
	here key
	// clicks are those to try if the programs listen to the mouse.
	clicks []step
	// reached is called for each step to another state, with the harness in that state.
	reached func(t *path, k key)
	// telling are single inputs with different effects.
	telling []step
	err     error
}

// effect is what a step has done.
type effect struct {
	key   key // zero if the programs cannot go on
	steps int64
	asked emu.Asked
}

func (w *sweep) run() error {
	if w.from.depth == 0 {
		start := stepOf(scenario.Resume())
		if w.tryAtAllTimes(start).asked.Clock > 0 {
			w.tryAtEveryHour(start)
		}
		return w.err
	}
	w.here = w.harness.key(w.searcher.asked)
	w.tryKeys()
	w.tryWaits()
	w.tryClicks()
	return w.err
}

func (w *sweep) tryOne(s step) effect {
	if w.err != nil || w.stopping() {
		return effect{}
	}
	w.harness.restore(w.origin)
	steps, asked := w.harness.work().steps, w.harness.asked()
	var t *path
	t, w.err = w.try(w.from, s)
	e := effect{steps: w.harness.work().steps - steps, asked: w.harness.asked().Minus(asked)}
	if t == nil {
		return e
	}
	e.key = w.harness.key(w.searcher.asked)
	if e.key != w.here {
		w.reached(t, e.key)
	}
	return e
}

// tryAtAllTimes repeats a step at other times only if the programs have looked
// at the clock. If not, the time can make no difference.
func (w *sweep) tryAtAllTimes(s step) effect {
	e := w.tryOne(s)
	if e.asked.Clock > 0 {
		w.tryAtOtherTimes(s)
	}
	return e
}

func (w *sweep) tryAtOtherTimes(s step) {
	for _, clock := range clocks {
		w.tryOne(s.at(clock))
	}
}

func (w *sweep) tryAtEveryHour(s step) {
	const hours = 24
	for hour := range uint32(hours) {
		const halfHour = scenario.TicksPerDay / hours / 2
		w.tryOne(s.at((2*hour + 1) * halfHour))
	}
}

// tryLocked switches each lock key off again after the step, or it would double the states.
func (w *sweep) tryLocked(s step) {
	for _, lock := range []scenario.Key{scenario.CapsLock, scenario.NumLock, scenario.ScrollLock} {
		press := []scenario.Event{scenario.Press(lock)}
		w.tryOne(stepOf(slices.Concat(press, s.events, press)...))
	}
}

func (w *sweep) tryKeys() {
	var kinds sample
	for _, key := range w.alphabet.keys {
		e := w.tryAtAllTimes(key)
		if kinds.consider(key, e) && e.asked.Clock > 0 {
			w.tryAtEveryHour(key)
		}
		if e.asked.KeyFlags > 0 && w.alphabet.everyKey {
			w.tryLocked(key)
		}
	}
	w.tryPairs(kinds.steps)
}

func (w *sweep) tryWaits() {
	e := w.tryAtAllTimes(secondWait)
	if e.key == w.here && e.asked.Clock == 0 && w.searcher.asked.Clock == 0 {
		return
	}
	for _, wait := range otherWaits {
		w.tryOne(wait)
	}
}

// tryClicks stops after the first click if that makes the programs ask nothing
// of the mouse. They then cannot tell it from any other.
func (w *sweep) tryClicks() {
	var kinds sample
	for i, click := range w.clicks {
		e := w.tryOne(click)
		if i == 0 && e.asked.Mouse == 0 {
			return
		}
		if !kinds.consider(click, e) {
			continue
		}
		if e.asked.Clock > 0 {
			w.tryAtOtherTimes(click)
			w.tryAtEveryHour(click)
		}
		if e.asked.KeyFlags > 0 && w.alphabet.everyKey {
			w.tryLocked(click)
		}
	}
	w.tryPairs(kinds.steps)
}

func (w *sweep) tryPairs(steps []step) {
	const most = 12
	w.telling = append(w.telling, steps...)
	steps = steps[:min(len(steps), most)]
	for _, first := range steps {
		for _, second := range steps {
			w.tryOne(ahead(first, second))
		}
	}
}

// sample picks a few inputs for each way through the code, which the count of
// instructions tells apart well enough.
type sample struct {
	steps []step
	keys  map[int64][]key // by that count
}

func (s *sample) consider(candidate step, e effect) (picked bool) {
	const mostAlike, most = 2, 64
	alike := s.keys[e.steps]
	if len(s.steps) == most || len(alike) == mostAlike || slices.Contains(alike, e.key) {
		return false
	}
	if s.keys == nil {
		s.keys = map[int64][]key{}
	}
	s.keys[e.steps] = append(alike, e.key)
	s.steps = append(s.steps, candidate)
	return true
}
