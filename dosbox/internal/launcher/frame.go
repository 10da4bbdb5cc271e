package launcher

import (
	"slices"

	. "com86/asm"
)

// A hook starts by moving to the launcher's stack, since the program's may be tiny
// and have variables right below it. There it pushes the frame: all the program's
// registers, at the offsets below from BP.
var savedRegisters = []Reg16{AX, BX, CX, DX, SI, DI, BP}

const (
	savedES = 2 * iota
	savedDS
	savedBP
	savedDI
	savedSI
	savedDX
	savedCX
	savedBX
	savedAX
	savedIP
	savedCS
	savedFlags
	savedSP
	savedSS
	frameSize
)

// frameData emits what hooks need from the start.
func (a launcher) frameData() {
	a.Label("hook_sp")
	a.Dw(Addr("hook_stack").Plus(stackSize))
	a.Label("in_transit")
	a.Fill(frameSize-savedAX, 0)
}

// inTransit is where a word of the frame, from AX on, lies between the two stacks.
func inTransit(offset int) Memory { return Word(CS, "in_transit", offset-savedAX) }

func (a launcher) saveRegisters() {
	a.Helper()
	a.Cli()
	for offset := savedIP; offset <= savedFlags; offset += 2 {
		a.Pop(inTransit(offset))
	}
	a.Mov(inTransit(savedAX), AX)
	a.Mov(inTransit(savedSP), SP)
	a.Mov(inTransit(savedSS), SS)
	onOwnStack := a.Unique("on_own_stack")
	a.Mov(AX, CS)
	a.Cmp(AX, inTransit(savedSS))
	a.Je(onOwnStack)
	a.Mov(SS, AX)
	a.Mov(SP, Word(CS, "hook_sp"))
	a.Label(onOwnStack)
	for offset := savedSS; offset >= savedIP; offset -= 2 {
		a.Push(inTransit(offset))
	}
	a.Mov(AX, inTransit(savedAX))
	for _, register := range savedRegisters {
		a.Push(register)
	}
	a.Push(DS)
	a.Push(ES)
	a.Mov(BP, SP)
	a.Push(CS)
	a.Pop(DS)
	a.Cld()
}

func (a launcher) restoreRegisters() {
	a.Helper()
	a.Cli()
	a.Pop(ES)
	a.Pop(DS)
	for _, register := range slices.Backward(savedRegisters) {
		a.Pop(register)
	}
	for offset := savedIP; offset <= savedSS; offset += 2 {
		a.Pop(inTransit(offset))
	}
	a.Mov(SS, inTransit(savedSS))
	a.Mov(SP, inTransit(savedSP))
	for offset := savedFlags; offset >= savedIP; offset -= 2 {
		a.Push(inTransit(offset))
	}
}

// chain defines a label that goes on to the handler that a hook has replaced.
func (a launcher) chain(name string) {
	a.Label("chain")
	a.absorbBeat()
	a.restoreRegisters()
	a.JmpFar(Mem(CS, "old_"+name))
}

// absorbBeat takes a heartbeat that came while the launcher was at work, lest it
// count as the program's time.
func (a launcher) absorbBeat() {
	a.Helper()
	a.Sti()
	a.Nop()
	a.Cli()
}

func (a launcher) frame() {
	a.wordVars("handler_bp", "handler_ds") // as the program's handler of an interrupt has left them

	a.Comment("These end a hook.")
	a.Proc("succeed", func() {
		a.And(Word(BP, savedFlags), 0xFFFF&^carryFlag)
	})
	a.Proc("return", func() {
		a.absorbBeat()
	})
	a.Proc("return_at_once", func() {
		a.restoreRegisters()
		a.Iret()
	})

	a.Comment("Sets CF if the frame is the program's, and not the launcher's or the BIOS's.")
	a.Proc("is_program", func() {
		a.Push(AX)
		a.Mov(AX, Word(BP, savedCS))
		a.Cmp(AX, Word("own_segment"))
		a.Je("done")
		a.Cmp(AX, videoSegment)
		a.Label("done")
		a.Pop(AX)
		a.Ret()
	})

	a.Comment("Puts the frame into the status.")
	a.Proc("note_registers", func() {
		a.Xor(SI, SI)
		a.Label("register")
		a.Mov(DX, Word(BP, SI))
		a.Mov(Word(SI, "status", statusRegisters), DX)
		a.Add(SI, 2)
		a.Cmp(SI, frameSize)
		a.Jb("register")
		a.Ret()
	})

	a.WordVar("caller_psp")
	a.Comment("Calls SI with the launcher's own files and the real ports, in time that does not count.")
	a.Proc("aside", func() {
		a.Mov(Byte("hurry"), 0)
		a.openPorts()
		a.pushad()
		a.dos(0x5100)
		a.Mov(Word("caller_psp"), BX)
		a.Mov(BX, CS)
		a.dos(0x5000)
		a.Call(SI)
		a.Mov(BX, Word("caller_psp"))
		a.dos(0x5000)
		a.Call("await_beat")
		a.popad()
		a.trapPorts()
		a.Ret()
	})
}

// aside calls a procedure through "aside". Clobbers only SI and ES.
func (a launcher) aside(procedure string) {
	a.Helper()
	a.Mov(SI, procedure)
	a.Call("aside")
}
