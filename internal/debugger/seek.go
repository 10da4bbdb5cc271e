package debugger

import (
	"context"
	"iter"

	"com86/emu/cpu"
)

// seek goes to just after the instruction that brought the run to a position.
// It reports false if it was interrupted.
func (t *timeline) seek(ctx context.Context, position uint64, followsCalls bool) bool {
	from := t.checkpoints.before(position, followsCalls)
	if m := t.nearby; m != nil && !followsCalls && m.position > from.position && m.position < position {
		from = m
	}
	t.restore(from)
	// The next seek tends to be near this one, so a long replay leaves a checkpoint just before its end.
	const shortReplay = 1 << 11
	if position > from.position+2*shortReplay && t.run(ctx, runOptions{until: position - shortReplay, followsCalls: followsCalls}) == Arrived {
		t.saveCheckpoint()
	}
	return t.run(ctx, runOptions{until: position, followsCalls: followsCalls}) != Interrupted
}

// seekStep goes to just before the instruction that follows a position. That is
// further than seek goes if a hardware interrupt comes between the two.
func (t *timeline) seekStep(ctx context.Context, position uint64, followsCalls bool) bool {
	if !t.seek(ctx, position, followsCalls) {
		return false
	}
	for {
		before := t.now()
		entered, next := false, t.machine.CPU().Here()
		haltAtEntry := cpu.ObserverFunc(func(step *cpu.Step) {
			entered, next = entered || step.Length == 0, step.At
			t.halt()
		})
		t.run(context.WithoutCancel(ctx), runOptions{until: position + 1, followsCalls: followsCalls, observers: []cpu.Observer{haltAtEntry}})
		if !entered || t.machine.Position() != position {
			inputs := t.begun
			if t.restore(before); t.machine.CPU().Here() != next && inputs > t.begun { // a script's call has moved the processor
				t.run(context.WithoutCancel(ctx), runOptions{until: position, inputs: inputs, followsCalls: followsCalls})
			}
			return true
		}
	}
}

// stretchesBefore cuts the run up to a position into stretches, latest first.
// They start short, since what is looked for is mostly near.
func stretchesBefore(end uint64) iter.Seq2[uint64, uint64] {
	const shortest, longest = 1 << 10, 1 << 24
	return func(yield func(from, to uint64) bool) {
		for length := uint64(shortest); ; length = min(4*length, longest) {
			from := end - min(end, length)
			if !yield(from, end) || from == 0 {
				return
			}
			end = from
		}
	}
}
