package launcher

import . "com86/asm"

// What can happen to the mouse. The right button's bits are the left one's, two places up.
const mouseMoved, leftPressed, leftReleased = 0x01, 0x02, 0x04

// DOSBox counts motion and calls a program's handler only for the host's real
// mouse, so the launcher does both.
func (a launcher) mouseHandler() {
	a.wordVars("wanted_events", "mouse_events", "motion_across", "motion_down")
	a.WordArray("mouse_handler", 2)
	a.ByteVar("in_mouse")

	a.Comment("Moves the pointer to CX, DX. A pixel is one mickey across, and two down.")
	a.Proc("move_mouse", func() {
		a.Mov(SI, CX)
		a.Mov(DI, DX)
		a.Call("find_pointer")
		a.Sub(Word("motion_across"), CX)
		a.Sub(Word("motion_down"), DX)
		a.Sub(Word("motion_down"), DX)
		a.Xor(CX, SI)
		a.Xor(DX, DI)
		a.Or(CX, DX)
		a.Jz("move")
		a.Mov(AX, mouseMoved)
		a.Call("mouse_event")
		a.Label("move")
		a.Mov(CX, SI)
		a.Mov(DX, DI)
		a.Mov(AX, 4)
		a.callOld("mouse")
		a.Call("find_pointer")
		a.Add(Word("motion_across"), CX)
		a.Add(Word("motion_down"), DX)
		a.Add(Word("motion_down"), DX)
		a.Ret()
	})
	a.Comment("Gives the pointer's place in CX, DX.")
	a.Proc("find_pointer", func() {
		a.Mov(AX, 3)
		a.callOld("mouse")
		a.Ret()
	})
	a.Proc("get_motion", func() {
		a.Call("poll")
		a.Mov(AX, Word("motion_across"))
		a.Mov(Word(BP, savedCX), AX)
		a.Mov(AX, Word("motion_down"))
		a.Mov(Word(BP, savedDX), AX)
		a.Call("forget_motion")
		a.Jmp("return")
	})
	a.Proc("forget_motion", func() {
		a.Mov(Word("motion_across"), 0)
		a.Mov(Word("motion_down"), 0)
		a.Ret()
	})

	a.Comment("Notes the left button's event AX for the button that is down.")
	a.Proc("button_event", func() {
		a.Cmp(Byte("buttons"), 1)
		a.Je("mouse_event")
		a.Shl(AX, 1)
		a.Shl(AX, 1)
	})
	a.Proc("mouse_event", func() {
		a.And(AX, Word("wanted_events"))
		a.Or(Word("mouse_events"), AX)
		a.Ret()
	})

	a.Comment("Calls the program's handler, if something has happened that it has asked for.")
	a.Proc("feed_mouse", func() {
		a.Cmp(Word("mouse_events"), 0)
		a.Je("done")
		a.Call("in_handler")
		a.Or(DL, Byte("interrupts_off"))
		a.Jnz("done")
		a.Call("took_input")
		a.Call("find_pointer")
		a.Xor(AX, AX)
		a.Xchg(AX, Word("mouse_events"))
		a.And(AX, Word("wanted_events"))
		a.Jz("done")
		a.Mov(BX, Word("buttons"))
		a.Mov(SI, Word("motion_across"))
		a.Mov(DI, Word("motion_down"))
		a.Mov(Byte("in_mouse"), 1)
		a.onProgramStack(func() { a.CallFar(Mem(CS, "mouse_handler")) })
		a.Mov(Byte("in_mouse"), 0)
		a.Label("done")
		a.Ret()
	})
}
