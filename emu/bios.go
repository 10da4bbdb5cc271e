package emu

import (
	"fmt"

	"com86/emu/cpu"
	"com86/scenario"
)

const (
	vectorDivide    = 0x00
	vectorStep      = 0x01
	vectorOverflow  = 0x04
	vectorTimer     = 0x08
	vectorKeyPress  = 0x09
	vectorVideo     = 0x10
	vectorEquipment = 0x11
	vectorMemory    = 0x12
	vectorSystem    = 0x15
	vectorKeyboard  = 0x16
	vectorTime      = 0x1A
	vectorUserTimer = 0x1C
	vectorExit      = 0x20
	vectorDOS       = 0x21
	vectorMouse     = 0x33
	vectorCount     = 256
)

// Every vector points at a stub in ROM: a HLT, at which Go code performs the
// service, and an IRET. So a program can hook a vector and chain to the old one.
const (
	romSegment = 0xF000
	romStart   = romSegment << 4
	stubSize   = 8
	romSize    = vectorCount * stubSize

	opcodeHLT, opcodeINT, opcodeIRET = 0xF4, 0xCD, 0xCF
)

// What an interrupt leaves on the stack.
const (
	savedIP, savedCS, savedFlags = 0, 2, 4
	interruptFrame               = 6
)

// What services add to the count of steps, so that the budget bounds real time.
const (
	serviceCost = 16
	pollCost    = 64
	charCost    = 16
	screenCost  = 256
	longService = 4096
)

// Offsets in the BIOS data area, at segment 40h.
const (
	bdaEquipment   = 0x10
	bdaMemorySize  = 0x13
	bdaShiftKeys   = 0x17
	bdaKeyHead     = 0x1A
	bdaKeyTail     = 0x1C
	bdaKeys        = 0x1E
	bdaKeysEnd     = 0x3E
	bdaVideoMode   = 0x49
	bdaColumns     = 0x4A
	bdaPageSize    = 0x4C
	bdaPageStart   = 0x4E
	bdaCursors     = 0x50
	bdaCursorShape = 0x60
	bdaPage        = 0x62
	bdaCRTCPort    = 0x63
	bdaTicks       = 0x6C
	bdaMidnight    = 0x70
	bdaKeysBounds  = 0x80
	bdaLastRow     = 0x84
	bdaCharHeight  = 0x85
)

func inBDA(offset uint16) cpu.Address { return cpu.Address{Segment: 0x40, Offset: offset} }

func (m *Machine) bda(offset uint16) byte           { return m.cpu.Peek(inBDA(offset)) }
func (m *Machine) bdaWord(offset uint16) uint16     { return m.cpu.PeekWord(inBDA(offset)) }
func (m *Machine) setBDA(offset uint16, value byte) { m.cpu.Poke(inBDA(offset), value) }
func (m *Machine) setBDAWord(offset, value uint16)  { m.cpu.PokeWord(inBDA(offset), value) }

func (m *Machine) boot() {
	m.cpu.Ignore(cpu.Span{Address: inBDA(bdaTicks), Size: 4})
	var rom [romSize]byte
	for n := range vectorCount {
		stub := []byte{opcodeHLT, opcodeIRET}
		switch {
		case n == vectorTimer:
			stub = []byte{opcodeHLT, opcodeINT, vectorUserTimer, opcodeHLT, opcodeIRET}
		case n == vectorStep, n == vectorOverflow, n == vectorUserTimer,
			n == vectorMouse && m.options.Mouse != scenario.MouseDriver:
			stub = []byte{opcodeIRET}
		}
		copy(rom[n*stubSize:], stub)
		m.setVector(byte(n), m.bootVector(byte(n)))
	}
	m.cpu.Write(romStart, rom[:])

	const colour80Columns, hasMouse = 0x20, 0x04
	m.setBDAWord(bdaEquipment, colour80Columns|hasMouse)
	m.setBDAWord(bdaMemorySize, 640)
	m.setBDAWord(bdaKeysBounds, bdaKeys)
	m.setBDAWord(bdaKeysBounds+2, bdaKeysEnd)
	m.clearKeys()
	m.setMode(3, true)
	m.mouse.reset()
	m.console.open()
	m.rewindTick()
	m.idle.freeHalts = freeHalts
}

func (m *Machine) bootVector(n byte) cpu.Address {
	if n == vectorMouse && m.options.Mouse == scenario.NullMouse {
		return cpu.Address{}
	}
	return cpu.Address{Segment: romSegment, Offset: uint16(n) * stubSize}
}

func (m *Machine) vector(n byte) cpu.Address {
	entry := cpu.Address{Offset: 4 * uint16(n)}
	return cpu.Address{Segment: m.cpu.PeekWord(plus(entry, 2)), Offset: m.cpu.PeekWord(entry)}
}

func (m *Machine) setVector(n byte, handler cpu.Address) {
	entry := cpu.Address{Offset: 4 * uint16(n)}
	m.cpu.PokeWord(entry, handler.Offset)
	m.cpu.PokeWord(plus(entry, 2), handler.Segment)
}

// serve performs the service whose HLT is at an offset in the ROM.
func (m *Machine) serve(offset uint32) error {
	c := m.cpu
	c.Wake()
	before := m.charged
	m.charged += serviceCost
	vector := byte(offset / stubSize)
	if vector != vectorTimer {
		c.EnableInterrupts()
	}
	switch vector {
	case vectorDivide:
		m.fail(DivideError, "divide error: the divisor is zero or the quotient does not fit")
	case vectorTimer:
		if offset%stubSize == 0 {
			m.countTick()
		} else {
			m.timer.inService = false
		}
	case vectorVideo:
		m.videoService()
	case vectorEquipment:
		c.SetReg(cpu.AX, m.bdaWord(bdaEquipment))
	case vectorMemory:
		c.SetReg(cpu.AX, m.bdaWord(bdaMemorySize))
	case vectorSystem:
		m.systemService()
	case vectorKeyboard:
		m.keyboardService()
	case vectorTime:
		m.timeService()
	case vectorExit:
		m.exit(0)
	case vectorDOS:
		m.dosService()
	case vectorMouse:
		m.mouseService()
	default:
		m.unsupportedFunction(vector)
	}
	m.flushOutput(m.options.Stdout)
	// Services take no time, unless they are so long that a loop of them would
	// keep the ticks, and with them the user's Ctrl+C, from coming.
	if cost := m.charged - before; cost > longService {
		m.pass(min(uint32(cost/8), m.untilNextEvent()))
	}
	err := m.stop
	m.stop = nil
	return err
}

// fail makes the current service stop the machine. The first cause counts.
func (m *Machine) fail(cause Cause, detail string) {
	if m.stop == nil {
		m.stop = m.stopped(cause, detail)
	}
}

func (m *Machine) unsupportedFunction(vector byte) {
	m.fail(Unsupported, fmt.Sprintf("unsupported service: INT %02Xh function %02Xh", vector, m.cpu.Reg8(cpu.AH)))
}

func (m *Machine) stackSlot(offset int) cpu.Address { return plus(m.pointer(cpu.SS, cpu.SP), offset) }

// returnFlag changes a flag that the service's IRET will restore.
func (m *Machine) returnFlag(flag uint16, set bool) {
	flags := m.cpu.PeekWord(m.stackSlot(savedFlags)) &^ flag
	if set {
		flags |= flag
	}
	m.cpu.PokeWord(m.stackSlot(savedFlags), flags)
}

// fetch reads a byte on the program's behalf, under the sanitizer's eye.
func (m *Machine) fetch(at cpu.Address) byte {
	if m.options.Sanitize {
		m.report(m.checkRead(cpu.Span{Address: at, Size: 1}, m.stackSlot(0)))
	}
	return m.cpu.Peek(at)
}

// deposit writes a byte on the program's behalf, under the sanitizer's eye.
func (m *Machine) deposit(at cpu.Address, value byte) {
	if m.cpu.Poke(at, value); m.options.Sanitize {
		m.report(m.checkWrite(cpu.Span{Address: at, Size: 1}))
	}
}

func (m *Machine) report(finding string) {
	if finding != "" {
		m.fail(Finding, finding)
	}
}
