package launcher

import (
	. "com86/asm"
	"com86/scenario"
)

// obey has the procedure for each op. It gets the command's Low in CX and High in
// DX, and sets CF if the program is to run.
var obey = [...]string{
	Restart: "obey_restart", Resume: "obey_resume", Wait: "obey_wait", SetClock: "obey_set_clock", Park: "obey_park",
	Poke: "obey_poke", Buzz: "obey_buzz", Keys: "obey_keys", QueueKeys: "obey_queue_keys", Click: "obey_click",
	QueueClick: "obey_queue_click", FlushFiles: "obey_flush_files", ReadMemory: "obey_read_memory",
}

func (a launcher) talk() {
	a.ByteArray("command", commandSize)
	a.WordVar("pauses")

	a.Comment("Reports trouble AL, after which the host goes no further.")
	a.Proc("give_up", func() {
		a.Mov(Byte("status", statusTrouble), AL)
		a.Label("again")
		a.Mov(AL, scenario.Busy)
		a.Call("talk")
		a.Jmp("again")
	})

	a.Comment("Reports state AL, and obeys commands until one needs the program to run.")
	a.Proc("talk", func() {
		a.Mov(Byte("status", statusState), AL)
		a.Cmp(Byte("running"), 0)
		a.Je("converse")
		a.Call("note_registers")
		a.Label("converse")
		a.aside("obey_commands")
		a.Cmp(Byte("restarting"), 0)
		a.Jne("restart")
		a.Cmp(Byte("status", statusState), scenario.Busy)
		a.Je("start_span")
		a.Note("it has had no input, so its polls still count")
		a.Jmp("go_on")
		a.Label("restart")
		a.Cmp(Byte("status", statusState), scenario.Exited)
		a.Je("load")
		a.dos(0x4C00)
		a.Note("ends the program, whose PSP is current again")
	})
	a.Comment("Goes on after an input.")
	a.Proc("go_on", func() {
		a.Call("forget_polls")
	})
	a.Comment("Starts the span after an event.")
	a.Proc("start_span", func() {
		a.Inc(Word("pauses"))
		a.Mov(Word("ticks_since_event"), 0)
		a.Mov(Byte("delayed"), 0)
		a.Call("feed_mouse")
		a.Jmp("feed_keys")
	})

	a.Proc("obey_commands", func() {
		a.Label("answer")
		a.Call("write_report")
		a.Label("next")
		a.Call("read_command")
		a.Mov(Byte("waiting"), 0)
		a.Mov(Word("wait_left"), 0)
		a.Mov(Word("wait_left", 2), 0)
		a.Mov(Word("settle_ticks"), scenario.TicksPerMinute)
		a.Mov(CX, Word("command", commandLow))
		a.Mov(DX, Word("command", commandHigh))
		a.Mov(BL, Byte("command", commandOp))
		a.Mov(BH, 0)
		a.Add(BX, BX)
		a.Call(Word(BX, "obey"))
		a.Jc("done")
		a.Cmp(Byte("command", commandOp), ReadMemory)
		a.Je("next")
		a.Jmp("answer")
		a.Label("done")
		a.Ret()
	})
	a.Label("obey")
	for _, procedure := range obey {
		a.Dw(procedure)
	}
	a.readCommand()
	a.simpleCommands()
}

func (a launcher) readCommand() {
	a.Comment("Waits until the host has written a whole command.")
	a.Proc("read_command", func() {
		a.Mov(BX, Word("records"))
		a.Call("seek_here")
		a.Mov(BX, Word("commands"))
		a.Mov(SI, "command")
		a.Label("more")
		a.Call("seek_here")
		a.Mov(DX, SI)
		a.Mov(CX, Addr("command").Plus(commandSize))
		a.Sub(CX, SI)
		a.dos(0x3F00)
		a.Add(SI, AX)
		a.Cmp(AX, CX)
		a.Je("done")
		a.Call("await_beat")
		a.Jmp("more")
		a.Label("done")
		a.Ret()
	})
	a.Comment("Seeking flushes the buffer that DOSBox keeps for file BX.")
	a.Proc("seek_here", func() {
		a.Xor(CX, CX)
		a.Xor(DX, DX)
		a.dos(0x4201)
		a.Ret()
	})
}

func (a launcher) simpleCommands() {
	a.Proc("obey_restart", func() {
		a.Mov(Byte("restarting"), 1)
	})
	a.Proc("let_run", func() {
		a.Stc()
		a.Ret()
	})
	a.Proc("obey_resume", func() {
		a.Mov(Word("settle_ticks"), CX)
		a.Cmp(Byte("status", statusState), scenario.Waiting)
		a.Jne("let_run")
		a.Jmp("stay")
	})
	a.Proc("obey_wait", func() {
		a.Mov(Byte("waiting"), 1)
		a.Mov(Word("wait_left"), CX)
		a.Mov(Word("wait_left", 2), DX)
		a.Jmp("let_run")
	})
	a.Proc("obey_set_clock", func() {
		a.lowMemory()
		a.Mov(Word(ES, biosTicks), CX)
		a.Mov(Word(ES, biosTicks+2), DX)
		a.Mov(Byte(ES, biosMidnight), AL)
		a.Call("rewind_tick")
		a.Jmp("stay")
	})
	a.Proc("obey_read_memory", func() {
		a.Mov(ES, DX)
		a.Mov(DI, CX)
		a.Mov(CX, Word("command", commandExtra))
		a.Mov(AX, MemoryRecord)
		a.Call("write_record")
		a.Jmp("stay")
	})
	a.Proc("obey_buzz", func() {
		a.In(AL, PortSpeaker)
		a.Or(AL, 3)
		a.Out(PortSpeaker, AL)
		a.Jmp("stay_changed")
	})
	a.Proc("obey_poke", func() {
		a.Mov(ES, Word("program_psp"))
		a.Mov(BX, CX)
		a.Mov(Byte(ES, BX), DL)
	})
	a.Comment("The program has yet to notice what has been done.")
	a.Proc("stay_changed", func() {
		a.Mov(Byte("status", statusState), scenario.Polling)
	})
	a.Proc("stay", func() {
		a.Clc()
		a.Ret()
	})
}
