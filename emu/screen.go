package emu

import (
	"com86/emu/cpu"
	"com86/emu/internal/bios"
	"com86/emu/internal/chip"
	"com86/scenario"
)

// capture takes what a monitor would show.
func (m *Machine) capture(f *scenario.Frame) {
	video := &m.chips.Video
	f.Border, f.NoBlink = video.Border(), !video.Graphics() && !video.Blinks()
	f.PointerShown = m.bios.Mouse.Shown()
	if video.Graphics() {
		m.capturePixels(f)
		return
	}
	size := 2 * video.Columns() * scenario.Rows
	m.readScreen(f.Cells[:size])
	clear(f.Cells[size:])
	f.Mode = video.Mode()
	f.Pixels = ""
	f.Palette = ""
	f.Cursor.Col, f.Cursor.Row, f.Cursor.Shown = video.Cursor(m.options.CGA)
}

// capturePixels leaves a frame alone that has the picture already, since reading the text in one is slow.
func (m *Machine) capturePixels(f *scenario.Frame) {
	var pixels [chip.PixelCols * chip.PixelRows]byte
	m.readScreen(pixels[:])
	palette := m.chips.Video.Palette.Shown()
	if f.Pixels != string(pixels[:]) || f.Palette != string(palette) {
		f.SetPixels(pixels[:], palette)
	}
}

// VideoMemory is that of the current mode. The screen starts at an offset in it, and wraps at its end.
func (m *Machine) VideoMemory() (memory cpu.Range, offset int) {
	const bytesPerCell, pixelsPerAddress = 2, 4
	if m.chips.Video.Graphics() {
		return pixelMemory, pixelsPerAddress * m.chips.Video.Start() % chip.PixelSize
	}
	return textMemory, bytesPerCell * m.chips.Video.Start() % chip.TextSize
}

func (m *Machine) readScreen(into []byte) {
	memory, offset := m.VideoMemory()
	beforeWrap := min(len(into), memory.Size()-offset)
	m.cpu.Read(memory.Start+uint32(offset), into[:beforeWrap])
	m.cpu.Read(memory.Start, into[beforeWrap:])
}

// checkScreen stops a program that is about to be looked at with a screen that no frame can hold.
func (m *Machine) checkScreen() error {
	if how := m.chips.Video.Reshaped(); how != "" {
		return m.explain(bios.Unsupported("a screen with " + how + "; there are only 25 rows of 40 or 80 characters, and 320 by 200 pixels"))
	}
	return nil
}
