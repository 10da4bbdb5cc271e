package emu

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"com86/emu/cpu"
)

// device is what a file handle leads to.
type device uint8

const (
	closed device = iota
	standardConsole
	errorConsole
	nowhere // AUX and PRN
)

func (c *console) open() {
	c.handles = [len(c.handles)]device{standardConsole, standardConsole, errorConsole, nowhere, nowhere}
}

// handleService performs the functions that take a handle in BX.
func (m *Machine) handleService(function byte) {
	c, handles := m.cpu, m.console.handles[:]
	handle := int(c.Reg(cpu.BX))
	if function == 0x44 && c.Reg8(cpu.AL) > 1 {
		m.fail(Unsupported, fmt.Sprintf("unsupported service: INT 21h function 44h, subfunction %02Xh", c.Reg8(cpu.AL)))
		return
	}
	if handle >= len(handles) || handles[handle] == closed {
		m.finish(errInvalidHandle)
		return
	}
	buffer, size := m.pointer(cpu.DS, cpu.DX), int(c.Reg(cpu.CX))
	switch function {
	case 0x3E:
		handles[handle] = closed
	case 0x3F:
		count, done := m.readHandle(handles[handle], buffer, size)
		if !done {
			return
		}
		c.SetReg(cpu.AX, uint16(count))
	case 0x40:
		for i := 0; i < size && handles[handle] != nowhere; i++ {
			m.print(m.fetch(plus(buffer, i)))
		}
		if handles[handle] == errorConsole {
			m.flushOutput(m.options.Stderr)
		}
		c.SetReg(cpu.AX, uint16(size))
	case 0x44:
		const consoleDevice, otherDevice = 0x80D3, 0x80A0
		if c.Reg8(cpu.AL) == 0 { // setting the mode, subfunction 1, changes nothing
			if c.SetReg(cpu.DX, consoleDevice); handles[handle] == nowhere {
				c.SetReg(cpu.DX, otherDevice)
			}
			c.SetReg(cpu.AX, c.Reg(cpu.DX))
		}
	case 0x45:
		duplicate := slices.Index(handles, closed)
		if duplicate < 0 {
			m.finish(errTooManyFiles)
			return
		}
		handles[duplicate] = handles[handle]
		c.SetReg(cpu.AX, uint16(duplicate))
	}
	m.finish(0)
}

func (m *Machine) readHandle(from device, buffer cpu.Address, size int) (count int, done bool) {
	switch {
	case from == nowhere || size == 0:
		return 0, true
	case m.options.Stdin != nil:
		return m.readStdin(buffer, size), true
	}
	const longestLine, endOfFile = 127, 0x1A
	con := &m.console
	if con.unread == con.lineEnd {
		length, done := m.editLine(longestLine, func(index, char byte) { m.cpu.Poke(plus(lineBuffer, int(index)), char) })
		if !done {
			return 0, false
		}
		m.print('\n')
		m.cpu.Poke(plus(lineBuffer, int(length)+1), '\n')
		if con.unread, con.lineEnd = 0, length+2; m.cpu.Peek(lineBuffer) == endOfFile {
			con.lineEnd = 0
		}
	}
	for ; count < size && con.unread < con.lineEnd; count++ {
		m.deposit(plus(buffer, count), m.cpu.Peek(plus(lineBuffer, int(con.unread))))
		con.unread++
	}
	return count, true
}

// readStdin reads redirected input, which is neither edited nor echoed. A key
// that was taken from the same stream to answer a poll comes first.
func (m *Machine) readStdin(buffer cpu.Address, size int) int {
	var data []byte
	if con := &m.console; con.owesLineFeed {
		data, con.owesLineFeed = append(data, '\n'), false
	} else if m.charReady() {
		data = append(data, m.takeChar())
		if con.owesLineFeed = data[0] == '\r'; con.owesLineFeed && size > 1 {
			data, con.owesLineFeed = append(data, '\n'), false
		}
	}
	if len(data) < size && !slices.Contains(data, '\n') {
		rest := make([]byte, size-len(data))
		n, err := m.options.Stdin.Read(rest)
		if data = append(data, rest[:n]...); err != nil && !errors.Is(err, io.EOF) {
			m.stop = err
		}
	}
	for i, b := range data {
		m.deposit(plus(buffer, i), b)
	}
	m.charged += uint64(len(data) + size/64)
	m.idle.tookInput()
	return len(data)
}
