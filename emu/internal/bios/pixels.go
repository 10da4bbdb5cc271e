package bios

import (
	"bytes"

	"com86/emu/cpu"
	"com86/emu/internal/chip"
)

const (
	glyphWidth    = 8
	tallestGlyph  = 32
	leftmostPixel = 0x80
)

// pixel wraps within the 64 KiB of video memory.
func pixel(x, y int) cpu.Address {
	return cpu.Address{Segment: chip.PixelSegment, Offset: uint16(y*chip.PixelCols + x)}
}

func (b *BIOS) pixelInCXDX() cpu.Address {
	return pixel(int(b.CPU.Reg(cpu.CX)), int(b.CPU.Reg(cpu.DX)))
}

// putPixel does nothing in a text mode.
func (b *BIOS) putPixel() error {
	if b.graphics() {
		b.Draws()
		b.CPU.Poke(b.pixelInCXDX(), b.CPU.Reg8(cpu.AL))
	}
	return nil
}

func (b *BIOS) getPixel() error {
	if b.graphics() {
		b.CPU.SetReg8(cpu.AL, b.CPU.Peek(b.pixelInCXDX()))
	}
	return nil
}

func (b *BIOS) glyphHeight() int { return min(max(int(b.data(dataCharHeight)), 1), tallestGlyph) }

// glyph is a character's rows in the font that INT 43h points at.
func (b *BIOS) glyph(char byte, buffer *[tallestGlyph]byte) []byte {
	rows := buffer[:b.glyphHeight()]
	b.CPU.Read(b.Vector(vectorFont).Plus(int(char)*len(rows)).Linear(), rows)
	return rows
}

// drawGlyph draws a character on black.
func (b *BIOS) drawGlyph(at position, char, ink byte) {
	var buffer [tallestGlyph]byte
	rows := b.glyph(char, &buffer)
	b.Cost += uint64(len(rows) * glyphWidth)
	b.Draws()
	for y, bits := range rows {
		left := pixel(int(at.col)*glyphWidth, int(at.row)*len(rows)+y)
		for x := range glyphWidth {
			var colour byte
			if bits&(leftmostPixel>>x) != 0 {
				colour = ink
			}
			b.CPU.Poke(left.Plus(x), colour)
		}
	}
}

// recogniseGlyph is the first character that is drawn as the pixels are, or 0.
func (b *BIOS) recogniseGlyph(at position) byte {
	b.Cost += screenCost
	drawn := make([]byte, b.glyphHeight())
	for y := range drawn {
		left := pixel(int(at.col)*glyphWidth, int(at.row)*len(drawn)+y)
		for x := range glyphWidth {
			if b.CPU.Peek(left.Plus(x)) != 0 {
				drawn[y] |= leftmostPixel >> x
			}
		}
	}
	var buffer [tallestGlyph]byte
	for char := range 256 {
		if bytes.Equal(drawn, b.glyph(byte(char), &buffer)) {
			return byte(char)
		}
	}
	return 0
}
