package terminal

import (
	"fmt"
	"strings"

	"com86/scenario"
)

// Recording is a play as a script's lines.
type Recording struct {
	lines  []string
	waited uint32
	last   scenario.Observation // after the last event that was played to its end
}

func (r *Recording) add(event scenario.Event, before, after *scenario.Observation) {
	if event.Kind == scenario.WaitEvent {
		r.waited += event.Ticks
	} else {
		r.flushWait()
		// What was on the screen at the end is worth more than what an exit leaves.
		if after.State == scenario.Exited && before.State == scenario.Waiting {
			r.expectScreen(&before.Frame)
		}
		r.lines = append(r.lines, event.String())
	}
	r.last = *after
}

func (r *Recording) flushWait() {
	for r.waited > 0 {
		ticks := min(r.waited, scenario.TicksPerDay)
		r.lines, r.waited = append(r.lines, scenario.Wait(ticks).String()), r.waited-ticks
	}
}

func (r *Recording) expectScreen(frame *scenario.Frame) {
	for row := range scenario.Rows {
		line := frame.Row(row)
		if text := strings.Trim(line, " "); text != "" {
			col := len(line) - len(strings.TrimLeft(line, " "))
			r.lines = append(r.lines, fmt.Sprintf("expect at %d %d %s", col, row, scenario.Quote(text)))
		}
	}
}

// Script ends the recording with what was last seen, and puts a header before it.
func (r *Recording) Script(header []string) string {
	r.flushWait()
	r.expectScreen(&r.last.Frame)
	ending := "expect running"
	if r.last.State == scenario.Exited {
		ending = fmt.Sprint("expect exit ", r.last.ExitCode)
	}
	return strings.Join(append(append(header, r.lines...), ending), "\n") + "\n"
}
