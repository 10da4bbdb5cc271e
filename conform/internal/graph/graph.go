// Package graph is a breadth-first search of states on several workers,
// whose result is what a single worker would find.
//
// It knows nothing of machines. The caller tries the steps of a node, decides
// whether each went right, and offers the states that they lead to.
package graph

import (
	"cmp"
	"maps"
	"slices"
	"sync"
)

// Edge is a step from a node. Edges are ordered as a single worker would take them.
type Edge uint64

// EdgeOf is the edge for one of a job's steps.
func EdgeOf(job, step int) Edge { return Edge(job+1)<<32 | Edge(step) }

// Node is a state. Two states with equal keys must have equal futures.
type Node[K, D comparable] struct {
	Key K
	// From is the first edge that reached it.
	From Edge
	// Data is what the caller needs to get back there.
	Data D
}

// Graph holds the states found so far, nearest the start first.
type Graph[K, D comparable] struct {
	Nodes []Node[K, D]
	// Expanded counts the nodes whose steps have been tried. The caller keeps it.
	Expanded int

	seen map[K]struct{} // read by all workers, written between batches

	mutex   sync.Mutex
	offered map[K]Node[K, D] // in the current batch
}

// New starts a graph with one state.
func New[K, D comparable](key K, data D) *Graph[K, D] {
	return &Graph[K, D]{
		Nodes:   []Node[K, D]{{key, 0, data}},
		seen:    map[K]struct{}{key: {}},
		offered: map[K]Node[K, D]{},
	}
}

// Pending counts the nodes that are yet to be expanded. At zero the graph is closed.
func (g *Graph[K, D]) Pending() int { return len(g.Nodes) - g.Expanded }

// AddOffered makes nodes of the states that have been offered.
func (g *Graph[K, D]) AddOffered() {
	byEdge := func(a, b Node[K, D]) int { return cmp.Compare(a.From, b.From) }
	for _, node := range slices.SortedFunc(maps.Values(g.offered), byEdge) {
		g.seen[node.Key] = struct{}{}
		g.Nodes = append(g.Nodes, node)
	}
	clear(g.offered)
}

// Has reports whether a state is among the nodes.
func (g *Graph[K, D]) Has(key K) bool {
	_, found := g.seen[key]
	return found
}

// Offer notes a state that an edge has reached. It calls data only if no earlier
// edge is known to reach it. Workers may call it at the same time.
func (g *Graph[K, D]) Offer(key K, edge Edge, data func() D) {
	if g.Has(key) {
		return
	}
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if rival, ok := g.offered[key]; !ok || edge < rival.From {
		g.offered[key] = Node[K, D]{key, edge, data()}
	}
}
