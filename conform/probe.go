package conform

import (
	"cmp"
	"context"
	"slices"

	"com86/conform/internal/graph"
	"com86/emu"
	"com86/scenario"
)

// Trying every key, every length of type-ahead and every time of day with every
// step would never end. But a fault that needs one of them in some position has
// code that tests for the one and for the other, and coverage shows where:
//
//   - If it tests for the position first, some step is the first to get past that
//     test. So each step that first ran some code is probed: it is tried under
//     every condition.
//   - If it tests for the condition first, a probe runs code that the search
//     did not, or a sampled step runs a branch that then never goes the other way.
//     The search is then done again with every step
//     under it.

// probe tries one step from one node under many conditions.
type probe[S comparable] struct {
	at         *position[S]
	step       Step[S]
	conditions []condition
	first      graph.Edge // of the first condition; the others follow
}

// firstProbe is where the numbers of a node's probing steps start.
const firstProbe = 1 << 24

// prober plans and runs the probes of a search that has closed.
type prober[S comparable] struct {
	*explorer[S]
	model  *extendedModel[S]
	probes []probe[S]
	// oneWay has the branches that never went the other way, by their first runs.
	oneWay       map[graph.Edge][]int
	gatingClocks []condition // without which one of those branches was not reached
	swept        int         // counts the states in which every input is tried
}

func newProber[S comparable](x *explorer[S], model *extendedModel[S]) *prober[S] {
	return &prober[S]{explorer: x, model: model, oneWay: map[graph.Edge][]int{}}
}

func (pr *prober[S]) plan(ctx context.Context, hits []emu.Hit, everywhere bool) error {
	for address, hit := range hits {
		if isOneWay(hit) {
			edge := edgeOf(hit.Executed)
			pr.oneWay[edge] = append(pr.oneWay[edge], address)
		}
	}
	sweep := map[int]bool{0: true}
	for _, edge := range firstRuns(hits) {
		sweep[edge.Node()] = true
	}
	for node, n := range pr.graph.Nodes {
		// A step from the start that is no move begins another kind of game.
		if everywhere || sweep[node] || n.From.Node() == 0 && pr.stepOf(n.From).isListedButNoMove() {
			pr.planSweep(node)
		}
	}
	for _, edge := range firstRuns(hits) {
		if err := pr.planStep(ctx, edge); err != nil {
			return err
		}
	}
	slices.SortStableFunc(pr.probes, func(a, b probe[S]) int { return cmp.Compare(a.first, b.first) })
	for i := 1; i < len(pr.probes); i++ {
		before := &pr.probes[i-1]
		pr.probes[i].first = max(pr.probes[i].first, before.first+graph.Edge(len(before.conditions)))
	}
	pr.probed = pr.stepOfProbe
	return nil
}

func isOneWay(hit emu.Hit) bool { return (hit.Taken == 0) != (hit.FellThrough == 0) }

func (s Step[S]) isListedButNoMove() bool { return s.Move == 0 && s.origin.kind == asListed }

func (pr *prober[S]) add(node int, step Step[S], conditions []condition) {
	at := pr.model.sampledPosition(pr.stateAt(node))
	at.timed = at.timed && node >= 0
	pr.probes = append(pr.probes, probe[S]{at, step, conditions, graph.EdgeOf(node, firstProbe)})
}

func (pr *prober[S]) planSweep(node int) {
	if pr.model.skip.OtherInputs {
		return
	}
	events := pr.model.sampledPosition(pr.stateAt(node)).everyInput()
	conditions := make([]condition, len(events))
	for i, event := range events {
		conditions[i] = condition{kind: otherInput, input: event}
	}
	pr.add(node, Step[S]{}, conditions)
	pr.swept++
}

func (pr *prober[S]) planStep(ctx context.Context, edge graph.Edge) error {
	p, steps := pr.typeAhead[0], pr.stepsTo(edge)
	last := len(steps) - 1
	if _, err := pr.reach(p, edge.Node()); err != nil {
		return err
	}
	reads := p.machine.Asked().Clock
	if _, err := p.take(&steps[last]); err != nil {
		return err
	}
	if edge != graph.Opening {
		pr.add(edge.Node(), steps[last], earlyInputs())
	}
	if p.machine.Asked().Clock == reads || pr.model.skip.Time {
		return nil
	}
	return pr.planClocks(ctx, edge, steps)
}

func earlyInputs() []condition {
	const mostClicks = 4
	all := []condition{{kind: pointerMoved}, {kind: pointerFirst}, {kind: pointerLast}, {kind: clickMeanwhile}}
	for count := 1; count < mostClicks; count++ {
		all = append(all, condition{kind: clicksBefore, count: count}, condition{kind: clickRepeated, count: count})
	}
	for count := 2; count <= mostKeys; count++ {
		for _, kind := range []conditionKind{movesBehind, keysBehind, keysBefore} {
			all = append(all, condition{kind: kind, count: count})
		}
	}
	return all
}

func (pr *prober[S]) stepOfProbe(edge graph.Edge) Step[S] {
	i, found := slices.BinarySearchFunc(pr.probes, edge, func(p probe[S], e graph.Edge) int { return cmp.Compare(p.first, e) })
	if !found {
		i--
	}
	probe := &pr.probes[i]
	step, _ := probe.at.under(probe.conditions[edge-probe.first], &probe.step) // it has been taken, so it is possible
	return step
}

// run takes the probes, and then searches on from any new states.
func (pr *prober[S]) run(ctx context.Context) error {
	pr.phase = probing
	results := make([]expansion[S], len(pr.probes))
	_, err := graph.Each(ctx, len(pr.players), len(pr.probes), func(worker, i int) (bool, error) {
		err := pr.take(ctx, worker, &pr.probes[i], &results[i])
		return results[i].failure != nil, err
	})
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(results, func(e expansion[S]) bool { return e.failure != nil }) {
		pr.graph.AddOffered()
	}
	if err := pr.merge(results); err != nil {
		return err
	}
	pr.phase = searchingOn
	return pr.expandAll(ctx)
}

func (pr *prober[S]) take(ctx context.Context, worker int, probe *probe[S], result *expansion[S]) error {
	from, err := pr.reach(pr.typeAhead[worker], probe.first.Node())
	for i := 0; i < len(probe.conditions) && err == nil && result.failure == nil; i++ {
		c, p := probe.conditions[i], pr.players[worker]
		if c.typesAhead() {
			p = pr.typeAhead[worker]
		}
		if step, possible := probe.at.under(c, &probe.step); possible {
			err = cmp.Or(pr.try(p, from, &step, probe.first+graph.Edge(i), result), ctx.Err())
		}
	}
	return err
}

// extraConditions lists the conditions that may hide code, once the probes have run.
func (pr *prober[S]) extraConditions() (found []condition) {
	add := func(c condition) {
		isEverywhere := c.kind == asListed || c.kind == otherInput && c.input == scenario.Wait(1)
		if !isEverywhere && !slices.Contains(found, c) {
			found = append(found, c)
		}
	}
	for _, hit := range pr.hits() {
		for _, stamp := range []uint64{hit.Executed, hit.Taken, hit.FellThrough} {
			if phaseOf(stamp) == typingAhead || phaseOf(stamp) == probing {
				add(pr.stepOf(edgeOf(stamp)).origin)
			}
		}
		if isOneWay(hit) && phaseOf(hit.Executed) == searching {
			add(pr.stepOf(edgeOf(hit.Executed)).origin)
		}
	}
	for _, c := range pr.gatingClocks {
		add(c)
	}
	return found
}
