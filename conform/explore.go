package conform

import (
	"cmp"
	"context"
	"runtime"
	"slices"

	"com86/conform/internal/graph"
	"com86/emu"
)

// Explore checks a program in every state that the model's steps can reach, by
// the screen within its border, the tones and the exit code.
//
// It searches breadth first, so a counterexample is a shortest one. Two states
// are the same only if the model's are equal and the whole machines are. A
// mismatch or a spent budget is the report's Failure; the error is for a
// program that cannot be loaded or a context that has ended.
func Explore[S comparable](ctx context.Context, program Program, model Model[S], options Options) (*Report[S], error) {
	subject, err := options.subject(program)
	if err != nil {
		return nil, err
	}
	x, err := explore(ctx, subject, model, options)
	if err != nil {
		return nil, err
	}
	defer x.close()
	if x.report.Failure == nil {
		x.report.Coverage = x.hits()
		x.report.Tour, err = x.tour(x.waysTo(x.report.Coverage))
	}
	report := x.report // a copy, which does not keep the graph alive
	return &report, err
}

type key[S comparable] struct {
	machine emu.Fingerprint
	state   S
}

// explorer searches with a model as the judge.
type explorer[S comparable] struct {
	model   Model[S]
	options Options
	players []*player[S] // one for each worker
	shortcuts[S]
	graph   *graph.Graph[key[S], *emu.Snapshot] // a node has its snapshot until it is expanded
	report  Report[S]
	counted map[S]struct{} // the positions whose moves are in the report
	phase   phase
	probed  func(graph.Edge) Step[S] // gives the steps from firstProbe on
}

// expansion is what trying some steps from one node has found.
type expansion[S comparable] struct {
	inputs  int
	moves   []Move[S]
	ahead   []arrival[S]
	failure *mismatch
	failed  graph.Edge
}

// explore searches until the states close or something fails.
func explore[S comparable](ctx context.Context, subject Subject, model Model[S], options Options) (*explorer[S], error) {
	options.MaxStates = cmp.Or(options.MaxStates, 200_000)
	x := &explorer[S]{model: model, options: options, counted: map[S]struct{}{}}
	players := make([]*player[S], 2*workerCount(options))
	for i := range players {
		var err error
		if players[i], err = newPlayer(ctx, subject, model, options); err != nil {
			return nil, err
		}
	}
	x.players, x.typeAhead = players[:len(players)/2], players[len(players)/2:]
	first, start := x.players[0], opening(model)
	first.coverage.Stamp = searching.stamp(graph.Opening)
	failure, err := first.take(&start)
	if err != nil {
		return nil, err
	}
	if failure != nil {
		return x, x.fail(graph.Opening, failure)
	}
	root := first.settle(&start)
	x.graph = graph.New(root, first.machine.Snapshot())
	x.report.States = 1
	return x, x.expandAll(ctx)
}

func (x *explorer[S]) everyPlayer() []*player[S] { return slices.Concat(x.players, x.typeAhead) }

func (x *explorer[S]) close() {
	for _, p := range x.everyPlayer() {
		p.machine.Recycle()
	}
}

func workerCount(options Options) int { return cmp.Or(max(options.Workers, 0), runtime.GOMAXPROCS(0)) }

// batchSize is how many nodes the workers expand between two merges.
const batchSize = 1024

// expandAll expands nodes until none is pending or the report has a failure.
func (x *explorer[S]) expandAll(ctx context.Context) error {
	for x.graph.Pending() > 0 && x.report.Failure == nil {
		start := x.graph.Expanded
		expansions := make([]expansion[S], min(x.graph.Pending(), batchSize))
		_, err := x.graph.Expand(ctx, len(x.players), len(expansions), func(worker, node int) (bool, error) {
			result := &expansions[node-start]
			err := x.expand(worker, node, result)
			return result.failure != nil, err
		})
		if err == nil {
			err = x.merge(expansions)
		}
		if err == nil && x.graph.Pending() == 0 && x.report.Failure == nil {
			err = x.addArrivals()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// merge adds a batch to the report, as far as its first failure.
func (x *explorer[S]) merge(expansions []expansion[S]) error {
	for _, e := range expansions {
		x.count(&e)
		x.arrivals = append(x.arrivals, e.ahead...)
		if e.failure != nil {
			return x.fail(e.failed, e.failure)
		}
	}
	x.report.States = len(x.graph.Nodes)
	if x.report.States > x.options.MaxStates {
		return x.failUnclosed()
	}
	if x.options.Progress != nil {
		x.options.Progress(x.report.States, x.report.Inputs)
	}
	return nil
}

func (x *explorer[S]) expand(worker, node int, result *expansion[S]) error {
	from := x.graph.Nodes[node]
	x.graph.Nodes[node].Data = nil
	steps := x.players[worker].stepsFrom(from.Key.state)
	for i := range steps {
		step := &steps[i]
		edge := graph.EdgeOf(node, i)
		var err error
		if step.origin.typesAhead() {
			err = x.tryShortcut(worker, from.Data, step, edge, result)
		} else {
			err = x.try(x.players[worker], from.Data, step, edge, result)
		}
		if err != nil || result.failure != nil {
			return err
		}
		move := Move[S]{from.Key.state, step.last().Next, step.Move}
		if step.Move != 0 && !slices.Contains(result.moves, move) {
			result.moves = append(result.moves, move)
		}
	}
	return nil
}

// try takes one step from a snapshot, and offers the state that it leads to.
func (x *explorer[S]) try(p *player[S], from *emu.Snapshot, step *Step[S], edge graph.Edge, result *expansion[S]) error {
	p.coverage.Stamp = x.phase.stamp(edge)
	reached, isNew, err := x.arrive(p, from, step, edge, result)
	if isNew {
		x.graph.Offer(reached, edge, p.machine.Snapshot)
	}
	return err
}

// arrive takes one step from a snapshot, and reports whether that passes and
// leads to a state that the graph lacks.
func (x *explorer[S]) arrive(p *player[S], from *emu.Snapshot, step *Step[S], edge graph.Edge, result *expansion[S]) (reached key[S], isNew bool, err error) {
	state := x.stateAt(edge.Node())
	p.inputs = 0
	p.restore(from, state)
	known := false
	reached, ok := p.advance(step, func(k key[S]) bool {
		known = edge.Node() >= 0 && k == x.graph.Nodes[edge.Node()].Key || x.graph.Has(k)
		return known
	})
	result.inputs += p.inputs
	if ok {
		return reached, step.goesOn() && !known, nil
	}
	p.restore(from, state)
	result.failure, err = p.take(step)
	result.failed = edge
	if result.failure != nil || err != nil || !step.goesOn() {
		return reached, false, err
	}
	return p.settle(step), true, nil // the step's other right result, which advance does not try
}

// count adds an expansion to the report. Several machines may be in one model
// state; they have the same moves, which count once.
func (x *explorer[S]) count(e *expansion[S]) {
	x.report.Inputs += e.inputs
	if len(e.moves) == 0 {
		return
	}
	if _, ok := x.counted[e.moves[0].From]; !ok {
		x.counted[e.moves[0].From] = struct{}{}
		x.report.Positions++
		x.report.Moves = append(x.report.Moves, e.moves...)
	}
}
