package search

import (
	"fmt"
	"slices"

	"com86/emu"
	"com86/internal/display"
	"com86/internal/result"
	"com86/internal/script"
	"com86/scenario"
)

// gap is no finding, but a place past which nothing can be known.
const gap result.Kind = "gap"

// fault is a step that has gone wrong.
type fault struct {
	kind   result.Kind
	reason string
	// place tells it from others of its kind.
	place string
	// stop is set if a machine stopped its program. Of two, it is the newer one's.
	stop *emu.Stop
	// suspect is set while a hang may yet turn out to be a long computation.
	suspect bool
	// checks are lines of script that should show it, the plainest first.
	checks []script.Check

	path   *path
	config config
	cause  string          // where a diagnosis has found the mistake behind it
	loop   map[string]bool // the places that a confirmed hang goes round
}

// byBreak is the place of a difference that is only reported for want of another.
const byBreak = "Ctrl+C"

// settles reports whether a fault is the end of a comparison.
func (f *fault) settles() bool { return f.kind == result.Difference && f.place != byBreak }

// repeats reports whether a fault is one that is known.
func (f *fault) repeats(known *fault) bool {
	return f.kind == known.kind && (f.place == known.place || f.suspect && known.loop[f.place])
}

func (f *fault) isAmong(known []*fault) bool { return slices.ContainsFunc(known, f.repeats) }

// stopped is the fault, if any, of a program that its machine has stopped.
func (r *harness) stopped() *fault {
	first, last := r.sides[0], r.sides[len(r.sides)-1]
	if first.stop == nil && last.stop == nil {
		return nil
	}
	culprit := last
	if last.stop == nil || first.stop != nil && first.stop.Cause == emu.Finding {
		culprit = first
	}
	stop := culprit.stop
	f := &fault{kind: kindOf(stop), reason: stopText(stop), stop: stop, place: stop.At.String()}
	f.suspect = slices.ContainsFunc(r.sides, (*side).outOfSteps)
	switch {
	case first == last:
		f.checks = []script.Check{script.Expect("waiting")}
	case f.kind == result.Sanitizer:
	case first.stop != nil && last.stop != nil:
		f.kind = gap
		f.reason = "after some input both programs stop: " + f.reason
	default:
		survivor := first
		if culprit == first {
			survivor = last
		}
		f.reason = fmt.Sprintf("%s %s, where %s %s: %s", culprit.label, verbs[f.kind], survivor.label, survivor.status(), f.reason)
		f.kind = result.Difference
		f.checks = []script.Check{script.ExpectState(survivor.machine.Observe())}
	}
	return f
}

var verbs = map[result.Kind]string{result.Crash: "crashes", result.Hang: "hangs", gap: "uses something that com86 does not support"}

func kindOf(stop *emu.Stop) result.Kind {
	switch stop.Cause {
	case emu.Finding:
		return result.Sanitizer
	case emu.BudgetSpent:
		return result.Hang
	case emu.Unsupported:
		return gap
	}
	return result.Crash
}

func stopText(stop *emu.Stop) string {
	if stop.Cause != emu.BudgetSpent {
		return stop.Error()
	}
	told := *stop
	told.Reason = fmt.Sprintf("ran %s steps without exiting or waiting for input", display.Number(lastStepLimit))
	return told.Error()
}

func (s *side) outOfSteps() bool { return s.stop != nil && s.stop.Cause == emu.BudgetSpent }

func (s *side) status() string {
	if s.exited() {
		return fmt.Sprint("exits with code ", s.machine.Observe().ExitCode)
	}
	return "is " + s.machine.State().String()
}

// neverAsks is the fault of a program that goes from one delay to the next.
func (r *harness) neverAsks() *fault {
	behaviour := fmt.Sprintf("neither asks for input nor ends in %d minutes", longestDelay)
	return r.stuck(behaviour, func(s *side) bool { return s.machine.State() == scenario.Busy })
}

// parked is the fault, if any, of a program that has come to rest for good.
func (r *harness) parked() *fault {
	first, last := r.sides[0].isParked(), r.sides[len(r.sides)-1].isParked()
	if !first && !last || len(r.sides) == 2 && first && last {
		return nil
	}
	return r.stuck("jumps to itself for ever", (*side).isParked)
}

// stuck is a hang that no machine has stopped. For two programs it is a
// difference if only one of them is stuck.
func (r *harness) stuck(behaviour string, isStuck func(*side) bool) *fault {
	culprit, other := r.sides[len(r.sides)-1], r.sides[0]
	if !isStuck(culprit) {
		culprit, other = other, culprit
	}
	f := &fault{place: culprit.position(), checks: []script.Check{script.ExpectState(other.machine.Observe())}}
	switch {
	case culprit == other:
		f.kind = result.Hang
		f.reason = fmt.Sprintf("the program %s, at %s", behaviour, f.place)
		f.checks = []script.Check{script.Expect("waiting"), script.Expect("exit 0")}
	case isStuck(other):
		f.kind = gap
		f.reason = "after some input each program " + behaviour
	default:
		f.kind = result.Difference
		f.reason = fmt.Sprintf("%s %s, at %s, where %s %s", culprit.label, behaviour, f.place, other.label, other.status())
	}
	return f
}
