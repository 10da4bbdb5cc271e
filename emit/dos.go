package emit

import . "com86/asm"

const (
	intVideo    = 0x10
	intKeyboard = 0x16
	intClock    = 0x1A
	intExit     = 0x20
	intDOS      = 0x21
	intMouse    = 0x33
)

func clearScreen(a *Assembler) {
	a.Mov(AX, 0x0003)
	a.Int(intVideo)
	a.Note("80x25 in colour: a blank screen and the usual cursor")
}

// Startup clears the screen, hides the cursor, shows the mouse pointer if there
// is a driver, and points ES at the screen. Clobbers AX, BX and CX. It needs [MouseProc].
func Startup(a *Assembler) {
	clearScreen(a)
	a.Mov(AH, 0x01)
	a.Mov(CH, 0x20)
	a.Int(intVideo)
	a.Note("hide the cursor")
	startMouse(a)
	a.Mov(AX, screenSegment)
	a.Mov(ES, AX)
}

// Exit undoes [Startup], silences the speaker and ends the program with code 0.
func Exit(a *Assembler) {
	HidePointer(a)
	clearScreen(a)
	speakerOff(a)
	a.Int(intExit)
}

// ReadClock loads the BIOS tick count into CX:DX. Clobbers AX.
func ReadClock(a *Assembler) {
	a.Helper()
	a.Mov(AH, 0)
	a.Int(intClock)
	a.Note("CX:DX = ticks since midnight")
}

// RandomDraw leaves in BX a number from 0 to 8, drawn from the clock. It draws
// again for as long as the code that compareFree emits clears ZF; that code
// must keep BX and SI. Clobbers AX, CX, DX and SI.
func RandomDraw(a *Assembler, compareFree func()) {
	again := a.Unique("draw")
	ReadClock(a)
	a.Mov(SI, DX)
	a.Label(again)
	a.Mov(AX, 25173)
	a.Mul(SI)
	a.Add(AX, 13849)
	a.Mov(SI, AX)
	a.Note("x = 25173 x + 13849")
	a.Mov(DX, 9)
	a.Mul(DX)
	a.Mov(BX, DX)
	a.Note("n = 9 x >> 16")
	compareFree()
	a.Jnz(again)
}
