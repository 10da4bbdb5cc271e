package prompt

import (
	"context"
	"fmt"
	"strings"

	"com86/internal/terminal"
	"com86/scenario"
)

func (s *Session) screen(context.Context, []string) error {
	frame := &s.debugger.Machine().Observe().Frame
	if !s.Colour {
		s.write(frame.Boxed())
		return nil
	}
	var text strings.Builder
	for _, row := range terminal.Paint(frame.Picture(), scenario.Cols, scenario.Rows) {
		for col, c := range row {
			if fg, bg := c.Foreground, c.Background; col == 0 || fg != row[col-1].Foreground || bg != row[col-1].Background {
				fmt.Fprintf(&text, "\x1b[38;2;%d;%d;%d;48;2;%d;%d;%dm", fg.R, fg.G, fg.B, bg.R, bg.G, bg.B)
			}
			text.WriteRune(c.Glyph)
		}
		text.WriteString("\x1b[0m\n")
	}
	s.write(text.String())
	return nil
}
