package scenario

import (
	"encoding/binary"
	"image/color"
	"strings"
	"sync"
)

// Mode 13h, the one graphics mode.
const (
	GraphicsMode  = 0x13
	PixelCols     = 320
	PixelRows     = 200
	paletteColors = 256
)

// SetPixels makes the frame one of mode 13h. Missing bytes count as zero, and
// extra ones are left out.
//
// It also reads the picture as 40 by 25 cells. A cell that holds a character of
// the 8 by 8 [Font] on a plain ground gets that character, with its colour's
// number as the attribute. Any other cell, even one filled with a single
// colour or with two that look alike, becomes a space with attribute 0.
func (f *Frame) SetPixels(pixels, palette []byte) {
	f.Mode = GraphicsMode
	f.Cursor = Cursor{}
	f.Pixels = sized(pixels, PixelCols*PixelRows)
	f.Palette = sized(palette, 3*paletteColors)
	clear(f.Cells[:])
	for row := range Rows {
		for col := range f.Width() {
			cell := f.readCell(col, row)
			f.Set(col, row, cell.Char, cell.Foreground)
		}
	}
}

func sized(data []byte, size int) string {
	if len(data) >= size {
		return string(data[:size])
	}
	return string(data) + strings.Repeat("\x00", size-len(data))
}

// Pixel is the number of the colour at a point, or 0 outside the picture and in a text mode.
func (f *Frame) Pixel(x, y int) byte {
	i := y*PixelCols + x
	if x < 0 || x >= PixelCols || y < 0 || i >= len(f.Pixels) {
		return 0
	}
	return f.Pixels[i]
}

func (f *Frame) paletteColor(number byte) color.RGBA {
	if len(f.Palette) < 3*paletteColors {
		return color.RGBA{A: 0xFF}
	}
	// Repeating the top bits makes the brightest of 64 levels the brightest of 256.
	widen := func(level byte) uint8 { return level<<2 | level>>4&3 }
	levels := f.Palette[3*int(number):]
	return color.RGBA{widen(levels[0]), widen(levels[1]), widen(levels[2]), 0xFF}
}

// charsByShape finds a character by its 64 pixels, the first in the highest bit.
var charsByShape = sync.OnceValue(func() map[uint64]byte {
	font := Font(CellPixels)
	chars := map[uint64]byte{}
	for char := range 256 {
		chars[binary.BigEndian.Uint64(font[char*CellPixels:])] = byte(char)
	}
	return chars
})

func (f *Frame) readCell(col, row int) Cell {
	space := Cell{Char: ' '}
	if len(f.Pixels) < PixelCols*PixelRows {
		return space
	}
	corner := (row*PixelCols + col) * CellPixels
	first := f.Pixels[corner]
	second := first
	var shape uint64 // of the second colour
	for y := range CellPixels {
		line := f.Pixels[corner+y*PixelCols:][:CellPixels]
		for _, colour := range []byte(line) {
			shape <<= 1
			if colour == first {
				continue
			}
			if second != first && colour != second {
				return space
			}
			second = colour
			shape |= 1
		}
	}
	if f.paletteColor(first) == f.paletteColor(second) {
		return space
	}
	inSecond, secondIsInk := charsByShape()[shape]
	inFirst, firstIsInk := charsByShape()[^shape]
	switch {
	// Some shapes, such as ▀ and ▄, read both ways. The BIOS draws on colour 0.
	case firstIsInk && (!secondIsInk || second == 0):
		return Cell{Char: inFirst, Foreground: first, Background: second}
	case secondIsInk:
		return Cell{Char: inSecond, Foreground: second, Background: first}
	}
	return space
}
