package report

import (
	"com86/internal/display"
	"com86/internal/hostfs"
	"com86/internal/result"
)

type pageScript struct {
	Name   string   `json:"name"`
	Path   string   `json:"path"`
	Points float64  `json:"points"`
	Lines  []string `json:"lines"`
}

// student holds all that is about one submission, and nothing about another: the
// page hands it out as it is.
type student struct {
	// Name is empty for the scripts' own programs.
	Name     string     `json:"name"`
	Total    float64    `json:"total"`
	Possible float64    `json:"possible"`
	Reason   string     `json:"reason,omitempty"`
	Results  []play     `json:"results"`
	Coverage []*listing `json:"coverage,omitempty"`
}

// play is the result of one script.
type play struct {
	Status   result.Status `json:"status"`
	Program  string        `json:"program"`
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
	if len(outcome.Marks) > 0 {
		p.Scripts = scripts(outcome.Marks[0].Results)
	}
	covered := map[string]*listing{}
	for _, c := range outcome.Coverage {
		covered[c.Program] = p.listing(c.Program, c.Coverage)
	}
	for _, mark := range outcome.Marks {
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
		all = append(all, pageScript{name, path, r.Possible, each(r.Script.Lines, display.Text)})
	}
	for i := range all {
		if uses[all[i].Name] > 1 {
			all[i].Name = all[i].Path
		}
	}
	return all
}

func (p *page) addStudent(mark result.Mark, covered map[string]*listing) {
	s := student{Name: display.Name(mark.Submission), Total: mark.Total(), Possible: mark.Possible(), Reason: mark.Reason()}
	listed := map[string]bool{}
	for _, r := range mark.Results {
		s.Results = append(s.Results, p.play(r))
		if covered[r.Program] != nil && !listed[r.Program] {
			listed[r.Program] = true
			s.Coverage = append(s.Coverage, covered[r.Program])
		}
	}
	if len(s.Results) > 0 {
		p.Students = append(p.Students, s)
	}
}

func (p *page) play(r result.Result) play {
	shown := play{r.Status, display.Name(r.Program), r.Steps, p.include(r.Output), p.text(r.Warnings), evidence{Message: r.Problem}}
	for _, f := range r.Findings {
		shown.evidence = p.evidence(f, r.Symbols)
	}
	if len(r.Steps) > 0 {
		p.include(r.Steps[len(r.Steps)-1].Screen)
	}
	return shown
}
