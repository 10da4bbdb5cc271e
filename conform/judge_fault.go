package conform

import (
	"fmt"
	"slices"

	"com86/emu"
	"com86/internal/display"
	"com86/internal/result"
	"com86/internal/script"
	"com86/scenario"
)

// faultJudge knows what no program should do: crash, hang, or trip the sanitizer.
// Of two programs, it is a difference if only one does.
type faultJudge struct {
	*harness
	// after, if set, judges more after each event that has run the programs, even if that has spent their steps.
	after   func(scenario.Event) (*fault, error)
	watches [2]pictureWatch
}

// pictureWatch sums up the pictures of an event: the screens at its waits and at its ticks.
type pictureWatch struct {
	machine *emu.Machine
	shown   emu.Fingerprint
	since   uint64 // the time waited when that first showed
	waited  uint64 // by the latest look
	// count and sum are of those that have been replaced. The first is left out, unless the program has paused on it.
	count int
	sum   uint64
}

func newFaultJudge(h *harness) *faultJudge {
	j := &faultJudge{harness: h}
	for i, s := range h.sides {
		j.watches[i].machine = s.machine
	}
	return j
}

func (w *pictureWatch) start() {
	waited := w.machine.Pace().Waited
	*w = pictureWatch{machine: w.machine, shown: w.machine.ScreenHash(), since: waited, waited: waited}
	w.machine.WatchScreen(w.look, 0)
}

func (w *pictureWatch) look(bool) {
	if now := w.machine.ScreenHash(); now != w.shown {
		if ticks := (w.waited - w.since) / emu.ClocksPerTick; w.count > 0 || ticks > 0 {
			w.sum = (w.sum^w.shown[0])*1099511628211 + ticks
		}
		w.shown, w.since = now, w.waited
		w.count++
	}
	w.waited = w.machine.Pace().Waited
}

func (j *faultJudge) play(_ none, _ *Step[none], events []scenario.Event, _ func() bool) (*fault, error) {
	for _, event := range events {
		if j.finished() {
			break
		}
		f, err := j.deliver(event)
		if f == nil && err == nil && j.all(func(s *side) bool { return s.machine.Resident() }) {
			f, err = j.startPrompt()
		}
		if f != nil || err != nil {
			return f, err
		}
	}
	return nil, nil
}

// startPrompt lets the handlers of a resident program run.
func (j *faultJudge) startPrompt() (*fault, error) {
	const timer, keyPress, userTimer = 0x08, 0x09, 0x1C
	for _, s := range j.sides {
		if others := slices.DeleteFunc(s.machine.HookedVectors(), func(v byte) bool { return v == timer || v == keyPress || v == userTimer }); len(others) > 0 {
			j.caveat = fmt.Sprintf("the program stays resident and hooks INT %02Xh; what other programs may ask of that was not tried", others[0])
		}
	}
	return j.deliver(scenario.Prompt())
}

// longestDelay is how many minutes a program may spend in delays without asking for input.
const longestDelay = 10

// deliver sends an event, and lets the programs run until they take input again.
func (j *faultJudge) deliver(event scenario.Event) (f *fault, err error) {
	if !event.RunsProgram() {
		err = j.send(event)
		return j.stopped(), err
	}
	start := j.work().steps
	for minute := 1; ; minute, event = minute+1, scenario.Resume() {
		for i := range j.sides {
			j.watches[i].start()
		}
		if err := j.send(event); err != nil {
			return nil, err
		}
		for i := range j.sides {
			j.watches[i].look(false)
		}
		f = j.stopped()
		if j.after != nil && (f == nil || j.watchesLong && j.all((*side).outOfSteps)) {
			more, err := j.after(event)
			if more != nil || err != nil {
				return more, err
			}
		}
		switch animates := j.watches[len(j.sides)-1].count > 2; {
		case f != nil:
			return f, nil
		case !j.any(isBusy):
			return j.parked(), nil
		case animates && j.all(isBusy) && (minute == longestDelay || j.work().steps-start > lastStepLimit/2):
			return endless(), nil
		case minute == longestDelay:
			return j.stuck(fmt.Sprintf("neither asks for input nor ends in %d minutes", longestDelay), isBusy), nil
		}
	}
}

func isBusy(s *side) bool { return s.machine.State() == scenario.Busy }

func endless() *fault {
	return &fault{kind: gap, place: "endless", reason: "an animation runs on without ending or asking for input"}
}

// stopped is the fault, if any, of a program that its machine has stopped.
func (h *harness) stopped() *fault {
	first, last := h.sides[0], h.newest()
	if first.stop == nil && last.stop == nil {
		return nil
	}
	culprit, other := last, first
	if last.stop == nil || first.stop != nil && first.stop.Cause == emu.Finding {
		culprit, other = first, last
	}
	stop := culprit.stop
	f := &fault{kind: kindOf(stop), reason: stopText(stop), stop: stop, place: stop.At.String(), suspect: h.any((*side).outOfSteps)}
	switch {
	case first == last:
		f.checks = []script.Check{script.Expect("waiting")}
	case f.kind == result.Sanitizer:
		f.alone = other.stop == nil
	case other.stop != nil:
		f.kind, f.reason = gap, "after some input both programs stop: "+f.reason
	default:
		f.reason = fmt.Sprintf("%s %s, where %s %s: %s", culprit.label, verbs[f.kind], other.label, other.status(), f.reason)
		f.kind, f.inOld, f.checks = result.Difference, culprit == first, []script.Check{script.ExpectState(other.machine.Observe())}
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
	if stop.Cause != emu.BudgetSpent || stop.Endless {
		return stop.Error()
	}
	told := *stop
	told.Reason = fmt.Sprintf("neither exits nor waits for input within %s steps", display.Number(lastStepLimit))
	return told.Error()
}

// parked is the fault, if any, of a program that has come to rest for good.
func (h *harness) parked() *fault {
	isParked := func(s *side) bool { return s.machine.Parked() }
	if !h.any(isParked) || len(h.sides) == 2 && h.all(isParked) {
		return nil
	}
	return h.stuck("jumps to itself for ever", isParked)
}

// stuck is a hang that no machine has stopped.
func (h *harness) stuck(behaviour string, isStuck func(*side) bool) *fault {
	culprit, other := h.newest(), h.sides[0]
	if !isStuck(culprit) {
		culprit, other = other, culprit
	}
	stop := culprit.machine.Stuck(culprit.label + " " + behaviour)
	f := &fault{kind: result.Hang, reason: stop.Error(), stop: stop, place: stop.At.String(), checks: []script.Check{script.Expect("responsive")}}
	switch {
	case culprit == other:
	case isStuck(other):
		f.kind, f.reason = gap, "after some input each program "+behaviour
	default:
		f.kind, f.inOld = result.Difference, culprit == h.sides[0]
		f.reason += fmt.Sprintf("; %s %s", other.label, other.status())
	}
	return f
}
