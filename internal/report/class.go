package report

import (
	"slices"

	"com86/internal/display"
	"com86/internal/hostfs"
	"com86/internal/result"
)

type pageScript struct {
	Name   string   `json:"name"`
	Path   string   `json:"path"`
	Points float64  `json:"points"`
	Lines  []string `json:"lines"`
	Hidden bool     `json:"hidden,omitempty"`
}

// student holds all that is about one submission, and nothing about another: the
// page hands it out as it is.
type student struct {
	// Name is empty for the scripts' own programs.
	Name     string     `json:"name"`
	ID       string     `json:"id,omitempty"`
	Notes    []string   `json:"notes,omitempty"`
	Total    float64    `json:"total"`
	Possible float64    `json:"possible"`
	Results  []play     `json:"results"`
	Coverage []*listing `json:"coverage,omitempty"`
}

// play is the result of one script.
type play struct {
	Status  result.Status `json:"status"`
	Program string        `json:"program,omitempty"`
	// Reason says in a line why it could not be run.
	Reason   string        `json:"reason,omitempty"`
	Steps    []result.Step `json:"steps,omitempty"`
	Output   *result.Blob  `json:"output,omitempty"`
	Warnings *result.Blob  `json:"warnings,omitempty"`
	evidence
}

func (p *page) addClass(outcome *result.Outcome) {
	for _, r := range outcome.Results {
		if r.Script.Lines == nil {
			p.Problems = append(p.Problems, r.Problem)
		}
	}
	marks, covered := outcome.Marks, coverageByProgram(outcome)
	// The page of one submission is its student's. Coverage would tell what a hidden script has tried.
	if len(marks) == 1 && marks[0].Submission != "" && slices.ContainsFunc(marks[0].Results, func(r result.Result) bool { return r.Script.Hidden }) {
		marks, covered = []result.Mark{marks[0].ForStudent()}, nil
	}
	if len(marks) > 0 {
		p.Scripts = scripts(marks[0].Results)
	}
	for _, mark := range marks {
		p.addStudent(mark, covered)
	}
	// The screens on the way come last, so that a full page loses those first.
	for _, s := range p.Students {
		for _, r := range s.Results {
			for _, step := range r.Steps {
				p.include(step.Screen)
			}
		}
	}
}

// scripts have short names, unless two would have the same.
func scripts(results []result.Result) (all []pageScript) {
	uses := map[string]int{}
	for _, r := range results {
		path := display.Name(r.Script.Name)
		name := hostfs.Stem(path)
		uses[name]++
		all = append(all, pageScript{name, path, r.Possible, each(r.Script.Lines, display.Text), r.Script.Hidden})
	}
	for i := range all {
		if uses[all[i].Name] > 1 {
			all[i].Name = all[i].Path
		}
	}
	return all
}

func (p *page) addStudent(mark result.Mark, covered map[string]result.Covered) {
	s := student{Name: display.Name(mark.Submission), ID: mark.ID, Notes: mark.Notes, Total: mark.Total(), Possible: mark.Possible()}
	listed := map[string]bool{}
	for _, r := range mark.Results {
		s.Results = append(s.Results, p.play(r))
		if c, measured := covered[r.Program]; measured && !listed[r.Program] {
			listed[r.Program] = true
			s.Coverage = append(s.Coverage, p.listing(c.Program, c.Coverage))
		}
	}
	if len(s.Results) > 0 {
		p.Students = append(p.Students, s)
	}
}

func (p *page) play(r result.Result) play {
	shown := play{r.Status, display.Name(r.Program), r.Reason(), r.Steps, p.include(r.Output), p.text(r.Warnings), evidence{Message: r.Problem}}
	for _, f := range r.Findings {
		shown.evidence = p.evidence(f, r.Symbols)
	}
	if len(r.Steps) > 0 {
		p.include(r.Steps[len(r.Steps)-1].Screen)
	}
	return shown
}
