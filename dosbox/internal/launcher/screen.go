package launcher

import . "com86/asm"

const portCRTC = 0x3D4

// shapeBits are the bits of the video controller that decide how memory becomes
// a picture: its width, rows, addressing and split.
var shapeBits = []struct{ register, bits int }{
	{0x01, 0xFF}, {0x09, 0x1F}, {0x12, 0xFF}, {0x13, 0xFF}, {0x14, 0x60}, {0x17, 0x63}, {0x18, 0xFF},
}

func (a launcher) screen() {
	a.WordVar("mode_shape") // as the last mode set left it

	a.Proc("write_screen", func() {
		const portColourMask = 0x3C6
		a.Call("read_shape")
		a.Cmp(SI, Word("mode_shape"))
		a.Je("registers")
		a.Mov(Byte("status", statusTrouble), Reshaped)
		a.Label("registers")
		const cursorTop = 0x0A
		for i := range crtcRegisters {
			a.Mov(AH, cursorTop+i)
			a.Call("read_crtc")
			a.Mov(Byte("status", statusCRTC+i), AL)
		}
		const getAttributeRegister, attributeMode = 0x1007, 0x10
		for i := range 2 { // the mode, and the border
			a.Mov(AX, getAttributeRegister)
			a.Mov(BL, attributeMode+i)
			a.callOld("video")
			a.Mov(Byte("status", statusAttributeMode+i), BH)
		}
		a.Mov(DX, portColourMask)
		a.In(AL, DX)
		a.Mov(Byte("status", statusColourMask), AL)
		a.lowMemory()
		a.Mov(AL, Byte(ES, biosMode))
		a.Mov(Byte("status", statusMode), AL)
		a.Cmp(AL, graphicsMode)
		a.Je("pixels")
		a.writeVideo(textSegment, textMemorySize, 2, textSize)
		a.Label("pixels")
		a.Call("write_palette")
		a.writeVideo(videoSegment, segmentParagraphs*paragraph, 4, pixelCount)
	})

	a.Comment("Reads the video controller's register AH into AL.")
	a.Proc("read_crtc", func() {
		a.Mov(DX, portCRTC)
		a.In(AL, DX)
		a.Xchg(AL, AH)
		a.Out(DX, AL)
		a.Inc(DX)
		a.In(AL, DX)
		a.Dec(DX)
		a.Xchg(AL, AH)
		a.Out(DX, AL)
		a.Mov(AL, AH)
		a.Ret()
	})
	a.Comment("Mixes what decides the picture's shape into SI.")
	a.Proc("read_shape", func() {
		a.Xor(SI, SI)
		a.Mov(CL, 5)
		for _, shape := range shapeBits {
			a.Mov(AH, shape.register)
			a.Call("read_crtc")
			a.And(AX, shape.bits)
			a.Rol(SI, CL)
			a.Add(SI, AX)
		}
		a.Ret()
	})
}

// writeVideo writes what shows of video memory, and returns. The picture goes on
// at the start of memory if it reaches the end.
func (a launcher) writeVideo(segment, memorySize, bytesPerAddress, shown int) {
	fits := a.Unique("fits")
	a.Mov(AX, segment)
	a.Mov(ES, AX)
	a.Mov(AX, Word("status", statusStart))
	a.Xchg(AL, AH)
	a.Mov(CX, bytesPerAddress)
	a.Mul(CX)
	a.And(AX, memorySize-1)
	a.Mov(DI, AX)
	a.Mov(SI, AX)
	a.Sub(SI, memorySize-shown)
	a.Jae(fits)
	a.Xor(SI, SI)
	a.Label(fits)
	a.Mov(CX, shown)
	a.Sub(CX, SI)
	a.Note("SI is what lies past the end")
	a.Mov(AX, ScreenRecord)
	a.Call("write_record")
	a.Mov(CX, SI)
	a.Xor(DI, DI)
	a.Mov(AX, ScreenRecord)
	a.Jmp("write_record")
}
