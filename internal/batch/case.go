package batch

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"com86/dosbox"
	"com86/emu"
	"com86/internal/assembler"
	"com86/internal/atomicfile"
	"com86/scenario"
)

// testCase is one script on one program.
type testCase struct {
	*row
	script *script
	loaded *loadedProgram // nil if there is no program to run
	result Result
	done   chan struct{}
}

func (c *testCase) run(ctx context.Context) {
	start := time.Now()
	c.result = Result{Script: c.script.Path, Submission: c.submission.Name, Possible: c.script.Points}
	if c.Album != nil {
		c.result.Film = c.Album.Start(c.script.Lines)
	}
	path, err := c.findProgram(ctx)
	if err != nil {
		// Among many submissions, one that cannot be loaded has simply failed.
		isOneOfMany := c.Marking || c.number > 0
		c.result.BadInput = !isOneOfMany || errors.Is(err, assembler.ErrNoNASM)
	} else {
		c.result.Warnings = warnings(c.loaded.program)
		err = c.play(ctx)
	}
	if failure, failed := errors.AsType[*scenario.Failure](err); failed && ctx.Err() == nil {
		c.result.Clue = c.investigate(ctx, failure)
	}
	if err != nil {
		c.result.setError(err, c.script.Path, path, c.submission.Path)
	} else {
		c.result.setPassed()
	}
	c.result.Seconds = time.Since(start).Round(time.Millisecond).Seconds()
}

func (c *testCase) findProgram(ctx context.Context) (path string, err error) {
	c.result.Program, path, err = c.choose(c.script)
	if err != nil {
		return path, err
	}
	loaded := c.load(ctx, c.result.Program, path)
	if loaded.err != nil {
		return path, loaded.err
	}
	if err := c.checkOwnWork(loaded.program); err != nil {
		return path, err
	}
	c.loaded = loaded
	return path, nil
}

func (c *testCase) play(ctx context.Context) error {
	program := c.loaded.program
	play := scenario.PlayOptions{Update: c.Update, WriteFile: c.writeFile, Address: program.Symbols.Address, Files: &c.files}
	if c.Album != nil {
		play.AfterLine = c.result.Film.AfterLine
	}
	if !c.DOSBox {
		return c.playInInterpreter(ctx, play)
	}
	err := c.playInDOSBox(ctx, play)
	if _, failed := errors.AsType[*scenario.Failure](err); failed {
		// DOSBox cannot be watched. The interpreter may meet the same mistake, but has no say in the verdict.
		discard := func(string, []byte) error { return nil }
		_ = c.playInInterpreter(ctx, scenario.PlayOptions{WriteFile: discard, Address: play.Address})
	}
	return err
}

func (c *testCase) playInDOSBox(ctx context.Context, play scenario.PlayOptions) error {
	options := c.script.machine.DOSBox(c.loaded.program)
	options.Timeout = c.Timeout
	session, err := dosbox.Start(ctx, c.loaded.program.Image, options)
	if err != nil {
		return err
	}
	return errors.Join(c.playOn(ctx, session, play), session.Close())
}

func (c *testCase) playOn(ctx context.Context, machine scenario.Machine, play scenario.PlayOptions) error {
	err := c.script.PlayContext(ctx, machine, play)
	if play.AfterLine != nil {
		c.result.Film.End(machine, err)
	}
	return err
}

// playInInterpreter also diagnoses a failure.
func (c *testCase) playInInterpreter(ctx context.Context, play scenario.PlayOptions) error {
	program := c.loaded.program
	options := c.script.machine.Emu(program)
	options.MaxSteps = c.MaxSteps
	options.Diagnosable = true
	if c.Trace != nil {
		options.Trace = c.Trace
		heading := scenario.PrintableName(c.script.Path + " on " + c.result.Program)
		if _, err := fmt.Fprintln(c.Trace, "trace of", heading); err != nil {
			return err
		}
	}
	if c.Coverage {
		options.Coverage = &emu.Coverage{}
		defer c.loaded.hits.add(options.Coverage)
	}
	machine, err := emu.New(ctx, program.Image, options)
	if err != nil {
		return err
	}
	defer machine.Recycle()
	err = c.playOn(ctx, machine, play)
	if err != nil && ctx.Err() == nil {
		diagnoses := slices.Concat(machine.Diagnose(err), c.missingDrive(machine), missingCoprocessor(machine))
		c.result.setDiagnoses(diagnoses)
		if c.Album != nil {
			c.result.Film.Explain(err, diagnoses, program.Symbols)
		}
	}
	return err
}

// missingDrive blames the script, if the program wanted a file and was given none.
func (c *testCase) missingDrive(machine *emu.Machine) emu.Diagnoses {
	file := machine.Misses().File
	if file == "" || c.script.Drive != "" || c.script.machine.DriveChosen {
		return nil
	}
	return emu.Diagnoses{{Text: fmt.Sprintf("the program looked for %s, and there is no drive; `drive DIR` in the script shows it a folder", scenario.PrintableName(file))}}
}

func missingCoprocessor(machine *emu.Machine) emu.Diagnoses {
	if !machine.Misses().Coprocessor {
		return nil
	}
	return emu.Diagnoses{{Text: "the program has floating point, and found no 8087; `--dosbox` has one"}}
}

// writeFile keeps the screenshots of several programs apart: won.png becomes won.2-SMALL.png.
func (c *testCase) writeFile(path string, data []byte) error {
	if c.number > 0 {
		owner := withoutExtension(filepath.Base(c.submission.Path))
		path = fmt.Sprintf("%s.%d-%s%s", withoutExtension(path), c.number, owner, filepath.Ext(path))
	}
	return atomicfile.Write(path, data)
}

func withoutExtension(name string) string { return strings.TrimSuffix(name, filepath.Ext(name)) }
