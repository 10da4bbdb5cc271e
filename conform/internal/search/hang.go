package search

import (
	"com86/emu"
	"com86/scenario"
)

// A search has little patience at first, since each input that hangs uses it all.
const (
	firstPatience   = 1 << 20
	longestPatience = 300_000_000
)

// confirm lets a suspected hang run on. If it ends after all, the result is the
// patience that it needs. Otherwise that is zero, and the fault gets its loop.
func (s *searcher) confirm(f *fault) (patience uint64, err error) {
	if _, err := s.bench.follow(f.trail); err != nil {
		return 0, err
	}
	f.loop = map[string]bool{}
	for _, suspect := range s.bench.sides {
		if !suspect.outOfSteps() {
			continue
		}
		// A machine of its own covers only what runs from here on, and is fast without the sanitizer.
		runner, err := newSide(s.ctx, suspect.Spec, false, false)
		if err != nil {
			return 0, err
		}
		defer runner.machine.Recycle()
		runner.machine.Restore(suspect.machine.Snapshot())
		before := runner.machine.Steps()
		if err := runner.send(scenario.Resume(), max(longestPatience-s.tools.patience, firstPatience)); err != nil {
			return 0, err
		}
		s.spent.steps += runner.effort / 2 // it is one machine, and a fast one
		if !runner.outOfSteps() && s.tools.patience < longestPatience {
			needed := s.tools.patience + runner.machine.Steps() - before
			return min(4*needed, longestPatience), nil
		}
		f.addLoop(runner, suspect.stop)
	}
	return 0, nil
}

// addLoop notes the instructions that have run, as a stop in the same segment would name them.
func (f *fault) addLoop(runner *side, stop *emu.Stop) {
	at := stop.At
	shift := int(runner.machine.Address(0).Linear()) - int(at.Segment)*paragraph
	for offset, hit := range runner.coverage.Hits {
		if hit.Executed != 0 {
			at.Offset = uint16(offset + shift)
			f.loop[at.String()] = true
		}
	}
}
