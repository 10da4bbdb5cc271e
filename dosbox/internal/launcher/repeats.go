package launcher

import . "com86/asm"

// Comparing memory at every poll would be slow. So a poll has a short hash, of
// its registers and of the witness: the place at which memory last differed. Only
// when a hash comes again is memory copied, and at its third time compared. A
// loop that counts in memory soon has its counter as the witness.
const (
	rememberedPolls = 8
	freeFalseAlarms = 8

	// The copy lies in extended memory, far from where XMS starts to allocate.
	// DOSBox lets 32-bit offsets reach it.
	copyAddress = 0xE00000

	// deadStack is how far below the stack pointer an interrupt leaves traces.
	deadStack = 8

	segmentParagraphs = 0x1000
	videoSegment      = 0xA000
	textSegment       = 0xB800
	textMemorySize    = 0x8000
)

func (a launcher) repeats() {
	a.WordArray("hashes", rememberedPolls)
	a.WordArray("witness", 2)
	a.WordVar("suspect")     // the hash at which memory was copied
	a.ByteVar("suspect_age") // how many more polls may match that hash
	a.ByteVar("differs")
	a.ByteVar("false_alarms") // since the program last rested
	a.WordVar("copy_end")

	a.Comment("Sets CF if the registers, memory and AX are as at one of the last calls.")
	a.Proc("repeats", func() {
		a.Call("hash_frame")
		a.Cmp(Byte("suspect_age"), 0)
		a.Je("search")
		a.Dec(Byte("suspect_age"))
		a.Cmp(AX, Word("suspect"))
		a.Jne("remember")
		a.Call("forget_polls")
		a.Call("is_unchanged")
		a.Jnc("false_alarm")
		a.Ret()

		a.Label("search")
		a.ownMemory()
		a.Mov(DI, "hashes")
		a.Mov(CX, rememberedPolls)
		a.Repne().Scasw()
		a.Jne("remember")
		a.Mov(Word("suspect"), AX)
		a.Mov(Byte("suspect_age"), rememberedPolls)
		a.aside("copy_memory")
		a.Label("remember")
		for i := range rememberedPolls {
			a.Xchg(AX, Word("hashes", 2*i))
		}
		a.Clc()
		a.Ret()
	})
	a.Comment("Comparing takes none of the program's time. A busy loop whose hash keeps repeating would\n" +
		"thus stop the clock, so each false alarm after the first few costs a beat. Clears CF.")
	a.Proc("false_alarm", func() {
		a.Inc(Byte("false_alarms"))
		a.Cmp(Byte("false_alarms"), freeFalseAlarms)
		a.Jbe("done")
		a.Dec(Byte("false_alarms"))
		a.Inc(Byte("beats_owed"))
		a.Label("done")
		a.Clc()
		a.Ret()
	})
	a.Comment("Sets CF if memory is as it was copied.")
	a.Proc("is_unchanged", func() {
		a.aside("compare_memory")
		a.Cmp(Byte("differs"), 1)
		a.Ret()
	})
	a.Proc("forget_polls", func() {
		a.ownMemory()
		a.Mov(DI, "hashes")
		a.Mov(CX, rememberedPolls)
		a.Xor(AX, AX)
		a.Rep().Stosw()
		a.Mov(Byte("suspect_age"), AL)
		a.Ret()
	})
	a.hashFrame()
	a.compareMemory()
}

func (a launcher) hashFrame() {
	mix := func(word Operand) {
		a.Mul(CX)
		a.Xor(AX, DX)
		a.Add(AX, word)
	}
	a.Comment("Mixes the frame, the cursor and the witness into AX. The result is never zero.")
	a.Proc("hash_frame", func() {
		a.Mov(CX, 25173)
		mix(Word(BP, savedSP))
		for register := 0; register < savedFlags; register += 2 {
			mix(Word(BP, register))
		}
		a.Xor(BX, BX)
		a.Mov(ES, BX)
		mix(Word(ES, biosCursor))
		a.Les(BX, Mem("witness"))
		mix(Word(ES, BX))
		mix(Word(ES, BX, 2))
		a.Test(AX, AX)
		a.Jnz("done")
		a.Inc(AX)
		a.Label("done")
		a.Ret()
	})
}

func (a launcher) compareMemory() {
	regions := []string{"frame_region", "program_region", "video_region"}
	a.Comment("Copies the frame, the screen, and memory from the program's PSP to the end of the last segment in use.")
	a.Proc("copy_memory", func() {
		a.Mov(AX, Word("program_psp"))
		for _, register := range []int{savedCS, savedDS, savedES, savedSS} {
			a.Mov(BX, Word(BP, register))
			a.Call("highest_segment")
		}
		a.Add(AX, segmentParagraphs)
		a.Cmp(AX, videoSegment)
		a.Jbe("below_video")
		a.Mov(AX, videoSegment)
		a.Label("below_video")
		a.Mov(Word("copy_end"), AX)
		for _, region := range regions {
			a.Call(region)
			a.Call("copy_region")
		}
		a.Ret()
	})
	a.Comment("Raises AX to BX, if that is a segment of ordinary memory.")
	a.Proc("highest_segment", func() {
		a.Cmp(BX, videoSegment)
		a.Jae("done")
		a.Cmp(BX, AX)
		a.Jbe("done")
		a.Mov(AX, BX)
		a.Label("done")
		a.Ret()
	})

	a.Proc("compare_memory", func() {
		a.Mov(AX, Word(BP, savedSS))
		a.linear(SI, AX)
		a.Mov(AX, Word(BP, savedSP))
		a.Sub(AX, deadStack)
		a.extend(AX, AX)
		a.wide().Add(SI, AX)
		a.load32(CX, deadStack/4)
		a.Call("copy_region")
		a.Mov(Byte("differs"), 0)
		for _, region := range regions {
			a.Call(region)
			a.Call("compare_region")
			a.Jne("done")
		}
		a.Label("done")
		a.Ret()
	})

	a.Comment("A region is ECX double words from the address ESI.")
	a.Proc("frame_region", func() {
		a.Mov(AX, SS)
		a.linear(SI, AX)
		a.extend(AX, BP)
		a.wide().Add(SI, AX)
		a.load32(CX, frameSize/4)
		a.Ret()
	})
	a.Proc("video_region", func() {
		a.lowMemory()
		a.Mov(AX, videoSegment)
		a.Mov(CX, segmentParagraphs)
		a.Cmp(Byte(ES, biosMode), graphicsMode)
		a.Je("region")
		a.Mov(AX, textSegment)
		a.Mov(CX, textMemorySize/paragraph)
		a.Jmp("region")
	})
	a.Proc("program_region", func() {
		const pastDOSScratch = 5 // paragraphs: DOS notes each call's stack in the PSP
		a.Mov(AX, Word("program_psp"))
		a.Add(AX, pastDOSScratch)
		a.Mov(CX, Word("copy_end"))
		a.Sub(CX, AX)
	})
	a.Proc("region", func() {
		a.linear(SI, AX)
		a.linear(CX, CX)
		a.wide().Shr(CX, 1)
		a.wide().Shr(CX, 1)
		a.Ret()
	})
	a.Proc("point_at_copy", func() {
		a.lowMemory()
		a.load32(DI, copyAddress)
		a.wide().Add(DI, SI)
		a.Ret()
	})
	a.Proc("copy_region", func() {
		a.Call("point_at_copy")
		a.farReaching().wide().Rep().Seg(ES).Movsw()
		a.Ret()
	})
	a.Comment("Clears ZF if the region differs from its copy, and makes that place the witness.")
	a.Proc("compare_region", func() {
		a.Call("point_at_copy")
		a.farReaching().wide().Repe().Seg(ES).Cmpsw()
		a.Je("done")
		a.wide().Sub(SI, 4)
		a.Mov(Word("witness"), SI)
		a.And(Word("witness"), paragraph-1)
		a.Mov(CL, 4)
		a.wide().Shr(SI, CL)
		a.Mov(Word("witness", 2), SI)
		a.Or(Byte("differs"), 1)
		a.Label("done")
		a.Ret()
	})
}
