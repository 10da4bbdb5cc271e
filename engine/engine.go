// Package engine has what the reference rules of the four games share. The
// rules are the plainest Go, and have nothing in common with the 8086 programs
// that are checked against them. docs/games.md states them in words.
package engine

import "slices"

// Mark is what stands in a cell.
type Mark uint8

// The marks. Each game says who plays which.
const (
	Empty Mark = iota
	X
	O
)

// Other is the opponent's mark.
func (m Mark) Other() Mark { return X + O - m }

// Board has the cells in reading order. Cell 0 is the one that key 1 chooses.
type Board [9]Mark

// Line is three cells in a row.
type Line [3]int

// Lines lists the rows, the columns and the two diagonals, in the rules' order.
func Lines() [8]Line {
	return [8]Line{{0, 1, 2}, {3, 4, 5}, {6, 7, 8}, {0, 3, 6}, {1, 4, 7}, {2, 5, 8}, {0, 4, 8}, {2, 4, 6}}
}

// Count is how often a mark stands on a line.
func (b Board) Count(line Line, mark Mark) (n int) {
	for _, cell := range line {
		if b[cell] == mark {
			n++
		}
	}
	return n
}

// Wins reports whether a mark has a whole line.
func (b Board) Wins(mark Mark) bool {
	lines := Lines()
	return slices.ContainsFunc(lines[:], func(line Line) bool { return b.Count(line, mark) == 3 })
}

// Full reports whether no cell is empty.
func (b Board) Full() bool { return !slices.Contains(b[:], Empty) }

// Over reports whether someone has won or the board is full.
func (b Board) Over() bool { return b.Wins(X) || b.Wins(O) || b.Full() }

// Completion finds the empty cell of the first line that has a mark twice.
func (b Board) Completion(mark Mark) (cell int, found bool) {
	for _, line := range Lines() {
		for _, cell := range line {
			if b[cell] == Empty && b.Count(line, mark) == 2 {
				return cell, true
			}
		}
	}
	return 0, false
}

// RandomDraw returns the first number from 0 to 8 that the clock's sequence
// yields and that is free. At least one must be.
func RandomDraw(clock uint32, free func(n int) bool) int {
	for x := int(clock % 65536); ; {
		x = (25173*x + 13849) % 65536
		if n := 9 * x / 65536; free(n) {
			return n
		}
	}
}
