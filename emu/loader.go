package emu

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"strings"

	"com86/asm/disasm"
	"com86/emu/cpu"
	"com86/scenario"
)

const (
	pspSize  = 0x100
	usualPSP = 0x0192 // where DOSBox puts it
	junkPSP  = 0x2A57

	// environment ends with a count of 1 and the program's path, as from DOS 3 on.
	environment = "PATH=Z:\\\x00COMSPEC=Z:\\COMMAND.COM\x00\x00\x01\x00C:\\PROGRAM.COM\x00"
)

// layout is where the program lies.
type layout struct {
	environment, psp uint16
	base             uint16 // the segment from which a map counts
	loaded           []byte // the PSP and the module, as they were at the start
	variablesEnd     uint32 // the linear address after the last one that a map names
}

func (l *layout) start() uint32     { return uint32(l.psp) * paragraph }
func (l *layout) loadedEnd() uint32 { return l.start() + uint32(len(l.loaded)) }

// offsetOf gives a linear address as a map counts it.
func (l *layout) offsetOf(linear uint32) int { return int(linear) - int(l.base)*paragraph }

func (m *Machine) load(image []byte) error {
	x, err := parseExecutable(image)
	if err != nil {
		return err
	}
	tail, err := scenario.CommandTail(m.options.Args)
	if err != nil {
		return err
	}
	c, p := m.cpu, &m.program
	if p.psp = usualPSP; m.options.Junk {
		p.psp = junkPSP
		m.scatterJunk()
	}
	free := memoryTop - p.psp
	if x.needs > int(free) {
		return fmt.Errorf("the .EXE needs %d bytes of memory; the limit is %d", x.needs*paragraph, int(free)*paragraph)
	}
	const environmentSize = uint16(len(environment)/paragraph + 1)
	p.environment, p.base = p.psp-environmentSize-1, p.psp
	m.writeBlock(block{segment: p.environment, owner: p.psp, size: environmentSize})
	c.Write(uint32(p.environment)*paragraph, []byte(environment))
	size := uint16(min(x.wants, int(free)))
	m.claim(block{segment: p.psp, size: free, last: true}, size)

	p.loaded = append(m.programPrefix(p.psp+size, tail), x.module...)
	c.Write(p.start(), p.loaded)
	entry, stack := cpu.Address{Segment: p.psp, Offset: pspSize}, cpu.Address{Segment: p.psp, Offset: 0xFFFE}
	if x.isEXE {
		p.base += pspSize / paragraph
		entry, stack = x.entry, x.stack
		entry.Segment += p.base
		stack.Segment += p.base
		for _, word := range x.relocations {
			word.Segment += p.base
			c.PokeWord(word, c.PeekWord(word)+p.base)
		}
	} else {
		c.PokeWord(stack, 0) // so that RET goes to the PSP's INT 20h
	}
	if m.options.Symbols != nil {
		for _, symbol := range m.options.Symbols.Symbols {
			if symbol.Kind == disasm.Variable {
				p.variablesEnd = uint32(int(p.base)*paragraph + symbol.Address + symbol.Size)
			}
		}
	}
	m.setEntryRegisters(entry, stack)
	if m.options.Sanitize {
		m.startSanitizer(!x.isEXE)
	}
	return nil
}

// programPrefix builds the PSP.
func (m *Machine) programPrefix(endSegment uint16, tail []byte) []byte {
	psp := make([]byte, pspSize)
	put := func(offset int, words ...uint16) {
		for i, word := range words {
			binary.LittleEndian.PutUint16(psp[offset+2*i:], word)
		}
	}
	copy(psp, []byte{opcodeINT, vectorExit})
	put(0x02, endSegment)
	for i := range 3 { // the vectors for termination, Ctrl+C and critical errors
		handler := m.vector(byte(0x22 + i))
		put(0x0A+4*i, handler.Offset, handler.Segment)
	}
	put(0x16, m.program.psp) // the parent
	copy(psp[0x18:], "\x01\x01\x01\x00\x02"+strings.Repeat("\xFF", 15))
	put(0x2C, m.program.environment)
	put(0x32, uint16(len(m.console.handles)), 0x18, m.program.psp)
	copy(psp[0x50:], []byte{opcodeINT, vectorDOS, 0xCB}) // and RETF
	words := append(strings.Fields(string(tail)), "", "")
	putFCB(psp[0x5C:], words[0])
	putFCB(psp[0x6C:], words[1])
	psp[0x80] = byte(len(tail))
	copy(psp[0x81:], append(tail, '\r'))
	return psp
}

// putFCB writes an argument as a drive, a name and an extension.
func putFCB(fcb []byte, argument string) {
	upper := []byte(argument)
	for i, char := range upper {
		if char >= 'a' && char <= 'z' {
			upper[i] -= 'a' - 'A'
		}
	}
	if len(upper) >= 2 && upper[1] == ':' {
		fcb[0], upper = upper[0]-'A'+1, upper[2:]
	}
	name := string(upper)
	if end := strings.IndexAny(name, `:;,=+/"[]<>|`); end >= 0 {
		name = name[:end]
	}
	name, extension, _ := strings.Cut(name, ".")
	copy(fcb[1:9], name+"        ")
	copy(fcb[9:12], extension+"   ")
}

// setEntryRegisters follows DOSBox, on whose values small programs rely.
func (m *Machine) setEntryRegisters(entry, stack cpu.Address) {
	c, psp := m.cpu, m.program.psp
	c.IP = entry.Offset
	c.SetFlags(cpu.IF)
	for r, value := range map[cpu.Reg16]uint16{
		cpu.CS: entry.Segment, cpu.SS: stack.Segment, cpu.SP: stack.Offset, cpu.DS: psp, cpu.ES: psp,
		cpu.CX: 0x00FF, cpu.DX: psp, cpu.SI: entry.Offset, cpu.DI: stack.Offset, cpu.BP: 0x091C,
	} {
		c.SetReg(r, value)
	}
	if m.options.Junk {
		for i, r := range []cpu.Reg16{cpu.BX, cpu.CX, cpu.DX, cpu.SI, cpu.DI, cpu.BP} {
			c.SetReg(r, 0xA5C3+0x1357*uint16(i))
		}
		c.SetFlags(cpu.IF | cpu.CF | cpu.PF | cpu.AF | cpu.ZF | cpu.SF | cpu.OF)
	}
}

func (m *Machine) scatterJunk() {
	var junk [4093]byte // a prime length, so that no two segments look alike
	random := rand.New(rand.NewPCG(8086, 8088))
	for i := range junk {
		junk[i] = byte(1 + random.IntN(255))
	}
	m.cpu.Write(videoStart, junk[:])
	const end = memoryTop * paragraph
	for at := usualPSP * paragraph; at < end; at += len(junk) {
		m.cpu.Write(uint32(at), junk[:min(len(junk), end-at)])
	}
}
