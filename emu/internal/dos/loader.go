package dos

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"com86/emu/cpu"
)

const (
	usualPSP = 0x0192 // where DOSBox puts it
	junkPSP  = 0x2A57
)

// Command is a program to load, and how.
type Command struct {
	Image []byte
	// Name is the file's, in the root of the drive.
	Name string
	Tail []byte
	// Environment has a zero after each variable, and one more at the end.
	Environment []byte
	// Junk loads at another segment, with junk in free memory, on the screen and
	// in the registers that DOS does not define.
	Junk bool
	// Dirty shows a prompt, and fills free memory with one value.
	Dirty bool
}

// Program is where a program was loaded.
type Program struct {
	// Loaded is from the PSP to the end of the module.
	Loaded cpu.Range
	Entry  cpu.Address
	PSP    uint16
	// Base is the segment from which its map counts.
	Base       uint16
	firstBlock uint16 // of memory, which is its environment
	IsEXE      bool
}

// Defined lists the memory that holds a value when the program starts.
func (p *Program) Defined() []cpu.Range {
	firstHeader := uint32(p.firstBlock-1) * paragraph
	return []cpu.Range{{End: consoleLine.Linear()}, {Start: firstHeader, End: p.Loaded.End}}
}

// Start loads the first program, and sets the registers for its start.
func (d *DOS) Start(command Command) error {
	x, err := parseExecutable(command.Image)
	if err != nil {
		return err
	}
	// The program is its own parent, as the shell is.
	environment := withProgramPath(command.Environment, command.Name)
	below := uint16(paragraphsFor(len(environment))) + 1
	d.psp = max(usualPSP, firstFreeSegment+1+below)
	if command.Junk {
		d.psp = junkPSP
		d.scatterJunk()
	} else if command.Dirty {
		d.showPastUse()
	}
	d.Program.firstBlock = d.psp - below
	d.writeBlock(block{segment: d.Program.firstBlock, size: memoryTop - d.Program.firstBlock, last: true})
	program, stack, err := d.load(x, environment, command.Name)
	if errors.Is(err, errNoMemory) {
		return x.tooBig(int(memoryTop - d.psp))
	} else if err != nil {
		return err
	}
	d.Program = program
	if err := d.openStandardHandles(); err != nil {
		return fmt.Errorf("no room for standard input: %w", err)
	}
	d.SetTail(command.Tail)
	d.begin(program, stack)
	if command.Junk {
		for i, r := range []cpu.Reg16{cpu.BX, cpu.CX, cpu.DX, cpu.SI, cpu.DI, cpu.BP} {
			d.CPU.SetReg(r, 0xA5C3+0x1357*uint16(i))
		}
		d.CPU.SetFlags(cpu.IF | cpu.CF | cpu.PF | cpu.AF | cpu.ZF | cpu.SF | cpu.OF)
	}
	return nil
}

// SetTail gives the first program its arguments.
func (d *DOS) SetTail(tail []byte) {
	first, second := defaultFCBs(tail)
	d.setArguments(d.Program.PSP, slices.Concat([]byte{byte(len(tail))}, tail, []byte{'\r'}), first[:], second[:])
}

// withProgramPath ends an environment with a count of 1 and the program's path, as from DOS 3 on.
func withProgramPath(variables []byte, path string) []byte {
	return slices.Concat(variables, words(1), []byte(rootPath+path+"\x00"))
}

// load gives a program its memory, an environment and a PSP with no handles.
func (d *DOS) load(x *executable, environment []byte, name string) (p Program, stack cpu.Address, err error) {
	p.firstBlock, err = d.reserve(uint16(paragraphsFor(len(environment))))
	if err != nil {
		return p, stack, err
	}
	size := uint16(max(x.needs, min(x.wants, int(d.largestFree()))))
	p.PSP, err = d.reserve(size)
	if err != nil {
		d.setOwner(p.firstBlock, noOwner)
		return p, stack, err
	}
	d.setOwner(p.firstBlock, p.PSP)
	d.setOwner(p.PSP, p.PSP)
	d.nameBlock(p.PSP, name)
	d.storeBlock(cpu.Address{Segment: p.firstBlock}, environment)
	d.writePSP(p.PSP, p.PSP+size, p.firstBlock)

	module := p.PSP + pspSize/paragraph
	if x.loadsHigh {
		module = p.PSP + size - uint16(x.size)
	}
	d.loadModule(x, module, module)
	p.Loaded = cpu.Range{Start: uint32(p.PSP) * paragraph, End: uint32(module)*paragraph + uint32(len(x.module))}
	p.IsEXE = x.isEXE
	if x.isEXE {
		p.Base = module
		p.Entry = cpu.Address{Segment: module + x.entry.Segment, Offset: x.entry.Offset}
		return p, cpu.Address{Segment: module + x.stack.Segment, Offset: x.stack.Offset}, nil
	}
	p.Base = p.PSP
	p.Entry = cpu.Address{Segment: p.PSP, Offset: pspSize}
	stack = cpu.Address{Segment: p.PSP}.Plus(int(min(size, fullSegment))*paragraph - 2)
	d.Store(stack, 0, 0) // so that RET goes to the PSP's INT 20h
	return p, stack, nil
}

func (d *DOS) loadModule(x *executable, segment, relocation uint16) {
	d.storeBlock(cpu.Address{Segment: segment}, x.module)
	for _, word := range x.relocations {
		word.Segment += segment
		d.CPU.PokeWord(word, d.CPU.PeekWord(word)+relocation)
	}
}

// nameBlock puts a program's name in the header of its memory.
func (d *DOS) nameBlock(psp uint16, name string) {
	var field [baseSize]byte
	base, _, _ := strings.Cut(name, ".")
	copy(field[:], base)
	d.CPU.Write(uint32(psp)*paragraph-baseSize, field[:])
}

// begin starts a program. The registers follow DOSBox, on whose values small programs rely.
func (d *DOS) begin(p Program, stack cpu.Address) {
	c := d.CPU
	d.makeCurrent(p.PSP)
	d.jump(p.Entry)
	d.ReturnPointer(cpu.SS, cpu.SP, stack)
	c.SetFlags(cpu.IF)
	c.SetReg(cpu.AX, d.badDrives(p.PSP))
	c.SetReg(cpu.BX, c.Reg(cpu.AX))
	c.SetReg(cpu.CX, 0x00FF)
	c.SetReg(cpu.BP, 0x091C)
	c.SetReg(cpu.SI, p.Entry.Offset)
	c.SetReg(cpu.DI, stack.Offset)
	for _, r := range []cpu.Reg16{cpu.DX, cpu.DS, cpu.ES} {
		c.SetReg(r, p.PSP)
	}
}

func (d *DOS) jump(to cpu.Address) {
	d.CPU.SetReg(cpu.CS, to.Segment)
	d.CPU.IP = to.Offset
}

func (d *DOS) scatterJunk() {
	var junk [4093]byte // a prime length, so that no two segments look alike
	random := rand.New(rand.NewPCG(8086, 8088))
	for i := range junk {
		junk[i] = byte(1 + random.IntN(255))
	}
	const screen = 0xB8000
	d.CPU.Write(screen, junk[:])
	for i := 1; i < len(junk); i += 2 {
		if junk[i]&7 == junk[i]>>4&7 { // such colours could hide what a sound program prints
			d.CPU.Write(uint32(screen+i), []byte{junk[i] ^ 1})
		}
	}
	d.fillMemory(usualPSP*paragraph, junk[:])
}

// showPastUse is the same for any program, wherever it has its variables and whatever its name is.
func (d *DOS) showPastUse() {
	for _, char := range []byte("C:\\>ver\r\n\r\nDOS version 5.00\r\n\r\nC:\\>program\r\n") {
		d.bios.Teletype(char)
	}
	d.fillMemory(firstFreeSegment*paragraph, bytes.Repeat([]byte{0x55}, 1<<12))
}

func (d *DOS) fillMemory(start int, pattern []byte) {
	const end = memoryTop * paragraph
	for at := start; at < end; at += len(pattern) {
		d.CPU.Write(uint32(at), pattern[:min(len(pattern), end-at)])
	}
}
