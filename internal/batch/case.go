package batch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"com86/emu"
	"com86/internal/assembler"
	"com86/internal/debugger"
	"com86/internal/display"
	"com86/internal/hostfs"
	"com86/internal/result"
	"com86/internal/run"
)

// testCase is one script on one program.
type testCase struct {
	*row
	script *loadedScript
	done   chan struct{}

	// The program's name is as the user knows it.
	name, path string
	ran        run.Program
	played     *run.Played
	saveErr    error
}

func (c *testCase) run(ctx context.Context) {
	var err error
	if c.ran, err = c.program(ctx); err != nil {
		// Among many submissions, one that cannot be loaded has simply failed.
		isOneOfMany := c.Marking || c.tag != ""
		c.played = &run.Played{Result: result.Unusable(err, !isOneOfMany || errors.Is(err, assembler.ErrNoNASM))}
	} else if err := c.play(ctx); err != nil {
		c.played = &run.Played{Result: result.Unusable(err, false)}
	}
	r := c.played
	r.Program, r.Script, r.Possible = c.name, c.script.Script.Script, c.script.Points
	r.Submission, r.Warnings = c.submission.Name, display.Text(c.ran.Notes())
}

// choose sets the name and the path.
func (c *testCase) choose(ctx context.Context) error {
	switch s := c.submission; {
	case c.secrets.AreLinkedBy(s):
		c.name = s.Path
		return hostfs.Error(s.Path, errors.New("it is a link to something that is not part of this submission"))
	case s.Path == "":
		c.name, c.path = c.script.Program, c.script.spec.Program.Name
	case !s.IsFolder:
		c.name, c.path = s.Path, c.Loader.Find(s.Path)
	default:
		folder, err := c.folder()
		if err == nil {
			c.path, err = folder.Choose(c.script.Program, c.names, func(source string) []string { return c.Loader.Parts(ctx, source, c.build(ctx)) })
		}
		c.name = cmp.Or(c.path, s.Path)
		return hostfs.Error(s.Path, err)
	}
	return nil
}

func (c *testCase) program(ctx context.Context) (run.Program, error) {
	if err := c.choose(ctx); err != nil {
		return run.Program{}, err
	}
	return c.Loader.Program(ctx, c.name, c.path, c.build(ctx))
}

// build confines a student's source, and lets the solution's dialect decide between two readings.
func (c *testCase) build(ctx context.Context) run.Build {
	b, solution := c.script.spec.Build(), c.script.spec.Program.Name
	if c.submission.Path == "" {
		return b
	}
	if assembler.IsSource(solution) && c.Loader.Assembler == "" {
		built, _ := c.Loader.Program(ctx, c.script.Program, solution, b) // one that does not build has no say
		b.Prefer = built.Dialect
	}
	if c.isStudents() {
		b.Submission, b.IsSecret = c.Loader.Find(c.submission.Path), c.secrets.Has
	}
	return b
}

func (c *testCase) play(ctx context.Context) error {
	spec, options := c.script.spec, c.Play
	spec.Program = c.ran
	options.Machine.Diagnosable = true
	if trace := options.Machine.Trace; trace != nil {
		if _, err := fmt.Fprintln(trace, "trace of", display.Name(c.script.Name+" on "+c.name)); err != nil {
			return err
		}
	}
	if c.Coverage {
		options.Machine.Coverage = &emu.Coverage{}
		defer func() { c.cover(c.ran.Name, options.Machine.Coverage.Hits) }()
	}
	played, err := spec.Play(ctx, c.script.Script, options)
	if err != nil {
		return err
	}
	c.played, c.saveErr = played, c.Loader.SavePictures(played, c.tag)
	for _, failure := range played.Findings {
		failure.Clue = c.investigate(ctx, spec, failure)
	}
	return nil
}

// investigate says where to go on from a failure.
func (c *testCase) investigate(ctx context.Context, spec run.Spec, failure *result.Finding) *result.Clue {
	clue := &result.Clue{}
	if (len(failure.Places) > 0 || failure.Printed > 0) && !c.Play.Update { // the debugger has not the new golden files
		clue = debugger.Investigate(ctx, spec, c.script.Script)
		if clue.Problem == "" && (len(failure.Places) > 0 && clue.Place != debugger.PlaceText(failure.Places[0]) || clue.Blame() == "") {
			clue = &result.Clue{Problem: "the interpreter does not fail in the same place"}
		}
	}
	flags := slices.Clone(c.DebugFlags)
	if c.submission.Path != "" {
		flags = append(flags, "--program="+spec.Program.Name)
	}
	clue.Command = debugger.Command(c.script.Name, flags...)
	return clue
}
