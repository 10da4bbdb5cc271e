package conform

import (
	"cmp"
	"maps"
	"slices"

	"com86/conform/internal/graph"
	"com86/emu"
	"com86/scenario"
)

// A search stamps its coverage with the edge that first ran each instruction.

// phase is part of a coverage stamp, above the edge, so that stamps only grow.
type phase uint64

const (
	searching   phase = iota << phaseShift
	typingAhead       // during the search, with keys typed ahead
	probing
	searchingOn // from the states that only probes have reached
	retracing   // steps that have been taken before

	phaseShift = 60
)

func phaseOf(stamp uint64) phase          { return phase(stamp >> phaseShift << phaseShift) }
func edgeOf(stamp uint64) graph.Edge      { return graph.Edge(stamp - uint64(phaseOf(stamp))) }
func (p phase) stamp(e graph.Edge) uint64 { return uint64(p) | uint64(e) }

// hits merges the workers' coverage. Keys typed ahead get the credit only for
// what nothing else has run.
func (x *explorer[S]) hits() []emu.Hit {
	hits := hitsOf(x.players)
	for i, typed := range hitsOf(x.typeAhead) {
		hit := &hits[i]
		hit.Executed = cmp.Or(hit.Executed, typed.Executed)
		hit.Taken = cmp.Or(hit.Taken, typed.Taken)
		hit.FellThrough = cmp.Or(hit.FellThrough, typed.FellThrough)
	}
	return hits
}

func hitsOf[S comparable](players []*player[S]) []emu.Hit {
	if len(players) == 0 {
		return nil
	}
	hits := slices.Clone(players[0].coverage.Hits)
	for _, p := range players[1:] {
		emu.MergeHits(hits, p.coverage.Hits)
	}
	return hits
}

// firstRuns lists the edges of the search that first executed an instruction, or
// first took a branch one way.
func firstRuns(hits []emu.Hit) []graph.Edge {
	edges := map[graph.Edge]bool{}
	for _, hit := range hits {
		for _, stamp := range []uint64{hit.Executed, hit.Taken, hit.FellThrough} {
			if stamp != 0 && phaseOf(stamp) < probing {
				edges[edgeOf(stamp)] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(edges))
}

// tour gives the events that lead to each of some edges.
func (x *explorer[S]) tour(edges []graph.Edge) (paths [][]scenario.Event, err error) {
	for _, edge := range edges {
		path, err := x.players[0].follow(x.stepsTo(edge))
		if err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	return paths, nil
}
