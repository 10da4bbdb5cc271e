package emu

import (
	"bytes"
	"fmt"

	"com86/emu/cpu"
	"com86/scenario"
)

const (
	pages       = 8
	lastRow     = scenario.Rows - 1
	greyOnBlack = 0x07
	// keepColour, in place of an attribute, leaves the one that is there.
	keepColour = -1
)

// position is a place on a page, as the BIOS keeps and passes it.
type position struct{ col, row byte }

func positionIn(word uint16) position { return position{byte(word), byte(word >> 8)} }
func (p position) word() uint16       { return uint16(p.row)<<8 | uint16(p.col) }

// videoService is INT 10h.
func (m *Machine) videoService() {
	c := m.cpu
	al, page := c.Reg8(cpu.AL), c.Reg8(cpu.BH)%pages
	switch function := c.Reg8(cpu.AH); function {
	case 0x00:
		if mode := al & 0x7F; mode > 3 {
			m.fail(Unsupported, fmt.Sprintf("unsupported service: INT 10h function 00h, video mode %02Xh; "+
				"there are no graphics modes, only text modes 0 to 3", mode))
		} else {
			m.checkDrawing()
			m.setMode(mode, al == mode)
		}
	case 0x01:
		m.setCursorShape(c.Reg(cpu.CX))
	case 0x02:
		m.moveCursor(page, positionIn(c.Reg(cpu.DX)))
	case 0x03:
		c.SetReg(cpu.DX, m.cursor(page).word())
		c.SetReg(cpu.CX, m.bdaWord(bdaCursorShape))
	case 0x05:
		m.showPage(al % pages)
	case 0x06, 0x07:
		lines := int(al)
		if function == 0x07 {
			lines = -lines
		}
		m.scroll(m.activePage(), positionIn(c.Reg(cpu.CX)), positionIn(c.Reg(cpu.DX)), lines, c.Reg8(cpu.BH))
	case 0x08:
		c.SetReg(cpu.AX, c.PeekWord(m.cell(page, m.cursor(page))))
	case 0x09, 0x0A:
		attribute := int(c.Reg8(cpu.BL))
		if function == 0x0A {
			attribute = keepColour
		}
		at := m.cell(page, m.cursor(page))
		for i := range int(c.Reg(cpu.CX)) {
			m.putCell(plus(at, 2*i), al, attribute)
		}
	case 0x0B: // the border, which a frame does not include
	case 0x0E:
		m.echo(al)
	case 0x0F:
		c.SetReg(cpu.AX, m.bdaWord(bdaColumns)<<8|uint16(m.bda(bdaVideoMode)))
		c.SetReg8(cpu.BH, m.bda(bdaPage))
	case 0x13:
		m.writeString(page, al)
	default:
		m.unsupportedFunction(vectorVideo)
	}
}

var blankMemory = bytes.Repeat([]byte{' ', greyOnBlack}, videoSize/2)

func (m *Machine) setMode(mode byte, erase bool) {
	m.charged += 8 * screenCost
	m.crtc = crtc{mode: mode}
	m.setBDA(bdaVideoMode, mode)
	m.setBDAWord(bdaColumns, uint16(m.columns()))
	m.setBDAWord(bdaPageSize, uint16(0x1000*m.columns()/scenario.Cols))
	m.setBDAWord(bdaCRTCPort, portCRTCIndex)
	m.setBDA(bdaLastRow, lastRow)
	m.setBDA(bdaCharHeight, 16)
	for page := range uint16(pages) {
		m.setBDAWord(bdaCursors+2*page, 0)
	}
	m.showPage(0)
	m.setCursorShape(0x0607)

	// Pages that are blank already stay unwritten, which keeps snapshots cheap.
	var page [0x1000]byte
	for start := uint32(videoStart); erase && start < videoStart+videoSize; start += uint32(len(page)) {
		if m.cpu.Read(start, page[:]); !bytes.Equal(page[:], blankMemory[:len(page)]) {
			m.cpu.Write(start, blankMemory[:len(page)])
		}
	}
}

func (m *Machine) setCursorShape(shape uint16) {
	m.setBDAWord(bdaCursorShape, shape)
	top, bottom := byte(shape>>8), byte(shape)
	if bottom < top&0x1F && bottom != 0 { // a CGA's split cursor, which a VGA BIOS keeps visible
		top, bottom = top&cursorBlinkMode|bottom, 15
	}
	m.crtc.registers[crtcCursorTop], m.crtc.registers[crtcCursorBottom] = top, bottom
}

func (m *Machine) activePage() byte { return m.bda(bdaPage) % pages }

func (m *Machine) showPage(page byte) {
	start := m.cell(page, position{}).Offset
	m.setBDA(bdaPage, page)
	m.setBDAWord(bdaPageStart, start)
	m.crtc.setPair(crtcStart, int(start/2))
	m.moveCursor(page, m.cursor(page))
}

func (m *Machine) cursor(page byte) position {
	return positionIn(m.bdaWord(bdaCursors + 2*uint16(page)))
}

func (m *Machine) moveCursor(page byte, to position) {
	m.setBDAWord(bdaCursors+2*uint16(page), to.word())
	if page == m.activePage() {
		m.crtc.setPair(crtcCursor, int(m.cell(page, to).Offset/2))
	}
}

func (m *Machine) cell(page byte, at position) cpu.Address {
	offset := uint16(page)*m.bdaWord(bdaPageSize) + 2*(uint16(at.row)*uint16(m.columns())+uint16(at.col))
	return cpu.Address{Segment: videoSegment, Offset: offset}
}

func (m *Machine) putCell(at cpu.Address, char byte, attribute int) {
	m.charged++
	m.checkDrawing()
	if at.Offset >= videoSize {
		return
	}
	if m.cpu.Poke(at, char); attribute != keepColour {
		m.cpu.Poke(plus(at, 1), byte(attribute))
	}
}

// scroll moves a window's text up, or down if lines is negative. Zero clears it.
func (m *Machine) scroll(page byte, from, to position, lines int, attribute byte) {
	m.charged += screenCost
	m.checkDrawing()
	to = position{min(to.col, byte(m.columns()-1)), min(to.row, lastRow)}
	if from.col > to.col || from.row > to.row {
		return
	}
	var buffer [2 * scenario.Cols]byte
	text := buffer[:2*(1+to.col-from.col)]
	for i := range 1 + to.row - from.row {
		row := from.row + i
		if lines < 0 {
			row = to.row - i
		}
		if source := int(row) + lines; lines != 0 && source >= int(from.row) && source <= int(to.row) {
			m.cpu.Read(m.cell(page, position{from.col, byte(source)}).Linear(), text)
		} else {
			for j := 0; j < len(text); j += 2 {
				text[j], text[j+1] = ' ', attribute
			}
		}
		m.cpu.Write(m.cell(page, position{from.col, row}).Linear(), text)
	}
}

// teletype writes a character and advances the cursor, scrolling if it must.
func (m *Machine) teletype(page, char byte, attribute int) {
	m.charged += charCost
	at := m.cursor(page)
	switch char {
	case '\a':
	case '\b':
		at.col -= min(at.col, 1)
	case '\t': // DOSBox's BIOS expands tabs; on a PC only DOS does
		for range 8 - at.col%8 {
			m.teletype(page, ' ', attribute)
		}
		return
	case '\r':
		at.col = 0
	case '\n':
		at.row++
	default:
		m.putCell(m.cell(page, at), char, attribute)
		if at.col++; int(at.col) >= m.columns() {
			at = position{0, at.row + 1}
		}
	}
	if at.row == scenario.Rows {
		at.row--
		m.scroll(page, position{}, position{0xFF, lastRow}, 1, greyOnBlack)
	}
	m.moveCursor(page, at)
}

// writeString is function 13h.
func (m *Machine) writeString(page, mode byte) {
	const movesCursor, hasAttributes = 1, 2
	c, text, before := m.cpu, m.pointer(cpu.ES, cpu.BP), m.cursor(page)
	m.moveCursor(page, positionIn(c.Reg(cpu.DX)))
	for range c.Reg(cpu.CX) {
		char, attribute := m.fetch(text), c.Reg8(cpu.BL)
		if text.Offset++; mode&hasAttributes != 0 {
			attribute = m.fetch(text)
			text.Offset++
		}
		m.teletype(page, char, int(attribute))
	}
	if mode&movesCursor == 0 {
		m.moveCursor(page, before)
	}
}
