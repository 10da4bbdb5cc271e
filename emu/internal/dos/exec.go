package dos

import (
	"strings"

	"com86/emu/cpu"
	"com86/emu/internal/bios"
)

// Function 4Bh, EXEC, and the offsets in the block of parameters that it takes.
const (
	loadAndRun  = 0
	loadOnly    = 1
	loadOverlay = 3

	execEnvironment = 0x00
	execTail        = 0x02
	execFirstFCB    = 0x06
	execSecondFCB   = 0x0A
	execStart       = 0x0E // where loadOnly returns the stack and the entry point

	overlaySegment    = 0x00
	overlayRelocation = 0x02
)

// execute does not use withCarry, since a child that starts has no INT frame to return a carry in.
func (d *DOS) execute() error {
	kind, parameters := d.CPU.Reg8(cpu.AL), d.Pointer(cpu.ES, cpu.BX)
	if kind != loadAndRun && kind != loadOnly && kind != loadOverlay {
		return d.report(errInvalidFunction)
	}
	x, file, err := d.readExecutable()
	if err != nil {
		return d.report(err)
	}
	if kind == loadOverlay {
		relocation := uint16(0)
		if x.isEXE {
			relocation = d.loadWord(parameters.Plus(overlayRelocation))
		}
		d.loadModule(x, d.loadWord(parameters.Plus(overlaySegment)), relocation)
		if d.config.IBM {
			d.CPU.SetReg(cpu.AX, 0)
		}
		return d.report(nil)
	}
	child, stack, err := d.loadChild(x, file, parameters)
	if err != nil {
		return d.report(err)
	}
	if kind == loadAndRun {
		d.begin(child, stack)
		return nil
	}
	d.makeCurrent(child.PSP)
	stack = stack.Plus(-2)
	d.Store(stack, words(d.badDrives(child.PSP))...) // for the caller to pop into AX
	d.Store(parameters.Plus(execStart), words(stack.Offset, stack.Segment, child.Entry.Offset, child.Entry.Segment)...)
	return d.report(nil)
}

func (d *DOS) readExecutable() (*executable, place, error) {
	at := d.Pointer(cpu.DS, cpu.DX)
	if name, _ := d.loadPath(at); strings.EqualFold(name, `Z:\COMMAND.COM`) {
		return nil, place{}, bios.Unsupported("running COMMAND.COM: there is no shell")
	}
	file, err := d.existing(at)
	if err != nil {
		return nil, file, err
	}
	if file.entry.IsFolder() {
		return nil, file, errAccessDenied
	}
	d.Cost += uint64(file.entry.Size / bytesPerStep)
	x, err := parseExecutable(d.Drive.Content(file.entry.ID)[:file.entry.ListedSize()])
	if err != nil {
		return nil, file, errBadFormat
	}
	return x, file, nil
}

func (d *DOS) loadChild(x *executable, file place, parameters cpu.Address) (child Program, stack cpu.Address, err error) {
	variables, err := d.loadVariables(d.loadWord(parameters.Plus(execEnvironment)))
	if err != nil {
		return child, stack, err
	}
	child, stack, err = d.load(x, withProgramPath(variables, file.path), file.name)
	if err != nil {
		return child, stack, err
	}
	d.bios.SetVector(vectorTerminated, d.ReturnAddress())
	d.CPU.PokePointer(inPSP(child.PSP, pspVectors), d.ReturnAddress())
	tail := d.loadPointer(parameters.Plus(execTail))
	d.copyArguments(child.PSP, tail, d.CPU.PeekPointer(parameters.Plus(execFirstFCB)), d.CPU.PeekPointer(parameters.Plus(execSecondFCB)))
	d.inheritHandles(child.PSP)
	d.suspend()
	return child, stack, nil
}

// loadVariables reads the environment at a segment, or for zero the running program's.
func (d *DOS) loadVariables(segment uint16) ([]byte, error) {
	const limit = 0x8000
	if segment == 0 {
		segment = d.CPU.PeekWord(inPSP(d.psp, pspEnvironment))
	}
	if segment == 0 {
		return []byte{0, 0}, nil
	}
	for size := 2; size <= limit; size++ {
		if d.CPU.PeekWord(cpu.Address{Segment: segment}.Plus(size-2)) == 0 {
			return d.loadBlock(cpu.Address{Segment: segment}, size), nil
		}
	}
	d.Cost += limit
	return nil, errBadEnvironment
}

// keptRegisters are restored for a parent when its child ends.
var keptRegisters = [...]cpu.Reg16{cpu.AX, cpu.BX, cpu.CX, cpu.DX, cpu.SI, cpu.DI, cpu.BP, cpu.DS, cpu.ES}

const keptSize = 2 * len(keptRegisters)

// suspend leaves the registers below the stack, and their place in the PSP.
func (d *DOS) suspend() {
	kept := d.Pointer(cpu.SS, cpu.SP).Plus(-keptSize)
	for i, r := range keptRegisters {
		d.CPU.PokeWord(kept.Plus(2*i), d.CPU.Reg(r))
	}
	d.CPU.PokePointer(inPSP(d.psp, pspStack), kept)
}

// resume goes on with a parent, as if its call of DOS had returned to an address.
func (d *DOS) resume(parent uint16, at cpu.Address) {
	kept := d.CPU.PeekPointer(inPSP(parent, pspStack))
	for i, r := range keptRegisters {
		d.CPU.SetReg(r, d.CPU.PeekWord(kept.Plus(2*i)))
	}
	d.CPU.Mark(kept.Plus(keptSize).Linear(), bios.FrameSize, false)
	d.ReturnPointer(cpu.SS, cpu.SP, kept.Plus(keptSize+bios.FrameSize))
	d.CPU.SetFlags(cpu.IF)
	d.psp = parent
	d.jump(at)
}
