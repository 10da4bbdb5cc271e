package scenario

import (
	"fmt"
	"slices"
	"strings"
)

// Difference is one way in which an observation is not as wanted.
type Difference struct {
	// Summary says what is wrong.
	Summary string
	// Expectation is a script line that passes as wanted and fails as observed.
	Expectation string
}

// Compare returns the first difference between two observations, or nil.
// Programs that have not exited count as being in the same state.
func Compare(want, got *Observation) *Difference {
	switch {
	case want.State == Exited && (got.State != Exited || got.ExitCode != want.ExitCode):
		return &Difference{
			fmt.Sprintf("wanted exit code %d, but the program %s", want.ExitCode, got.status()),
			fmt.Sprint("expect exit ", want.ExitCode),
		}
	case want.State != Exited && got.State == Exited:
		return &Difference{"the program " + got.status(), "expect running"}
	case want.Frame != got.Frame:
		return compareFrames(&want.Frame, &got.Frame)
	case !sameTones(want.Tones, got.Tones):
		return &Difference{
			fmt.Sprintf("wanted tones %s, heard %s", toneText(want.Tones), toneText(got.Tones)),
			"expect tones " + toneText(want.Tones),
		}
	}
	return nil
}

func (o *Observation) status() string {
	if o.State == Exited {
		return fmt.Sprint("has exited with code ", o.ExitCode)
	}
	return "is " + o.State.String()
}

func compareFrames(want, got *Frame) *Difference {
	if want.Mode != got.Mode {
		return &Difference{fmt.Sprintf("wanted video mode %d, found %d", want.Mode, got.Mode), fmt.Sprint("expect mode ", want.Mode)}
	}
	for row := range Rows {
		wanted, found := []rune(want.Row(row)), []rune(got.Row(row))
		from, to := 0, len(wanted)
		for from < to && wanted[from] == found[from] {
			from++
		}
		for from < to && wanted[to-1] == found[to-1] {
			to--
		}
		if text := Quote(string(wanted[from:to])); from < to {
			return &Difference{
				fmt.Sprintf("at column %d, row %d: wanted %s, found %s", from, row, text, Quote(string(found[from:to]))),
				fmt.Sprintf("expect at %d %d %s", from, row, text),
			}
		}
	}
	for i, wanted := range want.Cells {
		if wanted != got.Cells[i] {
			col, row, what := i/2%want.Width(), i/2/want.Width(), [...]string{"code", "color"}[i%2]
			return &Difference{
				fmt.Sprintf("at column %d, row %d: wanted %s %02X, found %02X", col, row, what, wanted, got.Cells[i]),
				fmt.Sprintf("expect %s %d %d %02X", what, col, row, wanted),
			}
		}
	}
	if want.Cursor != got.Cursor {
		return &Difference{fmt.Sprintf("wanted the cursor %v, found it %v", want.Cursor, got.Cursor), fmt.Sprint("expect cursor ", want.Cursor)}
	}
	return &Difference{"the mouse pointer is " + visibility(got.PointerShown), "expect pointer " + visibility(want.PointerShown)}
}

func (c Cursor) String() string {
	if !c.Shown {
		return visibility(false)
	}
	return fmt.Sprint("at ", c.Col, " ", c.Row)
}

func visibility(shown bool) string {
	if shown {
		return "shown"
	}
	return "hidden"
}

// anyLength in a wanted tone matches every length.
const anyLength = -2

func sameTones(want, got []Tone) bool {
	if len(want) > 0 && len(got) > 0 && (want[0].Hz == 0 || got[0].Hz == 0) {
		return true // one side has heard only that there was a sound
	}
	return slices.EqualFunc(want, got, func(w, g Tone) bool { return w == g || w == Tone{g.Hz, anyLength} })
}

func toneText(tones []Tone) string {
	if len(tones) == 0 {
		return "none"
	}
	return strings.Trim(fmt.Sprint(tones), "[]")
}
