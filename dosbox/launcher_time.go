package dosbox

import (
	. "com86/asm"
	"com86/scenario"
)

// The real timer is masked, and a tick is an INT 8 that the launcher chooses to
// make. The real-time clock's interrupt is its heartbeat: it ends each HLT at
// once, and lets the launcher see a program that is computing or spinning.
// The rules mirror those of the interpreter.
const (
	beatsPerTick    = 4 // of uninterrupted running: about 65,536 instructions
	rememberedPolls = 8
	animatedAfter   = 4
	excusedHalts    = 3
	// The launcher compares only registers, and so may take a loop that counts in
	// memory for an idle one. Resuming lets this many polls by.
	distrustedPolls = 64

	portRTCIndex, portRTCData = 0x70, 0x71
)

func (a launcher) startHeartbeat() {
	const rate8192Hz, periodic24Hour = 0x23, 0x42
	for i, value := range []int{rate8192Hz, periodic24Hour} {
		a.Mov(AL, 0x0A+i)
		a.Out(portRTCIndex, AL)
		a.Mov(AL, value)
		a.Out(portRTCData, AL)
	}
	a.In(AL, 0xA1)
	a.And(AL, 0xFE)
	a.Out(0xA1, AL)
	a.Call("acknowledge")
}

// awaitBeat gives the program a whole beat to itself, so that runs repeat exactly.
func (a launcher) awaitBeat() {
	a.Sti()
	a.Hlt()
	a.Cli()
}

func (a launcher) time() {
	a.Comment("Allows the next beat, and keeps the real timer masked.")
	a.Proc("acknowledge", func() {
		a.Mov(AL, 0x0C)
		a.Out(portRTCIndex, AL)
		a.In(AL, portRTCData)
		a.In(AL, 0x21)
		a.Or(AL, 0x01)
		a.And(AL, 0xFB)
		a.Out(0x21, AL)
		a.Mov(AL, 0x20)
		a.Out(0xA0, AL)
		a.Out(0x20, AL)
		a.Ret()
	})

	a.Proc("heartbeat_hook", func() {
		a.saveRegisters()
		a.Call("acknowledge")
		a.Mov(AL, Byte("inside"))
		a.Cmp(AL, Byte("running"))
		a.Jae("return")
		a.Les(BX, Mem(BP, savedIP))
		a.Cmp(Byte(ES, BX, -1), 0xF4)
		a.Note("HLT")
		a.Je("halted")
		a.Inc(Byte("beats"))
		a.Cmp(Byte("beats"), beatsPerTick)
		a.Jb("return")
		a.Jmp("due")
		a.Label("halted")
		a.Mov(Byte("beats"), AL)
		a.Xchg(AL, Byte("just_polled"))
		a.Test(AL, AL)
		a.Jz("delay")
		a.Cmp(Byte("halts_excused"), excusedHalts)
		a.Jae("delay")
		a.Inc(Byte("halts_excused"))
		a.Jmp("return")
		a.Label("delay")
		a.Mov(Byte("delayed"), 1)
		a.Label("due")
		a.Call("tick")
		a.Jmp("return")
	})

	a.Comment("Lets one tick pass. First reports a program that is busy at the end of a wait,\nor once delays have used up the patience.")
	a.Proc("tick", func() {
		a.Cmp(Byte("waiting"), 0)
		a.Je("settling")
		a.Call("test_wait_left")
		a.Jz("busy")
		a.Sub(Word("wait_left"), 1)
		a.Sbb(Word("wait_left", 2), 0)
		a.Jmp("pass")
		a.Label("settling")
		a.Push(AX)
		a.Mov(AX, Word("patience"))
		a.Cmp(Word("ticks_since_event"), AX)
		a.Pop(AX)
		a.Jb("pass")
		a.Cmp(Byte("delayed"), 0)
		a.Je("pass")
		a.Label("busy")
		a.Mov(AL, scenario.Busy)
		a.Call("talk")
		a.Jmp("tick")
		a.Label("pass")
		a.Call("listen")
		a.Inc(Word("ticks"))
		a.Inc(Word("ticks_since_event"))
		a.Mov(Byte("beats"), 0)
		a.Inc(Byte("inside"))
		a.Int(0x08)
		a.Dec(Byte("inside"))
	})
	a.Proc("forget_polls", func() {
		a.Push(CS)
		a.Pop(ES)
		a.Mov(DI, "polls")
		a.Mov(CX, rememberedPolls)
		a.Xor(AX, AX)
		a.Rep().Stosw()
		a.Ret()
	})
	a.Comment("Sets ZF unless a wait has ticks to go.")
	a.Proc("test_wait_left", func() {
		a.Mov(AX, Word("wait_left"))
		a.Or(AX, Word("wait_left", 2))
		a.Ret()
	})
	a.poll()
}

func (a launcher) poll() {
	a.Comment("The program has asked for input, and there is none. If it did so before with the\n" +
		"same registers and cursor, it is waiting.")
	a.Proc("poll", func() {
		a.Mov(Byte("just_polled"), 1)
		a.Cmp(Byte("distrust"), 0)
		a.Je("compare")
		a.Dec(Byte("distrust"))
		a.Mov(Byte("halts_excused"), 0)
		a.Ret()

		a.Label("compare")
		a.lowMemory()
		a.Mov(AX, Word(ES, biosCursor))
		a.Xor(SI, SI)
		a.Label("register")
		a.Mov(CX, 25173)
		a.Mul(CX)
		a.Xor(AX, DX)
		a.Add(AX, Word(BP, SI))
		a.Add(SI, 2)
		a.Cmp(SI, savedFlags)
		a.Jb("register")
		a.Or(AL, 1)
		a.Note("zero is an empty slot")
		a.Push(CS)
		a.Pop(ES)
		a.Mov(DI, "polls")
		a.Mov(CX, rememberedPolls)
		a.Repne().Scasw()
		a.Je("rest")
		for i := range rememberedPolls {
			a.Xchg(AX, Word("polls", 2*i))
		}

		a.Mov(AX, Word("ticks"))
		a.Inc(AX)
		a.Xchg(AX, Word("last_poll_tick"))
		a.Sub(AX, Word("last_poll_tick"))
		a.Je("done")
		a.Neg(AX)
		a.Mov(CX, AX)
		a.Xchg(CX, Word("last_gap"))
		a.Cmp(Byte("polled_ticks"), animatedAfter-1)
		a.Jae("animated")
		a.Inc(Byte("polled_ticks"))
		a.Label("done")
		a.Ret()
		a.Label("animated")
		a.Shr(AX, 1)
		a.Shr(AX, 1)
		a.Cmp(AX, CX)
		a.Ja("done")
		a.Note("after an unusual gap, the poll may be a flush")
		a.Call("test_wait_left")
		a.Jnz("done")
		a.Mov(AL, scenario.Polling)
		a.Jmp("pause")
	})

	a.Comment("The program is waiting: time passes if a wait says so, or else it is the host's turn.")
	a.Proc("rest", func() {
		a.Xor(AX, AX)
		a.Mov(Word("last_poll_tick"), AX)
		a.Mov(Byte("polled_ticks"), AL)
		a.Mov(Byte("halts_excused"), AL)
		a.Call("test_wait_left")
		a.Jnz("tick")
		a.Mov(AL, scenario.Waiting)
	})
	a.Comment("Ends a click, and then reports state AL unless the program may have seen that.")
	a.Proc("pause", func() {
		a.Push(AX)
		a.Call("release")
		a.Pop(AX)
		a.Jnz("forget_polls")
		a.Jmp("talk")
	})
}
