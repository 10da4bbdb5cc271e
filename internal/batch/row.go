package batch

import (
	"sync"

	"com86/emu"
	"com86/internal/coverage"
	"com86/internal/marking"
	"com86/internal/result"
)

// row is one submission with every script. The zero submission stands for the
// scripts' own programs.
type row struct {
	*Batch
	submission marking.Submission
	// tag keeps its pictures apart from the other rows', and is empty if there are none.
	tag    string
	cases  []*testCase
	folder func() (*marking.Folder, error)

	mutex sync.Mutex
	hits  map[string][]emu.Hit // by the program's name
}

func (b *Batch) addRow(submission marking.Submission, tag string) {
	r := &row{Batch: b, submission: submission, tag: tag, hits: map[string][]emu.Hit{}}
	r.folder = sync.OnceValues(func() (*marking.Folder, error) { return marking.ReadFolder(&b.Loader.Host, submission.Path) })
	for _, s := range b.scripts {
		r.cases = append(r.cases, &testCase{row: r, script: s, done: make(chan struct{})})
	}
	b.rows = append(b.rows, r)
}

// isStudents is false for a program of the user's own.
func (r *row) isStudents() bool { return r.Marking || r.submission.IsFolder }

// cover adds what one run of a program has executed.
func (r *row) cover(program string, hits []emu.Hit) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.hits[program] == nil {
		r.hits[program] = hits
	}
	emu.MergeHits(r.hits[program], hits)
}

// finish gives the coverage of each program, and lets go of what the row holds.
func (r *row) finish() (covered []result.Covered) {
	for _, c := range r.cases {
		if p := c.ran; r.hits[p.Name] != nil {
			measured := r.covered(p.Name)
			measured.Coverage = coverage.Measure(p.Image, p.Symbols, r.hits[p.Name])
			covered = append(covered, measured)
			delete(r.hits, p.Name)
		}
		r.Loader.Release(c.path)
	}
	r.cases = nil
	return covered
}

func (r *row) covered(program string) result.Covered {
	if r.submission.IsFolder {
		return result.Covered{Program: program, Submission: r.submission.Name}
	}
	return result.Covered{Program: program}
}
