package scenario

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// A character cell in a picture, in pixels. At this size Go Mono's box-drawing
// characters reach the edges of the cell, and so join.
const (
	cellWidth, cellHeight = 12, 22
	fontSize, baseline    = 20, 18
)

// Color is one of the sixteen colours of a text screen.
func Color(index byte) color.RGBA {
	const brown = 6 // a colour monitor halves the green of dark yellow
	level := func(bit byte) uint8 { return index>>bit&1*0xAA + index>>3&1*0x55 }
	c := color.RGBA{level(2), level(1), level(0), 0xFF}
	if index&15 == brown {
		c.G = 0x55
	}
	return c
}

// PNG draws the frame, without its cursor and pointer, and with blinking text lit.
func (f *Frame) PNG() ([]byte, error) {
	typeface, err := opentype.Parse(gomono.TTF)
	if err != nil {
		return nil, err
	}
	face, err := opentype.NewFace(typeface, &opentype.FaceOptions{Size: fontSize, DPI: 72})
	if err != nil {
		return nil, err
	}
	picture := image.NewRGBA(image.Rect(0, 0, f.Width()*cellWidth, Rows*cellHeight))
	var masks [256]*image.Alpha
	for row := range Rows {
		for col := range f.Width() {
			char, attribute := f.At(col, row)
			if masks[char] == nil {
				masks[char] = glyphMask(face, Glyph(char))
			}
			cell := masks[char].Rect.Add(image.Pt(col*cellWidth, row*cellHeight))
			draw.Draw(picture, cell, image.NewUniform(Color(attribute>>4&7)), image.Point{}, draw.Src)
			draw.DrawMask(picture, cell, image.NewUniform(Color(attribute&15)), image.Point{}, masks[char], image.Point{}, draw.Over)
		}
	}
	var file bytes.Buffer
	err = png.Encode(&file, picture)
	return file.Bytes(), err
}

// blocks are drawn as rectangles, in halves of a cell, so that no seams show.
var blocks = map[rune]struct {
	left, top, right, bottom int
	alpha                    uint8
}{
	'█': {0, 0, 2, 2, 0xFF}, '▓': {0, 0, 2, 2, 0xC0}, '▒': {0, 0, 2, 2, 0x80}, '░': {0, 0, 2, 2, 0x40},
	'▀': {0, 0, 2, 1, 0xFF}, '▄': {0, 1, 2, 2, 0xFF}, '▌': {0, 0, 1, 2, 0xFF}, '▐': {1, 0, 2, 2, 0xFF},
}

func glyphMask(face font.Face, glyph rune) *image.Alpha {
	mask := image.NewAlpha(image.Rect(0, 0, cellWidth, cellHeight))
	if b, ok := blocks[glyph]; ok {
		area := image.Rect(b.left*cellWidth/2, b.top*cellHeight/2, b.right*cellWidth/2, b.bottom*cellHeight/2)
		draw.Draw(mask, area, image.NewUniform(color.Alpha{b.alpha}), image.Point{}, draw.Src)
	} else {
		(&font.Drawer{Dst: mask, Src: image.Opaque, Face: face, Dot: fixed.P(0, baseline)}).DrawString(string(glyph))
	}
	return mask
}
