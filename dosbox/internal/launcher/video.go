package launcher

import (
	. "com86/asm"
	"com86/scenario"
)

const (
	graphicsMode = scenario.GraphicsMode
	pixelCount   = 320 * 200
	paletteSize  = 3 * 256
	textSize     = 2 * scenario.Cols * scenario.Rows
)

func (a launcher) video() {
	a.Label("font")
	a.Db(scenario.Font(8))

	a.videoHook()
	a.awaitFrameEnd()
	a.screen()
	a.beam()
	a.palette()
}

func (a launcher) videoHook() {
	const withAttributes, bell = 0x02, 0x07
	a.Proc("video_hook", func() {
		a.saveRegisters()
		a.Cmp(Byte("printing"), 0)
		a.Jne("serve")
		a.Cmp(AH, 0x0E)
		a.Jne("other")
		a.Call("note_teletype")
		a.Jmp("serve")

		a.Label("other")
		a.Cmp(AH, 0x02)
		a.Jne("function")
		a.lowMemory()
		a.Xchg(AL, BH)
		a.Cmp(AL, Byte(ES, biosPage))
		a.Jne("serve")
		a.Mov(BL, AL)
		a.Shl(BX, 1)
		a.Mov(AH, PlaceEntry)
		for _, place := range []Operand{Byte(ES, BX, biosCursor+1), Byte(ES, BX, biosCursor), DH, DL} {
			a.Mov(AL, place)
			a.Call("note")
		}
		a.Label("function")
		a.Mov(AL, Byte(BP, savedAX+1))
		a.Mov(AH, VideoEntry)
		a.Call("note")
		a.Cmp(AL, 0x13)
		a.Jne("serve")
		a.Jcxz("serve")
		a.Mov(SI, Word(BP, savedBP))
		a.Label("character")
		a.Seg(ES).Lodsb()
		a.Cmp(AL, bell)
		a.Jne("attribute")
		a.Mov(AH, BellEntry)
		a.Call("note")
		a.Label("attribute")
		a.Test(Byte(BP, savedAX), withAttributes)
		a.Jz("next")
		a.Inc(SI)
		a.Label("next")
		a.Loop("character")

		a.Label("serve")
		a.lowMemory()
		a.Mov(AL, Byte(ES, biosMode))
		a.Mov(Byte("mode_before"), AL)
		a.restoreRegisters()
		a.Mov(Byte(CS, "video_function"), AH)
		a.openPorts()
		a.callOld("video")
		a.trapPorts()
		a.saveRegisters()
		a.Cmp(Byte("video_function"), 0x00)
		a.Jne("return")
		a.Mov(Byte("status", statusHidden), 1)
		a.Note("as DOSBox's mouse driver does")
		a.Call("read_shape")
		a.Mov(Word("mode_shape"), SI)
		a.lowMemory()
		a.Cmp(Byte(ES, biosMode), graphicsMode)
		a.Jne("return")
		a.Mov(Word(ES, 4*vectorFont), "font")
		a.Note("the interpreter's, so that text is the same picture")
		a.Mov(Word(ES, 4*vectorFont+2), CS)
		a.Cmp(Byte("mode_before"), graphicsMode)
		a.Je("return")
		a.aside("await_frame_end")
		a.Jmp("return")
	})
	a.byteVars("video_function", "mode_before")
}

// awaitFrameEnd works round a bug of DOSBox 0.74. If a frame starts in a text mode soon after mode 13h, and
// that mode then comes back, drawing the frame copies pixels 0 to 79 to 8192 in video memory. That
// does no harm while the screen is still black.
func (a launcher) awaitFrameEnd() {
	a.Proc("await_frame_end", func() {
		a.Mov(DX, portVideoStatus)
		a.Xor(CX, CX)
		a.Note("a limit of several frames")
		a.Label("again")
		a.In(AL, DX)
		a.Test(AL, retrace)
		a.Loope("again")
		a.Ret()
	})
}
