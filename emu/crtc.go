package emu

import "com86/scenario"

// Text memory is 32 KiB at B800h, as on a VGA.
const (
	videoSegment = 0xB800
	videoStart   = videoSegment << 4
	videoSize    = 0x8000
	cgaSize      = 0x4000
)

// crtc is the video controller, which decides what part of memory is seen.
type crtc struct {
	index     byte
	registers [0x12]byte
	mode      byte
	blanking  bool
}

const (
	crtcCursorTop    = 0x0A
	crtcCursorBottom = 0x0B
	crtcStart        = 0x0C // a pair, high byte first, counted in characters
	crtcCursor       = 0x0E // likewise

	cursorOff       = 0x20
	cursorBlinkMode = 0x60 // a CGA's two bits, of which a VGA keeps cursorOff
)

func (c *crtc) read() byte {
	if int(c.index) < len(c.registers) {
		return c.registers[c.index]
	}
	return 0
}

func (c *crtc) write(value byte) {
	if int(c.index) < len(c.registers) {
		c.registers[c.index] = value
	}
}

func (c *crtc) pair(index int) int { return int(c.registers[index])<<8 | int(c.registers[index+1]) }

func (c *crtc) setPair(index, value int) {
	c.registers[index], c.registers[index+1] = byte(value>>8), byte(value)
}

// status is port 3DAh. Vertical retrace comes 70 times a virtual second, since
// programs keep time by it. The far quicker blanking bit flips at every read.
func (c *crtc) status(clocks uint64) byte {
	const frame, blank, retrace = timerHz / 70, 0x01, 0x08
	c.blanking = !c.blanking
	switch {
	case clocks%frame >= frame*9/10:
		return blank | retrace
	case c.blanking:
		return blank
	}
	return 0
}

func (m *Machine) columns() int {
	if m.crtc.mode < 2 {
		return scenario.Cols / 2
	}
	return scenario.Cols
}

// capture takes what a monitor would show.
func (m *Machine) capture(f *scenario.Frame) {
	c, width := &m.crtc, m.columns()
	size, start := 2*width*scenario.Rows, 2*c.pair(crtcStart)%videoSize
	beforeWrap := min(size, videoSize-start)
	m.cpu.Read(uint32(videoStart+start), f.Cells[:beforeWrap])
	m.cpu.Read(videoStart, f.Cells[beforeWrap:size])
	clear(f.Cells[size:])

	f.Mode, f.PointerShown, f.Cursor = c.mode, m.mouse.hidden == 0, scenario.Cursor{}
	top, bottom, at := c.registers[crtcCursorTop], c.registers[crtcCursorBottom], c.pair(crtcCursor)-c.pair(crtcStart)
	off := top&cursorOff != 0
	if m.options.CGA {
		off = top&cursorBlinkMode == cursorOff
	}
	if !off && top&0x1F <= bottom&0x1F && at >= 0 && at < size/2 {
		f.Cursor = scenario.Cursor{Shown: true, Col: at % width, Row: at / width}
	}
}
