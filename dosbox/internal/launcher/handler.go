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
