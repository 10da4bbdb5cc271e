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

// waysTo lists the steps that lead to each of the first runs.
func (x *explorer[S]) waysTo(hits []emu.Hit) (ways [][]Step[S]) {
	for _, edge := range firstRuns(hits) {
		ways = append(ways, x.stepsTo(edge))
	}
	return ways
}

// tour gives the events of each way.
func (x *explorer[S]) tour(ways [][]Step[S]) (paths [][]scenario.Event, err error) {
	paths = make([][]scenario.Event, len(ways))
	for i := 0; i < len(ways) && err == nil; i++ {
		paths[i], err = x.players[0].follow(ways[i])
	}
	return paths, err
}
