// Package search looks for an input on which a program fails, or on which two
// programs differ. It needs no model: it works out the inputs for itself.
//
// A [harness] holds the one or two machines, and judges each step. Without a
// template the search goes breadth first while it can hope to close (breadth.go),
// and then on at random, guided by what is new (guided.go). With one it fills in
// the holes (typed.go). All three hand out jobs in batches (batch.go), which is
// what makes the result the same on any number of workers.
package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"com86/conform/internal/template"
	"com86/emu"
	"com86/internal/coverage"
	"com86/internal/hostfs"
	"com86/internal/result"
	"com86/internal/run"
	"com86/scenario"
)

// The judges, which say how much of two programs' behaviour is compared.
const (
	JudgeAll     = "all"
	JudgeOutput  = "output"
	JudgeNumbers = "numbers"
)

// DefaultMaxInputs is the budget of a search that names none.
const DefaultMaxInputs = 2_000_000

// Options adjust a search. The zero value is fine.
type Options struct {
	// Keys are the keys to press. With none it is every key.
	Keys []scenario.Key
	// NoClicks leaves out the clicks that a program gets if it uses the mouse.
	NoClicks bool
	// Input, if set, is typed in place of all other input. It is a template with
	// holes, such as `{0..255}\n{yes|no}\n{text 20}\n`.
	Input string
	// Judge defaults to [JudgeAll].
	Judge string
	// MaxInputs defaults to [DefaultMaxInputs].
	MaxInputs int
	// Suite asks for a regression suite of a single program.
	Suite bool
	// ScriptName starts the name of each script. The default comes from the program's name.
	ScriptName string
	// Workers defaults to one for each core. It does not affect the result.
	Workers int
	// Progress, if set, is called from time to time by the caller's goroutine.
	Progress func(states, inputs int)
}

// Validate returns the error that a search would have for the options.
func (o *Options) Validate() error {
	_, err := o.template()
	return err
}

func (o *Options) template() (*template.Template, error) {
	switch {
	case !slices.Contains([]string{"", JudgeAll, JudgeOutput, JudgeNumbers}, o.Judge):
		return nil, fmt.Errorf("unknown judge %q: choose all, output or numbers", o.Judge)
	case o.MaxInputs < 0:
		return nil, errors.New("the budget of inputs is negative")
	case o.Input == "":
		return nil, nil
	case len(o.Keys) > 0:
		return nil, errors.New("a template is all the input there is, so it cannot go with a list of keys")
	}
	parsed, err := template.Parse(o.Input)
	if err != nil {
		return nil, fmt.Errorf("bad template: %w", err)
	}
	return parsed, nil
}

// searcher is the state of a search. Workers only read it; it changes between batches.
type searcher struct {
	Options
	subjects  []run.Spec         // one program, or an old one and a new one
	Template  *template.Template // nil without an Input
	ctx       context.Context
	alphabet  alphabet
	config    config
	harnesses []*harness // one for each worker
	replayer  *harness   // for replays, whose coverage does not count
	root      *path
	cache     cache

	spent, allowed work
	jobs           int // how many have been handed out
	states         int
	fillings       int  // of the template
	ended          bool // some run has
	asked          emu.Asked
	hits           [][]emu.Hit
	tour           []*path // those that were first to reach some code
	deepest        *path   // where the breadth-first search gave up

	faults     []*fault
	duplicates []*fault // of known ones
	gaps       []*fault // where the search could not go on
	unclosed   string
}

// Run searches one program, or compares an old one with a new one. The error is for bad
// options, a program that cannot be loaded, or a context that has ended.
func Run(ctx context.Context, options Options, subjects ...run.Spec) (*result.Search, error) {
	typed, err := options.template()
	if err != nil {
		return nil, err
	}
	s := &searcher{
		Options: options, subjects: subjects, Template: typed, ctx: ctx, alphabet: newAlphabet(options.Keys, options.NoClicks),
		allowed: allowance(cmp.Or(options.MaxInputs, DefaultMaxInputs)), root: &path{}, hits: make([][]emu.Hit, len(subjects)),
	}
	s.Judge = cmp.Or(s.Judge, JudgeAll)
	s.Workers = min(cmp.Or(max(s.Workers, 0), runtime.GOMAXPROCS(0)), mostJobs)
	s.ScriptName = cmp.Or(s.ScriptName, strings.ToLower(hostfs.Stem(cmp.Or(s.newest().Program.Name, "program"))))
	for i := range subjects {
		// Only the strict sanitizer sees every read of what it erases from the stack.
		subjects[i].Setup.Lenient = !s.comparing()
	}
	defer s.recycle()
	// Two programs run under the sanitizer only so that popped stack, which it
	// erases, does not keep their states apart.
	if err := s.reconfigure(config{sanitize: !s.comparing() || s.Template == nil, stepLimit: firstStepLimit}); err != nil {
		return nil, err
	}
	if err := s.pass(); err != nil {
		return nil, err
	}
	if s.heldBySanitizer() {
		if err := s.lookBehindSanitizer(); err != nil {
			return nil, err
		}
	}
	return s.result()
}

// lookBehindSanitizer is a second pass, without it. If the first pass was incomplete, its count of states and its reason are reported.
func (s *searcher) lookBehindSanitizer() error {
	if err := s.reconfigure(config{stepLimit: s.config.stepLimit}); err != nil {
		return err
	}
	states, unclosed := s.states, s.unclosed
	err := s.pass()
	if unclosed != "" {
		s.states, s.unclosed = states, unclosed
	}
	return err
}

// pass searches, and starts again whenever it has learnt that it needs another config.
func (s *searcher) pass() error {
	search := s.searchBreadthFirst
	if s.Template != nil {
		search = s.typeFillings
	}
	switch restart, err := search(); {
	case restart:
		return s.pass()
	case err != nil || s.Template != nil:
		return err
	}
	return s.searchGuided()
}

func (s *searcher) newest() run.Spec { return s.subjects[len(s.subjects)-1] }

func (s *searcher) comparing() bool { return len(s.subjects) == 2 }

// settled reports whether there is no more to look for.
func (s *searcher) settled() bool {
	const mostFindings = 50
	return len(s.faults) >= mostFindings || slices.ContainsFunc(s.faults, (*fault).settles)
}

// heldBySanitizer reports whether the sanitizer has stopped runs that could have
// gone on in good order, and then to a crash.
func (s *searcher) heldBySanitizer() bool {
	held := slices.ContainsFunc(s.faults, func(f *fault) bool { return f.kind == result.Sanitizer })
	return s.config.sanitize && held && !slices.ContainsFunc(s.faults, (*fault).isFatal)
}

// reconfigure builds the machines anew. What the old ones have saved is of no use to them.
func (s *searcher) reconfigure(t config) error {
	s.config = t
	s.cache.clear()
	s.recycle()
	s.harnesses = make([]*harness, s.Workers+1)
	for i := range s.harnesses {
		var err error
		s.harnesses[i], err = s.newHarness(t)
		if err != nil {
			return err
		}
	}
	s.replayer, s.harnesses = s.harnesses[0], s.harnesses[1:]
	return nil
}

func (s *searcher) recycle() {
	for _, r := range append(s.harnesses, s.replayer) {
		if r != nil {
			r.recycle()
		}
	}
	s.harnesses, s.replayer = nil, nil
}

func (s *searcher) result() (*result.Search, error) {
	program := s.newest().Program
	found := &result.Search{
		Verdict: result.Proved, States: s.states, Inputs: s.spent.inputs, Tried: s.tried(),
		Coverage: coverage.Measure(program.Image, program.Symbols, s.hits[len(s.hits)-1]),
	}
	const mostGaps = 5
	for _, f := range s.gaps[:min(len(s.gaps), mostGaps)] {
		found.Unclosed = append(found.Unclosed, f.reason)
	}
	if len(s.gaps) > mostGaps {
		found.Unclosed = append(found.Unclosed, fmt.Sprintf("the search also ends at %d other places", len(s.gaps)-mostGaps))
	}
	if s.unclosed != "" {
		found.Unclosed = append(found.Unclosed, s.unclosed)
	}
	var err error
	if found.Findings, err = s.findings(); len(found.Findings) > 0 {
		found.Verdict = result.Found
	} else if len(found.Unclosed) > 0 {
		found.Verdict = result.Undecided
	}
	if err == nil && s.Suite && !s.comparing() {
		found.Suite, err = s.suite()
	}
	return found, err
}
