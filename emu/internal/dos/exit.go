package dos

import (
	"fmt"

	"com86/emu/cpu"
	"com86/emu/internal/bios"
	"com86/emu/internal/drive"
)

// ending is how a program has ended, as its parent is told.
type ending byte

const (
	endedNormally ending = 0
	endedByBreak  ending = 1
	endedResident ending = 3
)

func (d *DOS) exitWithAL() error { return d.terminate(d.psp, endedNormally, d.CPU.Reg8(cpu.AL)) }

// abort is the handler of Ctrl+C that a program starts with.
func (d *DOS) abort() error { return d.terminate(d.psp, endedByBreak, 0) }

// exitByCS is the old way to end, in which DOS takes the caller's CS for its PSP.
func (d *DOS) exitByCS() error {
	cs := d.ReturnAddress().Segment
	const startOfPSP = vectorExit<<8 | opcodeINT
	isChild := d.CPU.PeekWord(inPSP(cs, 0)) == startOfPSP && d.CPU.PeekWord(inPSP(cs, pspParent)) == d.psp
	if cs != d.psp && !isChild {
		return bios.UnsupportedError(fmt.Sprintf(
			"INT 20h or function 00h with CS at %04X, away from the PSP at %04X, would crash DOS: an .EXE ends by INT 21h function 4Ch", cs, d.psp))
	}
	return d.terminate(cs, endedNormally, 0)
}

func (d *DOS) stayResident() error { return d.keep(d.CPU.Reg(cpu.DX), d.CPU.Reg8(cpu.AL)) }

// stayResidentByBytes is INT 27h. Its manual asks for CS at the PSP, but no DOS since version 2 looks.
func (d *DOS) stayResidentByBytes() error {
	return d.keep(uint16(paragraphsFor(int(d.CPU.Reg(cpu.DX)))), 0)
}

func (d *DOS) keep(size uint16, code byte) error {
	const least = 6 // paragraphs of the PSP
	if reached, err := d.resizeBlock(d.psp, max(size, least)); err == nil {
		d.CPU.PokeWord(inPSP(d.psp, pspMemoryEnd), d.psp+reached)
	}
	d.Resident = true
	return d.terminate(d.psp, endedResident, code)
}

// terminate ends a program. The top-level one is left in memory, so that it can be inspected.
func (d *DOS) terminate(psp uint16, how ending, code byte) error {
	back := d.CPU.PeekPointer(inPSP(psp, pspVectors))
	if psp == d.Program.PSP {
		if vector, inROM := bios.StubAt(back); !inROM || vector != vectorTerminated {
			return bios.UnsupportedError(fmt.Sprintf("the program ends with its PSP overwritten: DOS would jump to %v, the address at offset 0Ah", back))
		}
		d.Exited = true
		d.ExitCode = code
		return nil
	}
	for i := range uint16(savedVectors) {
		d.bios.SetVector(byte(vectorTerminated+i), d.CPU.PeekPointer(inPSP(psp, pspVectors+4*i)))
	}
	parent := d.CPU.PeekWord(inPSP(psp, pspParent))
	if how != endedResident && parent != psp {
		d.closeHandles(psp)
		for b := range d.blocks() {
			if b.owner == psp {
				d.release(b)
			}
		}
	}
	d.childResult = uint16(how)<<8 | uint16(code)
	d.detour = detour{}
	d.resume(parent, back)
	return nil
}

func (d *DOS) getChildResult() error {
	d.CPU.SetReg(cpu.AX, d.childResult)
	if d.config.IBM { // MS-DOS tells it once, and clears the carry
		d.childResult = 0
		d.ReturnFlag(cpu.CF, false)
	}
	return nil
}

// prompt is a program that shows each key: xor ax, ax; int 16h; mov dl, al; mov ah, 2; int 21h; cwd; and again.
var prompt = []byte{0x31, 0xC0, opcodeINT, 0x16, 0x88, 0xC2, 0xB4, 0x02, opcodeINT, vectorDOS, 0x99, 0xEB, 0xF3}

// StartPrompt stands in for the shell after a program has stayed resident, so that its handlers run.
func (d *DOS) StartPrompt() error {
	x, err := parseExecutable(prompt)
	if err != nil {
		return err
	}
	shell, stack, err := d.load(x, withProgramPath([]byte{0, 0}, "PROMPT.COM"), "PROMPT.COM")
	if err != nil {
		return bios.UnsupportedError("the resident program has left no memory for another")
	}
	d.inheritHandles(shell.PSP)
	d.begin(shell, stack)
	d.Exited = false
	return nil
}

// Settings has what outlasts a program: the checks for Ctrl+C and after writing, and the current folder. It is empty at first.
func (d *DOS) Settings() (settings []string) {
	if d.checksBreak {
		settings = append(settings, "break on")
	}
	if d.verifies {
		settings = append(settings, "verify on")
	}
	if entry, _ := d.Drive.Entry(d.folder); d.folder != drive.Root {
		settings = append(settings, fmt.Sprintf("in %+q", entry.Name))
	}
	return settings
}
