package dosbox

import (
	"slices"

	. "com86/asm"
	"com86/scenario"
)

// A hook starts by pushing these, so that from BP they lie at the offsets below.
var savedRegisters = []Operand{AX, BX, CX, DX, SI, DI, BP, DS, ES}

const (
	savedDS, savedDX, savedCX, savedBX, savedAX = 2, 10, 12, 14, 16
	savedIP, savedFlags                         = 18, 22
)

// logSize is that of a button's log: a count, and the latest x and y.
const logSize = 6

func (a launcher) saveRegisters() {
	for _, r := range savedRegisters {
		a.Push(r)
	}
	a.Mov(BP, SP)
	a.Push(CS)
	a.Pop(DS)
	a.Cld()
}

func (a launcher) restoreRegisters() {
	for _, r := range slices.Backward(savedRegisters) {
		a.Pop(r)
	}
}

// chain defines a label that goes on to the handler that a hook has replaced.
func (a launcher) chain(name string) {
	a.Label("chain")
	a.restoreRegisters()
	a.JmpFar(Mem(CS, "old_"+name))
}

func (a launcher) hooks() {
	a.Proc("succeed", func() {
		a.And(Byte(BP, savedFlags), 0xFE)
	})
	a.Proc("return", func() {
		a.restoreRegisters()
		a.Iret()
	})
	a.Proc("clock_hook", func() {
		a.Mov(Byte(CS, "delayed"), 1)
		a.JmpFar(Mem(CS, "old_clock"))
	})
	a.systemHook()
	a.keyboardHook()
	a.dosHook()
	a.mouseHook()
	a.mouseEvents()
}

func (a launcher) systemHook() {
	const microsecondsPerTick = 54925
	a.Comment("DOSBox would time function 86h with the heartbeat's chip, so it becomes ticks here.")
	a.Proc("system_hook", func() {
		a.saveRegisters()
		a.Cmp(AH, 0x86)
		a.Jne("chain")
		a.Mov(Byte("delayed"), 1)
		a.Add(Word("microseconds"), DX)
		a.Adc(Word("microseconds", 2), CX)
		a.Label("next")
		a.Mov(AX, Word("microseconds"))
		a.Mov(DX, Word("microseconds", 2))
		a.Sub(AX, microsecondsPerTick)
		a.Sbb(DX, 0)
		a.Jc("succeed")
		a.Mov(Word("microseconds"), AX)
		a.Mov(Word("microseconds", 2), DX)
		a.Call("tick")
		a.Jmp("next")
		a.chain("system")
	})
}

func (a launcher) keyboardHook() {
	a.Proc("keyboard_hook", func() {
		a.saveRegisters()
		a.Test(AH, 0xEE)
		a.Note("all but 00h, 01h, 10h and 11h")
		a.Jnz("chain")
		a.Label("look")
		a.Mov(AX, Word(BP, savedAX))
		a.Or(AH, 1)
		a.callOld("keyboard")
		a.Cli()
		a.Jnz("ready")
		a.Test(Byte(BP, savedAX+1), 1)
		a.Jz("blocked")
		a.Call("poll")
		a.Jmp("chain")
		a.Label("blocked")
		a.Call("rest")
		a.Jmp("look")
		a.Label("ready")
		a.Call("forget_polls")
		a.chain("keyboard")
	})
}

func (a launcher) dosHook() {
	a.Comment("DOSBox's DOS polls the keyboard without INT 16h.")
	a.Proc("dos_hook", func() {
		a.saveRegisters()
		a.Cmp(AH, 0x3F)
		a.Je("read_handle")
		a.Cmp(AH, 0x2C)
		a.Jne("not_time")
		a.Mov(Byte("delayed"), 1)
		a.Label("not_time")
		a.Cmp(AX, 0x0C01)
		a.Jne("not_flush")
		a.dos(0x0C00)
		a.Mov(AH, 0x01)
		a.Mov(Word(BP, savedAX), AX)
		a.Label("not_flush")
		a.Cmp(AH, 0x01)
		a.Je("echoes")
		a.Cmp(AH, 0x0B)
		a.Je("polls")
		a.Cmp(AH, 0x06)
		a.Jne("chain")
		a.Cmp(DL, 0xFF)
		a.Jne("chain")
		a.Jmp("polls")

		a.Comment("A file call in the middle of function 01h would switch its echo off, so wait first.")
		a.Label("no_key")
		a.Call("rest")
		a.Label("echoes")
		a.dos(0x0B00)
		a.Test(AL, AL)
		a.Jz("no_key")
		a.Jmp("ready")

		a.Label("polls")
		a.dos(0x0B00)
		a.Test(AL, AL)
		a.Jnz("ready")
		a.Call("poll")
		a.Jmp("chain")
		a.Label("ready")
		a.Call("forget_polls")
		a.chain("dos")
	})

	a.Comment("DOSBox collects a console read in the buffer that the launcher's own file calls use.\n" +
		"So it is done here with function 0Ah, as MS-DOS does it.")
	a.Proc("read_handle", func() {
		const isConsoleInput = 0x81
		a.Jcxz("dos_hook.chain")
		a.dos(0x4400)
		a.Jc("dos_hook.chain")
		a.Not(DL)
		a.Test(DL, isConsoleInput)
		a.Jnz("dos_hook.chain")
		a.Cmp(Word("line_left"), 0)
		a.Jne("deliver")
		a.Mov(DX, "line")
		a.Mov(Byte("line"), 127)
		a.dos(0x0A00)
		a.Mov(DL, '\n')
		a.dos(0x0200)
		a.Mov(BL, Byte("line", 1))
		a.Mov(BH, 0)
		a.Mov(Byte(BX, "line", 3), DL)
		a.Mov(Word("line_next"), Addr("line").Plus(2))
		a.Cmp(Byte("line", 2), 0x1A)
		a.Je("deliver")
		a.Note("Ctrl+Z is the end of the input")
		a.Add(BX, 2)
		a.Mov(Word("line_left"), BX)
		a.Label("deliver")
		a.Mov(CX, Word(BP, savedCX))
		a.Cmp(CX, Word("line_left"))
		a.Jbe("copy")
		a.Mov(CX, Word("line_left"))
		a.Label("copy")
		a.Mov(Word(BP, savedAX), CX)
		a.Sub(Word("line_left"), CX)
		a.Mov(SI, Word("line_next"))
		a.Mov(ES, Word(BP, savedDS))
		a.Mov(DI, Word(BP, savedDX))
		a.Rep().Movsb()
		a.Mov(Word("line_next"), SI)
		a.Jmp("succeed")
	})
}

func (a launcher) mouseHook() {
	hidden := Byte("header", reportHidden)
	a.Comment("The launcher keeps the buttons, and whether the pointer shows: DOSBox would draw it\n" +
		"into video memory. DOSBox's driver keeps the position.")
	a.Proc("mouse_hook", func() {
		if a.mouse != scenario.MouseDriver {
			a.Iret()
		}
		a.saveRegisters()
		for _, f := range []struct {
			function int
			label    string
		}{{0, "restart"}, {1, "show"}, {2, "hide"}, {3, "state"}, {5, "pressed"}, {6, "released"}} {
			a.Cmp(AX, f.function)
			a.Je(f.label)
		}
		a.Jmp("chain")
		a.Label("restart")
		a.Mov(hidden, 1)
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
		a.Call("watch")
		a.Call("poll")
		a.Call("watch")
		a.Mov(AX, 3)
		a.callOld("mouse")
		a.Mov(BX, Word("buttons"))
		a.Jmp("answer")

		a.Label("released")
		a.Call("watch")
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
		a.Jne("count")
		a.Push(SI)
		a.Call("poll")
		a.Pop(SI)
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
		a.Cmp(Word(BP, savedAX), 3)
		a.Je("return")
		a.Test(BX, BX)
		a.Jz("return")
		a.Call("forget_polls")
		a.Jmp("return")
	})
}

func (a launcher) mouseEvents() {
	a.Proc("watch", func() {
		a.Mov(AL, Byte("buttons"))
		a.Mov(Byte("watched"), AL)
		a.Ret()
	})
	a.Comment("Presses the command's button at CX, DX.")
	a.Proc("press", func() {
		a.lowMemory()
		a.Cmp(Byte(ES, biosMode), 2)
		a.Jae("wide")
		a.Add(CX, CX)
		a.Label("wide")
		a.Mov(AX, 4)
		a.callOld("mouse")
		a.Mov(AL, Byte("command", commandFlag))
		a.Inc(AX)
		a.Mov(Byte("buttons"), AL)
		a.Mov(SI, "presses")
	})
	a.Comment("Counts an event of the button that is down, in the logs at SI.")
	a.Proc("log_button", func() {
		a.Cmp(Byte("buttons"), 1)
		a.Je("left")
		a.Add(SI, logSize)
		a.Label("left")
		a.Mov(AX, 3)
		a.callOld("mouse")
		a.Inc(Word(SI))
		a.Mov(Word(SI, 2), CX)
		a.Mov(Word(SI, 4), DX)
		a.Ret()
	})
	a.Comment("Lets go of any button. Clears ZF if the program was looking at it.")
	a.Proc("release", func() {
		a.Cmp(Byte("buttons"), 0)
		a.Je("done")
		a.Mov(SI, "releases")
		a.Call("log_button")
		a.Xor(AX, AX)
		a.Mov(Word("buttons"), AX)
		a.Xchg(AL, Byte("watched"))
		a.Test(AL, AL)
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
		a.Push(CS)
		a.Pop(ES)
		a.Mov(DI, "presses")
		a.Mov(CX, 4*logSize)
		a.Xor(AX, AX)
		a.Rep().Stosb()
		a.Ret()
	})
}
