package launcher

import . "com86/asm"

// The real-time clock's interrupt is the launcher's heartbeat. One that finds the
// program at work stands for the instructions since the last.
const (
	// CyclesPerMillisecond is the speed at which DOSBox must run.
	CyclesPerMillisecond = 200_000

	beatsPerSecond = 8192
	beatOverhead   = 1250 // cycles, most of them DOSBox's charge for using ports
	clocksPerBeat  = CyclesPerMillisecond*1000/beatsPerSecond - beatOverhead
	// fastTimer is a period at which a beat's interrupts take a good part of the next beat.
	fastTimer = 4096

	portRTCIndex, portRTCData = 0x70, 0x71
)

func (a launcher) heartbeat() {
	const rate8192Hz, periodic24Hour, onlyCascade, onlyRTC = 0x23, 0x42, 0xFB, 0xFE
	const startSetUp, cascadeLine, mode8086 = 0x11, 0x04, 0x01
	a.byteVars("beats", "beats_owed")
	// "hurry" counts the next heartbeat even if it interrupts the launcher, or time would crawl in a polling loop.
	a.ByteVar("hurry")

	a.Proc("start_heartbeat", func() {
		for i, value := range []int{rate8192Hz, periodic24Hour} {
			a.Mov(AL, 0x0A+i)
			a.Out(portRTCIndex, AL)
			a.Mov(AL, value)
			a.Out(portRTCData, AL)
		}
		a.Mov(AL, startSetUp)
		a.Out(portInterrupts, AL)
		for _, value := range []int{vectorRealTimer, cascadeLine, mode8086, onlyCascade} {
			a.Mov(AL, value)
			a.Out(portMask, AL)
		}
		a.Mov(AL, onlyRTC)
		a.Out(portSecondMask, AL)
	})
	a.Proc("allow_next_beat", func() {
		a.Push(Word("tss", tssPortMap))
		a.openPorts()
		a.Mov(AL, 0x0C)
		a.Out(portRTCIndex, AL)
		a.In(AL, portRTCData)
		a.Mov(AL, endOfInterrupt)
		a.Out(0xA0, AL)
		a.Out(portInterrupts, AL)
		a.Pop(Word("tss", tssPortMap))
		a.Ret()
	})

	a.Comment("DOSBox-X unmasks the real timer now and then, so that has been moved to a vector of its own.")
	a.Proc("real_timer_hook", func() {
		a.Push(AX)
		a.Push(Word(CS, "tss", tssPortMap))
		a.openPorts()
		a.Mov(AL, onlyCascade)
		a.Out(portMask, AL)
		a.Mov(AL, endOfInterrupt)
		a.Out(portInterrupts, AL)
		a.Pop(Word(CS, "tss", tssPortMap))
		a.Pop(AX)
		a.Iret()
	})

	a.Comment("Gives the program a whole beat to itself, so that runs repeat exactly.")
	a.Proc("await_beat", func() {
		a.absorbBeat()
		a.Mov(AH, Byte("beats"))
		a.Sti()
		a.Label("idle")
		a.In(AL, 0xA0)
		a.Note("spends cycles at little cost to the host")
		a.Cmp(AH, Byte("beats"))
		a.Je("idle")
		a.Cli()
		a.Ret()
	})

	a.Proc("heartbeat_hook", func() {
		a.saveRegisters()
		a.Call("allow_next_beat")
		a.Inc(Byte("beats"))
		a.Xor(AX, AX)
		a.Xchg(AL, Byte("hurry"))
		a.Call("is_program")
		a.Jc("at_work")
		a.Add(Byte("beats_owed"), AL)
		a.Mov(Byte("timer_reads"), 0)
		a.Jmp("return_at_once")
		a.Label("at_work")
		a.Call("stop_stepping")
		a.Call("watches_beam")
		a.Jc("counted")
		a.Call("watches_timer")
		a.Jc("counted")
		a.Inc(Byte("beats_owed"))
		a.Label("counted")
		a.Mov(Byte("timer_reads"), 0)
		a.Call("catch_up")
		a.Cmp(Word("timer_period"), fastTimer)
		a.Jae("feed")
		a.Call("await_beat")
		a.Note("a fast timer's interrupts have used up much of this beat")
		a.Label("feed")
		a.Call("feed_mouse")
		a.Call("feed_keys")
		a.Call("look_for_spin")
		a.Jmp("return_at_once")
	})

	a.Comment("Lets the time pass that is owed.")
	a.Proc("catch_up", func() {
		a.Label("next")
		a.Cmp(Byte("beats_owed"), 0)
		a.Je("done")
		a.Dec(Byte("beats_owed"))
		a.Mov(AX, clocksPerBeat-1)
		a.Sub(AX, Word("stepping_cost"))
		a.Mov(Word("stepping_cost"), 0)
		a.Call("advance")
		a.Jmp("next")
		a.Label("done")
		a.Ret()
	})
}
