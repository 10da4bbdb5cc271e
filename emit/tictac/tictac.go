// Package tictac emits TICTAC.COM: you against a perfect machine, which looks
// its replies up in a table. The design, with its names, is José Ángel Moneo
// Fernández's (2013).
package tictac

import (
	"fmt"

	. "com86/asm"
	"com86/emit"
)

// The values of estado.
const (
	playing    = 4
	machineWon = 6 // and 7 is a draw
	tableError = 0xFF
)

var controls = emit.Controls{
	Grid:    emit.Grid{First: emit.Rect{Col: 10, Row: 4, Width: 1, Height: 1}, StepX: 2, StepY: 2},
	Button:  emit.Rect{Col: 20, Row: 6, Width: 8, Height: 1},
	NewGame: "new_game",
}

// game is the program being written, with its variables.
type game struct {
	*Assembler
	// A side's board is a byte: bit 7 is cell 2, and bit 0 is cell 9. Cell 1 is
	// always the machine's.
	oponente, maquina Memory
	estado            Memory
	nivelAct          Memory // the current list of the table
}

// Build assembles the game.
func Build() (*Program, error) {
	a := New()
	g := game{
		Assembler: a,
		oponente:  a.ByteVar("oponente"),
		maquina:   a.ByteVar("maquina"),
		estado:    a.ByteVar("estado"),
		nivelAct:  a.WordVar("nivel_act"),
	}
	g.main()
	g.verRespuesta()
	g.tablero()
	emit.MouseProc(a)
	emit.PrintProc(a)
	g.texts()
	emitTable(a)
	return a.Assemble()
}

func (a game) main() {
	bothBoards := Word("oponente") // maquina follows it
	a.Proc("start", func() {
		emit.Startup(a.Assembler)
	})
	a.Proc("new_game", func() {
		emit.Print(a.Assembler, "frame")
		a.Mov(bothBoards, CX)
		a.Note("printing leaves CX = 0")
		a.Mov(a.estado, playing)
		a.Mov(a.nivelAct, rootList)
	})
	a.Proc("turn", func() {
		emit.AwaitCell(a.Assembler, controls)
		a.Cmp(a.estado, playing)
		a.Jne("again")
		a.Mov(CL, BL)
		a.Mov(AX, 0x100)
		a.Shr(AX, CL)
		a.Note("AL = the cell's bit; none for cell 1")
		a.Mov(BX, bothBoards)
		a.Or(BL, BH)
		a.Not(BL)
		a.And(AL, BL)
		a.Jz("again")
		a.Note("taken")
		a.Or(a.oponente, AL)
		a.Call("ver_respuesta")

		a.Mov(BL, a.oponente)
		a.Mov(BH, 'O')
		a.Call("_tablero")
		a.Mov(BL, a.maquina)
		a.Mov(BH, 'X')
		a.Call("_tablero")

		a.Xchg(AX, DX)
		a.Note("AL = estado")
		a.Mov(SI, "i_win")
		a.Cmp(AL, machineWon)
		a.Jb("again")
		a.Note("the status still reads Your move")
		a.Je("status")
		a.Mov(SI, "draw")
		a.Jns("status")
		a.Mov(SI, "error")
		a.Label("status")
		emit.Print(a.Assembler, SI)
		a.Label("again")
		a.Jmp("await")
	})
}

func (a game) verRespuesta() {
	a.Comment("Finds oponente in the list at nivel_act, plays the reply and sets estado and DL.")
	a.Proc("ver_respuesta", func() {
		a.Mov(SI, a.nivelAct)
		a.Mov(DL, tableError)
		a.Label("entry")
		a.Lodsb()
		a.Test(AL, AL)
		a.Jz("done")
		a.Note("the end of the list")
		a.Cmp(AL, a.oponente)
		a.Lodsb()
		a.Xchg(AX, BX)
		a.Note("BL = the reply")
		a.Lodsw()
		a.Note("AX = the next list")
		a.Jne("entry")

		a.Or(a.maquina, BL)
		a.Mov(DL, machineWon)
		a.Add(DL, AL)
		a.Cmp(AX, linkDraw)
		a.Jbe("done")
		a.Note("a link of 0 makes 6, and 1 makes 7")
		a.Mov(a.nivelAct, AX)
		a.Mov(DL, playing)
		a.Label("done")
		a.Mov(a.estado, DL)
		a.Ret()
	})
}

// xColour is chosen so that O, nine letters before X, gets cyan by the same subtraction.
const xColour = emit.LightRed

func (a game) tablero() {
	a.Comment("Paints one side. BL: its board. BH: its symbol.")
	a.Proc("_tablero", func() {
		emit.HidePointer(a.Assembler)
		a.Mov(AL, BH)
		a.Mov(AH, BH)
		a.Sub(AH, 'X'-xColour)
		a.Note("X is red, O is cyan")
		for index := 1; index < 9; index++ {
			cell, done := controls.Grid.Cell(index), fmt.Sprint("past_", index+1)
			a.Shl(BL, 1)
			a.Jnc(done)
			emit.GotoXY(a.Assembler, cell.Col, cell.Row)
			emit.PutChar(a.Assembler)
			a.Label(done)
		}
		a.Jmp("show_pointer")
		a.Note("which returns for us")
	})
}

func (a game) texts() {
	text := func(col, row int, colour byte, s string) emit.Text {
		return emit.Text{Col: col, Row: row, Attribute: colour, String: s}
	}
	status := func(s string) emit.Text { return text(8, 10, emit.White, s) }
	emit.Texts(a.Assembler, "frame",
		text(7, 2, emit.Yellow, "TIC-TAC-TOE"),
		text(10, 4, xColour, "X"),
		text(11, 4, emit.DarkGrey, "│2│3"),
		text(10, 5, emit.DarkGrey, "─┼─┼─"),
		text(10, 6, emit.DarkGrey, "4│5│6"),
		text(10, 7, emit.DarkGrey, "─┼─┼─"),
		text(10, 8, emit.DarkGrey, "7│8│9"),
		text(controls.Button.Col, controls.Button.Row, emit.On(emit.White, emit.Blue), "New game"),
		text(2, 12, emit.Grey, "1-9 play  N new  Esc quit"),
		status("Your move  "))
	emit.Texts(a.Assembler, "i_win", status("I win    "))
	emit.Texts(a.Assembler, "draw", status("Draw     "))
	emit.Texts(a.Assembler, "error", status("Table error"))
}
