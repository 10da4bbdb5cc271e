package report

import (
	"slices"

	"com86/internal/display"
	"com86/internal/result"
)

// search is the outcome of verify, compare or explore for one program.
type search struct {
	Name     string        `json:"name"`
	Status   result.Status `json:"status"`
	Headline string        `json:"headline"`
	Facts    result.Facts  `json:"facts,omitempty"`
	Findings []finding     `json:"findings,omitempty"`
	Coverage *listing      `json:"coverage,omitempty"`
}

type finding struct {
	Title  result.Kind   `json:"title"`
	Script []string      `json:"script,omitempty"`
	Sides  []result.Side `json:"sides,omitempty"`
	// NeedsGolden says that the script does not work by itself.
	NeedsGolden bool `json:"needsGolden,omitempty"`
	evidence
}

func (p *page) search(r result.Result) search {
	s := search{Name: display.Name(r.Program), Status: r.Status, Headline: headline(r), Facts: facts(r)}
	if r.Proof != nil {
		s.Coverage = p.listing(r.Program, r.Proof.Coverage)
	} else if r.Search != nil {
		s.Coverage = p.listing(r.Program, r.Search.Coverage)
	}
	for _, f := range r.Findings {
		s.Findings = append(s.Findings, finding{f.Kind, each(f.Script.Lines, display.Text), f.Sides, len(f.Script.Golden) > 0, p.evidence(f, r.Symbols)})
		for _, side := range f.Sides {
			for _, step := range slices.Backward(side.Steps) {
				p.include(step.Screen)
			}
		}
	}
	return s
}
