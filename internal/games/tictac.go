package games

import (
	"bytes"
	"context"
	"encoding/binary"
	"slices"
	"sync"

	"com86/asm"
	"com86/conform"
	"com86/engine"
	"com86/engine/tictac"
	"com86/internal/result"
	"com86/scenario"
)

var tictacLayout = layout{firstCell: rect{10, 4, 1, 1}, stepX: 2, stepY: 2, button: rect{20, 6, 8, 1}}

// tictacReplies has the engine's answer to each cell in each position, since its
// minimax is slow and a mutation run asks the same questions thousands of times.
var tictacReplies = sync.OnceValue(func() map[tictac.Game][9]tictac.Game {
	known := map[tictac.Game][9]tictac.Game{}
	for pending := []tictac.Game{tictac.New()}; len(pending) > 0; pending = pending[1:] {
		g := pending[0]
		if _, done := known[g]; done {
			continue
		}
		var replies [9]tictac.Game
		for cell := range replies {
			replies[cell] = g.Play(cell)
		}
		known[g] = replies
		pending = append(pending, replies[:]...)
	}
	return known
})

func verifyTictac(ctx context.Context, program conform.Program, options conform.VerifyOptions) (*conform.Proof, error) {
	table, hasTable := findTable(program)
	r := &rules[tictac.Game]{
		first: tictac.New(), layout: tictacLayout, maxStates: 1000, draw: drawTictac, buzzesEverywhere: true,
		play:      func(g tictac.Game, cell int, _ uint32) tictac.Game { return tictacReplies()[g][cell] },
		restart:   func(tictac.Game) tictac.Game { return tictac.New() },
		drawFault: func(f *scenario.Frame) { f.Print(8, 10, "Table error", 0x0F) },
		extra: func(g tictac.Game) []tictacStep {
			if !hasTable || g != tictac.New() {
				return nil
			}
			return tableErrorSteps(table)
		},
		summarise: func(moves []conform.Move[state[tictac.Game]], proof *conform.Proof) {
			proof.Totals = []result.Totals{newGraph(moves).totals("the opening", tictac.New(), tictac.Game.Status)}
			if hasTable {
				proof.Sampled = append(proof.Sampled, "a damaged table, at the opening")
			} else {
				proof.Unchecked = append(proof.Unchecked, `"Table error": the table's entry for cell 2 was not found, so it could not be damaged`)
			}
		},
	}
	for _, cells := range tictacGames(tictac.New()) {
		var keys, clicks []scenario.Event
		for _, cell := range cells {
			keys = append(keys, scenario.Press(cellKey(cell)))
			clicks = append(clicks, scenario.Click(tictacLayout.cell(cell).Col, tictacLayout.cell(cell).Row))
		}
		options.ReplayAlso = append(options.ReplayAlso, keys, clicks)
	}
	return r.verify(ctx, program, options)
}

// tictacGames lists every complete game from a position, as your cells.
func tictacGames(from tictac.Game) (all [][]int) {
	for cell, next := range tictacReplies()[from] {
		if next == from {
			continue
		}
		for _, rest := range tictacGames(next) {
			all = append(all, append([]int{cell}, rest...))
		}
	}
	if all == nil {
		return [][]int{nil}
	}
	return all
}

// findTable finds the table's entry for a first move in cell 2 by its bytes: that
// board, the reply's bit, and the address of a list. The symbol map only chooses among matches.
func findTable(program conform.Program) (address uint16, found bool) {
	const cell2, entrySize = 1, 4
	bit := func(cell int) byte { return 0x80 >> (cell - 1) }
	replied := tictacReplies()[tictac.New()][cell2].Board
	replied[0] = engine.Empty
	start := []byte{bit(cell2), bit(slices.Index(replied[:], engine.X))}

	image := program.Image
	var candidates []int
	for i := 0; i+entrySize <= len(image); i++ {
		next := int(binary.LittleEndian.Uint16(image[i+2:])) - asm.Origin
		if bytes.HasPrefix(image[i:], start) && next >= 0 && next < len(image) {
			candidates = append(candidates, asm.Origin+i)
		}
	}
	if named, known := program.Symbols.Address("table"); known && slices.Contains(candidates, named) {
		return uint16(named), true
	}
	if len(candidates) != 1 {
		return 0, false
	}
	return uint16(candidates[0]), true
}

type tictacStep = conform.Step[state[tictac.Game]]

// tableErrorSteps reach "Table error", which normal play cannot. They damage the entry that
// answers cell 2, so that the search runs to the end of its list.
func tableErrorSteps(table uint16) []tictacStep {
	unanswered := state[tictac.Game]{game: tictac.Game{Board: engine.Board{engine.X, engine.O}}, faulted: true}
	after := func(keys string, next state[tictac.Game]) tictacStep {
		events := []scenario.Event{scenario.Poke(table, 0xFF)}
		for _, char := range []byte(keys) {
			events = append(events, scenario.Press(scenario.KeyFor(char)))
		}
		return tictacStep{Events: events, Next: next, Leaf: true}
	}
	return []tictacStep{after("2", unanswered), after("25", unanswered), after("2n", state[tictac.Game]{game: tictac.New()})}
}

func drawTictac(g tictac.Game, f *scenario.Frame) {
	f.Print(7, 2, "TIC-TAC-TOE", 0x0E)
	for i, row := range []string{"1│2│3", "─┼─┼─", "4│5│6", "─┼─┼─", "7│8│9"} {
		f.Print(10, 4+i, row, 0x08)
	}
	for cell, mark := range g.Board {
		r := tictacLayout.cell(cell)
		switch mark {
		case engine.X:
			f.Set(r.Col, r.Row, 'X', 0x0C)
		case engine.O:
			f.Set(r.Col, r.Row, 'O', 0x03)
		}
	}
	f.Print(20, 6, "New game", 0x1F)
	f.Fill(8, 10, len("Table error"), 1, ' ', 0x0F)
	f.Print(8, 10, g.Status(), 0x0F)
	f.Print(2, 12, "1-9 play  N new  Esc quit", 0x07)
}
