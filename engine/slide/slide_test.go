package slide_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/engine"
	"com86/engine/slide"
)

// At clock 0 the machine draws the numbers 1, 6, 4, 2, which are the keys 9, 6, 5, 4.
func TestWorkedGames(t *testing.T) {
	for _, c := range []struct{ why, keys, board, status string }{
		{"a random draw", "1", "X.......O", "Your move"},
		{"the draw passes over a taken cell", "9", ".....O..X", "Your move"},
		{"a block", "12", "XXO.....O", "Your move"},
		{"a win before a block", "124", "XXOX.O..O", "I win"},
		{"of two threats, the one that will stay is blocked", "173", "X.XOO.X.O", "Your move"},
		{"the oldest piece is no part of a line", "1732", ".XXOOOX..", "I win"},
		{"the machine cannot block where its oldest piece stands", "17369", "..XOOX.OX", "You win"},
	} {
		g, board := slide.New(), ""
		for _, key := range c.keys {
			g = g.Play(int(key-'1'), 0)
		}
		for _, mark := range g.Board() {
			board += string(".XO"[mark])
		}
		assert.Equal(t, c.board, board, c.why)
		assert.Equal(t, c.status, g.Status(), c.why)
	}
}

// history is the game as docs/games.md states it, by the numbers of a magic square and not by lines.
type history [6]int

var magic = []int{7, 0, 5, 2, 4, 6, 3, 8, 1}

func (h history) place(n int) history { return history{n, h[0], h[1], h[2], h[3], h[4]} }
func (h history) free(n int) bool     { return n >= 0 && n <= 8 && !slices.Contains(h[:], n) }
func (h history) won() bool           { return h[0]+h[2]+h[4] == 12 }

// play also gives the board, since whoever moved last owns h[0].
func (h history) play(n int, clock uint32) (next history, board engine.Board, status string) {
	h, status = h.place(n), "You win"
	owners := [2]engine.Mark{slide.You, slide.Machine}
	if !h.won() {
		replies := []int{12 - h[1] - h[3], 12 - h[0] - h[2], engine.RandomDraw(clock, h.free)}
		h, status = h.place(replies[slices.IndexFunc(replies, h.free)]), "Your move"
		owners = [2]engine.Mark{slide.Machine, slide.You}
		if h.won() {
			status = "I win"
		}
	}
	for age, number := range h {
		if cell := slices.Index(magic, number); cell >= 0 {
			board[cell] = owners[age%2]
		}
	}
	return h, board, status
}

// The loops compare by hand, since testify is too slow for so many moves.
func TestEveryPositionFollowsTheMagicSquare(t *testing.T) {
	var clocks [9]uint32 // one for each first draw, so that every reply occurs
	for clock := range uint32(100) {
		clocks[engine.RandomDraw(clock, func(int) bool { return true })] = clock
	}
	seen, positions, moves := map[slide.Game]bool{}, 0, 0
	var explore func(g slide.Game, h history)
	explore = func(g slide.Game, h history) {
		seen[g] = true
		goesOn := g.Status() == "Your move"
		if goesOn {
			positions++
		}
		for cell, n := range magic {
			legal := goesOn && h.free(n)
			if g.Legal(cell) != legal || g.Leaves(cell) != (goesOn && h[5] == n) || !legal && g.Play(cell, 0) != g {
				require.Failf(t, "wrongly legal, shaded or changed", "number %d after %v", n, h)
			}
			var replies []slide.Game
			for i := 0; legal && i < len(clocks); i++ {
				next := g.Play(cell, clocks[i])
				want, board, status := h.play(n, clocks[i])
				if next.Board() != board || next.Status() != status {
					require.Failf(t, "wrong move", "number %d after %v at clock %d gives %v, not %v", n, h, clocks[i], next, want)
				}
				if !slices.Contains(replies, next) {
					replies = append(replies, next)
				}
				if !seen[next] {
					explore(next, want)
				}
			}
			moves += len(replies)
		}
	}
	explore(slide.New(), history{13, 13, 13, 13, 13, 13})
	assert.Equal(t, 34_097, positions)
	assert.Equal(t, 190_688, moves)
}
