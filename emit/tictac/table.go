package tictac

import (
	"fmt"
	"math/bits"

	. "com86/asm"
)

// This file computes the table, on bit boards: bit 8 is cell 1, and the low
// byte is a side's board as the program keeps it.

const (
	firstCell = 0x100
	allCells  = 0x1FF

	// Links that are no address.
	linkWin  = 0
	linkDraw = 1

	rootList = "table"
)

var lineMasks = [...]uint{0o700, 0o070, 0o007, 0o444, 0o222, 0o111, 0o421, 0o124}

func hasLine(side uint) bool {
	for _, mask := range lineMasks {
		if side&mask == mask {
			return true
		}
	}
	return false
}

// solve returns the mover's best cell and its worth: zero for a draw, and for a
// win or a loss, more the more cells are left when it comes.
func solve(mover, other uint) (move uint, worth int) {
	free := allCells &^ (mover | other)
	if hasLine(other) {
		return 0, -1 - bits.OnesCount(free)
	}
	for cell := uint(firstCell); cell != 0; cell >>= 1 {
		if free&cell != 0 {
			if _, theirs := solve(other, mover|cell); move == 0 || -theirs > worth {
				move, worth = cell, -theirs
			}
		}
	}
	return move, worth
}

// position is a moment at which the opponent is to move.
type position struct{ machine, opponent uint }

// emitTable emits a list for each position that can arise, the opening first.
func emitTable(a *Assembler) {
	a.Comment("Each entry: the opponent's board, the reply's bit, and the next list (0: won, 1: drawn).")
	positions := []position{{machine: firstCell}}
	labels := map[position]string{positions[0]: rootList}
	for i := 0; i < len(positions); i++ {
		p := positions[i]
		a.Label(labels[p])
		for cell := uint(firstCell); cell != 0; cell >>= 1 {
			if (p.machine|p.opponent)&cell != 0 {
				continue
			}
			reply, _ := solve(p.machine, p.opponent|cell)
			next := position{p.machine | reply, p.opponent | cell}
			a.Db(next.opponent, reply)
			a.Note(fmt.Sprintf("O in %d, X in %d", cellNumber(cell), cellNumber(reply)))
			switch {
			case hasLine(next.machine):
				a.Dw(linkWin)
			case next.machine|next.opponent == allCells:
				a.Dw(linkDraw)
			default:
				if labels[next] == "" {
					labels[next], positions = fmt.Sprint("list_", len(positions)), append(positions, next)
				}
				a.Dw(labels[next])
			}
		}
		a.Db(0)
	}
}

func cellNumber(bit uint) int { return 9 - bits.TrailingZeros(bit) }
