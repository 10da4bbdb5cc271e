package terminal

import (
	"fmt"

	"github.com/gdamore/tcell/v2"

	"com86/scenario"
)

// view shows frames on a terminal.
type view struct {
	screen tcell.Screen
	shown  *scenario.Frame
}

func colour(index byte) tcell.Color {
	c := scenario.Color(index)
	return tcell.NewRGBColor(int32(c.R), int32(c.G), int32(c.B))
}

func (v *view) show(frame *scenario.Frame) {
	if v.shown != nil && *v.shown == *frame {
		return
	}
	v.shown = new(*frame)
	v.screen.Clear()
	for row := range scenario.Rows {
		for col := range frame.Width() {
			char, attribute := frame.At(col, row)
			style := tcell.StyleDefault.Foreground(colour(attribute & 15)).Background(colour(attribute >> 4 & 7))
			v.screen.SetContent(col, row, scenario.Glyph(char), nil, style.Blink(attribute >= 0x80))
		}
	}
	hint := LeaveKey + " leaves"
	width, height := v.screen.Size()
	if width < frame.Width() || height < scenario.Rows {
		hint = fmt.Sprintf("%s; the program needs %dx%d", hint, frame.Width(), scenario.Rows)
		v.screen.PutStrStyled(max(0, width-len(hint)), min(height-1, scenario.Rows), hint, tcell.StyleDefault.Reverse(true))
	} else {
		v.screen.PutStrStyled(0, scenario.Rows, hint, tcell.StyleDefault.Dim(true))
	}
	if v.screen.HideCursor(); frame.Cursor.Shown {
		v.screen.ShowCursor(frame.Cursor.Col, frame.Cursor.Row)
	}
	v.screen.Show()
}
