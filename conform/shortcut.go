package conform

import (
	"com86/conform/internal/graph"
	"com86/emu"
)

// shortcuts keeps moves typed ahead apart from the rest of a search. They get to
// states and to code before single steps do, which would lengthen
// counterexamples, and would aim the probes at the wrong state.
type shortcuts[S comparable] struct {
	typeAhead []*player[S] // one for each worker, with a coverage of their own; they also retrace paths, which may hold shortcuts
	arrivals  []arrival[S]
}

// arrival is a state that a shortcut has reached before the search did.
type arrival[S comparable] struct {
	reached key[S]
	edge    graph.Edge
}

func (x *explorer[S]) tryShortcut(worker int, from *emu.Snapshot, step *Step[S], edge graph.Edge, result *expansion[S]) error {
	p := x.typeAhead[worker]
	p.coverage.Stamp = max(x.phase, typingAhead).stamp(edge)
	reached, isNew, err := x.arrive(p, from, step, edge, result)
	if isNew {
		result.ahead = append(result.ahead, arrival[S]{reached, edge})
	}
	return err
}

// addArrivals adds the states that only shortcuts reach, once the search has closed.
func (x *explorer[S]) addArrivals() error {
	added := map[key[S]]bool{}
	for _, a := range x.arrivals {
		if x.graph.Has(a.reached) || added[a.reached] {
			continue
		}
		added[a.reached] = true
		if _, err := x.typeAhead[0].follow(x.stepsTo(a.edge)); err != nil {
			return err
		}
		x.graph.Offer(a.reached, a.edge, x.typeAhead[0].machine.Snapshot)
	}
	x.arrivals = nil
	x.graph.AddOffered()
	return nil
}
