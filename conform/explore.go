package conform

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"com86/emu"
	"com86/scenario"
)

// Explore checks a program in every state that the model's steps can reach.
//
// It searches breadth first, so a counterexample is a shortest one. Two states
// are the same only if the model's are equal and the whole machines are. A
// mismatch or a spent budget is the report's Failure; the error is for a
// program that cannot be loaded or a context that has ended.
func Explore[S comparable](ctx context.Context, program Program, model Model[S], options Options) (*Report[S], error) {
	x := &explorer[S]{model: model, seen: map[key[S]]struct{}{}, counted: map[S]struct{}{}}
	for range cmp.Or(max(options.Workers, 0), runtime.GOMAXPROCS(0)) {
		p, err := newPlayer(ctx, program, model, options)
		if err != nil {
			return nil, err
		}
		x.players = append(x.players, p)
	}
	if err := x.run(ctx, cmp.Or(options.MaxStates, 200_000), options.Progress); err != nil {
		return nil, err
	}
	return &x.report, nil
}

// edge is a step from a node. Edges are ordered as a single worker would take them.
type edge uint64

const openingEdge edge = 1

func edgeOf(node, step int) edge { return edge(node+1)<<32 | edge(step) }
func (e edge) node() int         { return int(e>>32) - 1 }
func (e edge) step() int         { return int(uint32(e)) }

type key[S comparable] struct {
	machine emu.Fingerprint
	state   S
}

type node[S comparable] struct {
	key[S]
	from     edge
	snapshot *emu.Snapshot // until the node is expanded
}

// expansion is what trying the steps of one node has found.
type expansion[S comparable] struct {
	inputs  int
	moves   []Move[S]
	failure *Failure
	failed  edge
}

type explorer[S comparable] struct {
	model   Model[S]
	players []*player[S]
	nodes   []node[S]
	report  Report[S]
	seen    map[key[S]]struct{} // read by all workers, written between batches
	counted map[S]struct{}      // the positions whose moves are in the report

	mutex sync.Mutex
	found map[key[S]]*node[S] // in the current batch
}

// batchSize is how many nodes the workers expand between two merges.
const batchSize = 1024

func (x *explorer[S]) run(ctx context.Context, maxStates int, progress func(states, inputs int)) (err error) {
	first := x.players[0]
	first.coverage.Stamp = uint64(openingEdge)
	opening := first.opening()
	if failure, err := first.take(opening); failure != nil || err != nil {
		return x.fail(openingEdge, failure, err)
	}
	first.tidy(opening, tidyAll, nil)
	x.add(&node[S]{key[S]{first.machine.Fingerprint(), opening.Next}, openingEdge, first.machine.Snapshot()})

	for next := 0; next < len(x.nodes); {
		end := min(len(x.nodes), next+batchSize)
		expansions, err := x.expandAll(ctx, next, end)
		if err != nil {
			return err
		}
		for i := range expansions {
			if x.count(&expansions[i]); expansions[i].failure != nil {
				return x.fail(expansions[i].failed, expansions[i].failure, nil)
			}
		}
		for _, n := range slices.SortedFunc(maps.Values(x.found), func(a, b *node[S]) int { return cmp.Compare(a.from, b.from) }) {
			x.add(n)
		}
		if len(x.nodes) > maxStates {
			return x.fail(x.nodes[len(x.nodes)-1].from, &Failure{
				Reason: fmt.Sprintf("the state space does not close: the budget of %d states is spent. "+
					"Does the program keep a count, or leave scratch values behind when it waits?", maxStates),
				Unclosed: true, expectation: "expect waiting # this passes, and only shows a way to one state too many",
			}, nil)
		}
		if next = end; progress != nil {
			progress(len(x.nodes), x.report.Inputs)
		}
	}
	return x.planTour()
}

func (x *explorer[S]) add(n *node[S]) {
	x.seen[n.key] = struct{}{}
	x.nodes = append(x.nodes, *n)
	x.report.States++
}

// expandAll expands a range of nodes on all workers. Past a failure they give
// up; up to the first one, the result does not depend on who did what.
func (x *explorer[S]) expandAll(ctx context.Context, start, end int) ([]expansion[S], error) {
	x.found = map[key[S]]*node[S]{}
	expansions := make([]expansion[S], end-start)
	var taken atomic.Int64
	var failed atomic.Bool
	var group errgroup.Group
	for _, p := range x.players {
		group.Go(func() error {
			for !failed.Load() && ctx.Err() == nil {
				i := int(taken.Add(1)) - 1
				if i >= len(expansions) {
					break
				}
				if err := x.expand(p, start+i, &expansions[i]); err != nil || expansions[i].failure != nil {
					failed.Store(true)
					return err
				}
			}
			return ctx.Err()
		})
	}
	return expansions, group.Wait()
}

func (x *explorer[S]) expand(p *player[S], index int, result *expansion[S]) (err error) {
	from := &x.nodes[index]
	p.inputs = 0
	defer func() { result.inputs, from.snapshot = p.inputs, nil }()
	var discarded [2]scenario.Event
	steps := x.model.Steps(from.state)
	for i := range steps {
		step, e := &steps[i], edgeOf(index, i)
		p.coverage.Stamp = uint64(e)
		p.machine.Restore(from.snapshot)
		if result.failure, err = p.take(step); result.failure != nil || err != nil {
			result.failed = e
			return err
		}
		if move := (Move[S]{from.state, step.Next, step.Move}); step.Move != 0 && !slices.Contains(result.moves, move) {
			result.moves = append(result.moves, move)
		}
		if !step.Exits && !step.Leaf {
			p.tidy(step, tidyAll, discarded[:0])
			if k := (key[S]{p.machine.Fingerprint(), step.Next}); k != from.key {
				x.offer(k, e, p.machine)
			}
		}
	}
	return nil
}

// offer notes a state that an edge has reached, unless an earlier edge did.
func (x *explorer[S]) offer(k key[S], e edge, machine *emu.Machine) {
	if _, old := x.seen[k]; old {
		return
	}
	x.mutex.Lock()
	defer x.mutex.Unlock()
	if n, ok := x.found[k]; ok {
		n.from = min(n.from, e)
	} else {
		x.found[k] = &node[S]{k, e, machine.Snapshot()}
	}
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

// stepsTo lists the steps from the start up to and including an edge.
func (x *explorer[S]) stepsTo(e edge) (steps []*Step[S]) {
	for ; e != openingEdge; e = x.nodes[e.node()].from {
		steps = append(steps, &x.model.Steps(x.nodes[e.node()].state)[e.step()])
	}
	slices.Reverse(steps)
	return steps
}

func (x *explorer[S]) fail(e edge, failure *Failure, err error) error {
	if err == nil {
		x.report.Failure, err = x.players[0].counterexample(x.stepsTo(e), failure)
	}
	return err
}

// planTour merges the workers' coverage, whose stamps are the edges that first
// executed each instruction, and takes the paths to those edges.
func (x *explorer[S]) planTour() error {
	hits := slices.Clone(x.players[0].coverage.Hits)
	for _, p := range x.players[1:] {
		for i, hit := range p.coverage.Hits {
			hits[i] = hits[i].Merge(hit)
		}
	}
	x.report.Coverage = hits
	edges := map[uint64]struct{}{}
	for _, hit := range hits {
		edges[hit.Executed], edges[hit.Taken], edges[hit.FellThrough] = struct{}{}, struct{}{}, struct{}{}
	}
	delete(edges, 0)
	for _, e := range slices.Sorted(maps.Keys(edges)) {
		path, _, err := x.players[0].replay(x.stepsTo(edge(e)), tidyAll)
		if err != nil {
			return err
		}
		x.report.Tour = append(x.report.Tour, path)
	}
	return nil
}
