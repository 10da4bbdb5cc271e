package conform

import (
	"context"
	"slices"

	"com86/conform/internal/graph"
	"com86/scenario"
)

// planClocks probes the last of some steps, in which the program looks at the time.
func (pr *prober[S]) planClocks(ctx context.Context, edge graph.Edge, steps []Step[S]) error {
	node, last := edge.Node(), len(steps)-1
	step := steps[last]
	isTimed := func(node int) bool { return node >= 0 && pr.model.position(pr.stateAt(node)).timed }
	if isTimed(node) {
		var waits []condition
		for ticks := range min(pr.model.position(pr.stateAt(node)).steadyTicks(), scenario.TicksPerMinute) {
			waits = append(waits, condition{kind: afterWaiting, count: ticks + 1})
		}
		pr.add(node, step, waits)
	}
	// While the program is timing something the clock must not jump, so it is set
	// before the step that began the timing.
	for ; isTimed(node); node = pr.graph.Nodes[node].From.Node() {
		last--
		step = chained(steps[last], step)
	}
	varies, gated, err := pr.compareClocks(ctx, node, step, pr.oneWay[edge])
	if gated {
		pr.gatingClocks = append(pr.gatingClocks, condition{kind: atClock, count: int(step.startClock())})
	}
	conditions := clocksAround(step.startClock(), varies)
	if node >= 0 {
		conditions = append(conditions, condition{kind: afterMidnight})
	}
	pr.add(node, step, conditions)
	return err
}

// chained copies a chain, with a step more at its end.
func chained[S comparable](first, then Step[S]) Step[S] {
	if first.Then != nil {
		then = chained(*first.Then, then)
	}
	first.Then = &then
	return first
}

// clocksAround lists each hour's beginning and end, and the clock's high word at
// every value. If asked, it adds the low word at every value.
func clocksAround(clock uint32, everyLowWord bool) (all []condition) {
	const word = 1 << 16
	add := func(ticks int) {
		if ticks >= 0 && ticks < scenario.TicksPerDay {
			all = append(all, condition{kind: atClock, count: ticks})
		}
	}
	high, low := int(clock/word), int(clock%word)
	for hour := range 25 {
		start := hour * scenario.TicksPerDay / 24
		for _, ticks := range []int{hour*word + low, hour*word - 1, hour * word, start - 2, start - 1, start + 1} {
			add(ticks)
		}
	}
	for ticks := 0; ticks < word && everyLowWord; ticks++ {
		add(min(high, scenario.TicksPerDay/word-1)*word + ticks)
	}
	return all
}

// compareClocks takes a step at various times of day, and watches the branches that
// it first ran and that never went the other way. It reports whether what they
// test changes with the time, and whether it takes the right time to reach them.
func (pr *prober[S]) compareClocks(ctx context.Context, node int, step Step[S], branches []int) (varies, gated bool, err error) {
	const samples = 32
	if len(branches) == 0 {
		return false, false, nil
	}
	// A machine of its own leaves the search's coverage as it is.
	p, err := newPlayer(ctx, pr.players[0].subject, pr.explorer.model, pr.options)
	if err != nil {
		return false, false, err
	}
	defer p.machine.Recycle()
	from, err := pr.reach(p, node)
	if err != nil {
		return false, false, err
	}
	// The parity of a comparison changes at once if one side is the clock, but not if both are.
	var tests []uint16
	reached := map[int]bool{}
	stopWatching := p.machine.WatchBranches(branches, func(offset int, tested uint16) {
		reached[offset] = true
		tests = append(tests, tested)
	})
	defer stopWatching()

	var first []uint16
	var pick sampler
	for i := range samples {
		moved := step
		if i > 0 && !moved.moveTo(pick.clock()) {
			break
		}
		p.restore(from, pr.stateAt(node))
		tests = nil
		clear(reached)
		if _, err := p.take(&moved); err != nil {
			return false, false, err
		}
		if i == 0 {
			first = tests
		}
		varies = varies || !slices.Equal(tests, first)
		gated = gated || len(reached) < len(branches)
	}
	return varies, gated, nil
}
