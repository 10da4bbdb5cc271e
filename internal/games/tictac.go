package games

import (
	"context"
	"sync"

	"com86/conform"
	"com86/engine"
	"com86/engine/tictac"
	"com86/scenario"
)

var tictacLayout = layout{firstCell: rect{10, 4, 1, 1}, stepX: 2, stepY: 2, button: rect{20, 6, 8, 1}}

// tictacReplies remembers the engine's answers, since its minimax is slow and a
// mutation run asks the same questions thousands of times.
var tictacReplies = struct {
	sync.Mutex
	known map[tictac.Game]*[9]tictac.Game
}{known: map[tictac.Game]*[9]tictac.Game{}}

func playTictac(g tictac.Game, cell int, _ sampler) []outcome[tictac.Game] {
	tictacReplies.Lock()
	defer tictacReplies.Unlock()
	if tictacReplies.known[g] == nil {
		replies := new([9]tictac.Game)
		for i := range replies {
			replies[i] = g.Play(i)
		}
		tictacReplies.known[g] = replies
	}
	return []outcome[tictac.Game]{{next: tictacReplies.known[g][cell]}}
}

func verifyTictac(ctx context.Context, program conform.Program, options Options) (*Result, error) {
	r := &rules[tictac.Game]{
		first: tictac.New(), layout: tictacLayout, maxStates: 1000, draw: drawTictac, play: playTictac, small: true,
		restart: func(tictac.Game) tictac.Game { return tictac.New() },
		summarise: func(moves []conform.Move[state[tictac.Game]], result *Result) {
			if _, known := program.Symbols.Address("table"); known {
				result.Sampled = append(result.Sampled, "a damaged table, at the opening")
			}
			g := newGraph(moves)
			result.Games = []Totals{g.totals("the opening", tictac.New(), tictac.Game.Status)}
			for _, cells := range g.games(tictac.New()) {
				var keys, clicks []scenario.Event
				for _, number := range cells {
					cell := tictacLayout.cell(number - 1)
					keys, clicks = append(keys, scenario.Press(cellKey(number-1))), append(clicks, scenario.Click(cell.col, cell.row))
				}
				result.Tour = append(result.Tour, keys, clicks)
			}
		},
	}
	if table, known := program.Symbols.Address("table"); known {
		r.drawFault = func(text string, f *scenario.Frame) { f.Print(8, 10, text, 0x0F) }
		r.extra = func(g tictac.Game, steps []tictacStep) []tictacStep {
			if g != tictac.New() {
				return steps
			}
			return append(steps, tableErrorSteps(uint16(table))...)
		}
	}
	return r.verify(ctx, program, options)
}

type tictacStep = conform.Step[state[tictac.Game]]

// tableErrorSteps reach what no play can. They damage the first entry, which
// answers cell 2, so that the search runs to the end of its list.
func tableErrorSteps(table uint16) []tictacStep {
	unanswered := state[tictac.Game]{game: tictac.Game{Board: engine.Board{engine.X, engine.O}}, fault: "Table error"}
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
		switch r := tictacLayout.cell(cell); mark {
		case engine.X:
			f.Set(r.col, r.row, 'X', 0x0C)
		case engine.O:
			f.Set(r.col, r.row, 'O', 0x03)
		}
	}
	f.Print(20, 6, "New game", 0x1F)
	f.Fill(8, 10, len("Table error"), 1, ' ', 0x0F)
	f.Print(8, 10, g.Status(), 0x0F)
	f.Print(2, 12, "1-9 play  N new  Esc quit", 0x07)
}
