package launcher

import (
	. "com86/asm"
	"com86/scenario"
)

// A button's log is a count, and the latest x and y.
const logSize = 6

// The launcher keeps the buttons, and whether the pointer shows: DOSBox would
// draw it into video memory. DOSBox's driver keeps the position and its range.
func (a launcher) mouse() {
	a.WordVar("buttons")
	a.ByteArray("presses", 2*logSize)
	a.ByteArray("releases", 2*logSize)
	a.ByteVar("button_watched")

	a.mouseHook()
	a.mouseEvents()
	a.mouseHandler()

	a.Proc("note_pointer", func() {
		a.Call("find_pointer")
		a.Mov(Word("status", statusPointer), CX)
		a.Mov(Word("status", statusPointer+2), DX)
		a.Mov(AX, 0x31)
		a.callOld("mouse")
		for i, edge := range []Reg16{AX, BX, CX, DX} {
			a.Mov(Word("status", statusPointer+4+2*i), edge)
		}
		a.Ret()
	})
}

func (a launcher) mouseHook() {
	hidden := Byte("status", statusHidden)
	a.Proc("mouse_hook", func() {
		if a.target.Mouse != scenario.MouseDriver {
			a.Iret()
		}
		a.saveRegisters()
		a.branch(AX, when{0x00, "restart"}, when{0x01, "show"}, when{0x02, "hide"}, when{0x03, "state"},
			when{0x05, "pressed"}, when{0x06, "released"}, when{0x0B, "get_motion"}, when{0x0C, "handler"},
			when{0x14, "handler"}, when{0x21, "restart"})
		a.Jmp("chain")
		a.Label("handler")
		a.Mov(Word("wanted_events"), CX)
		a.Mov(Word("mouse_handler"), DX)
		a.Mov(Word("mouse_handler", 2), ES)
		a.Jmp("chain")
		a.Label("restart")
		a.Mov(hidden, 1)
		a.Mov(Word("wanted_events"), 0)
		a.Call("forget_clicks")
		a.chain("mouse")

		a.Label("hide")
		a.Inc(hidden)
		a.Jmp("return")
		a.Label("show")
		a.Sub(hidden, 1)
		a.Adc(hidden, 0)
		a.Jmp("return")

		a.Label("state")
		a.Call("watch_button")
		a.Call("poll")
		a.Call("watch_button")
		a.Call("find_pointer")
		a.Mov(BX, Word("buttons"))
		a.Jmp("answer")

		a.Label("released")
		a.Call("watch_button")
		a.Mov(SI, "releases")
		a.Jmp("log")
		a.Label("pressed")
		a.Mov(SI, "presses")
		a.Label("log")
		a.Test(BX, BX)
		a.Jz("left")
		a.Add(SI, logSize)
		a.Label("left")
		a.Cmp(Word(SI), 0)
		a.Jne("take")
		a.Push(SI)
		a.Call("poll")
		a.Pop(SI)
		a.Cmp(Word(SI), 0)
		a.Je("count")
		a.Label("take")
		a.Call("took_input")
		a.Label("count")
		a.Mov(AX, Word("buttons"))
		a.Mov(Word(BP, savedAX), AX)
		a.Xor(BX, BX)
		a.Xchg(BX, Word(SI))
		a.Mov(CX, Word(SI, 2))
		a.Mov(DX, Word(SI, 4))
		a.Label("answer")
		a.Mov(Word(BP, savedBX), BX)
		a.Mov(Word(BP, savedCX), CX)
		a.Mov(Word(BP, savedDX), DX)
		a.Jmp("return")
	})
	a.Proc("watch_button", func() {
		a.Mov(AL, Byte("buttons"))
		a.Mov(Byte("button_watched"), AL)
		a.Ret()
	})
}

func (a launcher) mouseEvents() {
	a.Proc("obey_click", func() {
		a.Call("press_button")
		a.Jmp("let_run")
	})
	a.Proc("obey_queue_click", func() {
		a.Call("press_button")
		a.Call("release_button")
		a.Jmp("stay_changed")
	})
	a.Proc("obey_park", func() {
		a.Call("park")
		a.Jmp("stay")
	})

	a.Comment("Presses the command's button at CX, DX. With 40 columns, a character is twice as wide.")
	a.Proc("press_button", func() {
		a.lowMemory()
		a.Cmp(Byte(ES, biosMode), graphicsMode)
		a.Je("narrow")
		a.Cmp(Byte(ES, biosMode), 2)
		a.Jae("move")
		a.Label("narrow")
		a.Add(CX, CX)
		a.Label("move")
		a.Call("move_mouse")
		a.Mov(AX, Word("command", commandExtra))
		a.Mov(Word("buttons"), AX)
		a.Mov(AX, leftPressed)
		a.Call("button_event")
		a.Mov(SI, "presses")
	})
	a.Comment("Counts an event of the button that is down, in the logs at SI.")
	a.Proc("log_button", func() {
		a.Cmp(Byte("buttons"), 1)
		a.Je("left")
		a.Add(SI, logSize)
		a.Label("left")
		a.Call("find_pointer")
		a.Inc(Word(SI))
		a.Mov(Word(SI, 2), CX)
		a.Mov(Word(SI, 4), DX)
		a.Ret()
	})
	a.Comment("Lets go of any button. Clears ZF if the program was looking at it.")
	a.Proc("release_button", func() {
		a.Cmp(Byte("buttons"), 0)
		a.Je("done")
		a.Mov(SI, "releases")
		a.Call("log_button")
		a.Mov(AX, leftReleased)
		a.Call("button_event")
		a.Xor(AX, AX)
		a.Mov(Word("buttons"), AX)
		a.Xchg(AL, Byte("button_watched"))
		a.Or(AX, Word("mouse_events"))
		a.Label("done")
		a.Ret()
	})
	a.Proc("park", func() {
		a.Mov(AX, 4)
		a.Mov(CX, scenario.Cols*scenario.CellPixels/2)
		a.Mov(DX, scenario.Rows*scenario.CellPixels/2)
		a.callOld("mouse")
	})
	a.Proc("forget_clicks", func() {
		a.ownMemory()
		a.Mov(DI, "presses")
		a.Mov(CX, 4*logSize)
		a.Xor(AX, AX)
		a.Rep().Stosb()
		a.Jmp("forget_motion")
	})
}
