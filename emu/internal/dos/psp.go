package dos

import (
	"bytes"

	"com86/emu/cpu"
)

// The PSP is the record that DOS keeps of a program, at the start of its memory.
const (
	pspMemoryEnd   = 0x02
	pspCPMCall     = 0x05
	pspVectors     = 0x0A // those for termination, Ctrl+C and critical errors, as they were at the start
	pspParent      = 0x16
	pspHandles     = 0x18
	pspEnvironment = 0x2C
	pspStack       = 0x2E // while a child runs
	pspHandleCount = 0x32
	pspHandleTable = 0x34
	pspPrevious    = 0x38
	pspVersion     = 0x40
	pspDOSCall     = 0x50
	pspFirstFCB    = 0x5C
	pspSecondFCB   = 0x6C
	pspTail        = 0x80
	pspSize        = 0x100

	savedVectors = 3

	opcodeINT, opcodeCALLF = 0xCD, 0x9A
)

func inPSP(psp, offset uint16) cpu.Address { return cpu.Address{Segment: psp, Offset: offset} }

func (d *DOS) makeCurrent(psp uint16) {
	d.psp = psp
	d.transferArea = inPSP(psp, pspTail)
}

// writePSP makes one for a child of the running program, with no handles and no arguments.
func (d *DOS) writePSP(psp, memoryEnd, environment uint16) {
	var p [pspSize]byte
	copy(p[:], []byte{opcodeINT, vectorExit})
	copy(p[pspMemoryEnd:], words(memoryEnd))
	// The call's offset doubles as the size of the segment, as in CP/M.
	const usableSize = 0xFEF0
	p[pspCPMCall] = opcodeCALLF
	copy(p[pspCPMCall+1:], words(usableSize, uint16((d.bios.Vector(vectorCPM).Linear()-usableSize)/paragraph)))
	for i := range savedVectors {
		handler := d.bios.Vector(byte(vectorTerminated + i))
		copy(p[pspVectors+4*i:], words(handler.Offset, handler.Segment))
	}
	copy(p[pspParent:], words(d.psp))
	copy(p[pspHandles:], bytes.Repeat([]byte{closedHandle}, usualHandles))
	copy(p[pspEnvironment:], words(environment))
	copy(p[pspHandleCount:], words(usualHandles, pspHandles, psp))
	copy(p[pspPrevious:], words(0xFFFF, 0xFFFF))
	copy(p[pspVersion:], words(version))
	copy(p[pspDOSCall:], []byte{opcodeINT, vectorDOS, opcodeRETF})
	d.Store(inPSP(psp, 0), p[:]...)
}

// setArguments takes a tail that starts with its length.
func (d *DOS) setArguments(psp uint16, tail, firstFCB, secondFCB []byte) {
	d.CPU.Write(inPSP(psp, pspFirstFCB).Linear(), firstFCB)
	d.CPU.Write(inPSP(psp, pspSecondFCB).Linear(), secondFCB)
	d.CPU.Write(inPSP(psp, pspTail).Linear(), tail)
}

// copyArguments does not ask the sanitizer, since programs pass junk for the FCBs that they do not use.
func (d *DOS) copyArguments(psp uint16, tail, firstFCB, secondFCB cpu.Address) {
	peek := func(at cpu.Address, size int) []byte {
		data := make([]byte, size)
		d.CPU.Read(at.Linear(), data)
		return data
	}
	d.setArguments(psp, peek(tail, pspSize-pspTail), peek(firstFCB, len(fcbName{})), peek(secondFCB, len(fcbName{})))
}

// badDrives is what AX holds at a program's start: FFh for each of the first two
// arguments that names a drive which is not there. DOSBox always passes zero.
func (d *DOS) badDrives(psp uint16) (flags uint16) {
	if !d.config.IBM {
		return 0
	}
	if !isOurDrive(d.CPU.Peek(inPSP(psp, pspFirstFCB))) {
		flags |= 0x00FF
	}
	if !isOurDrive(d.CPU.Peek(inPSP(psp, pspSecondFCB))) {
		flags |= 0xFF00
	}
	return flags
}

func (d *DOS) getPSP() error {
	d.CPU.SetReg(cpu.BX, d.psp)
	return nil
}

func (d *DOS) setPSP() error {
	d.psp = d.CPU.Reg(cpu.BX)
	return nil
}

// clonePSP makes one like the running program's, for a child that it loads by itself.
func (d *DOS) clonePSP(psp, memoryEnd uint16) {
	if psp == d.psp {
		return
	}
	d.writePSP(psp, memoryEnd, d.CPU.PeekWord(inPSP(d.psp, pspEnvironment)))
	d.copyArguments(psp, inPSP(d.psp, pspTail), inPSP(d.psp, pspFirstFCB), inPSP(d.psp, pspSecondFCB))
	d.inheritHandles(psp)
	d.suspend()
}

func (d *DOS) copyPSP() error {
	d.clonePSP(d.CPU.Reg(cpu.DX), d.CPU.PeekWord(inPSP(d.psp, pspMemoryEnd)))
	return nil
}

func (d *DOS) makeChildPSP() error {
	d.clonePSP(d.CPU.Reg(cpu.DX), d.CPU.Reg(cpu.SI))
	d.psp = d.CPU.Reg(cpu.DX)
	return nil
}
