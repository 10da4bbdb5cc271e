package result

import (
	"fmt"
	"strings"

	"com86/internal/coverage"
	"com86/internal/display"
)

// Verdict is the outcome of a search without a model.
type Verdict string

// The verdicts.
const (
	Proved    Verdict = "proved"
	Found     Verdict = "found"
	Undecided Verdict = "undecided"
)

// Search is what compare or explore has found. The tags are the names in --json.
type Search struct {
	// Old is the program that compare has held this one to, and Judge how closely.
	Old     string  `json:"old,omitempty"`
	Judge   string  `json:"judge,omitempty"`
	Verdict Verdict `json:"verdict,omitempty"`
	// Allowed are the kinds of finding that explore has let pass.
	Allowed []Kind `json:"allowed,omitempty"`
	// States counts the distinct states that the breadth-first search has found.
	States int `json:"states"`
	// Inputs counts the keys, clicks and waits that each program was given, and Tried says which they were.
	Inputs int      `json:"inputs"`
	Tried  []string `json:"tried,omitempty"`
	// Limits say how the caller has narrowed those, and Given what the program could read that is not varied.
	Limits []string `json:"-"`
	Given  []string `json:"given,omitempty"`
	// Sampled names the sources of which most states have had only some values.
	Sampled []string `json:"sampled,omitempty"`
	// Unclosed gives the reasons, if any, why not all their sequences have been tried.
	Unclosed []string `json:"unclosed,omitempty"`
	// Findings has each distinct one once. From compare there is at most one.
	Findings []*Finding `json:"-"`
	// Coverage is that of the only program, or of the new one.
	Coverage *coverage.Coverage `json:"coverage,omitempty"`
	// Suite is passing scripts that together reach the code that was covered, if asked for.
	Suite []Script `json:"-"`
	// Saved are the paths of the scripts that --scripts has written.
	Saved []string `json:"scripts,omitempty"`
}

// Fact is a line of a search's summary. One with no title goes on from the line before.
type Fact struct {
	Title string `json:"title"`
	Text  string `json:"text"`
}

// Facts are such lines.
type Facts []Fact

// Add appends some lines under one title.
func (f *Facts) Add(title string, lines ...string) {
	for _, line := range lines {
		*f = append(*f, Fact{title, display.Name(line)})
		title = ""
	}
}

// AddList appends one line with some items, unless there are none.
func (f *Facts) AddList(title string, items []string) {
	if len(items) > 0 {
		f.Add(title, strings.Join(items, "; "))
	}
}

// String lays the facts out in two columns.
func (f Facts) String() string {
	var text strings.Builder
	for _, fact := range f {
		fmt.Fprintf(&text, "     %-11s %s\n", fact.Title, fact.Text)
	}
	return text.String()
}
