// Package launcher assembles the DOS program that plays events inside DOSBox.
//
// The launcher starts the unchanged program with EXEC, and notices through
// hooked interrupts and trapped ports when that waits for input. Then it reports
// to the host, and reads and delivers the next command.
//
// Its procedures run with DS at its own segment and interrupts disabled. They
// may clobber any other register but BP, which points at the program's saved registers: see frame.go.
package launcher

import (
	. "com86/asm"
	"com86/scenario"
)

// Target is what the launcher is to start.
type Target struct {
	// Path is the file, as C:\NAME.COM.
	Path []byte
	Tail []byte
	// Environment is the variables, each ended by a zero, and one more zero.
	Environment []byte
	Mouse       scenario.Mouse
}

type launcher struct {
	*Assembler
	target Target
}

// hooks lists the interrupts that the launcher takes over.
var hooks = []struct {
	vector int
	name   string
}{
	{vectorKey, "key"}, {0x10, "video"}, {vectorSystem, "system"}, {vectorKeyboard, "keyboard"}, {0x1A, "clock"},
	{0x20, "exit"}, {0x21, "dos"}, {0x27, "resident"}, {0x29, "fast_print"}, {vectorMouse, "mouse"},
}

const (
	vectorStep      = 0x01
	vectorTimer     = 0x08
	vectorKey       = 0x09
	vectorSystem    = 0x15
	vectorKeyboard  = 0x16
	vectorUserTimer = 0x1C
	vectorMouse     = 0x33
	vectorFont      = 0x43
	vectorRealTimer = 0x50
	vectorHeartbeat = 0x70
	vectors         = 256
)

// Addresses in the BIOS data area, from segment 0.
const (
	biosShift    = 0x417
	biosKeyHead  = 0x41A
	biosKeyTail  = 0x41C
	biosMode     = 0x449
	biosCursor   = 0x450
	biosPage     = 0x462
	biosTicks    = 0x46C
	biosMidnight = 0x470
	biosMoreKeys = 0x496
)

// Build assembles the launcher.
func Build(target Target) ([]byte, error) {
	a := launcher{New(), target}
	a.install()
	a.main()
	a.monitor()
	a.WordArray("boot_vectors", 2*vectors)
	for _, hook := range hooks {
		a.WordArray("old_"+hook.name, 2)
	}

	// The variables between these two are zero at the start of each run.
	a.ByteVar("run_variables")
	a.reset()
	a.frame()
	a.talk()
	a.report()
	a.time()
	a.idle()
	a.repeats()
	a.spin()
	a.ports()
	a.keyboard()
	a.mouse()
	a.video()
	a.dosHooks()
	a.console()
	a.ByteVar("run_variables_end")
	return a.finish()
}

func (a launcher) main() {
	const pspExitAddress, entrySegment = 0x0A, 0x14
	a.Proc("main", func() {
		a.Call("enter_monitor")
		a.Call("start_heartbeat")
		a.Xor(SI, SI)
		a.Mov(DI, "boot_vectors")
		a.Mov(DS, SI)
		a.Call("copy_vectors")
		for _, hook := range hooks {
			a.Les(AX, Mem("boot_vectors", 4*hook.vector))
			a.Mov(Word("old_"+hook.name), AX)
			a.Mov(Word("old_"+hook.name, 2), ES)
		}
	})

	a.Comment("Loads the program without starting it, so that the host can look at it.")
	a.Proc("load", func() {
		a.takeOver()
		a.Call("reset")
		a.exec(0x4B01)
		a.Jc("not_loaded")
		a.Mov(AX, Word("exec_block", entrySegment))
		a.Mov(Word("status", statusEntry), AX)
		a.dos(0x5100)
		a.Mov(Word("program_psp"), BX)
		a.Mov(ES, BX)
		a.Mov(Word(ES, pspExitAddress), "run")
		a.Mov(Word(ES, pspExitAddress+2), CS)
		a.Mov(AL, scenario.Busy)
		a.Call("talk")
		a.dos(0x4C00)
	})

	a.Comment("Loads it again, since only DOSBox knows the registers with which it starts a program.")
	a.Proc("run", func() {
		a.takeOver()
		a.Cmp(Byte("restarting"), 0)
		a.Jne("load")
		a.Mov(Byte("running"), 1)
		a.exec(0x4B00)
		a.takeOver()
		a.Jc("not_loaded")
		a.Cmp(Byte("restarting"), 0)
		a.Jne("load")
		a.dos(0x4D00)
		a.Jmp("ended")
	})
	a.Proc("not_loaded", func() {
		a.Mov(Byte("status", statusTrouble), NotLoaded)
	})
	a.Comment("Reports exit code AL until the host asks for a restart.")
	a.Proc("ended", func() {
		a.Mov(Byte("running"), 0)
		a.Mov(Byte("status", statusCode), AL)
		a.Label("again")
		a.Mov(AL, scenario.Exited)
		a.Call("talk")
		a.Jmp("again")
	})
}

// takeOver gives the launcher its own segments and stack, and keeps the carry flag.
func (a launcher) takeOver() {
	a.Helper()
	a.Cli()
	a.Cld()
	a.Mov(BX, CS)
	a.Mov(DS, BX)
	a.Mov(SS, BX)
	a.Mov(SP, "end")
}

// dos calls DOS itself, past the launcher's hook and any of the program's.
func (a launcher) dos(ax int) {
	a.Helper()
	a.Mov(AX, ax)
	a.callOld("dos")
}

// callOld calls the handler that a hook has replaced.
func (a launcher) callOld(name string) {
	a.Helper()
	a.Pushf()
	a.CallFar(Mem(CS, "old_"+name))
}

// lowMemory points ES at segment 0. Clobbers AX.
func (a launcher) lowMemory() {
	a.Helper()
	a.Xor(AX, AX)
	a.Mov(ES, AX)
}

// ownMemory points ES at the launcher.
func (a launcher) ownMemory() {
	a.Helper()
	a.Push(CS)
	a.Pop(ES)
}

// when is a value, and the label to which it leads.
type when struct {
	value int
	label string
}

// branch jumps to the label whose value the operand has, or else goes on.
func (a launcher) branch(operand Operand, cases ...when) {
	a.Helper()
	for _, c := range cases {
		a.Cmp(operand, c.value)
		a.Je(c.label)
	}
}

// byteVars declares a byte for each name.
func (a launcher) byteVars(names ...string) {
	a.Helper()
	for _, name := range names {
		a.ByteVar(name)
	}
}

// wordVars declares a word for each name.
func (a launcher) wordVars(names ...string) {
	a.Helper()
	for _, name := range names {
		a.WordVar(name)
	}
}
