package dos

import (
	"errors"

	"com86/emu/cpu"
	"com86/emu/internal/bios"
)

// Twice DOS has to call the program's own code: its handler of Ctrl+C, and its
// hook on INT 10h. A service cannot wait for that in Go, since a snapshot may be
// taken meanwhile. So it jumps to an INT in its stub, and the HLT after that
// brings it back. These are the offsets in the stub of INT 21h:
//
//	0  HLT      the call of a function
//	1  IRET
//	2  INT 23h
//	4  HLT
//	5  INT 10h
//	7  HLT
const (
	stubCall, stubBreak, stubAfterBreak, stubVideo, stubAfterVideo = 0, 2, 4, 5, 7

	opcodeHLT = 0xF4
)

// detour is what DOS remembers meanwhile.
type detour struct {
	text    string // has yet to go through INT 10h
	isEcho  bool
	back    cpu.Address
	ax, bx  uint16
	breakSP uint16
}

// errBreak makes a function give way to the handler of Ctrl+C.
var errBreak = errors.New("interrupted by Ctrl+C")

func (d *DOS) installDetours() {
	d.CPU.Write(d.stub.Plus(stubBreak).Linear(), []byte{opcodeINT, vectorBreak, opcodeHLT, opcodeINT, vectorVideo, opcodeHLT})
}

// enter is any HLT in the stub of INT 21h.
func (d *DOS) enter() error {
	switch d.CPU.Here().Plus(-1).Linear() - d.stub.Linear() {
	case stubAfterBreak:
		return d.afterBreak()
	case stubAfterVideo:
		d.feedVideoHook()
		return nil
	}
	return d.callFunction()
}

// takeDetours follows every service.
func (d *DOS) takeDetours(result error) error {
	if errors.Is(result, errBreak) {
		d.detour.breakSP = d.CPU.Reg(cpu.SP)
		d.console.line = line{}
		d.console.flushed = false
		d.CPU.SetFlags(d.CPU.Flags() &^ cpu.CF)
		d.jump(d.stub.Plus(stubBreak))
		result = nil
	}
	if len(d.forVideoHook) == 0 {
		return result
	}
	text := string(d.forVideoHook)
	d.forVideoHook = d.forVideoHook[:0]
	back := d.CPU.Here()
	if errors.Is(result, bios.ErrNoInput) {
		back = back.Plus(-1) // repeat the call, which will again wait for input
	} else if result != nil {
		return result
	}
	d.detour = detour{text: text, isEcho: d.Echoed, back: back, ax: d.CPU.Reg(cpu.AX), bx: d.CPU.Reg(cpu.BX), breakSP: d.detour.breakSP}
	d.feedVideoHook()
	return nil
}

// passToVideoHook takes text for the screen if a program has hooked INT 10h,
// unless it is the hook itself that prints.
func (d *DOS) passToVideoHook(text []byte) (taken bool) {
	if !d.bios.Hooked(vectorVideo) || d.detour.back != (cpu.Address{}) {
		return false
	}
	d.forVideoHook = append(d.forVideoHook, text...)
	return true
}

func (d *DOS) feedVideoHook() {
	const teletype = 0x0E00
	c := d.CPU
	if d.detour.text == "" {
		c.SetReg(cpu.AX, d.detour.ax)
		c.SetReg(cpu.BX, d.detour.bx)
		d.jump(d.detour.back)
		d.detour = detour{breakSP: d.detour.breakSP}
		return
	}
	c.SetReg(cpu.AX, teletype|uint16(d.detour.text[0]))
	if d.config.IBM {
		c.SetReg(cpu.BX, grey)
	}
	d.detour.text = d.detour.text[1:]
	d.jump(d.stub.Plus(stubVideo))
}

// afterBreak starts the function anew, unless the handler has left by RETF with the carry set.
func (d *DOS) afterBreak() error {
	c := d.CPU
	leftFlags := c.Reg(cpu.SP) != d.detour.breakSP
	d.detour.breakSP = 0
	if leftFlags {
		c.Mark(d.Pointer(cpu.SS, cpu.SP).Linear(), 2, false)
		c.SetReg(cpu.SP, c.Reg(cpu.SP)+2)
	}
	if leftFlags && c.Flags()&cpu.CF != 0 {
		return d.abort()
	}
	d.jump(d.stub.Plus(stubCall))
	return nil
}

// checkBreak looks whether Ctrl+C is next on the keyboard or in a file. DOSBox never does.
func (d *DOS) checkBreak(f *openFile) error {
	if !d.config.IBM {
		return nil
	}
	if f.kind != consoleDevice {
		if err := d.checkBreakOnKeyboard(); err != nil {
			return err
		}
	}
	char, ready, err := d.peekChar(f)
	if err != nil || !ready || char != controlC {
		return err
	}
	if _, err := d.takeChar(f); err != nil {
		return err
	}
	out := d.output()
	d.print(&out, '^', 'C', '\r', '\n')
	return errBreak
}

func (d *DOS) checkBreakOnKeyboard() error { return d.checkBreak(&openFile{kind: consoleDevice}) }

// checkBreakEverywhere is for a program that has asked for it by function 33h.
func (d *DOS) checkBreakEverywhere() error {
	const lastConsoleFunction = 0x0C
	switch function := d.CPU.Reg8(cpu.AH); function {
	case 0x33, 0x50, 0x51, 0x62: // which resident programs may call at any time
	default:
		if d.checksBreak && function > lastConsoleFunction {
			return d.checkBreakOnKeyboard()
		}
	}
	return nil
}

// EchoesThroughHook reports whether the program's hook on INT 10h is being given typed input to print.
func (d *DOS) EchoesThroughHook() bool { return d.detour.isEcho }
