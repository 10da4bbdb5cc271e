package launcher

import . "com86/asm"

// DOSBox's DOS polls the keyboard without INT 16h, and a pause in the middle of
// one of its reads would spoil that. So the launcher waits for a key first, and
// edits lines itself.
const (
	standardInput = 0
	longestLine   = 127
	rawMode       = 0x20
)

func (a launcher) console() {
	a.ByteVar("raw") // rawMode or zero; DOSBox forgets it

	a.Proc("flush_then_read", func() {
		a.dos(0x0C00)
		a.Mov(AH, Byte(BP, savedAX))
		a.Call("choose_read")
		a.Jc("no_read")
		a.Jmp(SI)
		a.Label("no_read")
		a.Mov(Byte(BP, savedAX), 0)
		a.Jmp("return")
	})
	a.Proc("read_console", func() {
		a.Call("choose_read")
		a.Jc("dos_hook.chain")
		a.Jmp(SI)
	})
	a.Comment("Points SI at what serves function AH, or sets CF if that is none that reads.")
	a.Proc("choose_read", func() {
		for _, read := range []when{
			{0x01, "read_with_echo"}, {0x06, "direct_console"}, {0x07, "read_quietly"}, {0x08, "read_quietly"}, {0x0A, "read_line"},
		} {
			a.Mov(SI, read.label)
			a.branch(AH, when{read.value, "done"})
		}
		a.Stc()
		a.Label("done")
		a.Ret()
	})

	a.characterReads()
	a.lineReads()
	a.handleReads()
}

func (a launcher) characterReads() {
	a.Comment("Waits until the console has a character, unless the input is a file. Keeps nothing.")
	a.Proc("await_character", func() {
		a.Mov(BX, standardInput)
		a.Call("is_console")
		a.Jz("look")
		a.Ret()
		a.Label("none")
		a.Call("rest")
		a.Label("look")
		a.Call("feed_keys")
		a.dos(0x0B00)
		a.Test(AL, AL)
		a.Jz("none")
		a.Jmp("took_input")
	})
	a.Comment("Reads a character into AL. Keeps CX, DI and ES.")
	a.Proc("take_character", func() {
		a.Push(CX)
		a.Push(DI)
		a.Push(ES)
		a.Call("await_character")
		a.Pop(ES)
		a.Pop(DI)
		a.Pop(CX)
		a.dos(0x0700)
		a.Ret()
	})

	a.Proc("read_quietly", func() {
		a.Call("take_character")
		a.Mov(Byte(BP, savedAX), AL)
		a.Jmp("return")
	})
	a.Proc("read_with_echo", func() {
		a.Call("await_character")
		a.Mov(AH, 0x01)
		a.Call("call_printing")
		a.Mov(Byte(BP, savedAX), AL)
		a.Mov(BX, standardInput)
		a.Call("is_console")
		a.Jnz("return")
		a.Mov(AL, Byte(BP, savedAX))
		a.Mov(AH, EchoEntry)
		a.Call("note")
		a.Cmp(AL, '\r')
		a.Jne("return")
		a.Mov(AL, '\n')
		a.Call("note")
		a.Jmp("return")
	})
	a.Proc("poll_console", func() {
		a.Call("poll")
		a.Jmp("dos_hook.chain")
	})
	a.Proc("direct_console", func() {
		a.Cmp(Byte(BP, savedDX), 0xFF)
		a.Jne("print_character")
		a.And(Word(BP, savedFlags), 0xFFFF&^zeroFlag)
		a.dos(0x0B00)
		a.Test(AL, AL)
		a.Jnz("read_quietly")
		a.Call("poll")
		a.dos(0x0B00)
		a.Test(AL, AL)
		a.Jnz("read_quietly")
		a.Or(Word(BP, savedFlags), zeroFlag)
		a.Mov(Byte(BP, savedAX), AL)
		a.Jmp("return")
	})
}

func (a launcher) lineReads() {
	a.Proc("read_line", func() {
		a.Mov(BX, standardInput)
		a.Call("is_console")
		a.Jz("console")
		a.Mov(Byte(BP, savedAX+1), 0x0A)
		a.Jmp("dos_hook.chain")
		a.Label("console")
		a.Mov(ES, Word(BP, savedDS))
		a.Mov(DI, Word(BP, savedDX))
		a.Mov(CH, Byte(ES, DI))
		a.Sub(CH, 1)
		a.Jc("return")
		a.Push(DI)
		a.Add(DI, 2)
		a.Mov(Word("enough"), 0xFFFF)
		a.Call("edit_line")
		a.Pop(DI)
		a.Mov(Byte(ES, DI, 1), CL)
		a.Jmp("return")
	})

	a.wordVars("enough")
	a.Comment("Takes up to CH characters into ES:DI, until Enter or until they are enough. Returns their number in CL.")
	a.Proc("edit_line", func() {
		a.Mov(CL, 0)
		a.Label("next")
		a.Call("take_character")
		a.branch(AL, when{'\r', "enter"}, when{'\b', "erase"}, when{0, "extended"}, when{'\n', "next"})
		a.Label("keep")
		a.Cmp(CL, CH)
		a.Jae("next")
		a.Inc(CX)
		a.Stosb()
		a.Call("echo")
		a.Dec(Word("enough"))
		a.Jnz("next")
		a.Ret()
		a.Label("extended")
		a.Call("take_character")
		a.Jmp("next")
		a.Label("erase")
		a.Test(CL, CL)
		a.Jnz("rub_out")
		a.Cmp(Word("enough"), 1)
		a.Je("keep")
		a.Jmp("next")
		a.Label("rub_out")
		a.Inc(Word("enough"))
		a.Dec(CX)
		a.Dec(DI)
		for _, char := range []byte("\b \b") {
			a.Mov(AL, char)
			a.Call("echo")
		}
		a.Jmp("next")
		a.Label("enter")
		a.Stosb()
		a.Jmp("echo")
	})
}

func (a launcher) handleReads() {
	const endOfFile = 0x1A
	a.ByteArray("line", longestLine+2)

	a.Proc("read_handle", func() {
		a.Cmp(Word(BP, savedCX), 0)
		a.Je("dos_hook.chain")
		a.Call("is_console")
		a.Jnz("dos_hook.chain")
		a.Cmp(Byte("raw"), 0)
		a.Jne("read_raw")
		a.ownMemory()
		a.Mov(DI, "line")
		a.Mov(AX, Word(BP, savedCX))
		a.Mov(Word("enough"), AX)
		a.Mov(CH, longestLine)
		a.Call("edit_line")
		a.Cmp(Word("enough"), 0)
		a.Je("count")
		a.Mov(AL, '\n')
		a.Stosb()
		a.Call("echo")
		a.Label("count")
		a.Mov(CX, 0)
		a.Mov(SI, "line")
		a.Cmp(Byte(SI), endOfFile)
		a.Je("copy")
		a.Mov(CX, DI)
		a.Sub(CX, SI)
		a.Cmp(CX, Word(BP, savedCX))
		a.Jbe("copy")
		a.Mov(CX, Word(BP, savedCX))
		a.Label("copy")
		a.Mov(Word(BP, savedAX), CX)
		a.Mov(ES, Word(BP, savedDS))
		a.Mov(DI, Word(BP, savedDX))
		a.Rep().Movsb()
		a.Jmp("succeed")
	})
	a.Proc("read_raw", func() {
		a.Mov(ES, Word(BP, savedDS))
		a.Mov(DI, Word(BP, savedDX))
		a.Mov(CX, Word(BP, savedCX))
		a.Label("next")
		a.Call("take_character")
		a.Stosb()
		a.Loop("next")
		a.Mov(AX, Word(BP, savedCX))
		a.Mov(Word(BP, savedAX), AX)
		a.Jmp("succeed")
	})

	a.Proc("device_control", func() {
		a.Cmp(Byte(BP, savedAX), 0x01)
		a.Ja("dos_hook.chain")
		a.Call("is_console")
		a.Jnz("dos_hook.chain")
		a.Cmp(Byte(BP, savedAX), 0x00)
		a.Je("get")
		a.Mov(AL, Byte(BP, savedDX))
		a.And(AL, rawMode)
		a.Mov(Byte("raw"), AL)
		a.Jmp("dos_hook.chain")
		a.Label("get")
		a.dos(0x4400)
		a.Or(DL, Byte("raw"))
		a.Mov(Word(BP, savedDX), DX)
		a.Mov(Word(BP, savedAX), DX)
		a.Jmp("succeed")
	})
}
