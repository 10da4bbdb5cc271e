package tictac_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/engine"
	"com86/engine/tictac"
)

func TestWorkedGames(t *testing.T) {
	for _, c := range []struct{ why, keys, board, status string }{
		{"the opening", "", "X........", "Your move"},
		{"every reply draws, so the lowest", "5", "XX..O....", "Your move"},
		{"4 is the lowest that forces a win", "2", "XO.X.....", "Your move"},
		{"a fork", "27", "XO.XX.O..", "Your move"},
		{"a block", "53", "XXO.O.X..", "Your move"},
		{"a win before a block", "54", "XXXOO....", "I win"},
		{"a win at once, though 5 wins later", "23", "XOOX..X..", "I win"},
		{"a full board", "5348", "XXOOOXXOX", "Draw"},
	} {
		g, board := tictac.New(), ""
		for _, key := range c.keys {
			g = g.Play(int(key - '1'))
		}
		for _, mark := range g.Board {
			board += string(".XO"[mark])
		}
		assert.Equal(t, c.board, board, c.why)
		assert.Equal(t, c.status, g.Status(), c.why)
	}
}

// The figures are those of docs/games.md.
func TestEveryGame(t *testing.T) {
	games, positions, moves := map[string][]string{}, map[tictac.Game]bool{}, 0
	var explore func(g tictac.Game, keys string)
	explore = func(g tictac.Game, keys string) {
		goesOn := g.Status() == "Your move"
		if goesOn {
			positions[g] = true
		} else {
			games[g.Status()] = append(games[g.Status()], keys)
		}
		for cell, mark := range g.Board {
			next, played := g.Play(cell), keys+string(rune('1'+cell))
			require.Equal(t, goesOn && mark == engine.Empty, g.Legal(cell), played)
			if !g.Legal(cell) {
				require.Equal(t, g, next, played)
				continue
			}
			moves++
			before := g.Board
			before[cell] = engine.O
			var changed []engine.Mark
			for i := range before {
				if before[i] != next.Board[i] {
					changed = append(changed, before[i], next.Board[i])
				}
			}
			require.Equal(t, []engine.Mark{engine.Empty, engine.X}, changed, "one X on a free cell after %s", played)
			_, couldWin := before.Completion(engine.X)
			require.Equal(t, couldWin, next.Status() == "I win", played)
			explore(next, played)
		}
	}
	explore(tictac.New(), "")
	assert.Len(t, positions, 18)
	assert.Equal(t, 90, moves)
	assert.Len(t, games["I win"], 71)
	assert.Equal(t, []string{"5348", "5349"}, games["Draw"])
	assert.Empty(t, games["You win"])
}
