package search

import (
	"cmp"
	"slices"

	"com86/emu"
	"com86/scenario"
)

// config is what the search learns about how its programs must be run.
type config struct {
	sanitize bool
	// stepLimit is the steps that an event may take before a hang is suspected.
	stepLimit uint64
}

// harness gives the same events to each program, and judges what they do.
type harness struct {
	config
	sides  []*side
	judge  string
	typing bool // a template
	loaded *saved
	inputs int

	recording bool
	record    []scenario.Event
}

func (s *searcher) newHarness(t config) (*harness, error) {
	r := &harness{config: t, judge: s.Judge, typing: s.Template != nil}
	for i := range s.subjects {
		added, err := newSide(s.ctx, s.subjects[i], t.sanitize, false)
		if err != nil {
			return nil, err
		}
		r.sides = append(r.sides, added)
	}
	if s.comparing() {
		r.sides[0].label, r.sides[1].label = "the old program", "the new program"
	}
	r.loaded = r.save()
	return r, nil
}

// recycle ends the harness's life, and makes the next one cheaper.
func (r *harness) recycle() {
	for _, s := range r.sides {
		s.machine.Recycle()
	}
}

// saved is a harness at one moment. Any harness with the same config may restore it.
type saved struct {
	sides [2]savedSide
	bytes int // an estimate, for the cache
}

func (r *harness) save() *saved {
	state := &saved{}
	for i, s := range r.sides {
		state.sides[i] = s.save()
	}
	return state
}

func (r *harness) restore(state *saved) {
	for i, s := range r.sides {
		s.restore(&state.sides[i])
	}
}

// key stands for a state. Harnesses with equal keys have equal futures.
type key struct {
	machines [2]emu.Fingerprint
	numbers  [2]numberReader
	skews    [2]string
}

// key leaves out the BIOS's key flags as long as no run has looked at them, since
// they would make four states of each. If one does, the search starts again.
func (r *harness) key(known emu.Asked) (k key) {
	for i, s := range r.sides {
		if known.KeyFlags == 0 {
			s.machine.ForgetKeyFlags()
		}
		s.machine.ForgetScratch()
		k.machines[i] = s.machine.Fingerprint()
		k.numbers[i] = s.numbers
		k.skews[i] = s.skew
	}
	return k
}

func (r *harness) asked() (sum emu.Asked) {
	for _, s := range r.sides {
		sum = sum.Plus(s.machine.Asked())
	}
	return sum
}

// work is all that the harness has done since it was built.
func (r *harness) work() work {
	done := work{inputs: r.inputs}
	for _, s := range r.sides {
		done.steps += s.effort
	}
	return done
}

func (r *harness) stamp(stamp uint64) {
	for _, s := range r.sides {
		s.coverage.Stamp = stamp
	}
}

// finished reports whether nothing more can happen.
func (r *harness) finished() bool {
	return !slices.ContainsFunc(r.sides, func(s *side) bool { return !s.exited() && !s.isParked() })
}

func (r *harness) busy() bool {
	return slices.ContainsFunc(r.sides, func(s *side) bool { return s.machine.State() == scenario.Busy })
}

// take plays a step as far as the first fault.
func (r *harness) take(s step) (*fault, error) {
	for _, event := range s.events {
		if r.finished() {
			break
		}
		if f, err := r.deliver(event); f != nil || err != nil {
			return f, err
		}
	}
	if r.judgesAtEnd() && (s.filling != nil || r.finished()) {
		return r.compare(scenario.Resume()), nil
	}
	if s.noReset || r.finished() {
		return nil, nil
	}
	return nil, r.reset(s)
}

// judgesAtEnd reports whether only the sum of what is printed counts, and not
// the key after which each part comes.
func (r *harness) judgesAtEnd() bool { return r.typing && r.judge != JudgeAll && len(r.sides) == 2 }

// longestDelay is how many minutes a program may spend in delays without asking for input.
const longestDelay = 10

// deliver sends an event, and lets the programs run until they take input again.
func (r *harness) deliver(event scenario.Event) (*fault, error) {
	for range longestDelay {
		if err := r.send(event); err != nil {
			return nil, err
		}
		if f := r.stopped(); f != nil || !event.RunsProgram() {
			return f, nil
		}
		if !r.judgesAtEnd() {
			if f := r.compare(event); f != nil {
				return f, nil
			}
		}
		if !r.busy() {
			return r.parked(), nil
		}
		event = scenario.Resume()
	}
	return r.neverAsks(), nil
}

func (r *harness) send(event scenario.Event) error {
	if event.IsInput() {
		r.inputs++
	}
	if r.recording {
		r.record = append(r.record, event)
	}
	for _, s := range r.sides {
		if err := s.send(event, r.stepLimit); err != nil {
			return err
		}
	}
	return nil
}

// reset erases what a step leaves outside the programs.
func (r *harness) reset(after step) error {
	if slices.ContainsFunc(after.events, isClick) {
		if err := r.send(scenario.Park()); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(r.sides, func(s *side) bool { return s.machine.Clock() != 0 }) {
		return r.send(scenario.SetClock(0))
	}
	return nil
}

func isClick(event scenario.Event) bool { return event.Kind == scenario.ClickEvent }

// play takes steps from a state, and returns how many it took up to the first fault.
func (r *harness) play(from *saved, steps []step) (taken int, f *fault, err error) {
	r.restore(from)
	r.record = nil
	for _, s := range steps {
		taken++
		f, err = r.take(s)
		if f != nil || err != nil {
			break
		}
	}
	return taken, f, err
}

// follow brings the harness to the end of a path. Inputs that it repeats do not count.
func (r *harness) follow(t *path) (*fault, error) {
	start := t
	for start.saved == nil && start.parent != nil {
		start = start.parent
	}
	inputs := r.inputs
	_, f, err := r.play(cmp.Or(start.saved, r.loaded), t.since(start))
	r.inputs = inputs
	return f, err
}

// playAnew plays steps from the start on new machines, and shows them to a function before it frees them.
func (s *searcher) playAnew(t config, steps []step, look func(*harness, *fault)) error {
	r, err := s.newHarness(t)
	if err != nil {
		return err
	}
	defer r.recycle()
	_, f, err := r.play(r.loaded, steps)
	look(r, f)
	return err
}
