package conform

import (
	"cmp"
	"fmt"
	"slices"

	"com86/emu"
	"com86/emu/access"
	"com86/internal/result"
	"com86/scenario"
)

// This file takes a closer look at each fault of a search without a model, before it counts.

// The step limit starts low, since each input that hangs uses it all.
const (
	firstStepLimit = 1 << 20
	lastStepLimit  = 300_000_000
)

// admit notes a fault, unless it is known or only shows that another config is needed.
func (h *hunter) admit(f found[none]) (err error) {
	if h.comparing() && f.kind == result.Sanitizer {
		if f.alone && f.stop.Mistake == emu.DrawingUnderPointer { // which leaves marks that no picture here has
			h.count(found[none]{fault: caveatOf("only one of the programs has this fault: " + f.reason)})
		}
		h.reconfigure(config{stepLimit: h.config.stepLimit})
		return nil
	}
	if h.settled || isAmong(f.fault, h.faults) || isAmong(f.fault, h.gaps) || isAmong(f.fault, h.duplicates) {
		return nil
	}
	if !h.comparing() && f.kind != gap {
		if known, err := h.hasKnownCause(f); known || err != nil {
			h.duplicates = append(h.duplicates, f)
			return err
		}
	}
	seen, animates := f, false
	if f.suspect {
		var stepLimit uint64
		if stepLimit, animates, err = h.confirm(f); stepLimit != 0 || err != nil {
			h.reconfigure(config{sanitize: h.config.sanitize, stepLimit: stepLimit})
			return err
		}
	}
	if h.comparing() {
		f, err = h.lookCloser(f)
	} else if animates {
		f.fault = endless()
	}
	if h.count(f); f.kind == gap {
		h.duplicates, h.settled = append(h.duplicates, seen), seen.settles() // or each job would stop at it again
	}
	return err
}

func (h *hunter) count(f found[none]) {
	const mostFindings = 50
	switch {
	case slices.Contains(h.options.Allow, f.kind):
		h.duplicates = append(h.duplicates, f)
	case f.kind == gap && !isAmong(f.fault, h.gaps):
		h.gaps = append(h.gaps, f)
	case f.kind != gap:
		h.faults = append(h.faults, f)
		h.settled = len(h.faults) == mostFindings || f.settles()
		if h.reserved = (work{}); h.heldBySanitizer() {
			h.reserved = h.allowed.over(2)
		}
	}
}

// confirm lets a suspected hang run on. If it ends after all, the result is the step limit that it
// needs. Otherwise that is zero, and the fault gets its loop.
func (h *hunter) confirm(f found[none]) (stepLimit uint64, animates bool, err error) {
	const lastPart = lastStepLimit / 6 // in which a picture must still change
	f.loop = map[string]bool{}
	err = h.playAnew(h.config, f.path.since(nil), func(p *player[none], _ *fault) error {
		for _, suspect := range p.sides {
			if !suspect.outOfSteps() || stepLimit != 0 {
				continue
			}
			// A machine of its own covers only what runs from here on, and is fast without the sanitizer.
			runner, err := newSide(h.ctx, suspect.Subject, false, false)
			if err != nil {
				return err
			}
			defer runner.machine.Recycle()
			runner.machine.Restore(suspect.machine.Snapshot())
			before, watch := runner.machine.Steps(), pictureWatch{machine: runner.machine}
			err = runner.send(scenario.Resume(), max(lastStepLimit-lastPart-min(h.config.stepLimit, lastStepLimit-lastPart), firstStepLimit))
			if watch.start(); err == nil && runner.outOfSteps() {
				rest := uint64(lastPart)
				if runner.stop.Endless { // it has been all the way round by now
					rest = min(rest, runner.machine.Steps()-before+firstStepLimit)
				}
				err = runner.send(scenario.Resume(), rest)
			}
			if err != nil {
				return err
			}
			h.spent.steps += runner.effort / 2 // it is one machine, and a fast one
			if !runner.outOfSteps() && h.config.stepLimit < lastStepLimit {
				stepLimit = min(4*(h.config.stepLimit+runner.machine.Steps()-before), lastStepLimit)
			}
			animates = watch.count > 1
			f.addLoop(runner, suspect.stop)
		}
		return nil
	})
	return stepLimit, animates, err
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

// lookCloser watches two animations for long.
func (h *hunter) lookCloser(f found[none]) (found[none], error) {
	f.config.sanitize, f.config.watchesLong = false, f.kind == gap && (f.suspect || f.place == byPace || f.place == endless().place)
	if f.config.watchesLong {
		err := h.playAnew(f.config, f.path.since(nil), func(_ *player[none], again *fault) error {
			f.fault = cmp.Or(again, f.fault)
			return nil
		})
		if err != nil {
			return f, err
		}
	}
	return h.checkSpeed(f)
}

// checkSpeed clears a difference that comes only of one program getting to a look at the clock sooner: it is gone if computing takes no time.
func (h *hunter) checkSpeed(f found[none]) (found[none], error) {
	if f.kind != result.Difference || f.stop != nil {
		return f, nil //nolint:nilerr // a stop is the program's fault, and no error
	}
	var keepsTime bool
	err := h.playAnew(config{stepLimit: f.config.stepLimit}, f.path.since(nil), func(p *player[none], _ *fault) error {
		computes := p.any(func(s *side) bool { return s.machine.Pace().Computed() >= emu.ClocksPerTick })
		keepsTime = computes && (p.used.Has(access.Clock) || p.any((*side).hooksTimer))
		return nil
	})
	if err != nil || !keepsTime {
		return f, err
	}
	err = h.playAnew(config{stepLimit: f.config.stepLimit, holdsTimer: true, watchesLong: true}, f.path.since(nil), func(_ *player[none], again *fault) error {
		if again == nil || again.kind != result.Difference {
			f.fault = &fault{kind: gap, place: "speed", reason: "the programs read the clock and compute at different speeds; no other difference was seen"}
		}
		return nil
	})
	return f, err
}

// watchOpening follows two animations that take input, for longer than the budget for each input allows.
func (h *hunter) watchOpening() error {
	if !h.comparing() || h.mostStates == 0 {
		return nil
	}
	long := found[none]{path: h.root.then(new(opening(none{}))), config: config{stepLimit: h.config.stepLimit, watchesLong: true}}
	err := h.playAnew(long.config, long.path.since(nil), func(p *player[none], f *fault) error {
		if long.fault = f; f == nil && p.caveat != "" {
			long.fault = caveatOf(p.caveat)
		}
		return nil
	})
	if err == nil && long.fault != nil {
		long, err = h.checkSpeed(long)
		h.count(long)
	}
	return err
}

// findings describes the faults. One whose script does not show it is only a gap.
func (h *hunter) findings() (findings []*Finding, err error) {
	faults := h.faults
	if h.comparing() && len(faults) > 0 {
		faults = faults[len(faults)-1:] // any before it is by Ctrl+C
	}
	for _, f := range faults {
		name, underSanitizer := h.name, f.config.sanitize
		if !h.comparing() {
			name = fmt.Sprintf("%s-%s-%d", h.name, f.kind, len(findings)+1)
		}
		f.config.sanitize = f.kind == result.Sanitizer
		finding, shows, err := h.describe(name, f)
		told := false
		if err == nil && !h.comparing() && !underSanitizer {
			told, err = h.followsFromSanitizerFinding(f.config, finding)
		}
		if err == nil && shows && !told {
			finding.Reason = h.where + finding.Reason
			finding.Diagnoses, err = h.diagnose(finding.Events, finding.Args, finding.InOld, f.config)
			findings = append(findings, finding)
		}
		if err != nil {
			return nil, err
		}
		if !shows {
			h.gaps = append(h.gaps, found[none]{fault: &fault{kind: gap, reason: "no script shows what the search has seen: " + finding.Reason}})
		}
	}
	return findings, nil
}

// followsFromSanitizerFinding reports whether a fault of the second pass comes after
// the same input as a finding of the first, which then says more about its cause.
func (h *hunter) followsFromSanitizerFinding(c config, f *Finding) (follows bool, err error) {
	whole := Step[none]{Events: f.Events, keeps: access.Sources}
	err = h.playAnew(config{sanitize: true, stepLimit: c.stepLimit}, []Step[none]{whole}, func(p *player[none], earlier *fault) error {
		follows = earlier != nil && earlier.kind == result.Sanitizer && isAmong(earlier, h.faults) && p.inputs == whole.inputCount()
		return nil
	})
	return follows, err
}
