package games

import (
	"fmt"

	"com86/scenario"
)

// This file describes the screen with a large board, which casual, duel and slide share.

var largeBoardLayout = layout{firstCell: rect{10, 3, 11, 5}, stepX: 13, stepY: 6, button: rect{55, 18, 18, 3}}

func largeBoardFrame(title, help string) scenario.Frame {
	f := scenario.Blank()
	rect{0, 0, 80, 25}.fill(&f, ' ', 0x70)
	rect{0, 1, 80, 23}.fill(&f, ' ', 0x17)
	rect{8, 2, 41, 19}.fill(&f, '▒', 0x08)
	largeBoardLayout.button.fill(&f, ' ', 0x3F)
	f.Print(2, 0, title, 0x70)
	f.Print(2, 24, help, 0x70)
	return f
}

func drawButton(f *scenario.Frame, caption string) { f.Print(59, 19, caption, 0x3F) }

func drawStatus(f *scenario.Frame, status string, colour byte) {
	const col, row, width = 22, 22, 14
	f.Fill(col, row, width, 1, ' ', 0x10|colour)
	f.Print(col+(width-len(status))/2, row, status, 0x10|colour)
}

// face is a cell as video memory holds it, row by row.
type face [5][22]byte

func newFace(attribute byte, rows ...string) *face {
	var scratch scenario.Frame
	var result face
	for i := range result {
		text := ""
		if i < len(rows) {
			text = rows[i]
		}
		scratch.Print(0, 0, fmt.Sprintf("  %-9s", text), attribute)
		copy(result[i][:], scratch.Cells[:])
	}
	return &result
}

var (
	lampRows   = []string{"  ▄▄▄", "▄█████▄", "███████", "▀█████▀", "  ▀▀▀"}
	shadedRows = []string{"  ▄▄▄", "▄▒▒▒▒▒▄", "▒▒▒▒▒▒▒", "▀▒▒▒▒▒▀", "  ▀▀▀"}
	ringRows   = []string{"  ▄▄▄", "▄██▀██▄", "██   ██", "▀██▄██▀", "  ▀▀▀"}
	crossRows  = []string{"▄▄   ▄▄", "▀██▄██▀", "  ███", "▄██▀██▄", "▀▀   ▀▀"}
)

func (c *face) draw(f *scenario.Frame, cell int) {
	r := largeBoardLayout.cell(cell)
	for i := range c {
		copy(f.Cells[2*((r.Row+i)*scenario.Cols+r.Col):], c[i][:])
	}
}

// drawEmpty puts the cell's digit in the middle of the face.
func (c *face) drawEmpty(f *scenario.Frame, cell int) {
	c.draw(f, cell)
	r := largeBoardLayout.cell(cell)
	f.Set(r.Col+r.Width/2, r.Row+r.Height/2, byte('1'+cell), c[0][1])
}
