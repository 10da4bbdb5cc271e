package conform

import (
	"errors"
	"fmt"
	"slices"

	"com86/conform/internal/graph"
	"com86/emu"
	"com86/scenario"
)

func (x *explorer[S]) stateAt(node int) S {
	if node < 0 {
		return x.model.Start()
	}
	return x.graph.Nodes[node].Key.state
}

func (x *explorer[S]) stepOf(edge graph.Edge) Step[S] {
	switch {
	case edge == graph.Opening:
		return opening(x.model)
	case x.probed != nil && edge.Step() >= firstProbe:
		return x.probed(edge)
	}
	return x.model.Steps(x.stateAt(edge.Node()))[edge.Step()]
}

// stepsTo lists the steps from the opening up to and including an edge.
func (x *explorer[S]) stepsTo(edge graph.Edge) []Step[S] {
	steps := []Step[S]{x.stepOf(edge)}
	for edge.Node() >= 0 {
		edge = x.graph.Nodes[edge.Node()].From
		steps = append(steps, x.stepOf(edge))
	}
	slices.Reverse(steps)
	return steps
}

func (x *explorer[S]) fail(edge graph.Edge, failure *mismatch) (err error) {
	x.report.Failure, err = x.players[0].counterexample(x.stepsTo(edge), failure)
	return err
}

var errUnrepeatable = errors.New("a path that has passed now fails: the model's methods must depend on their arguments only")

// follow takes a player along steps that have passed.
func (p *player[S]) follow(steps []Step[S]) ([]scenario.Event, error) {
	p.coverage.Stamp = uint64(retracing)
	path, failure, err := p.replay(steps, resetAll)
	if failure != nil {
		return nil, fmt.Errorf("%w (%s)", errUnrepeatable, failure.Reason)
	}
	return path, err
}

// reach takes a player to a node, or to before the opening.
func (x *explorer[S]) reach(p *player[S], node int) (*emu.Snapshot, error) {
	p.coverage.Stamp = uint64(retracing)
	snapshot := p.loaded
	if node >= 0 {
		snapshot = x.graph.Nodes[node].Data
	}
	if snapshot != nil {
		p.restore(snapshot, x.stateAt(node))
		return snapshot, nil
	}
	_, err := p.follow(x.stepsTo(x.graph.Nodes[node].From))
	return p.machine.Snapshot(), err
}
