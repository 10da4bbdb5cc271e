package launcher

import . "com86/asm"

func (a launcher) keyController() {
	a.Comment("Clears ZF if the program's own handler would get a key.")
	a.Proc("listens_for_keys", func() {
		a.Mov(AL, Byte("mask"))
		a.Not(AL)
		a.Test(AL, keyLine)
		a.Jz("done")
		a.hooked(vectorKey)
		a.Label("done")
		a.Ret()
	})

	a.Comment("Brings the next code to the port, if that is free.")
	a.Proc("load_port", func() {
		a.Cmp(Byte("port_full"), 0)
		a.Jne("done")
		a.Mov(BX, Word("codes_head"))
		a.Cmp(BX, Word("codes_tail"))
		a.Je("done")
		a.Mov(AL, Byte(BX, "codes"))
		a.Mov(Byte("port_code"), AL)
		a.Mov(AX, Word(BX, "codes", 2))
		a.Mov(Word("port_key"), AX)
		a.Mov(Byte("port_full"), 1)
		a.nextSlot(BX)
		a.Mov(Word("codes_head"), BX)
		a.Label("done")
		a.Ret()
	})
	a.Comment("Raises INT 9 for each queued code, if the program lets it.")
	a.Proc("feed_keys", func() {
		a.Label("next")
		a.Mov(AL, Byte("mask"))
		a.And(AL, keyLine)
		a.Or(AL, Byte("in_service"))
		a.Or(AL, Byte("interrupts_off"))
		a.Or(AL, Byte("in_key"))
		a.Jnz("done")
		a.Call("load_port")
		a.Cmp(Byte("port_full"), 0)
		a.Je("done")
		a.Mov(Byte("key_raised"), 1)
		a.Mov(Byte("in_key"), 1)
		a.beginService(vectorKey, keyLine)
		a.interrupt(vectorKey)
		a.Mov(Byte("in_key"), 0)
		a.Mov(Byte("port_full"), 0)
		a.Jmp("next")
		a.Label("done")
		a.Ret()
	})

	a.Comment("Outside INT 9, to look at the keyboard is to poll it.")
	a.Proc("watch_port", func() {
		a.Cmp(Byte("in_key"), 0)
		a.Jne("done")
		a.Mov(Byte("reads_directly"), 1)
		a.Call("poll")
		a.Jmp("load_port")
		a.Label("done")
		a.Ret()
	})
	a.Proc("read_key_data", func() {
		a.Call("watch_port")
		a.Mov(Byte("port_full"), 0)
		a.Mov(AL, Byte("port_code"))
		a.Ret()
	})
	a.Proc("read_key_status", func() {
		const idle = 0x1C
		a.Call("watch_port")
		a.Mov(AL, idle)
		a.Or(AL, Byte("port_full"))
		a.Ret()
	})
	a.Proc("write_key_data", func() {
		const acknowledge = 0xFA
		a.Mov(AL, acknowledge)
		a.Xor(DX, DX)
		a.Jmp("queue_code")
	})
}

func (a launcher) keyboardHooks() {
	a.Comment("DOSBox's handler keeps the shift state. The key that it stores is replaced by the queued one,\n" +
		"unless the program could have changed the result, by Caps Lock or through INT 15h.")
	a.Proc("key_hook", func() {
		const capsLock = 0x40
		a.saveRegisters()
		a.Xor(CX, CX)
		a.Xchg(CX, Word("port_key"))
		a.Jcxz("chain")
		a.hooked(vectorSystem)
		a.Jnz("chain")
		a.Test(Byte(ES, biosShift), capsLock)
		a.Jnz("chain")
		a.Mov(DX, Word(ES, biosKeyTail))
		a.callOld("key")
		a.Mov(Word(ES, biosKeyTail), DX)
		a.Call("store_key")
		a.Jmp("return")
		a.chain("key")
	})

	a.Proc("keyboard_hook", func() {
		const enhanced = 0x10
		a.saveRegisters()
		a.And(AH, 0xFF&^enhanced)
		a.branch(AH, when{0x00, "read"}, when{0x01, "peek"}, when{0x02, "shift_state"})
		a.Jmp("chain")

		a.Label("peek")
		a.Call("poll")
		a.Jmp("chain")
		a.Label("shift_state")
		a.Call("poll")
		a.Mov(Byte("keys_watched"), 1)
		a.Jmp("chain")

		a.Label("no_key")
		a.Call("rest")
		a.Label("read")
		a.Call("feed_keys")
		a.Mov(AH, Byte(BP, savedAX+1))
		a.Or(AH, 0x01)
		a.callOld("keyboard")
		a.Cli()
		a.Jz("no_key")
		a.Call("took_input")
		a.chain("keyboard")
	})
}
