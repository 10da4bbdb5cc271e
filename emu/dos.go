package emu

import "com86/emu/cpu"

// dosError is an error code of DOS. Zero is success.
type dosError uint16

const (
	errFileNotFound   dosError = 2
	errTooManyFiles   dosError = 4
	errAccessDenied   dosError = 5
	errInvalidHandle  dosError = 6
	errArenaDestroyed dosError = 7
	errNoMemory       dosError = 8
	errInvalidBlock   dosError = 9
)

// dosService is INT 21h.
func (m *Machine) dosService() {
	c := m.cpu
	al := c.Reg8(cpu.AL)
	switch function := c.Reg8(cpu.AH); function {
	case 0x00:
		m.exit(0)
	case 0x4C:
		m.exit(al)
	case 0x01, 0x06, 0x07, 0x08, 0x0A, 0x0B:
		m.consoleInput(function)
	case 0x0C:
		m.flushThenInput(al)
	case 0x02:
		m.printDL()
	case 0x09:
		m.printString()
	case 0x25:
		m.setVector(al, m.pointer(cpu.DS, cpu.DX))
	case 0x35:
		c.SetReg(cpu.ES, m.vector(al).Segment)
		c.SetReg(cpu.BX, m.vector(al).Offset)
	case 0x2A:
		m.dosDate()
	case 0x2C:
		m.dosTime()
	case 0x30:
		c.SetReg(cpu.AX, 0x0005) // version 5.0, from Microsoft
		c.SetReg(cpu.BX, 0xFF00)
		c.SetReg(cpu.CX, 0)
	case 0x3D, 0x6C: // open: there are no files
		m.finish(errFileNotFound)
	case 0x3C, 0x5B: // create: nor can there be
		m.finish(errAccessDenied)
	case 0x3E, 0x3F, 0x40, 0x44, 0x45:
		m.handleService(function)
	case 0x48:
		m.finish(m.allocate(c.Reg(cpu.BX)))
	case 0x49:
		m.finish(m.free(c.Reg(cpu.ES)))
	case 0x4A:
		m.finish(m.resize(c.Reg(cpu.ES), c.Reg(cpu.BX)))
	case 0x59:
		m.describeError()
	default:
		m.unsupportedFunction(vectorDOS)
	}
}

// finish returns success or an error as DOS does: by the carry and AX.
func (m *Machine) finish(err dosError) {
	if m.returnFlag(cpu.CF, err != 0); err != 0 {
		m.cpu.SetReg(cpu.AX, uint16(err))
		m.lastError = err
	}
}

// describeError is what C libraries call after a failure. As in DOSBox, the only
// class that it knows is "not found", and it always advises a retry.
func (m *Machine) describeError() {
	const classNotFound, actionRetry = 8, 1
	c := m.cpu
	c.SetReg(cpu.AX, uint16(m.lastError))
	c.SetReg(cpu.BX, actionRetry)
	c.SetReg8(cpu.CH, 0)
	if m.lastError == errFileNotFound {
		c.SetReg8(cpu.BH, classNotFound)
	}
}

func (m *Machine) exit(code byte) {
	m.exited, m.exitCode = true, code
	const afterFirstInstruction = 2 // of the PSP, to which Call's routine returns
	if m.calling && m.cpu.PeekWord(m.stackSlot(savedIP)) == afterFirstInstruction {
		m.calling = false
	} else if m.options.Sanitize {
		m.report(m.checkExit())
	}
}
