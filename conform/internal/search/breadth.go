package search

import (
	"errors"
	"fmt"

	"com86/conform/internal/graph"
	"com86/emu"
	"com86/internal/display"
)

// maxStates bounds the memory of the graph.
const maxStates = 400_000

// breadth is the search that can prove: it tries every input in every state.
type breadth struct {
	*searcher
	graph     *graph.Graph[key, *path]
	before    work // what had been spent when it started
	costliest work
}

// searchBreadthFirst runs until the states close, or cannot within the budget.
func (s *searcher) searchBreadthFirst() (restart bool, err error) {
	b := &breadth{searcher: s, graph: graph.New(key{}, s.root), before: s.spent, costliest: work{inputs: len(s.alphabet.keys)}}
	b.unclosed = ""
	for b.graph.Pending() > 0 && !b.settled() {
		done, err := b.expand()
		if err != nil || done.restart {
			return err == nil, err
		}
		if done.cut || b.hopeless() {
			return false, b.giveUp(done.cut)
		}
	}
	return false, nil
}

func (b *breadth) expand() (*batch, error) {
	first := b.graph.Expanded
	count := min(b.graph.Pending(), b.batchSize(b.costliest))
	jobs := b.newBatch(count)
	_, err := b.graph.Expand(b.ctx, b.Workers, count, func(worker, node int) (bool, error) {
		return false, jobs.run(worker, node-first, func(j *job) error { return b.sweep(j, node) })
	})
	if err != nil {
		return nil, err
	}
	b.states = len(b.graph.Nodes) - 1 // a program that has not started is in no state
	err = b.merge(jobs)
	b.costliest = b.costliest.atLeast(jobs.costliest)
	return jobs, err
}

func (b *breadth) sweep(j *job, node int) error {
	begun, err := j.begin(b.graph.Nodes[node].Data)
	if err != nil {
		return err
	}
	if !begun {
		return errors.New("the program does not repeat what it did on the same input, which is a fault of com86")
	}
	w := sweep{job: j, clicks: b.alphabet.clicks, reached: func(t *path, k key) {
		b.graph.Offer(k, graph.EdgeOf(node, len(j.trials)), func() *path { return t })
	}}
	return w.run()
}

// needed estimates what the states would cost that are known, but not yet expanded.
func (b *breadth) needed() work {
	each := b.spent.minus(b.before).over(b.graph.Expanded)
	pending := b.graph.Pending()
	return work{int(min(int64(each.inputs)*int64(pending), int64(b.allowed.inputs))), each.steps * int64(pending)}
}

// hopeless reports whether the rest of the budget is better spent in depth. Even
// so a tenth goes to breadth, which finds the shallow faults for certain.
func (b *breadth) hopeless() bool {
	if b.graph.Pending() == 0 {
		return false
	}
	return b.states > maxStates || b.needed().exceeds(b.left()) && b.spent.minus(b.before).exceeds(b.allowed.over(10))
}

func (b *breadth) giveUp(cut bool) error {
	last := b.graph.Nodes[len(b.graph.Nodes)-1].Data
	b.deepest = last
	limit := b.shortage(b.needed().atLeast(b.costliest))
	if b.states > maxStates {
		limit = "the limit of " + display.Number(maxStates)
	}
	b.unclosed = fmt.Sprintf("%s states were found, and they do not close within %s", display.Number(b.states), limit)
	if b.states == 0 {
		b.unclosed = "starting the program has spent " + limit
	}
	if !cut {
		// The opening is no input, and the states before the next to be expanded have had theirs.
		if sure := b.graph.Nodes[b.graph.Expanded].Data.depth - 1; sure > 0 {
			b.unclosed += fmt.Sprintf("; all sequences of up to %s were tried", display.Count(sure, "input"))
		}
	}
	drift, err := b.drift()
	if drift != "" {
		b.unclosed += ". " + drift
	}
	return err
}

// drift says what varies among a sample of the states.
func (b *breadth) drift() (string, error) {
	const sampleSize = 400
	nodes := b.graph.Nodes[1:]
	newest := b.replayer.sides[len(b.replayer.sides)-1]
	start := b.replayer.work()
	var states []*emu.Snapshot
	for i := 0; i < len(nodes) && b.replayer.work().minus(start).steps < lastStepLimit; i += len(nodes)/sampleSize + 1 {
		if _, err := b.replayer.follow(nodes[i].Data); err != nil {
			return "", err
		}
		states = append(states, newest.machine.Snapshot())
	}
	return Drift(newest.machine, newest.Program.Symbols, states), nil
}
