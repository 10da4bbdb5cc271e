package conform

import (
	"cmp"
	"slices"
	"strings"

	"com86/emu"
	"com86/internal/hostfs"
	"com86/internal/script"
	"com86/scenario"
)

// mismatch is a finding that lacks its events and its script.
type mismatch struct {
	Finding
	check script.Check // that notices it
	// A script waits far longer than a search does, so it has to be told of a slow reply or of a spent budget.
	slow      bool
	mayTake   int    // ticks
	mostSteps uint64 // from the start
}

// after completes the finding with the events that lead there.
func (f *mismatch) after(events []scenario.Event, subject Subject) *Finding {
	subject.Setup.Lenient = f.Stop == nil || f.Stop.Cause != emu.Finding // the plain setting, where it will do
	w := script.NewWriter(strings.ToLower(hostfs.Stem(cmp.Or(subject.Program.Name, "program"))), subject.Settings())
	for _, event := range events {
		w.Add(script.Check{Line: event.String()})
	}
	w.Add(f.check)
	if f.slow {
		w.Add(script.Expect("elapsed %d", f.mayTake))
	} else if f.mostSteps > 0 {
		w.Add(script.Expect("steps %d", f.mostSteps))
	}
	f.Events, f.Script = events, w.Script()
	f.Line = len(f.Script.Lines)
	return &f.Finding
}

// counterexample replays steps that are known to fail. It leaves out what the
// failure does not depend on: the resets after each step, and the times of day that were varied.
func (p *player[S]) counterexample(steps []Step[S], known *mismatch) (*Finding, error) {
	candidates := [][]Step[S]{
		joinWaits(withClocksFrom(steps, len(steps))),
		joinWaits(withClocksFrom(steps, len(steps)-1)),
		steps,
	}
	var events []scenario.Event
	for _, candidate := range candidates {
		for level := resetNothing; level <= resetAll; level++ {
			path, again, err := p.replay(candidate, level)
			if err != nil {
				return nil, err
			}
			if again != nil && again.Reason == known.Reason && *again.Want == *known.Want {
				return again.after(path, p.subject), nil // a run from the start has more of the last instructions
			}
			events = path
		}
	}
	return known.after(events, p.subject), nil
}

// withClocksFrom copies steps, without the needless times of day before one of them.
func withClocksFrom[S comparable](steps []Step[S], first int) []Step[S] {
	steps = slices.Clone(steps)
	stillZero := true
	for i := range steps[:first] {
		step := &steps[i]
		if step.clockUse == clockVaried || stillZero && step.NextAt != nil && step.Then == nil && step.NextAt(0) == step.Next {
			step.clockUse = clockUnset
		}
		stillZero = stillZero && step.clockUse == clockUnset && !step.setsOwnClock() && !step.is(scenario.WaitEvent) && step.Then == nil && step.Ticks == 0
	}
	return steps
}

// joinWaits makes one step of each run of the single ticks that Verify adds.
func joinWaits[S comparable](steps []Step[S]) (joined []Step[S]) {
	isTick := func(step *Step[S]) bool {
		return step.origin.kind == otherInput && step.is(scenario.WaitEvent) && step.clockUse == clockUnset
	}
	for _, step := range steps {
		last := len(joined) - 1
		if last >= 0 && isTick(&joined[last]) && isTick(&step) {
			joined[last].Events = []scenario.Event{scenario.Wait(joined[last].input().Ticks + step.input().Ticks)}
		} else {
			joined = append(joined, step)
		}
	}
	return joined
}
