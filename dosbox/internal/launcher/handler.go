package launcher

import . "com86/asm"

// interrupt calls a handler as the hardware would: with the program's registers.
// Handlers count on that, and may leave them changed.
func (a launcher) interrupt(vector int) {
	a.Helper()
	general := savedRegisters[:len(savedRegisters)-1]
	for i, register := range general {
		a.Mov(register, Word(BP, savedAX-2*i))
	}
	a.onProgramStack(func() {
		a.Int(vector)
		a.Cli()
		a.Mov(Word(CS, "handler_bp"), BP)
		a.Mov(Word(CS, "handler_ds"), DS)
	})
	for i, register := range general {
		a.Mov(Word(BP, savedAX-2*i), register)
	}
	a.Mov(Word(BP, savedES), ES)
	a.Push(Word("handler_bp"))
	a.Pop(Word(BP, savedBP))
	a.Push(Word("handler_ds"))
	a.Pop(Word(BP, savedDS))
}

// onProgramStack makes a call with the program's stack, segments and BP. Hooks
// that it leads to keep clear of the current frame.
func (a launcher) onProgramStack(call func()) {
	a.Helper()
	a.Push(BP)
	a.Push(Word("hook_sp"))
	a.Mov(Word("hook_sp"), SP)
	a.Mov(ES, Word(BP, savedES))

	ready := a.Unique("stack_ready")
	a.Push(AX)
	a.Mov(AX, CS)
	a.Cmp(AX, Word(BP, savedSS))
	a.Pop(AX)
	a.Je(ready)
	a.Mov(SP, Word(CS, BP, savedSP))
	a.Mov(SS, Word(CS, BP, savedSS))
	a.Label(ready)
	a.Mov(DS, Word(CS, BP, savedDS))
	a.Mov(BP, Word(CS, BP, savedBP))
	call()

	a.Cli()
	a.Cld()
	a.Mov(DS, Word(CS, "own_segment"))
	a.Mov(SS, Word("own_segment"))
	a.Mov(SP, Word("hook_sp"))
	a.Pop(Word("hook_sp"))
	a.Pop(BP)
}

// The interrupt controller's port traps only while a handler of the program's
// owes it an end of interrupt, since DOSBox's own handlers always send one.
var interruptPortTraps = Byte("tss", trappingMap+portInterrupts/8)

const interruptPortBit = 1 << (portInterrupts % 8)

// beginService notes that a line's handler is about to be called. Clobbers AX and ES.
func (a launcher) beginService(vector, line int) {
	a.Helper()
	done := a.Unique("service_begun")
	a.hooked(vector)
	a.Jz(done)
	a.Or(Byte("in_service"), line)
	a.Or(interruptPortTraps, interruptPortBit)
	a.Label(done)
}

// endOfInterrupt is the controller's command, and the bit that all its forms have.
const endOfInterrupt = 0x20

func (a launcher) endService() {
	a.ByteVar("in_service") // lines, as in the mask
	a.Comment("Ends the service of the line with the highest priority, if AL says so.")
	a.Proc("end_interrupt", func() {
		a.Test(AL, endOfInterrupt)
		a.Jz("write_real")
		a.Mov(AH, Byte("in_service"))
		a.Dec(AH)
		a.And(Byte("in_service"), AH)
		a.Jnz("write_real")
		a.And(interruptPortTraps, 0xFF&^interruptPortBit)
		a.Jmp("write_real")
	})
}
