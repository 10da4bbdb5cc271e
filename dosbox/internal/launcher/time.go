package launcher

import (
	. "com86/asm"
	"com86/scenario"
)

// The real timer is masked, and the launcher raises INT 8 itself. Time is counted
// in the timer's clocks, of which the interpreter spends one on an instruction.
// A span of clocks is kept as one less than it is, so that a whole tick fits a word.
const wholeTick = 0xFFFF

func (a launcher) time() {
	a.wordVars("tick_left", "timer_left", "timer_period", "ticks", "ticks_since_event", "settle_ticks")
	a.WordArray("wait_left", 2)
	a.ByteVar("waiting") // the event is a wait
	a.ByteVar("delayed") // since the event, the program has asked for the time or slept
	a.byteVars("timer_pending", "in_timer")
	a.ByteVar("interrupts_off") // the program has disabled interrupts

	a.heartbeat()
	a.advance()
	a.tick()
	a.clockHooks()

	a.Proc("reset_time", func() {
		a.Mov(Word("timer_period"), wholeTick)
	})
	a.Comment("Puts a waiting program at the start of its tick.")
	a.Proc("rewind_tick", func() {
		a.Cmp(Word("timer_period"), wholeTick)
		a.Jne("done")
		a.Mov(Word("tick_left"), wholeTick)
		a.Mov(Word("timer_left"), wholeTick)
		a.Label("done")
		a.Ret()
	})
}

func (a launcher) advance() {
	a.Comment("Lets time pass up to the next tick or timer interrupt.")
	a.Proc("skip_time", func() {
		a.Mov(AX, wholeTick)
		a.Call("limit_span")
	})
	a.Comment("Lets the span AX pass.")
	a.Proc("advance", func() {
		a.Push(AX)
		a.Call("limit_span")
		a.Push(AX)
		a.Call("move_beam")
		a.Stc()
		a.Sbb(Word("timer_left"), AX)
		a.Jnc("timer_counted")
		a.Mov(DX, Word("timer_period"))
		a.Mov(Word("timer_left"), DX)
		a.Mov(Byte("timer_pending"), 1)
		a.Label("timer_counted")
		a.Stc()
		a.Sbb(Word("tick_left"), AX)
		a.Jc("ticked")
		a.Call("raise_timer")
		a.Jmp("rest_of_span")
		a.Label("ticked")
		a.Call("tick")
		a.Label("rest_of_span")
		a.Pop(DX)
		a.Pop(AX)
		a.Stc()
		a.Sbb(AX, DX)
		a.Jnc("advance")
		a.Ret()
	})
	a.Comment("Shortens the span AX to end at the next tick or timer interrupt.")
	a.Proc("limit_span", func() {
		for _, left := range []string{"tick_left", "timer_left"} {
			a.Cmp(AX, Word(left))
			a.Jbe("within_" + left)
			a.Mov(AX, Word(left))
			a.Label("within_" + left)
		}
		a.Ret()
	})
	a.Proc("raise_timer", func() {
		a.Mov(AL, Byte("mask"))
		a.Or(AL, Byte("in_service"))
		a.And(AL, timerLine)
		a.Or(AL, Byte("interrupts_off"))
		a.Or(AL, Byte("in_timer"))
		a.Jnz("done")
		a.Xchg(AL, Byte("timer_pending"))
		a.Test(AL, AL)
		a.Jz("done")
		a.Mov(Byte("in_timer"), 1)
		a.beginService(vectorTimer, timerLine)
		a.interrupt(vectorTimer)
		a.Mov(Byte("in_timer"), 0)
		a.Label("done")
		a.Ret()
	})
}

func (a launcher) tick() {
	a.Comment("Counts a tick. First reports a program that is busy at the end of a wait,\n" +
		"or is still in a delay settle_ticks after the event.")
	a.Proc("tick", func() {
		a.Cmp(Byte("waiting"), 0)
		a.Je("settling")
		a.Call("test_wait_left")
		a.Jz("busy")
		a.Sub(Word("wait_left"), 1)
		a.Sbb(Word("wait_left", 2), 0)
		a.Jmp("pass")
		a.Label("settling")
		a.Mov(AX, Word("settle_ticks"))
		a.Cmp(Word("ticks_since_event"), AX)
		a.Jb("pass")
		a.Cmp(Byte("delayed"), 0)
		a.Je("pass")
		a.Label("busy")
		a.Mov(AL, scenario.Busy)
		a.Call("pause")
		a.Jmp("tick")
		a.Label("pass")
		a.Inc(Word("ticks"))
		a.Inc(Word("ticks_since_event"))
		a.Mov(AH, TickEntry)
		a.Call("note")
		a.Call("raise_timer")
		a.Call("listens")
		a.Jnz("count_poll")
		a.Ret()
	})
	a.Comment("Sets ZF unless a wait has ticks to go.")
	a.Proc("test_wait_left", func() {
		a.Mov(AX, Word("wait_left"))
		a.Or(AX, Word("wait_left", 2))
		a.Ret()
	})
}
