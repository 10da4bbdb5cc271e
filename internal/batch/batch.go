// Package batch runs many scripts against many programs, on all cores.
package batch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"com86/internal/display"
	"com86/internal/hostfs"
	"com86/internal/marking"
	"com86/internal/result"
	"com86/internal/run"
	"com86/internal/script"
)

// Options adjust a batch.
type Options struct {
	Loader *run.Loader
	Play   run.PlayOptions
	// Submissions, if any, each take the place of the scripts' own programs. An update allows only one.
	Submissions []marking.Submission
	// Marking says that the results are to become marks. Every script must then be sound,
	// and pass on its own program. A submission that cannot be loaded has simply failed.
	Marking  bool
	Coverage bool
	// IsReport, if set, recognises the reports of earlier runs, which no student may read.
	IsReport func(content []byte) bool
	// DebugFlags give `com86 debug` the same machine.
	DebugFlags []string
}

// Batch is scripts that have been loaded.
type Batch struct {
	Options
	scripts []*loadedScript
	broken  []result.Result
	// names are the scripts' own programs, as written, and labels what the scripts need of each.
	names   []string
	labels  map[string][]string
	secrets marking.Secrets
	rows    []*row
	// programs are those that will run, if that had to be known beforehand.
	programs []result.Covered
	// isTrial is for the run on the solution, which leaves no trace.
	isTrial bool
}

type loadedScript struct {
	*script.Script
	spec run.Spec
	// hidesFiles says that its drive lacks what is no student's to read.
	hidesFiles bool
}

// Load reads the scripts. It fails if marks would rest on a broken one, or if a picture could not be saved.
func Load(ctx context.Context, paths []string, options Options) (*Batch, error) {
	b := &Batch{Options: options, labels: map[string][]string{}}
	seen := map[string]bool{}
	for _, path := range paths {
		if b.Marking && seen[filepath.Clean(path)] {
			return nil, fmt.Errorf("%s is named twice, and would count twice", display.Name(path))
		}
		seen[filepath.Clean(path)] = true
		if err := b.load(path); err != nil && b.Marking {
			return nil, err
		} else if err != nil {
			broken := result.Unusable(err, true)
			broken.Script.Name = path
			b.broken = append(b.broken, broken)
		}
	}
	b.names = slices.Compact(slices.Sorted(slices.Values(b.names)))
	for program, labels := range b.labels {
		b.labels[program] = slices.Compact(slices.Sorted(slices.Values(labels)))
	}
	if len(b.Submissions) == 0 {
		b.addRow(marking.Submission{}, "")
	}
	for i, submission := range b.Submissions {
		if len(b.Submissions) == 1 {
			b.addRow(submission, "")
		} else {
			b.addRow(submission, fmt.Sprintf(".%d-%.40s", i+1, hostfs.Stem(submission.Name)))
		}
	}
	if slices.ContainsFunc(b.rows, (*row).isStudents) {
		if b.Loader.Assembler == run.HostNASM {
			return nil, run.ErrHostNASM
		}
		b.hideSecrets(ctx)
	}
	if b.Coverage || b.Loader.Force { // with force, only knowing them all keeps an output from replacing an input
		b.findPrograms(ctx)
	}
	for _, row := range b.rows {
		for _, s := range b.scripts {
			if err := b.Loader.CheckPictures(s.Script, row.tag); err != nil {
				return nil, err
			}
		}
	}
	return b, nil
}

func (b *Batch) findPrograms(ctx context.Context) {
	seen := map[result.Covered]bool{}
	for _, row := range b.rows {
		for _, c := range row.cases {
			if _, err := c.program(ctx); err == nil && !seen[row.covered(c.name)] { // an error comes again when the case runs
				seen[row.covered(c.name)] = true
				b.programs = append(b.programs, row.covered(c.name))
			}
		}
		row.opened = nil // a class's zips need not fit in memory together
	}
}

// Covered lists the programs whose coverage is to come.
func (b *Batch) Covered() []result.Covered { return b.programs }

// Open loads a script with the first submission's program, as a run would.
func Open(ctx context.Context, path string, options Options) (*script.Script, run.Spec, error) {
	b, err := Load(ctx, []string{path}, options)
	if err != nil {
		return nil, run.Spec{}, err
	} else if len(b.broken) > 0 {
		return nil, run.Spec{}, errors.New(b.broken[0].Problem)
	}
	c := b.rows[0].cases[0]
	spec := c.script.spec
	spec.Program, err = c.program(ctx)
	return c.script.Script, spec, err
}

func (b *Batch) load(path string) error {
	s, spec, err := b.Loader.Script(path)
	switch {
	case err != nil:
		return err
	case s.Program != "":
		b.names = append(b.names, s.Program)
		b.secrets.AddSolution(spec.Program.Name)
	case len(b.Submissions) == 0:
		return hostfs.Error(path, run.ErrNoProgram)
	}
	b.labels[s.Program] = append(b.labels[s.Program], s.Labels...)
	b.secrets.Add(path)
	for _, file := range s.Files {
		b.secrets.Add(file.Path)
	}
	b.scripts = append(b.scripts, &loadedScript{Script: s, spec: spec})
	return nil
}

// Run runs every script against every submission, and reports each result in order. There is no outcome if the context
// has ended, or if marks would rest on a fault that is not the students'. Otherwise the error is for pictures that could not be saved.
func (b *Batch) Run(ctx context.Context, report func(result.Result)) (outcome *result.Outcome, err error) {
	if b.Marking && len(b.Submissions) > 0 {
		if err := b.trySolution(ctx); err != nil {
			return nil, err
		}
	}
	outcome = &result.Outcome{Command: "test", Results: b.broken}
	for _, broken := range b.broken {
		report(broken)
	}
	var workers sync.WaitGroup
	defer workers.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	b.start(ctx, &workers)
	if b.Play.Update { // which golden files may be written depends on all the scripts
		if workers.Wait(); ctx.Err() != nil {
			return nil, ctx.Err()
		}
		var plays []*run.Played
		for _, c := range b.rows[0].cases {
			plays = append(plays, c.played)
		}
		b.Loader.SaveGolden(plays)
	}
	for _, row := range b.rows {
		mark := result.Mark{Submission: row.submission.Name, ID: row.submission.ID}
		for _, c := range row.cases {
			if <-c.done; ctx.Err() != nil {
				return nil, ctx.Err()
			}
			if fault := cmp.Or(c.fault, b.Loader.Failure()); fault != nil && b.Marking {
				return nil, hostFault(fault)
			}
			report(c.played.Result)
			mark.Results = append(mark.Results, c.played.Result)
			err = errors.Join(err, c.fault)
		}
		mark.Notes = row.notes()
		outcome.Results = append(outcome.Results, mark.Results...)
		outcome.Marks = append(outcome.Marks, mark)
		outcome.Coverage = append(outcome.Coverage, row.finish()...)
	}
	return outcome, err
}

// start sets the workers going. Every case gets done, if only by being dropped.
func (b *Batch) start(ctx context.Context, workers *sync.WaitGroup) {
	count := runtime.GOMAXPROCS(0)
	if b.Play.Machine.Trace != nil {
		count = 1 // the scripts share the trace
	}
	// With rows enough for all, each worker takes a whole one, so that none waits
	// for a program that another is building.
	share := 1
	if len(b.rows) >= 4*count {
		share = max(1, len(b.scripts))
	}
	queue := make(chan []*testCase, len(b.rows)*len(b.scripts))
	for _, row := range b.rows {
		for cases := range slices.Chunk(row.cases, share) {
			queue <- cases
		}
	}
	close(queue)
	for range count {
		workers.Go(func() {
			for cases := range queue {
				for _, c := range cases {
					if ctx.Err() == nil {
						c.run(ctx)
					}
					close(c.done)
				}
			}
		})
	}
}
