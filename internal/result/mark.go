package result

import (
	"math"
	"slices"
	"strings"

	"com86/internal/display"
)

// Mark is how one submission has done.
type Mark struct {
	Submission string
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
	line, _, _ := strings.Cut(m.Results[i].Problem, "\n")
	return strings.TrimPrefix(line, display.Name(m.Results[i].Program)+": ")
}
