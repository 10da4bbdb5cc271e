package report

import (
	"archive/zip"
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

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
	// Download is the script, or an archive of it and its golden files.
	Download *download `json:"download,omitempty"`
	evidence
}

type download struct {
	Name string `json:"name"`
	Data []byte `json:"data"`
}

func newDownload(s result.Script) *download {
	if len(s.Lines) == 0 {
		return nil
	}
	if len(s.Golden) == 0 {
		return &download{s.Name, []byte(s.String())}
	}
	files := maps.Clone(s.Golden)
	files[s.Name] = []byte(s.String())
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if file, err := w.Create(name); err == nil {
			_, _ = file.Write(files[name]) // into memory
		}
	}
	_ = w.Close()
	return &download{strings.TrimSuffix(s.Name, ".scn") + ".zip", archive.Bytes()}
}

func (p *page) search(r result.Result) search {
	s := search{Name: display.Name(r.Program), Status: r.Status, Headline: headline(r), Facts: facts(r, true)}
	if r.Proof != nil {
		s.Coverage = p.listing(r.Program, r.Proof.Coverage)
	} else if r.Search != nil {
		s.Coverage = p.listing(r.Program, r.Search.Coverage)
	}
	for _, f := range r.Findings {
		s.Findings = append(s.Findings, finding{f.Kind, each(f.Script.Lines, display.Text), f.Sides, newDownload(f.Portable), p.evidence(f, cmp.Or(f.Symbols, r.Symbols))})
		for _, side := range f.Sides {
			for _, step := range slices.Backward(side.Steps) {
				p.include(step.Screen)
			}
		}
	}
	return s
}
