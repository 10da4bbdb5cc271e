package batch

import (
	"context"
	"slices"
	"sync"

	"com86/emu"
	"com86/internal/assembler"
	"com86/internal/coverage"
	"com86/internal/marking"
	"com86/internal/result"
	"com86/internal/run"
)

// row is one submission with every script. The zero submission stands for the
// scripts' own programs.
type row struct {
	*Batch
	submission marking.Submission
	// tag keeps its pictures apart from the other rows', and is empty if there are none.
	tag   string
	cases []*testCase

	mutex  sync.Mutex
	opened *work
	hits   map[string][]emu.Hit // by the program's name
}

// work is a student's files.
type work struct {
	*marking.Folder
	programs *run.Submission
	// choices are by the program that a script names.
	choices map[string]choice
}

// choice is a program among a student's files, or why there is none.
type choice struct {
	file string
	err  error
}

func (b *Batch) addRow(submission marking.Submission, tag string) {
	r := &row{Batch: b, submission: submission, tag: tag, hits: map[string][]emu.Hit{}}
	for _, s := range b.scripts {
		r.cases = append(r.cases, &testCase{row: r, script: s, done: make(chan struct{})})
	}
	b.rows = append(b.rows, r)
}

// isStudents is false for a program of the user's own.
func (r *row) isStudents() bool {
	return r.submission.Exists() && (r.Marking || r.submission.IsFolder())
}

// open reads a student's files once. They are always outlined by the first script's settings, whichever runs first.
func (r *row) open(ctx context.Context) *work {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.opened != nil {
		return r.opened
	}
	folder, err := r.submission.Open(&r.Loader.Host)
	w := &work{folder, &run.Submission{Tree: folder.Tree, IsSecret: r.secrets.Has}, map[string]choice{}}
	if err == nil {
		w.Outline(func(source string) assembler.Outline { return w.programs.Outline(ctx, source, r.cases[0].build(ctx)) })
	}
	for name, labels := range r.labels {
		chosen := choice{err: err}
		if err == nil {
			chosen.file, chosen.err = w.Choose(marking.Wanted{Name: name, All: r.names, Labels: labels})
		}
		w.choices[name] = chosen
	}
	r.opened = w
	return w
}

// cover adds what one run of a program has executed.
func (r *row) cover(program string, hits []emu.Hit) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.hits[program] == nil {
		r.hits[program] = hits
	}
	emu.MergeHits(r.hits[program], hits)
}

// notes are what the teacher should know of a student's files.
func (r *row) notes() []string {
	if r.opened == nil {
		return nil
	}
	var chosen []string
	for _, c := range r.cases {
		if c.file != "" && !slices.Contains(chosen, c.file) {
			chosen = append(chosen, c.file)
		}
	}
	if note := r.opened.Note(chosen, slices.ContainsFunc(r.names, assembler.IsSource)); note != "" {
		return append(r.opened.Notes, note)
	}
	return r.opened.Notes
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
	}
	r.cases, r.opened = nil, nil
	return covered
}

func (r *row) covered(program string) result.Covered {
	if r.submission.IsFolder() || r.submission.ID != "" {
		return result.Covered{Program: program, Submission: r.submission.Name}
	}
	return result.Covered{Program: program}
}
