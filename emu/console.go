package emu

import (
	"io"

	"com86/emu/cpu"
)

// console is DOS's CON device and the handles that lead to it.
type console struct {
	handles     [20]device
	pendingScan byte // the second half of an extended key
	typed       byte // characters in the line being edited
	afterCR     bool // CR was the last character written
	flushed     bool // function 0Ch has emptied the buffer and now waits
	// The part of lineBuffer that handle reads have yet to deliver.
	unread, lineEnd byte
	owesLineFeed    bool // a redirected read has delivered only the CR of Enter
}

// lineBuffer is where DOS edits a line for a handle read.
var lineBuffer = cpu.Address{Segment: 0x70}

// print writes a character as DOS does. On the screen a lone LF also returns the
// cursor: MS-DOS does not do that, but DOSBox does, and programs rely on it.
func (m *Machine) print(char byte) {
	if char == '\n' && !m.console.afterCR {
		m.teletype(m.activePage(), '\r', keepColour)
	}
	m.console.afterCR = char == '\r'
	m.echo(char)
}

// echo writes a character to the screen and to the output.
func (m *Machine) echo(char byte) {
	m.output = append(m.output, char)
	m.teletype(m.activePage(), char, keepColour)
}

func (m *Machine) flushOutput(to io.Writer) {
	if len(m.output) > 0 && to != nil {
		if _, err := to.Write(m.output); err != nil && m.stop == nil {
			m.stop = err
		}
	}
	m.output = m.output[:0]
}

func (m *Machine) printDL() {
	char := m.cpu.Reg8(cpu.DL)
	m.print(char)
	m.cpu.SetReg8(cpu.AL, char)
}

func (m *Machine) printString() {
	text, length := m.pointer(cpu.DS, cpu.DX), 0
	for m.fetch(plus(text, length)) != '$' {
		if length++; length > 0xFFFF {
			m.fail(Unsupported, "INT 21h function 09h: no $ ends the string, so DOS would print for ever")
			return
		}
	}
	for i := 0; i < length && m.stop == nil; i++ {
		m.print(m.cpu.Peek(plus(text, i)))
	}
	m.cpu.SetReg8(cpu.AL, '$')
}

func (m *Machine) charReady() bool {
	m.dropEnhancedKeys()
	_, ok := m.peekKey()
	return ok || m.console.pendingScan != 0
}

// takeChar gives an extended key as two characters: zero, then its scan code.
func (m *Machine) takeChar() (char byte) {
	if char, m.console.pendingScan = m.console.pendingScan, 0; char != 0 {
		return char
	}
	key, _ := m.takeKey()
	if key.Char() == 0 {
		m.console.pendingScan = key.Scan()
	}
	return key.Char()
}

// consoleInput performs one of the functions that read the keyboard. It reports
// false if the function has to wait and will be called again.
func (m *Machine) consoleInput(function byte) (done bool) {
	c, ready := m.cpu, m.charReady()
	switch function {
	case 0x01, 0x07, 0x08:
		if !ready {
			m.block()
			return false
		}
		if c.SetReg8(cpu.AL, m.takeChar()); function == 0x01 {
			if m.echo(c.Reg8(cpu.AL)); c.Reg8(cpu.AL) == '\r' {
				m.teletype(m.activePage(), '\n', keepColour) // as in DOSBox, though not in MS-DOS
			}
		}
	case 0x06:
		switch {
		case c.Reg8(cpu.DL) != 0xFF:
			m.printDL()
		case ready:
			c.SetReg8(cpu.AL, m.takeChar())
			m.returnFlag(cpu.ZF, false)
		case m.pauseAtPoll():
			return false
		default:
			c.SetReg8(cpu.AL, 0)
			m.returnFlag(cpu.ZF, true)
		}
	case 0x0A:
		return m.readLine()
	case 0x0B:
		if m.pauseAtPoll() {
			return false
		}
		if c.SetReg8(cpu.AL, 0); ready {
			c.SetReg8(cpu.AL, 0xFF)
		}
	}
	return true
}

// flushThenInput is function 0Ch.
func (m *Machine) flushThenInput(function byte) {
	if !m.console.flushed {
		m.clearKeys()
		m.console.pendingScan = 0
	}
	switch function {
	case 0x01, 0x06, 0x07, 0x08, 0x0A:
		m.console.flushed = !m.consoleInput(function)
	default:
		m.cpu.SetReg8(cpu.AL, 0)
	}
}

// readLine is function 0Ah, whose buffer is its capacity, a length and the text.
func (m *Machine) readLine() (done bool) {
	buffer := m.pointer(cpu.DS, cpu.DX)
	capacity := m.fetch(buffer)
	if capacity == 0 {
		return true
	}
	length, done := m.editLine(capacity-1, func(index, char byte) { m.deposit(plus(buffer, 2+int(index)), char) })
	if done {
		m.deposit(plus(buffer, 1), length)
	}
	return done
}

// editLine takes keys until Enter, which it stores and echoes as CR, or until
// there are none, when it makes the service wait.
func (m *Machine) editLine(longest byte, store func(index, char byte)) (length byte, done bool) {
	typed := &m.console.typed
	for m.charReady() {
		switch char := m.takeChar(); {
		case char == '\r':
			store(*typed, char)
			m.print(char)
			length, *typed = *typed, 0
			return length, true
		case char == 0:
			m.console.pendingScan = 0
		case char == '\b' && *typed > 0:
			*typed--
			for _, erase := range []byte("\b \b") {
				m.print(erase)
			}
		case char != '\b' && char != '\n' && *typed < longest:
			store(*typed, char)
			m.print(char)
			*typed++
		}
	}
	m.block()
	return 0, false
}
