package bios

import (
	"encoding/binary"

	"com86/emu/cpu"
)

// The vectors that the BIOS knows.
const (
	vectorDivide     = 0x00
	vectorStep       = 0x01
	vectorBreakpoint = 0x03
	vectorOverflow   = 0x04
	VectorTimer      = 0x08
	VectorKeyPress   = 0x09
	vectorMouseLine  = 0x0C
	VectorVideo      = 0x10
	vectorEquipment  = 0x11
	vectorMemory     = 0x12
	vectorSystem     = 0x15
	vectorKeyboard   = 0x16
	vectorTime       = 0x1A
	vectorBreak      = 0x1B
	VectorUserTimer  = 0x1C
	vectorUpperFont  = 0x1F
	VectorMouse      = 0x33
	vectorFont       = 0x43
	VectorCount      = 256
)

// Every vector points at a stub in ROM: a HLT, at which Go code performs the
// service, and an IRET. So a program can hook a vector and chain to the old one.
const (
	romSegment = 0xF000
	romStart   = romSegment << 4
	stubSize   = 8
	// After the stubs come the few handlers that are too long for one.
	routinesStart = VectorCount * stubSize
	routineSize   = 64
	romSize       = routinesStart + 3*routineSize

	videoROMSegment = 0xC000

	opcodeHLT  = 0xF4
	opcodeINT  = 0xCD
	opcodeIRET = 0xCF
)

var (
	keyRoutineAt   = cpu.Address{Segment: romSegment, Offset: routinesStart}
	mouseRoutineAt = keyRoutineAt.Plus(routineSize)
	timerRoutineAt = mouseRoutineAt.Plus(routineSize)
	routineVectors = [...]byte{VectorKeyPress, vectorMouseLine, VectorTimer}
)

// ROM is where the stubs lie.
var ROM = cpu.Range{Start: romStart, End: romStart + romSize}

// Tables are the other parts of the ROM that have contents: the fonts, and what identifies the PC.
var Tables = []cpu.Range{
	{Start: videoROM.Linear(), End: noAlternates.Linear() + 1},
	{Start: romStart + 0xE000, End: romStart + 0x10000},
}

// InROM reports whether an address belongs to a stub.
func InROM(at cpu.Address) bool { return at.Linear()-romStart < romSize }

// StubAt gives the vector whose stub holds an address.
func StubAt(at cpu.Address) (vector byte, inROM bool) {
	offset := at.Linear() - romStart
	if offset >= routinesStart && offset < romSize {
		return routineVectors[(offset-routinesStart)/routineSize], true
	}
	return byte(offset / stubSize), offset < romSize
}

func (b *BIOS) stub(vector byte) []byte {
	switch {
	case vector == vectorStep, vector == vectorBreakpoint, vector == vectorOverflow, vector == vectorBreak, vector == VectorUserTimer,
		vector == VectorMouse && b.config.Mouse != MouseDriver:
		return []byte{opcodeIRET}
	}
	return plainStub
}

var plainStub = []byte{opcodeHLT, opcodeIRET}

func (b *BIOS) installROM() {
	var rom [romSize]byte
	var table [4 * VectorCount]byte
	for n := range VectorCount {
		copy(rom[n*stubSize:], b.stub(byte(n)))
		handler := b.bootVector(byte(n))
		binary.LittleEndian.PutUint16(table[4*n:], handler.Offset)
		binary.LittleEndian.PutUint16(table[4*n+2:], handler.Segment)
	}
	copy(rom[keyRoutineAt.Offset:], keyRoutine)
	copy(rom[mouseRoutineAt.Offset:], mouseRoutine)
	copy(rom[timerRoutineAt.Offset:], b.timerRoutine())
	b.CPU.Write(romStart, rom[:])
	b.CPU.Write(0, table[:])
}

func (b *BIOS) bootVector(vector byte) cpu.Address {
	switch {
	case vector == VectorKeyPress:
		return keyRoutineAt
	case vector == vectorMouseLine:
		return mouseRoutineAt
	case vector == VectorTimer:
		return timerRoutineAt
	case vector == vectorUpperFont:
		return upperHalf
	case vector == vectorFont:
		return smallFont
	case vector == VectorMouse && b.config.Mouse == NullMouse:
		return cpu.Address{}
	}
	return cpu.Address{Segment: romSegment, Offset: uint16(vector) * stubSize}
}

// Hooked reports whether a vector points elsewhere than it did at the start.
func (b *BIOS) Hooked(vector byte) bool { return b.Vector(vector) != b.bootVector(vector) }

// Vector is the handler of an interrupt.
func (b *BIOS) Vector(vector byte) cpu.Address {
	return b.CPU.PeekPointer(cpu.Address{Offset: 4 * uint16(vector)})
}

// SetVector changes the handler of an interrupt.
func (b *BIOS) SetVector(vector byte, handler cpu.Address) {
	b.CPU.PokePointer(cpu.Address{Offset: 4 * uint16(vector)}, handler)
}
