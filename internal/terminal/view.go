package terminal

import (
	"fmt"
	"image/color"

	"github.com/gdamore/tcell/v2"

	"com86/scenario"
)

// view shows frames on a terminal.
type view struct {
	screen tcell.Screen
	shown  *scenario.Frame
	stale  bool // the terminal has changed since
}

func terminalColor(c color.RGBA) tcell.Color {
	return tcell.NewRGBColor(int32(c.R), int32(c.G), int32(c.B))
}

func (v *view) show(frame *scenario.Frame) {
	if v.shown != nil && *v.shown == *frame && !v.stale {
		return
	}
	v.shown = new(*frame)
	v.stale = false
	v.screen.Clear()
	v.screen.HideCursor()
	width, height := v.screen.Size()
	rows := Paint(frame.Picture(), width, height)
	for row := range rows {
		for col, c := range rows[row] {
			style := tcell.StyleDefault.Foreground(terminalColor(c.Foreground)).Background(terminalColor(c.Background))
			v.screen.SetContent(col, row, c.Glyph, nil, style.Blink(c.Blinks))
		}
	}
	if frame.Cursor.Shown {
		v.screen.ShowCursor(frame.Cursor.Col, frame.Cursor.Row)
	}
	if width >= len(rows[0]) && height >= len(rows) {
		v.screen.PutStrStyled(0, len(rows), LeaveKey+" leaves", tcell.StyleDefault.Dim(true))
	} else {
		warning := fmt.Sprintf("%s leaves; the program needs %dx%d", LeaveKey, len(rows[0]), len(rows))
		v.screen.PutStrStyled(max(0, width-len(warning)), min(height-1, len(rows)), warning, tcell.StyleDefault.Reverse(true))
	}
	v.screen.Show()
}

// clickAt is the click on what the terminal shows at a position, if that is a part of the screen.
func (v *view) clickAt(col, row int) (click scenario.Event, onScreen bool) {
	if v.shown.Kind() == scenario.TextFrame {
		return scenario.Click(col, row), col < v.shown.Width() && row < v.shown.Height()
	}
	width, height := v.screen.Size()
	fit := fitPixels(v.shown.Picture(), width, height)
	area := fit.area(col, 2*row).Union(fit.area(col, 2*row+1))
	middle := area.Min.Add(area.Size().Div(2))
	return scenario.ClickPixel(middle.X, middle.Y), col < fit.cols && row < fit.rows
}
