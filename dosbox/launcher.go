package dosbox

import (
	. "com86/asm"
	"com86/scenario"
)

// The launcher is a DOS program that runs inside DOSBox. It starts the unchanged
// program with EXEC, and through hooked interrupts notices when that waits for
// input. Then it reports the screen, and reads and delivers the next event.
//
//	launcher.go        starting and restarting the program
//	launcher_talk.go   commands and reports
//	launcher_time.go   the virtual clock, and knowing when the program waits
//	launcher_hooks.go  keyboard, mouse and DOS
//
// Its procedures run with DS at its own segment, and may clobber any other
// register but BP, which points at the interrupted program's.
type launcher struct {
	*Assembler
	mouse scenario.Mouse
}

// hooks lists the interrupts that the launcher takes over.
var hooks = []struct {
	vector int
	name   string
}{{0x15, "system"}, {0x16, "keyboard"}, {0x1A, "clock"}, {0x21, "dos"}, {0x33, "mouse"}, {0x70, "heartbeat"}}

// runVariables are zero at the start of each run.
var runVariables = []struct {
	name string
	size int
}{
	{"header", headerSize}, {"command", len(command{})}, {"inside", 1}, {"restarting", 1}, {"running", 1},
	{"waiting", 1}, {"wait_left", 4}, {"ticks", 2}, {"ticks_since_event", 2}, {"patience", 2}, {"delayed", 1}, {"beats", 1},
	{"microseconds", 4}, {"polls", 2 * rememberedPolls}, {"last_poll_tick", 2}, {"last_gap", 2}, {"polled_ticks", 1},
	{"just_polled", 1}, {"halts_excused", 1}, {"distrust", 1}, {"checksum", 2},
	{"buttons", 2}, {"presses", 2 * logSize}, {"releases", 2 * logSize}, {"watched", 1}, {"line_left", 2}, {"line_next", 2},
}

func buildLauncher(tail []byte, mouse scenario.Mouse) ([]byte, error) {
	a := launcher{New(), mouse}
	a.main()
	a.talk()
	a.time()
	a.hooks()

	a.Label("commands_name")
	a.Db(commandFile, 0)
	a.Label("reports_name")
	a.Db(reportFile, 0)
	execData(a.Assembler, tail)

	for _, hook := range hooks {
		a.WordArray("old_"+hook.name, 2)
	}
	for _, name := range []string{"commands", "reports", "saved_sp", "saved_ss", "caller_psp"} {
		a.WordVar(name)
	}
	a.ByteArray("line", 2+128+1)
	for _, v := range runVariables {
		a.ByteArray(v.name, v.size)
	}
	a.ByteArray("talk_stack", stackSize)
	a.ByteArray("main_stack", stackSize)
	a.ByteVar("end")

	program, err := a.Assemble()
	if err != nil {
		return nil, err
	}
	return program.Image, nil
}

// dos calls DOS itself, past the launcher's hook and any of the program's.
func (a launcher) dos(ax int) {
	a.Helper()
	a.Mov(AX, ax)
	a.callOld("dos")
}

func (a launcher) callOld(name string) {
	a.Helper()
	a.Pushf()
	a.CallFar(Mem(CS, "old_"+name))
}

func (a launcher) main() {
	a.Proc("start", func() {
		prepareExec(a.Assembler)
		for _, hook := range hooks {
			a.Mov(AX, 0x3500|hook.vector)
			a.Int(0x21)
			a.Mov(Word("old_"+hook.name), BX)
			a.Mov(Word("old_"+hook.name, 2), ES)
		}
		const notInherited = 0x80
		for mode, file := range []string{"commands", "reports"} {
			a.Mov(DX, file+"_name")
			a.dos(0x3D00 | notInherited | mode)
			a.Mov(Word(file), AX)
		}
		a.startHeartbeat()
	})

	a.Proc("run", func() {
		a.Call("reset")
		a.Mov(AL, scenario.Busy)
		a.Call("talk")
		a.Mov(Byte("running"), 1)
		a.Push(CS)
		a.Pop(ES)
		a.Mov(DX, "program_name")
		a.Mov(BX, "exec_block")
		a.dos(0x4B00)
		a.Mov(BX, CS)
		a.Mov(DS, BX)
		a.Mov(SS, BX)
		a.Mov(SP, "end")
		a.Mov(Byte("running"), 0)
		a.Mov(BL, stateNotLoaded)
		a.Jc("ended")
		a.Cmp(Byte("restarting"), 0)
		a.Jne("run")
		a.dos(0x4D00)
		a.Mov(BL, scenario.Exited)
		a.Label("ended")
		a.Mov(Byte("header", reportExitCode), AL)
		a.Label("again")
		a.Push(BX)
		a.Xchg(AX, BX)
		a.Call("talk")
		a.Pop(BX)
		a.Jmp("again")
	})

	a.Comment("Gives a run the machine that the interpreter starts with.")
	a.Proc("reset", func() {
		a.Cli()
		a.Cld()
		a.Push(CS)
		a.Pop(ES)
		a.Mov(DI, runVariables[0].name)
		a.Mov(CX, Diff("talk_stack", runVariables[0].name))
		a.Xor(AX, AX)
		a.Rep().Stosb()
		a.Mov(ES, AX)
		a.Mov(Word(ES, biosTicks), AX)
		a.Mov(Word(ES, biosTicks+2), AX)
		a.Mov(Byte(ES, biosMidnight), AL)
		a.Mov(AX, Word(ES, biosKeyHead))
		a.Mov(Word(ES, biosKeyTail), AX)
		for _, hook := range hooks {
			a.Mov(Word(ES, 4*hook.vector), hook.name+"_hook")
			a.Mov(Word(ES, 4*hook.vector+2), CS)
		}
		if a.mouse == scenario.NullMouse {
			a.Mov(Word(ES, 4*0x33), 0)
			a.Mov(Word(ES, 4*0x33+2), 0)
		}
		a.Mov(AX, 0x0003)
		a.Int(0x10)
		a.Xor(AX, AX)
		a.callOld("mouse")
		a.Inc(Byte("header", reportHidden))
		a.Jmp("park")
	})
}

// Addresses in the BIOS data area, from segment 0.
const (
	biosKeyHead  = 0x41A
	biosKeyTail  = 0x41C
	biosMode     = 0x449
	biosCursor   = 0x450
	biosTicks    = 0x46C
	biosMidnight = 0x470
)

// lowMemory points ES at segment 0. Clobbers AX.
func (a launcher) lowMemory() {
	a.Helper()
	a.Xor(AX, AX)
	a.Mov(ES, AX)
}
