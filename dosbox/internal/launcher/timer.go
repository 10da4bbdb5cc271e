package launcher

import . "com86/asm"

// Bits 4 and 5 of the timer's control byte say which bytes of a count are written.
const lowOnly, highOnly, lowThenHigh = 0x10, 0x20, 0x30

// squareWave is the bits of the control byte that choose mode 3, which the BIOS leaves.
const squareWave = 0x06

func (a launcher) timerPorts() {
	a.byteVars("timer_control", "timer_access", "timer_low", "timer_has_low")

	a.timerCount()
	a.Proc("read_tone_count", func() {
		a.Mov(Byte("delayed"), 1)
		a.Push(DX)
		a.Call("catch_up")
		a.Pop(DX)
		a.Mov(Byte("hurry"), 1)
		a.Jmp("read_real")
	})
	a.Comment("DOSBox flips the refresh bit at each read, so that is the time that a read takes.")
	a.Proc("read_speaker", func() {
		const clocksPerRefresh = 18
		a.Mov(AX, clocksPerRefresh-1)
		a.Call("advance")
		a.Mov(DX, PortSpeaker)
		a.Jmp("read_real")
	})

	a.Proc("write_timer_control", func() {
		const channel = 0xC0
		a.Test(AL, channel)
		a.Jnz("write_sound")
		a.Mov(AH, AL)
		a.And(AH, lowThenHigh)
		a.Jz("latch_timer")
		a.Mov(Byte("timer_access"), AH)
		a.Mov(Byte("timer_control"), AL)
		for _, name := range []string{"timer_has_low", "timer_latched", "timer_gave_low"} {
			a.Mov(Byte(name), 0)
		}
		a.Jmp("write_real")
	})
	a.Comment("The host works out the tones.")
	a.Proc("write_sound", func() {
		a.Mov(AH, DL)
		a.Call("note")
		a.Jmp("write_real")
	})

	a.Proc("write_timer", func() {
		a.Call("write_real")
		a.Mov(AH, 0)
		a.Cmp(Byte("timer_access"), lowOnly)
		a.Je("period")
		a.Xchg(AL, AH)
		a.Cmp(Byte("timer_access"), highOnly)
		a.Je("period")
		a.Mov(AL, Byte("timer_low"))
		a.Mov(Byte("timer_low"), AH)
		a.Xor(Byte("timer_has_low"), 1)
		a.Jnz("done")
		a.Label("period")
		a.Dec(AX)
		a.Mov(Word("timer_period"), AX)
		a.Mov(Word("timer_left"), AX)
		a.Label("done")
		a.Ret()
	})
}

// timerCount emits the reading of channel 0. DOSBox's own count follows the wall
// clock, by which a delay of a second would take minutes of the launcher's time.
func (a launcher) timerCount() {
	const (
		clocksPerRead = 64
		// With so many reads since the last heartbeat, the program does little else.
		watchingReads = 4
	)
	a.WordVar("timer_count")
	a.byteVars("timer_latched", "timer_gave_low", "timer_reads")

	a.Proc("latch_timer", func() {
		a.Cmp(Byte("timer_latched"), 0)
		a.Jne("done")
		a.Mov(Byte("delayed"), 1)
		a.Inc(Byte("timer_reads"))
		a.Call("catch_up")
		a.Mov(AX, clocksPerRead-1)
		a.Call("advance")
		a.Call("count_left")
		a.Mov(Word("timer_count"), AX)
		a.Mov(Byte("timer_latched"), 1)
		a.Label("done")
		a.Ret()
	})
	a.Comment("Gives the count in AX. For a square wave it runs down by twos, twice in a period.")
	a.Proc("count_left", func() {
		a.Mov(AX, Word("timer_left"))
		a.Inc(AX)
		a.Mov(DL, Byte("timer_control"))
		a.Not(DL)
		a.Test(DL, squareWave)
		a.Jnz("done")
		a.Shl(AX, 1)
		a.Jc("first_half")
		a.Cmp(AX, Word("timer_period"))
		a.Jbe("done")
		a.Label("first_half")
		a.Stc()
		a.Sbb(AX, Word("timer_period"))
		a.And(AL, 0xFE)
		a.Label("done")
		a.Ret()
	})
	a.Proc("read_timer", func() {
		a.Call("latch_timer")
		a.Mov(AX, Word("timer_count"))
		a.Cmp(Byte("timer_access"), lowOnly)
		a.Je("last_byte")
		a.Cmp(Byte("timer_access"), highOnly)
		a.Je("high_byte")
		a.Xor(Byte("timer_gave_low"), 1)
		a.Jnz("done")
		a.Label("high_byte")
		a.Mov(AL, AH)
		a.Label("last_byte")
		a.Mov(Byte("timer_latched"), 0)
		a.Label("done")
		a.Ret()
	})
	a.Comment("Sets CF if the reads since the last heartbeat have let its time pass already.")
	a.Proc("watches_timer", func() {
		a.Mov(AL, watchingReads-1)
		a.Cmp(AL, Byte("timer_reads"))
		a.Ret()
	})
}
