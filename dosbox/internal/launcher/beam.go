package launcher

import . "com86/asm"

// The bits of port 3DAh.
const blank, retrace = 0x01, 0x08

// beam emits port 3DAh. DOSBox's own follows the wall clock, not the launcher's.
//
// A heartbeat is longer than a frame, so counting one would skip a retrace. Heartbeats are
// therefore not counted while the program waits for the retrace. Work between two waits
// starts on a beat, and its last, partial beat is timed by measuring what is left of it.
func (a launcher) beam() {
	const (
		clocksPerFrame = 1193182 / 70
		retraceStart   = clocksPerFrame * 9 / 10
		// A read is charged for the loop around it. After shortWait reads, one is charged for many rounds.
		shortWait, clocksPerRead, clocksPerLateRead = 8, 4, 256
	)
	a.wordVars("beam", "last_reader", "reads")
	a.byteVars("blanking", "retracing")
	a.ByteVar("beam_read") // since the last heartbeat that found the program at work

	a.Comment("Moves the beam by the span AX, which it keeps.")
	a.Proc("move_beam", func() {
		a.Push(AX)
		a.Xor(DX, DX)
		a.Stc()
		a.Adc(AX, Word("beam"))
		a.Adc(DX, DX)
		a.Mov(CX, clocksPerFrame)
		a.Div(CX)
		a.Mov(Word("beam"), DX)
		a.Pop(AX)
		a.Ret()
	})
	a.timeWork()
	a.Proc("read_video_status", func() {
		a.Call("read_real")
		a.Note("which readies the attribute controller")
		a.Call("is_program")
		a.Jnc("done")
		a.Mov(Byte("delayed"), 1)
		a.Call("end_work")
		a.Mov(Byte("beam_read"), 1)
		a.Mov(AX, Word(BP, savedIP))
		a.Cmp(AX, Word("last_reader"))
		a.Je("same_loop")
		a.Mov(Word("last_reader"), AX)
		a.Mov(Word("reads"), 0)
		a.Label("same_loop")
		a.Mov(AX, clocksPerLateRead-1)
		a.Cmp(Word("reads"), shortWait)
		a.Jae("pass")
		a.Inc(Word("reads"))
		a.Mov(AX, clocksPerRead-1)
		a.Label("pass")
		a.Call("advance")
		a.Call("follow_retrace")
		a.Xor(Byte("blanking"), blank)
		a.Mov(AL, Byte("blanking"))
		a.Or(AL, Byte("retracing"))
		a.Label("done")
		a.Ret()
	})
	a.Comment("Notes whether the beam is in the retrace. A change ends a long wait.")
	a.Proc("follow_retrace", func() {
		a.Mov(AL, 0)
		a.Cmp(Word("beam"), retraceStart)
		a.Jb("compare")
		a.Mov(AL, blank|retrace)
		a.Label("compare")
		a.Cmp(AL, Byte("retracing"))
		a.Je("done")
		a.Mov(Byte("retracing"), AL)
		a.Cmp(Word("reads"), shortWait)
		a.Jae("start_work")
		a.Label("done")
		a.Ret()
	})

	a.Comment("Sets CF if a heartbeat has found the program in a loop that reads the port.")
	a.Proc("watches_beam", func() {
		const reach = 8 // bytes, on either side of the IN
		a.Xor(AX, AX)
		a.Xchg(AL, Byte("beam_read"))
		a.Test(AL, AL)
		a.Jz("done")
		a.Mov(AX, Word(BP, savedIP))
		a.Sub(AX, Word("last_reader"))
		a.Add(AX, reach)
		a.Cmp(AX, 2*reach)
		a.Label("done")
		a.Ret()
	})
}

// timeWork emits a stopwatch for spans that are shorter than a heartbeat.
func (a launcher) timeWork() {
	const (
		burnt          = 250 // cycles of a REP, which cost the host little
		cyclesPerRound = burnt + 5
	)
	a.ByteVar("timing_work")

	a.Proc("start_work", func() {
		a.Mov(Byte("timing_work"), 1)
		a.Mov(Byte("hurry"), 0)
		a.Jmp("await_beat")
	})
	a.Comment("Lets the part of the current beat pass that the program has used.")
	a.Proc("end_work", func() {
		a.Cmp(Byte("timing_work"), 0)
		a.Je("done")
		a.Mov(Byte("timing_work"), 0)
		a.Mov(Byte("hurry"), 0)
		a.Mov(AH, Byte("beats"))
		a.Mov(BX, clocksPerBeat)
		a.Sti()
		a.Label("round")
		a.Xor(SI, SI)
		a.Mov(CX, burnt)
		a.Rep().Lodsb()
		a.Sub(BX, cyclesPerRound)
		a.Cmp(AH, Byte("beats"))
		a.Je("round")
		a.Cli()
		a.Mov(AX, BX)
		a.Test(AX, AX)
		a.Jg("advance")
		a.Label("done")
		a.Ret()
	})
}
