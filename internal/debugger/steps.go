package debugger

import (
	"context"

	"com86/emu/cpu"
)

// stepFinder is the observer that tells where steps start. It learns of one when
// its instruction has run.
type stepFinder struct {
	*timeline
	found func(start uint64)

	position  uint64      // after the last report
	upcoming  cpu.Address // CS:IP then
	repeat    cpu.Address // the program's last instruction,
	repeating bool        // if it is an unfinished REP
}

// newStepFinder cannot know whether a REP at which the machine stands has begun,
// and takes it for a new step.
func (t *timeline) newStepFinder(found func(start uint64)) *stepFinder {
	return &stepFinder{timeline: t, found: found, position: t.machine.Position(), upcoming: t.machine.CPU().Here()}
}

func (f *stepFinder) Observe(step *cpu.Step) error {
	c := f.machine.CPU()
	start := f.position
	f.position = f.machine.Position()
	f.upcoming = c.Here()
	if step.Length == 0 || inROM(step.At) {
		return nil
	}
	isNew := !f.repeating || step.At != f.repeat
	f.repeat = step.At
	f.repeating = c.Unfinished(step)
	if isNew {
		f.found(start)
	}
	return nil
}

// finish counts an instruction that has stopped the machine before it could be reported.
func (f *stepFinder) finish() {
	stop := f.stop()
	if stop == nil || stop.At != f.upcoming || f.repeating {
		return
	}
	f.found(f.position)
}

// runUp is how far before a position a stepFinder must start, so as to tell a REP
// that goes on there from one that starts. It spans the BIOS's own interrupts.
const runUp = 64

// stepBefore finds the start of the count-th step before a position, counting one
// that is under way. If there are fewer, found is false and the result is the run's start.
func (t *timeline) stepBefore(ctx context.Context, position, count uint64) (start uint64, found bool, err error) {
	for from, to := range stretchesBefore(position) {
		steps, _ := t.countSteps(ctx, from, to, never)
		if steps >= count {
			_, start = t.countSteps(ctx, from, to, steps-count+1)
			return start, true, ctx.Err()
		}
		if ctx.Err() != nil {
			break
		}
		count -= steps
	}
	return 0, false, ctx.Err()
}

// countSteps counts, up to a limit, the steps that start from one position and before another.
func (t *timeline) countSteps(ctx context.Context, from, to, limit uint64) (count, lastStart uint64) {
	t.seek(ctx, from-min(from, runUp), false)
	finder := t.newStepFinder(func(start uint64) {
		if start < from || count == limit {
			return
		}
		count++
		lastStart = start
		if count == limit {
			t.halt()
		}
	})
	t.run(ctx, runOptions{until: to, observers: []cpu.Observer{finder}})
	finder.finish()
	return count, lastStart
}
