package search

import (
	"com86/emu"
	"com86/scenario"
)

// The step limit starts low, since each input that hangs uses it all.
const (
	firstStepLimit = 1 << 20
	lastStepLimit  = 300_000_000
)

// confirm lets a suspected hang run on. If it ends after all, the result is the
// step limit that it needs. Otherwise that is zero, and the fault gets its loop.
func (s *searcher) confirm(f *fault) (stepLimit uint64, err error) {
	if _, err := s.replayer.follow(f.path); err != nil {
		return 0, err
	}
	f.loop = map[string]bool{}
	for _, suspect := range s.replayer.sides {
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
		if err := runner.send(scenario.Resume(), max(lastStepLimit-s.config.stepLimit, firstStepLimit)); err != nil {
			return 0, err
		}
		s.spent.steps += runner.effort / 2 // it is one machine, and a fast one
		if !runner.outOfSteps() && s.config.stepLimit < lastStepLimit {
			needed := s.config.stepLimit + runner.machine.Steps() - before
			return min(4*needed, lastStepLimit), nil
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
