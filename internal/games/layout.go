package games

import (
	"com86/scenario"
)

type rect struct{ col, row, width, height int }

func (r rect) contains(click scenario.Event) bool {
	col, row := int(click.X)/scenario.CellPixels, int(click.Y)/scenario.CellPixels
	return col >= r.col && col < r.col+r.width && row >= r.row && row < r.row+r.height
}

func (r rect) clickSomewhere(pick *sampler) scenario.Event {
	const size = scenario.CellPixels
	return scenario.ClickPixel(r.col*size+pick.below(r.width*size), r.row*size+pick.below(r.height*size))
}

func (r rect) fill(f *scenario.Frame, char rune, attribute byte) {
	code, _ := scenario.Encode(char)
	f.Fill(r.col, r.row, r.width, r.height, code, attribute)
}

// layout is where a game can be clicked.
type layout struct {
	firstCell    rect
	stepX, stepY int
	button       rect
}

func (l layout) cell(index int) rect {
	r := l.firstCell
	r.col += index % 3 * l.stepX
	r.row += index / 3 * l.stepY
	return r
}

func (l layout) cellAt(click scenario.Event) (cell int, found bool) {
	for cell := range 9 {
		if l.cell(cell).contains(click) {
			return cell, true
		}
	}
	return 0, false
}

func (l layout) targets() []rect {
	targets := []rect{l.button}
	for cell := range 9 {
		targets = append(targets, l.cell(cell))
	}
	return targets
}

// outside is a click on neither a cell nor the button.
func (l layout) outside(pick *sampler) scenario.Event {
	for {
		click := rect{0, 0, scenario.Cols, scenario.Rows}.clickSomewhere(pick)
		if _, onCell := l.cellAt(click); !onCell && !l.button.contains(click) {
			return click
		}
	}
}
