package games

import (
	"com86/conform"
	"com86/scenario"
)

type rect conform.Area

func (r rect) fill(f *scenario.Frame, char rune, attribute byte) {
	code, _ := scenario.Encode(char)
	f.Fill(r.Col, r.Row, r.Width, r.Height, code, attribute)
}

// layout is where a game can be clicked.
type layout struct {
	firstCell    rect
	stepX, stepY int
	button       rect
}

func (l layout) cell(index int) rect {
	first := l.firstCell
	return rect{first.Col + index%3*l.stepX, first.Row + index/3*l.stepY, first.Width, first.Height}
}
