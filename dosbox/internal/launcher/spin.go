package launcher

import . "com86/asm"

// A program may wait without calling anything: parked in "jmp $", or watching the
// BIOS's key buffer or a flag of its own INT 9 handler. So after each heartbeat
// and HLT the launcher follows it step by step, once round its loop.
const (
	longestLap    = 24
	lapsToBeSure  = 3
	cyclesPerStep = 135 // which are not the program's time

	// What a lap has shown. Reads of memory cannot be trapped, so they are told
	// from the addresses in instructions and registers.
	waitsForKeys = 1
	readsClock   = 2
)

// The opcodes at which stepping ends: they use ports, stop, or would show or lose the trap flag.
const unsteppable = "\x0F\x17\x6C\x6D\x6E\x6F\x9A\x9C\x9D\xCC\xCD\xCE\xCF\xE4\xE5\xE6\xE7\xEC\xED\xEE\xEF\xF3\xF4"

// opCallback is how DOSBox's own handlers call it.
const opCallback = 0x38FE

const opHLT = 0xF4

func (a launcher) spin() {
	a.byteVars("steps_left", "lap_traits", "laps")
	a.wordVars("lap_start", "stepping_cost")
	a.Label("unsteppable")
	a.Db([]byte(unsteppable))

	a.Proc("look_for_spin", func() {
		a.Mov(AX, Word(BP, savedIP))
	})
	a.Comment("Follows the program until it comes to offset AX, unless it is tracing itself.")
	a.Proc("start_stepping", func() {
		a.Test(Word(BP, savedFlags), trapFlag)
		a.Jnz("done")
		a.Call("in_handler")
		a.Jnz("done")
		a.Mov(Word("lap_start"), AX)
		a.Mov(Byte("lap_traits"), 0)
		a.Mov(Byte("steps_left"), longestLap)
		a.Or(Word(BP, savedFlags), trapFlag)
		a.Jmp("examine_step")
		a.Label("done")
		a.Ret()
	})
	a.Proc("stop_stepping", func() {
		a.Cmp(Byte("steps_left"), 0)
		a.Je("done")
		a.Mov(Byte("steps_left"), 0)
		a.And(Word(BP, savedFlags), 0xFFFF&^trapFlag)
		a.Label("done")
		a.Ret()
	})

	a.Proc("step_hook", func() {
		a.saveRegisters()
		a.Cmp(Word("stepping_cost"), clocksPerBeat/2)
		a.Jae("counted")
		a.Add(Word("stepping_cost"), cyclesPerStep)
		a.Label("counted")
		a.Mov(AX, Word(BP, savedIP))
		a.Cmp(AX, Word("lap_start"))
		a.Je("came_round")
		a.Cmp(Byte("steps_left"), 1)
		a.Je("too_long")
		a.Dec(Byte("steps_left"))
		a.Call("examine_step")
		a.Jmp("return_at_once")
		a.Label("too_long")
		a.Call("end_lap")
		a.Jmp("return_at_once")
		a.Label("came_round")
		a.Call("stop_stepping")
		a.Call("judge_lap")
		a.Jmp("return_at_once")
	})
	a.examineStep()
	a.judgeLap()
}

func (a launcher) examineStep() {
	a.Comment("Looks at the instruction that the program is about to execute.")
	a.Proc("examine_step", func() {
		a.Call("is_program")
		a.Jnc("stop_stepping")
		a.Les(BX, Mem(BP, savedIP))
		a.Call("is_parked")
		a.Jne("segments")
		a.Or(Byte("lap_traits"), waitsForKeys)
		a.Label("segments")
		for _, segment := range []int{savedDS, savedES} {
			a.Mov(DX, Word(BP, segment))
			a.Call("examine_addresses")
		}
		a.Mov(AX, Word(ES, BX))
		a.Cmp(AX, opCallback)
		a.Je("end_lap")
		a.ownMemory()
		a.Mov(DI, "unsteppable")
		a.Mov(CX, len(unsteppable))
		a.Repne().Scasb()
		a.Je("end_lap")
		a.Ret()
	})

	a.Comment("Sets ZF if the code at ES:BX jumps to itself, with or without a HLT.")
	a.Proc("is_parked", func() {
		const jumpToSelf, threeBack, nearJump, nearToSelf = 0xFEEB, 0xFDEB, 0xE9, 0xFFFD
		a.branch(Word(ES, BX), when{jumpToSelf, "done"}, when{threeBack, "halts"})
		a.Cmp(Byte(ES, BX), nearJump)
		a.Jne("done")
		a.Cmp(Word(ES, BX, 1), nearToSelf)
		a.Ret()
		a.Label("halts")
		a.Cmp(Byte(ES, BX, -1), opHLT)
		a.Label("done")
		a.Ret()
	})

	a.Comment("Notes what the instruction at ES:BX may read through segment DX, if that is 0 or 40h.")
	a.Proc("examine_addresses", func() {
		const dataSegment = 0x40
		a.Test(DX, 0xFFFF&^dataSegment)
		a.Jnz("done")
		a.Mov(CL, 4)
		a.Shl(DX, CL)
		for _, offset := range []Memory{
			Word(ES, BX, 1), Word(ES, BX, 2), Word(ES, BX, 3), Word(BP, savedBX), Word(BP, savedSI), Word(BP, savedDI),
		} {
			a.Mov(AX, offset)
			a.Call("examine_address")
		}
		a.Label("done")
		a.Ret()
	})
	a.Proc("examine_address", func() {
		a.Add(AX, DX)
		a.branch(AX, when{biosShift, "keys"}, when{biosKeyHead, "keys"}, when{biosKeyTail, "keys"}, when{biosTicks, "clock"})
		a.Ret()
		a.Label("keys")
		a.Mov(Byte("reads_directly"), 1)
		a.Or(Byte("lap_traits"), waitsForKeys)
		a.Ret()
		a.Label("clock")
		a.Or(Byte("lap_traits"), readsClock)
		a.Ret()
	})
}

func (a launcher) judgeLap() {
	a.Comment("The lap has ended, and the program is not at rest. If it has looked at the keyboard, that was a poll.")
	a.Proc("end_lap", func() {
		a.Call("stop_stepping")
		a.Mov(Byte("laps"), 0)
		a.Test(Byte("lap_traits"), waitsForKeys)
		a.Jz("done")
		a.Jmp("count_poll")
		a.Label("done")
		a.Ret()
	})

	a.Comment("The program has gone round a loop. It rests if only input could ever get it out.")
	a.Proc("judge_lap", func() {
		const neverATick = 0xFFFF
		a.Test(Byte("lap_traits"), readsClock)
		a.Jnz("end_lap")
		a.Call("listens")
		a.Jnz("compare")
		a.Test(Byte("lap_traits"), waitsForKeys)
		a.Jz("end_lap")
		a.Label("compare")
		a.Mov(AX, neverATick)
		a.Call("repeats")
		a.Jc("spins")
		a.Inc(Byte("laps"))
		a.Cmp(Byte("laps"), lapsToBeSure)
		a.Jae("end_lap")
		a.Jmp("look_for_spin")

		a.Label("spins")
		a.Mov(Byte("laps"), 0)
		a.hooked(vectorTimer)
		a.Jnz("try_timer")
		a.hooked(vectorUserTimer)
		a.Jz("rest_in_lap")
		a.Label("try_timer")
		a.Mov(Byte("delayed"), 1)
		a.Push(Word("pauses"))
		a.Call("skip_time")
		a.Pop(AX)
		a.Cmp(AX, Word("pauses"))
		a.Jne("end_lap")
		a.Note("input may have come meanwhile")
		a.Call("is_unchanged")
		a.Jc("rest_in_lap")
		a.Jmp("end_lap")
	})

	a.Comment("A program found idle just before a HLT counts as halted, so a key for its handler moves it past the HLT.")
	a.Proc("rest_in_lap", func() {
		a.Mov(Byte("key_raised"), 0)
		a.Call("rest")
		a.Cmp(Byte("key_raised"), 0)
		a.Je("done")
		a.Call("listens_for_keys")
		a.Jz("done")
		a.Les(BX, Mem(BP, savedIP))
		a.Cmp(Byte(ES, BX), opHLT)
		a.Jne("done")
		a.Inc(Word(BP, savedIP))
		a.Label("done")
		a.Ret()
	})
}
