package bios

import (
	"com86/emu/cpu"
	"com86/emu/internal/chip"
)

func (b *BIOS) scrollUp() error   { return b.scrollWindow(int(b.CPU.Reg8(cpu.AL))) }
func (b *BIOS) scrollDown() error { return b.scrollWindow(-int(b.CPU.Reg8(cpu.AL))) }

func (b *BIOS) scrollWindow(lines int) error {
	c := b.CPU
	b.scroll(b.activePage(), positionIn(c.Reg(cpu.CX)), positionIn(c.Reg(cpu.DX)), lines, c.Reg8(cpu.BH))
	return nil
}

// surface is a page as rows of bytes, whether they are text or pixels.
type surface struct {
	start, end int // linear addresses
	stride     int
	// A character's size, in bytes and rows.
	cellWidth, cellHeight int
	// blank is repeated to clear a row.
	blank [2]byte
}

func (b *BIOS) surface(page, attribute byte) surface {
	if b.graphics() {
		return surface{
			start: chip.PixelStart, end: chip.PixelStart + chip.PixelSize, stride: chip.PixelCols,
			cellWidth: glyphWidth, cellHeight: b.glyphHeight(), blank: [2]byte{attribute, attribute},
		}
	}
	return surface{
		start: chip.TextStart + int(page)*int(b.dataWord(dataPageSize)), end: chip.TextStart + chip.TextSize, stride: 2 * int(b.columns()),
		cellWidth: 2, cellHeight: 1, blank: [2]byte{' ', attribute},
	}
}

// scroll moves a window's contents up, or down if lines is negative. Zero clears it.
func (b *BIOS) scroll(page byte, from, to position, lines int, attribute byte) {
	s := b.surface(page, attribute)
	b.Cost += screenCost * uint64(s.cellHeight)
	b.Draws()
	to = position{min(to.col, b.columns()-1), min(to.row, b.lastRow())}
	if from.col > to.col || from.row > to.row {
		return
	}
	left := s.start + int(from.col)*s.cellWidth
	top, bottom := int(from.row)*s.cellHeight, (int(to.row)+1)*s.cellHeight-1
	var buffer [chip.PixelCols]byte
	strip := buffer[:min(len(buffer), (1+int(to.col-from.col))*s.cellWidth)]
	for i := 0; i < len(strip); i += len(s.blank) {
		copy(strip[i:], s.blank[:])
	}
	for i := range 1 + bottom - top {
		row := top + i
		if lines < 0 {
			row = bottom - i
		}
		at := left + row*s.stride
		source := row + lines*s.cellHeight
		switch {
		case at+len(strip) > s.end:
		case lines != 0 && source >= top && source <= bottom:
			start := uint32(left + source*s.stride)
			b.CPU.Move(uint32(at), cpu.Range{Start: start, End: start + uint32(len(strip))})
		default:
			b.CPU.Write(uint32(at), strip)
		}
	}
}
