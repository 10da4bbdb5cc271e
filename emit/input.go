package emit

import . "com86/asm"

// The mouse driver counts eight pixels to a character, both ways.
const pixels = 8

// Grid places three by three cells on the screen.
type Grid struct {
	First        Rect // cell 1
	StepX, StepY int  // from one cell to the next
}

// Cell is the place of a cell, numbered from 0 in reading order.
func (g Grid) Cell(index int) Rect {
	r := g.First
	r.Col += index % 3 * g.StepX
	r.Row += index / 3 * g.StepY
	return r
}

// Controls is what a player can do.
type Controls struct {
	Grid Grid
	// Button, like N, jumps to the label NewGame. Esc jumps to the label Quit.
	Button        Rect
	NewGame, Quit string
	// OnKey may emit code that looks at every other key, in AL, and keeps AL and BX.
	OnKey func()
	// OnIdle may emit code that runs whenever there is no input.
	OnIdle func()
}

// AwaitCell defines the label "await", and there waits until a cell is chosen by
// its digit or by a click. It falls through with the cell, from 0, in BX.
// Clobbers every general register but BP. It needs [MouseProc].
func AwaitCell(a *Assembler, c Controls) {
	a.Label("await")
	a.Comment("With the scratch registers cleared, equal positions are equal machines.")
	for _, r := range []Reg16{AX, BX, CX, DX, SI, DI} {
		a.Xor(r, r)
	}
	a.Mov(AH, 0x01)
	a.Int(intKeyboard)
	a.Jnz("key")
	a.Mov(AX, mousePresses)
	a.Call("mouse")
	a.Note("BX = left clicks since last asked, the latest at CX, DX")
	a.Test(BX, BX)
	a.Jnz("click")
	if c.OnIdle != nil {
		c.OnIdle()
	}
	a.Hlt()
	a.Jmp("await")

	a.Label("key")
	a.Mov(AH, 0x00)
	a.Int(intKeyboard)
	a.Note("an extended key has AL = 0, and so matches nothing")
	a.Cmp(AL, 0x1B)
	a.Je(c.Quit)
	a.Mov(BL, AL)
	a.Sub(BL, '1')
	a.Cmp(BL, 9)
	a.Jb("chosen")
	if c.OnKey != nil {
		c.OnKey()
	}
	a.Or(AL, 'n'-'N')
	a.Cmp(AL, 'n')
	a.Jne("await")
	a.Label("new")
	a.Jmp(c.NewGame)

	a.Label("click")
	compareWithRange(a, CX, c.Button.Col, c.Button.Width)
	a.Jae("board")
	compareWithRange(a, DX, c.Button.Row, c.Button.Height)
	a.Jb("new")
	a.Label("board")
	findCell(a, CX, c.Grid.First.Col, c.Grid.First.Width, c.Grid.StepX)
	a.Mov(BL, AL)
	findCell(a, DX, c.Grid.First.Row, c.Grid.First.Height, c.Grid.StepY)
	a.Mov(AH, 3)
	a.Mul(AH)
	a.Add(AL, BL)
	a.Xchg(AX, BX)
	a.Note("3 row + column")
	a.Label("chosen")
}

// compareWithRange sets the carry if a mouse coordinate lies within some
// characters, and leaves in AX how far.
func compareWithRange(a *Assembler, coordinate Reg16, first, count int) {
	a.Helper()
	a.Mov(AX, coordinate)
	a.Sub(AX, first*pixels)
	a.Cmp(AX, count*pixels)
}

// findCell turns a mouse coordinate into 0, 1 or 2 in AL, or goes back to
// waiting if it is outside the board or between two cells. Clobbers CL.
func findCell(a *Assembler, coordinate Reg16, first, size, step int) {
	compareWithRange(a, coordinate, first, 2*step+size)
	a.Jae("await")
	a.Mov(CL, step*pixels)
	a.Div(CL)
	a.Cmp(AH, size*pixels)
	a.Jae("await")
	a.Note("on a grid line")
}
