package search

import (
	"slices"

	"com86/emu"
	"com86/internal/result"
	"com86/scenario"
)

// diagnose keeps to what is certain, unless the program is stopped: what a
// sound program might also do says nothing about a difference.
func (s *searcher) diagnose(events []scenario.Event, t config) (emu.Diagnoses, error) {
	again, err := newSide(s.ctx, s.newest(), t.sanitize, true)
	if err != nil {
		return nil, err
	}
	defer again.machine.Recycle()
	for _, event := range events {
		if err := again.send(event, t.stepLimit); err != nil {
			return nil, err
		}
		if again.stop != nil {
			return again.machine.Diagnose(again.stop), nil
		}
	}
	return slices.DeleteFunc(again.machine.Diagnose(nil), func(d emu.Diagnosis) bool { return !d.Certain }), nil
}

// hasKnownCause reports whether a fault comes of the same mistake as one that is
// known. A program that runs into its data can fail in a new way for each input.
func (s *searcher) hasKnownCause(f *fault) (bool, error) {
	const costOfDiagnosis = 5_000_000 // steps, about
	s.spent.steps += costOfDiagnosis
	var err error
	f.cause, err = s.causeOf(f)
	return f.cause != "" && slices.ContainsFunc(s.faults, func(known *fault) bool { return known.cause == f.cause }), err
}

// causeOf is empty if the fault's own place is all that is known.
func (s *searcher) causeOf(f *fault) (string, error) {
	r, program := s.replayer, s.replayer.sides[0]
	r.recording = true
	defer func() { r.recording = false }()
	if _, _, err := r.play(r.loaded, f.path.parent.since(s.root)); err != nil {
		return "", err
	}
	before := registersOf(program.machine)
	if _, err := r.take(f.path.step); err != nil {
		return "", err
	}
	// Where a program ends up that has lost its way is a matter of chance.
	if f.stop != nil && program.inFile(before.CS, before.IP) && !program.inFile(f.stop.At.Segment, f.stop.At.Offset) {
		return "outside the program", nil
	}
	diagnoses, err := s.diagnose(r.record, s.config)
	for _, d := range slices.Backward(diagnoses) {
		if d.Certain {
			return d.At.String(), err
		}
	}
	return "", err
}

// isFatal reports whether a finding of the sanitizer leaves nothing worth watching behind it.
func (f *fault) isFatal() bool {
	fatal := []emu.Mistake{emu.StackOverflow, emu.ExecutedData, emu.ExecutedNothing, emu.BadReturn, emu.RanOffEnd}
	return f.kind == result.Sanitizer && (f.cause != "" || slices.Contains(fatal, f.stop.Mistake))
}
