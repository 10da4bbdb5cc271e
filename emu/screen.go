package emu

import (
	"slices"

	"com86/emu/cpu"
	"com86/emu/internal/bios"
	"com86/emu/internal/chip"
	"com86/scenario"
)

// Screen is all that decides what a monitor shows.
type Screen struct {
	Mode byte
	// Memory has a byte for each pixel, or for each cell a character and an attribute.
	Memory []byte
	ScreenSettings
}

// ScreenSettings say how a [Screen] is shown.
type ScreenSettings struct {
	// Palette has six bits each of red, green and blue for the colour numbers: 256 for pixels, and 16 for text.
	Palette string
	// Font has 16 rows for each character, or is empty for the usual one.
	Font         string
	Blinks, Off  bool
	Border       byte
	Cursor       scenario.Cursor
	CursorShape  uint16
	PointerShown bool
}

// ReadScreen fills a screen, and uses its memory again.
func (m *Machine) ReadScreen(s *Screen) {
	video := &m.chips.Video
	size := 2 * video.Columns() * scenario.Rows
	s.Mode = video.Mode()
	s.ScreenSettings = ScreenSettings{Font: video.Font, Blinks: video.Blinks(), Off: video.Off(), Border: video.Border(), PointerShown: m.bios.Mouse.Shown()}
	if video.Graphics() {
		size, s.Palette = chip.PixelCols*chip.PixelRows, video.Palette.Shown()
	} else {
		var palette []byte
		for _, colour := range video.TextColours() {
			palette = append(palette, colour[:]...)
		}
		s.Palette = string(palette)
	}
	if s.Cursor.Col, s.Cursor.Row, s.Cursor.Shown = video.Cursor(m.options.CGA); s.Cursor.Shown {
		s.CursorShape = video.CursorShape()
	}
	s.Memory = slices.Grow(s.Memory[:0], size)[:size]
	m.readScreen(s.Memory)
}

// ScreenHash is quick, and changes whenever the [Screen] does. It may also change when that does not.
func (m *Machine) ScreenHash() Fingerprint {
	const page = 256
	memory, offset := m.VideoMemory()
	if end := offset + 2*scenario.Cols*scenario.Rows; memory == textMemory && end <= memory.Size() {
		memory = cpu.Range{Start: memory.Start + uint32(offset), End: memory.Start + uint32(end+page-1)}
	}
	video := m.chips.Video
	video.Blanking = false
	sum, settings := m.cpu.FingerprintOf(memory), m.hashes.screen.of(ofVideo, &video)
	if m.bios.Mouse.Shown() {
		sum[0]++
	}
	return Fingerprint{sum[0] ^ settings.low, sum[1] ^ settings.high}
}

// capture takes what a monitor would show.
func (m *Machine) capture(f *scenario.Frame) {
	video := &m.chips.Video
	f.Border, f.NoBlink = video.Border(), !video.Graphics() && !video.Blinks()
	f.PointerShown, f.CodePage = m.bios.Mouse.Shown(), m.options.CodePage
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
	if f.Pixels != string(pixels[:]) || f.Palette != palette {
		f.SetPixels(pixels[:], []byte(palette))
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
