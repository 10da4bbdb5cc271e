package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"com86/dosbox"
	"com86/emu"
	"com86/internal/atomicfile"
	"com86/internal/batch"
	"com86/scenario"
)

type testFlags struct {
	batch.Options
	json  bool
	junit string
}

func testCommand() *cobra.Command {
	var flags testFlags
	cmd := &cobra.Command{
		Use:   "test SCRIPT|DIR...",
		Short: "Run .scn scripts: inputs for a program, and what it must show",
		Long: `Run .scn scripts. A script is a command to a line, such as:

  program GREET.COM
  expect "Name?"
  type "Ada"
  key Enter
  expect "Hello, Ada"
  expect exit 0`,
		Example: `  com86 test greet.scn
  com86 test --dosbox tests/
  com86 test tests/ --program ana/HW1.COM --program ben/HW1.EXE --junit results.xml`,
		Args: needs("a script or a folder of them"),
		RunE: flags.run,
	}
	f := cmd.Flags()
	f.StringArrayVar(&flags.Programs, "program", nil, "run the scripts against `FILE`; may be repeated")
	f.BoolVar(&flags.DOSBox, "dosbox", false, "run in real DOSBox")
	f.BoolVar(&flags.Update, "update", false, "write golden screens")
	f.BoolVar(&flags.Sanitize, "sanitize", false, "fail at behaviour that works only by luck")
	f.Uint64Var(&flags.MaxSteps, "max-steps", emu.ScriptMaxSteps, "fail a script after `N` steps")
	f.DurationVar(&flags.Timeout, "timeout", 30*time.Second, "with --dosbox, fail an input that takes longer")
	f.BoolVar(&flags.json, "json", false, "print the results as JSON")
	f.StringVar(&flags.junit, "junit", "", "also write the results as JUnit XML to `FILE`")
	cmd.MarkFlagsMutuallyExclusive("dosbox", "sanitize")
	return cmd
}

func (flags *testFlags) check() (err error) {
	switch {
	case flags.Update && len(flags.Programs) > 1:
		return errors.New("--update takes its golden screens from one program; give at most one --program")
	case flags.MaxSteps == 0 || flags.Timeout <= 0:
		return errors.New("--max-steps and --timeout must be more than 0")
	case flags.DOSBox:
		_, err = dosbox.Find()
	}
	if flags.junit != "" {
		err = cmp.Or(err, atomicfile.Check(flags.junit))
	}
	return err
}

func (flags *testFlags) run(cmd *cobra.Command, paths []string) error {
	scripts, err := batch.FindScripts(paths)
	if err = cmp.Or(err, flags.check()); err != nil {
		return err
	}
	text := cmd.OutOrStdout()
	if flags.json {
		text = io.Discard
	}
	var results []batch.Result
	var code exitCode
	var passed int
	var printErr error
	err = batch.Run(cmd.Context(), scripts, flags.Options, func(r batch.Result) {
		results = append(results, r)
		to := text
		switch {
		case r.OK:
			passed++
		case r.BadInput:
			code, to = exitBadInput, cmd.ErrOrStderr()
		default:
			code = max(code, exitFailed)
		}
		printErr = cmp.Or(printErr, printResult(to, r, len(flags.Programs) > 0))
	})
	if err = cmp.Or(err, printErr); err != nil {
		return err
	}
	if _, err = fmt.Fprintf(text, "%d passed, %d failed\n", passed, len(results)-passed); flags.json {
		err = printJSON(cmd.OutOrStdout(), results)
	}
	return cmp.Or(err, flags.writeJUnit(results), error(code))
}

func printResult(w io.Writer, r batch.Result, nameProgram bool) error {
	line := map[batch.Status]string{batch.Passed: "ok   ", batch.Failed: "FAIL ", batch.Broken: "ERROR "}[r.Status] + r.Script
	if nameProgram && r.Program != "" {
		line += " on " + r.Program
	}
	_, err := fmt.Fprintln(w, scenario.Printable(strings.TrimRight(line+"\n"+r.Details, "\n")))
	return err
}

func (flags *testFlags) writeJUnit(results []batch.Result) error {
	if flags.junit == "" {
		return nil
	}
	report, err := batch.JUnit(results)
	if err != nil {
		return err
	}
	return atomicfile.Write(flags.junit, report)
}
