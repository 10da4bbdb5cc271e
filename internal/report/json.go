package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"com86/emu"
	"com86/internal/result"
	"com86/scenario"
)

// docs/commands.md and docs/search.md describe these.

type scriptJSON struct {
	Script     string        `json:"script"`
	Program    string        `json:"program"`
	Submission string        `json:"submission,omitempty"`
	ID         string        `json:"id,omitempty"`
	Notes      []string      `json:"notes,omitempty"`
	OK         bool          `json:"ok"`
	Status     result.Status `json:"status"`
	Points     float64       `json:"points"`
	Possible   float64       `json:"possible"`
	Line       int           `json:"line,omitempty"`
	Message    string        `json:"message,omitempty"`
	Diagnoses  emu.Diagnoses `json:"diagnoses,omitempty"`
	Clue       *result.Clue  `json:"debug,omitempty"`
	Warnings   string        `json:"warnings,omitempty"`
	Screen     string        `json:"screen,omitempty"`
	Updated    []string      `json:"updated,omitempty"`
	Seconds    float64       `json:"seconds"`
}

type proofJSON struct {
	Game string `json:"game"`
	OK   bool   `json:"ok"`
	*result.Proof
	Seconds  float64      `json:"seconds"`
	MapError string       `json:"map_error,omitempty"`
	Failure  *findingJSON `json:"failure,omitempty"`
}

type searchJSON struct {
	Program string `json:"program"`
	Error   string `json:"error,omitempty"`
	*result.Search
	Seconds  float64        `json:"seconds"`
	Findings []*findingJSON `json:"findings,omitempty"`
}

type findingJSON struct {
	Kind      result.Kind  `json:"kind"`
	Reason    string       `json:"reason"`
	Diagnosis string       `json:"diagnosis,omitempty"`
	Script    string       `json:"script,omitempty"`
	Want      *string      `json:"want,omitempty"`
	Got       *string      `json:"got,omitempty"`
	Clue      *result.Clue `json:"debug,omitempty"`
}

// JSON is an array with an object for each result.
func JSON(w io.Writer, o *result.Outcome) error {
	switch o.Command {
	case "test":
		marks := map[string]result.Mark{}
		for _, mark := range o.Marks {
			marks[mark.Submission] = mark
		}
		return encode(w, o.Results, func(r result.Result) scriptJSON { return asScript(r, marks[r.Submission]) })
	case "verify":
		return encode(w, o.Results, func(r result.Result) proofJSON {
			return proofJSON{r.Program, r.Status == result.Passed, r.Proof, secondsOf(r), r.Warnings, asFinding(r.Proof.Failure)}
		})
	}
	return encode(w, o.Results, func(r result.Result) searchJSON {
		return searchJSON{r.Program, r.Problem, r.Search, secondsOf(r), each(r.Findings, asFinding)}
	})
}

func encode[T scriptJSON | proofJSON | searchJSON](w io.Writer, results []result.Result, convert func(result.Result) T) error {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(each(results, convert)); err != nil {
		return err
	}
	_, err := w.Write(escapeControls(text.Bytes()))
	return err
}

// escapeControls is for those beyond the first 32, which encoding/json leaves as they are, and which can steer a terminal too.
func escapeControls(text []byte) (escaped []byte) {
	for _, r := range string(text) {
		if r < ' ' || strconv.IsGraphic(r) {
			escaped = utf8.AppendRune(escaped, r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			escaped = fmt.Appendf(escaped, `\u%04x`, unit)
		}
	}
	return escaped
}

func each[From, To any](all []From, convert func(From) To) []To {
	converted := make([]To, len(all))
	for i, one := range all {
		converted[i] = convert(one)
	}
	return converted
}

func secondsOf(r result.Result) float64 { return r.Took.Round(time.Millisecond).Seconds() }

func asScript(r result.Result, mark result.Mark) scriptJSON {
	s := scriptJSON{
		Script: r.Script.Name, Program: r.Program, Submission: r.Submission, ID: mark.ID, Notes: mark.Notes,
		OK: r.Status == result.Passed, Status: r.Status,
		Points: r.Points(), Possible: r.Possible, Message: message(r), Warnings: r.Warnings, Updated: r.Updated, Seconds: secondsOf(r),
	}
	for _, f := range r.Findings {
		s.Line, s.Diagnoses, s.Clue, s.Screen = f.Line, f.Diagnoses, f.Clue, f.Got.Text()
	}
	return s
}

func asFinding(f *result.Finding) *findingJSON {
	if f == nil {
		return nil
	}
	text := func(frame *scenario.Frame) *string {
		if frame == nil {
			return nil
		}
		return new(frame.Text())
	}
	return &findingJSON{f.Kind, f.Reason, f.Diagnoses.String(), f.Script.String(), text(f.Want), text(f.Got), f.Clue}
}
