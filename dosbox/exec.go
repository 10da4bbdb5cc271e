package dosbox

import (
	. "com86/asm"
	"com86/scenario"
)

const stackSize = 512

// prepareExec moves the stack to the label "end", gives the memory after it
// back to DOS, and completes what execData holds. DS and ES must be the PSP.
func prepareExec(a *Assembler) {
	a.Mov(SP, "end")
	a.Mov(BX, Addr("end").Plus(15))
	a.Mov(CL, 4)
	a.Shr(BX, CL)
	a.Mov(AH, 0x4A)
	a.Int(0x21)
	for _, segment := range []int{4, 8, 12} {
		a.Mov(Word("exec_block", segment), CS)
	}
	a.Mov(SI, Addr("tail").Plus(1))
	for _, fcb := range []int{0x5C, 0x6C} {
		a.Mov(DI, fcb)
		a.Mov(AX, 0x2901)
		a.Int(0x21)
		a.Note("parse an argument, as the shell does")
	}
}

// execData emits "program_name" and "exec_block", the arguments of DOS's EXEC.
func execData(a *Assembler, tail []byte) {
	a.Label("program_name")
	a.Db(programFile, 0)
	a.Label("tail")
	a.Db(len(tail), tail, '\r')
	a.Fill(scenario.MaxTail-len(tail), 0)
	a.Label("exec_block")
	a.Dw(0, "tail", 0, 0x5C, 0, 0x6C, 0)
}
