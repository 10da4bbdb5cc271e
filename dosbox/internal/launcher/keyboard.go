package launcher

import . "com86/asm"

// The launcher is the keyboard and its controller. Scan codes queue up, come to
// port 60h one by one, and raise INT 9. Each has a word beside it: the key that the
// BIOS is to make of it, or zero to leave that to DOSBox, whose table has gaps.
const (
	queuedCodes = 128
	slotSize    = 4
)

func (a launcher) keyboard() {
	a.ByteArray("codes", queuedCodes*slotSize)
	a.wordVars("codes_head", "codes_tail", "port_key")
	a.byteVars("port_code", "port_full", "in_key", "key_raised", "keys_down")
	a.ByteVar("reads_directly") // it has looked at the ports, or at the BIOS's data
	a.ByteVar("keys_watched")   // it has asked for the shift state since the key went down

	a.keyCommands()
	a.keyController()
	a.keyboardHooks()
}

func (a launcher) keyCommands() {
	a.Proc("obey_keys", func() {
		a.Call("queue_down")
		a.Mov(Byte("keys_down"), 1)
		a.Mov(Byte("keys_watched"), 0)
		a.Jmp("let_run")
	})
	a.Proc("obey_queue_keys", func() {
		a.Call("queue_down")
		a.Call("queue_up")
		a.hooked(vectorKey)
		a.Jnz("stay_changed")
		a.trapPorts()
		a.Call("feed_keys")
		a.openPorts()
		a.Jmp("stay_changed")
	})

	a.Comment("Lets go of the command's keys. Clears ZF if the program may notice.")
	a.Proc("release_keys", func() {
		a.Cmp(Byte("keys_down"), 0)
		a.Je("done")
		a.Mov(Byte("keys_down"), 0)
		a.Cmp(Byte("command", commandUp), 0)
		a.Je("done")
		a.Call("queue_up")
		a.Call("listens_for_keys")
		a.Jnz("done")
		a.Call("feed_keys")
		a.Mov(AL, Byte("keys_watched"))
		a.Or(AL, Byte("reads_directly"))
		a.Label("done")
		a.Ret()
	})

	a.Proc("queue_down", func() {
		a.Mov(SI, Addr("command").Plus(commandDown))
		a.Cmp(Byte(SI), 0)
		a.Jne("queue_codes")
		a.Jcxz("done")
		a.Jmp("store_key")
		a.Note("no scan codes give this key, so it goes straight to the BIOS's buffer")
		a.Label("done")
		a.Ret()
	})
	a.Proc("queue_up", func() {
		a.Mov(SI, Addr("command").Plus(commandUp))
		a.Xor(CX, CX)
	})
	a.Comment("Queues the codes at SI, the last of them with key CX.")
	a.Proc("queue_codes", func() {
		a.Label("next")
		a.Lodsb()
		a.Test(AL, AL)
		a.Jz("done")
		a.Xor(DX, DX)
		a.Cmp(Byte(SI), 0)
		a.Jne("queue")
		a.Mov(DX, CX)
		a.Label("queue")
		a.Call("queue_code")
		a.Jmp("next")
		a.Label("done")
		a.Ret()
	})
	a.Comment("Queues code AL with key DX.")
	a.Proc("queue_code", func() {
		a.Mov(BX, Word("codes_tail"))
		a.Mov(Byte(BX, "codes"), AL)
		a.Mov(Word(BX, "codes", 2), DX)
		a.nextSlot(BX)
		a.Cmp(BX, Word("codes_head"))
		a.Je("keys_full")
		a.Mov(Word("codes_tail"), BX)
		a.Ret()
	})
	a.Comment("Puts key CX in the BIOS's buffer. A program that gets keys another way may leave that full.")
	a.Proc("store_key", func() {
		a.Mov(AH, 0x05)
		a.callOld("keyboard")
		a.Test(AL, AL)
		a.Jz("done")
		a.hooked(vectorKey)
		a.Jnz("done")
		a.Cmp(Byte("reads_directly"), 0)
		a.Je("keys_full")
		a.Label("done")
		a.Ret()
	})
	a.Proc("keys_full", func() {
		a.Mov(Byte("status", statusTrouble), KeysFull)
		a.Ret()
	})
}

func (a launcher) nextSlot(slot Reg16) {
	a.Helper()
	a.Add(slot, slotSize)
	a.And(slot, queuedCodes*slotSize-1)
}
