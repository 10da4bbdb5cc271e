package graph_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/conform/internal/graph"
)

// residues explores the numbers modulo 1000 from 1, by adding one and by doubling.
func residues(t *testing.T, workers int) *graph.Graph[int, graph.Edge] {
	t.Helper()
	g := graph.New(1, graph.Edge(0))
	for g.Pending() > 0 {
		count := min(g.Pending(), 64)
		halted, err := graph.Each(t.Context(), workers, count, func(_, job int) (bool, error) {
			node := g.Expanded + job
			n := g.Nodes[node].Key
			for step, next := range []int{n + 1, n * 2} {
				edge := graph.EdgeOf(node, step)
				g.Offer(next%1000, edge, func() graph.Edge { return edge })
			}
			return false, nil
		})
		require.NoError(t, err)
		require.False(t, halted)
		g.AddOffered()
		g.Expanded += count
	}
	return g
}

func TestShortestPathsOnAnyNumberOfWorkers(t *testing.T) {
	g := residues(t, 1)
	require.Len(t, g.Nodes, 1000)
	assert.Equal(t, g.Nodes, residues(t, 7).Nodes)
	for _, node := range g.Nodes {
		assert.Equal(t, node.From, node.Data, "the data is that of the first edge")
		if node.Key == 512 {
			length := 0
			for edge := node.From; edge != 0; edge = g.Nodes[edge>>32-1].From {
				length++
			}
			assert.Equal(t, 9, length)
		}
	}
}

func TestJobsBeforeAHaltAllRun(t *testing.T) {
	ran := make([]bool, 1000)
	halted, err := graph.Each(t.Context(), 7, len(ran), func(_, number int) (bool, error) {
		ran[number] = true
		return number >= 500, nil
	})
	require.NoError(t, err)
	assert.True(t, halted)
	assert.NotContains(t, ran[:501], false)
	assert.NotContains(t, ran[507:], true)
}

func TestAnEndedContextIsAnError(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := graph.Each(ctx, 2, 10, func(int, int) (bool, error) { return false, nil })
	assert.ErrorIs(t, err, context.Canceled)
}
