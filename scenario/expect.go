package scenario

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
)

// check says why an observation is not as expected, or returns nil.
type check func(*Observation) error

func parseExpect(s *Script, a *arguments) action {
	s.checks++
	var c check
	switch {
	case a.keyword("not"):
		text := a.text()
		// Running on until the text has gone would hide it.
		return func(p *player) error {
			return p.expect(0, func(o *Observation) error {
				return unless(!o.Frame.shows(text), Quote(text)+" is on the screen")
			})
		}
	case a.keyword("screen"):
		name := a.next("the file name").text
		return func(p *player) error { return p.expectScreen(s.Locate(name)) }
	case a.keyword("at"):
		c = parseAt(a)
	case a.keyword("exit"):
		code := a.number("the exit code", 255)
		c = func(o *Observation) error {
			return unless(o.State == Exited && o.ExitCode == code, fmt.Sprintf("wanted exit code %d, but the program %s", code, o.status()))
		}
	case a.keyword("running"):
		c = func(o *Observation) error { return unless(o.State != Exited, "the program "+o.status()) }
	case a.keyword("waiting"):
		c = func(o *Observation) error { return unless(o.State == Waiting, "the program "+o.status()) }
	case a.keyword("color") || a.keyword("colour"):
		c = parseCellByte(a, "color", 1)
	case a.keyword("code"):
		c = parseCellByte(a, "code", 0)
	case a.keyword("mode"):
		mode := a.number("the video mode", 3)
		c = func(o *Observation) error {
			return unless(int(o.Frame.Mode) == mode, fmt.Sprint("the video mode is ", o.Frame.Mode))
		}
	case a.keyword("cursor"):
		var want Cursor
		if want.Shown = a.choice("hidden", "at") == 1; want.Shown {
			want.Col, want.Row = a.position()
		}
		c = func(o *Observation) error {
			return unless(o.Frame.Cursor == want, "the cursor is "+o.Frame.Cursor.String())
		}
	case a.keyword("pointer"):
		shown := a.choice("hidden", "shown") == 1
		c = func(o *Observation) error {
			return unless(o.Frame.PointerShown == shown, "the mouse pointer is "+visibility(o.Frame.PointerShown))
		}
	case a.keyword("tones"):
		want := parseTones(a)
		c = func(o *Observation) error { return unless(sameTones(want, o.Tones), "heard "+toneText(o.Tones)) }
	default:
		text := a.text()
		c = func(o *Observation) error { return unless(o.Frame.shows(text), Quote(text)+" is not on the screen") }
	}
	return func(p *player) error { return p.expect(TicksPerMinute, c) }
}

func unless(ok bool, problem string) error {
	if ok {
		return nil
	}
	return errors.New(problem)
}

// shows finds text within a row, wrapped from one row to the next, or with
// newlines over several.
func (f *Frame) shows(text string) bool {
	if strings.Contains(text, "\n") {
		return strings.Contains(f.Text(), text)
	}
	var all strings.Builder
	for row := range Rows {
		all.WriteString(f.Row(row))
	}
	return strings.Contains(all.String(), text)
}

func parseAt(a *arguments) check {
	col, row := a.position()
	text := a.text()
	end := col + len([]rune(text))
	if end > Cols {
		a.fail(fmt.Errorf("the text runs past column %d", Cols-1))
	}
	return func(o *Observation) error {
		found := []rune(o.Frame.Row(row))
		found = found[min(col, len(found)):min(end, len(found))]
		return unless(string(found) == text,
			fmt.Sprintf("at column %d, row %d: wanted %s, found %s", col, row, Quote(text), Quote(string(found))))
	}
}

func parseCellByte(a *arguments, what string, index int) check {
	col, row := a.position()
	want := a.hexByte()
	return func(o *Observation) error {
		char, attribute := o.Frame.At(col, row)
		found := [...]byte{char, attribute}[index]
		return unless(found == want, fmt.Sprintf("at column %d, row %d: wanted %s %02X, found %02X", col, row, what, want, found))
	}
}

func parseTones(a *arguments) (tones []Tone) {
	const timerHz = 1193182
	if a.keyword("none") {
		return nil
	}
	for len(tones) == 0 || a.more() {
		hz, length, timed := strings.Cut(a.next("a pitch in Hz, or none,").text, "/")
		tone := Tone{a.parseNumber(hz, "the pitch", timerHz), anyLength}
		if strings.EqualFold(length, "on") {
			tone.Ticks = Sounding
		} else if timed {
			tone.Ticks = a.parseNumber(length, "the length", TicksPerDay)
		}
		tones = append(tones, tone)
	}
	return tones
}

func (p *player) expectScreen(path string) error {
	data, err := ReadFile(path, MaxScriptSize)
	want := trimScreen(splitLines(data))
	switch {
	case p.options.Update:
		return p.expect(0, func(o *Observation) error {
			if err == nil && o.Frame.Text() == want {
				return nil
			}
			return p.options.WriteFile(path, []byte(o.Frame.Text()))
		})
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("the golden screen %s does not exist; --update writes it", path)
	case err != nil:
		return err
	}
	return p.expect(TicksPerMinute, func(o *Observation) error {
		found := o.Frame.Text()
		if found == want {
			return nil
		}
		padding := make([]string, Rows+1)
		wanted, got := slices.Concat(strings.Split(want, "\n"), padding), slices.Concat(strings.Split(found, "\n"), padding)
		row := 0
		for row < Rows && wanted[row] == got[row] {
			row++
		}
		return fmt.Errorf("row %d differs from %s\n  wanted %s\n  found  %s", row, path, Quote(wanted[row]), Quote(got[row]))
	})
}
