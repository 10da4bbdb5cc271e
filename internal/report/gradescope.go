package report

import (
	"encoding/json"
	"path/filepath"

	"com86/internal/display"
	"com86/internal/result"
)

// gradescopeResults is results.json, as Gradescope's Autograder Specifications define it.
type gradescopeResults struct {
	Score  float64 `json:"score"`
	Output string  `json:"output,omitempty"`
	// Each format is "text", so that nothing a program prints is taken for HTML.
	OutputFormat     string `json:"output_format"`
	TestOutputFormat string `json:"test_output_format"`
	TestNameFormat   string `json:"test_name_format"`
	// StdoutVisibility keeps from students what com86 prints, which includes the hidden scripts' failures.
	StdoutVisibility string           `json:"stdout_visibility"`
	Tests            []gradescopeTest `json:"tests"`
}

type gradescopeTest struct {
	Name     string  `json:"name"`
	Score    float64 `json:"score"`
	MaxScore float64 `json:"max_score"`
	Status   string  `json:"status"`
	Output   string  `json:"output,omitempty"`
}

// gradescope writes one submission's mark as Gradescope's results.json.
func gradescope(o *result.Outcome) ([]byte, error) {
	mark := o.Marks[0].ForStudent()
	const text = "text"
	results := gradescopeResults{Score: mark.Total(), Output: mark.Remark(), OutputFormat: text, TestOutputFormat: text, TestNameFormat: text, StdoutVisibility: "hidden"}
	for _, r := range mark.Results {
		test := gradescopeTest{
			Name: display.Name(filepath.Base(r.Script.Name)), Score: r.Points(), MaxScore: r.Possible,
			Status: "failed", Output: withWarnings(r),
		}
		if r.Status == result.Passed {
			test.Status = "passed"
		}
		results.Tests = append(results.Tests, test)
	}
	data, err := json.MarshalIndent(results, "", "  ")
	return append(escapeControls(data), '\n'), err
}
