package conform

import (
	"slices"

	"com86/emu"
	"com86/internal/result"
	"com86/scenario"
)

// diagnose keeps to what is certain, unless the program is stopped: what a
// sound program might also do says nothing about a difference.
func (h *hunter) diagnose(events []scenario.Event, args []string, inOld bool, c config) (emu.Diagnoses, error) {
	subject := h.newest()
	if inOld {
		subject = h.subjects[0]
	}
	if args != nil {
		subject.Args = args
	}
	again, err := newSide(h.ctx, subject, c.sanitize, true)
	if err != nil {
		return nil, err
	}
	defer again.machine.Recycle()
	for _, event := range events {
		if err := again.send(event, c.stepLimit); err != nil {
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
func (h *hunter) hasKnownCause(f found[none]) (bool, error) {
	const costOfDiagnosis = 5_000_000 // steps, about
	h.spent.steps += costOfDiagnosis
	err := h.playAnew(h.config, f.path.parent.since(nil), func(p *player[none], _ *fault) (err error) {
		f.cause, err = h.causeOf(f, p)
		return err
	})
	return f.cause != "" && slices.ContainsFunc(h.faults, func(known found[none]) bool { return known.cause == f.cause }), err
}

// causeOf takes a fault's last step. It is empty if the fault's own place is all that is known.
func (h *hunter) causeOf(f found[none], p *player[none]) (string, error) {
	program := p.newest()
	before := registersOf(program.machine)
	if _, err := p.take(&f.path.step); err != nil {
		return "", err
	}
	// Where a program ends up that has lost its way is a matter of chance.
	if f.stop != nil && program.inFile(before.CS, before.IP) && !program.inFile(f.stop.At.Segment, f.stop.At.Offset) {
		return "outside the program", nil
	}
	diagnoses, err := h.diagnose(p.scripted(p.log), p.args, false, h.config)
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
