package casual

import "com86/emit"

var cross = emit.Picture{
	"  ▄▄   ▄▄  ",
	"  ▀██▄██▀  ",
	"    ███    ",
	"  ▄██▀██▄  ",
	"  ▀▀   ▀▀  ",
}

func (a game) screen() {
	winning := emit.On(emit.Yellow, emit.Green)
	a.board.PaintProc(a.Assembler,
		emit.Look{Attribute: emit.On(emit.DarkGrey, emit.Grey)},
		emit.Look{Picture: cross, Attribute: emit.On(emit.Blue, emit.Grey)},
		emit.Look{Picture: emit.Ring(), Attribute: emit.On(emit.Red, emit.Grey)},
		emit.Look{Picture: cross, Attribute: winning},
		emit.Look{Picture: emit.Ring(), Attribute: winning})

	plain := emit.On(emit.White, emit.Blue)
	emit.LargeFrame(a.Assembler, "TIC-TAC-TOE: CASUAL", "1-9 or click: play   N: start   Esc: quit", nil, []emit.Text{
		{Col: emit.PanelCol, Row: 4, Attribute: emit.On(emit.Blue, emit.Grey), String: " X "},
		{Col: emit.PanelCol + 4, Row: 4, Attribute: plain, String: "You"},
		{Col: emit.PanelCol, Row: 6, Attribute: emit.On(emit.Red, emit.Grey), String: " O "},
		{Col: emit.PanelCol + 4, Row: 6, Attribute: plain, String: "The machine"},
	})
	emit.Texts(a.Assembler, "start_game", emit.ButtonText("Start game"))
	emit.Texts(a.Assembler, "start_again", emit.ButtonText("Start again"))

	a.Label("statuses")
	a.Dw("your_move", "you_win", "i_win", "draw", "no_status")
	emit.Texts(a.Assembler, "your_move", emit.StatusText("Your move", emit.White))
	emit.Texts(a.Assembler, "you_win", emit.StatusText("You win", emit.Yellow))
	emit.Texts(a.Assembler, "i_win", emit.StatusText("I win", emit.Yellow))
	emit.Texts(a.Assembler, "draw", emit.StatusText("Draw", emit.Yellow))
	emit.Texts(a.Assembler, "no_status")
}
