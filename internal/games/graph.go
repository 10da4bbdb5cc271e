package games

import (
	"maps"
	"slices"

	"com86/conform"
	"com86/internal/result"
)

// graph has the moves that a binary was seen to make, by position.
type graph[G comparable] map[G][]conform.Move[state[G]]

func newGraph[G comparable](moves []conform.Move[state[G]]) graph[G] {
	g := graph[G]{}
	for _, move := range moves {
		g[move.From.game] = append(g[move.From.game], move)
	}
	return g
}

// totals counts the paths from a position to an end. The graph must have no cycle.
func (g graph[G]) totals(name string, start G, status func(G) string) result.Totals {
	known := map[G]map[string]int{}
	var count func(G) map[string]int
	count = func(position G) map[string]int {
		if len(g[position]) == 0 {
			return map[string]int{status(position): 1}
		}
		if known[position] == nil {
			known[position] = map[string]int{}
			for _, move := range g[position] {
				for result, n := range count(move.To.game) {
					known[position][result] += n
				}
			}
		}
		return known[position]
	}
	t := result.Totals{From: name, ByResult: count(start)}
	for n := range maps.Values(t.ByResult) {
		t.Games += n
	}
	return t
}

// shortestWin follows the moves, which come breadth first, to the first win.
func shortestWin[G comparable](moves []conform.Move[state[G]], start G, won func(G) bool) (cells []int) {
	at := slices.IndexFunc(moves, func(m conform.Move[state[G]]) bool { return won(m.To.game) })
	for at >= 0 {
		move := moves[at]
		cells = append([]int{move.Move}, cells...)
		if move.From.game == start {
			break
		}
		at = slices.IndexFunc(moves[:at], func(m conform.Move[state[G]]) bool { return m.To == move.From })
	}
	return cells
}
