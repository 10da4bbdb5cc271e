// Package tictac is the reference for TICTAC.COM: you are O, against a perfect X.
package tictac

import "com86/engine"

// Game is a position.
type Game struct{ Board engine.Board }

// New is the position after the machine's opening.
func New() Game { return Game{engine.Board{engine.X}} }

// Legal reports whether you may play a cell.
func (g Game) Legal(cell int) bool { return g.Board[cell] == engine.Empty && !g.Board.Over() }

// Play makes your move and the machine's reply. An illegal move changes nothing.
func (g Game) Play(cell int) Game {
	if !g.Legal(cell) {
		return g
	}
	if g.Board[cell] = engine.O; !g.Board.Over() {
		reply, _ := best(g.Board, engine.X)
		g.Board[reply] = engine.X
	}
	return g
}

// Status is the text of the status line.
func (g Game) Status() string {
	switch {
	case g.Board.Wins(engine.X):
		return "I win"
	case g.Board.Wins(engine.O):
		return "You win" // which perfect play never allows
	case g.Board.Full():
		return "Draw"
	}
	return "Your move"
}

// best is minimax. A win is worth more the sooner it comes, and of equal moves
// the lowest cell is taken.
func best(board engine.Board, mover engine.Mark) (cell, score int) {
	const immediateWin = 10
	score = -immediateWin
	for candidate, mark := range board {
		if mark != engine.Empty {
			continue
		}
		next, value := board, 0
		if next[candidate] = mover; next.Wins(mover) {
			value = immediateWin
		} else if !next.Full() {
			_, theirs := best(next, mover.Other())
			value = -theirs + min(max(theirs, -1), 1) // a move later, a result counts one less
		}
		if value > score {
			cell, score = candidate, value
		}
	}
	return cell, score
}
