package result

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"com86/internal/display"
)

// Mark is how one submission has done.
type Mark struct {
	Submission string
	// ID is the student's on the course's site, if that is known. Notes are what the teacher should know of the files.
	ID    string
	Notes []string
	// Results has one for each script, in the same order in every mark.
	Results []Result
}

// Name is the submission's, or else that of the scripts' own program.
func (m Mark) Name() string {
	if m.Submission == "" && len(m.Results) > 0 {
		return m.Results[0].Program
	}
	return m.Submission
}

// Total is the points earned.
func (m Mark) Total() float64 { return m.sum(func(r Result) float64 { return r.Points() }) }

// Possible is what all the scripts are worth.
func (m Mark) Possible() float64 { return m.sum(func(r Result) float64 { return r.Possible }) }

// sum counts in hundredths, so that 0.1 and 0.2 make 0.3.
func (m Mark) sum(points func(Result) float64) float64 {
	var hundredths float64
	for _, r := range m.Results {
		hundredths += math.Round(100 * points(r))
	}
	return hundredths / 100
}

// Reason says in a line why a submission could not be run, if it could not.
func (m Mark) Reason() string {
	i := slices.IndexFunc(m.Results, func(r Result) bool { return r.Status == Broken })
	if i < 0 {
		return ""
	}
	return m.Results[i].Reason()
}

// Remark is the notes, after the reason why the submission could not be run, or why it has earned nothing.
func (m Mark) Remark() string {
	reason := m.Reason()
	if i := slices.IndexFunc(m.Results, func(r Result) bool { return len(r.Findings) > 0 }); reason == "" && i >= 0 && m.Total() == 0 {
		f := m.Results[i].Findings[0]
		oneLine := strings.Join(strings.Fields(strings.ReplaceAll(f.Reason, "\n", "; ")), " ")
		reason = display.Name(display.Clip(fmt.Sprintf("%s:%d: %s", filepath.Base(f.Script.Name), f.Line, oneLine)))
	}
	return strings.Trim(strings.Join(append([]string{reason}, m.Notes...), "; "), "; ")
}

// ForStudent is the mark with only the points of each hidden script.
func (m Mark) ForStudent() Mark {
	m.Results = slices.Clone(m.Results)
	for i, r := range m.Results {
		if r.Script.Hidden {
			m.Results[i] = Result{Status: Failed, Possible: r.Possible, Script: Script{Name: r.Script.Name, Hidden: true}}
		}
		if r.Status == Passed {
			m.Results[i].Status = Passed
		}
	}
	return m
}
