package launcher

import . "com86/asm"

const journalSize = 2048

func (a launcher) report() {
	a.ByteArray("status", statusSize)
	a.ByteArray("journal", journalSize)
	a.WordVar("journal_used")
	a.WordArray("record_head", 2)

	a.Proc("write_report", func() {
		a.Call("write_journal")
		a.Call("note_pointer")
		a.Call("write_screen")
		a.ownMemory()
		a.Mov(DI, "status")
		a.Mov(CX, statusSize)
		a.Mov(AX, StatusRecord)
		a.Jmp("write_record")
	})
	a.Proc("write_journal", func() {
		a.ownMemory()
		a.Mov(DI, "journal")
		a.Xor(CX, CX)
		a.Xchg(CX, Word("journal_used"))
		a.Mov(AX, JournalRecord)
	})
	a.Comment("Writes CX bytes from ES:DI as a record of kind AX, unless there are none.")
	a.Proc("write_record", func() {
		a.Jcxz("done")
		a.Mov(Word("record_head"), AX)
		a.Mov(Word("record_head", 2), CX)
		a.Mov(BX, Word("records"))
		a.Mov(DX, "record_head")
		a.Mov(CX, 4)
		a.dos(0x4000)
		a.Mov(CX, Word("record_head", 2))
		a.Mov(DX, DI)
		a.Push(DS)
		a.Push(ES)
		a.Pop(DS)
		a.dos(0x4000)
		a.Pop(DS)
		a.Label("done")
		a.Ret()
	})

	a.Comment("Notes that the teletype has printed the program's AL in the colour BL. Clobbers AX and ES.")
	a.Proc("note_teletype", func() {
		a.lowMemory()
		a.Mov(AL, Byte(BP, savedAX))
		a.Mov(AH, TeletypeEntry)
		a.Cmp(Byte(ES, biosMode), graphicsMode)
		a.Jne("note")
		a.Test(BL, BL)
		a.Jnz("note")
		a.Mov(AH, BlackEntry)
		a.Jmp("note")
	})
	a.Comment("Notes that AL has been printed. Clobbers AH.")
	a.Proc("note_print", func() {
		a.Mov(AH, Byte("print_entry"))
	})
	a.Comment("Adds an entry of kind AH and value AL to the journal. Clobbers nothing.")
	a.Proc("note", func() {
		a.Push(SI)
		a.Mov(SI, Word("journal_used"))
		a.Mov(Byte(SI, "journal"), AH)
		a.Mov(Byte(SI, "journal", 1), AL)
		a.Add(Word("journal_used"), 2)
		a.Cmp(Word("journal_used"), journalSize)
		a.Jb("done")
		a.Push(ES)
		a.aside("write_journal")
		a.Pop(ES)
		a.Label("done")
		a.Pop(SI)
		a.Ret()
	})
}
