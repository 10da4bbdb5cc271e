package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"runtime/debug"

	"github.com/spf13/cobra"

	"com86/emu"
	"com86/internal/debugger"
	"com86/internal/filter"
	"com86/internal/result"
	"com86/internal/run"
)

type runFlags struct {
	pc                                  machineFlags
	maxSteps                            uint64
	save                                saveFlag
	raw, redirect, screen, trace, state bool
}

func runCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run [flags] FILE [ARG...]",
		Short: "Run a DOS program as a Unix filter",
		Long: `Run a .COM, an .EXE, a .ASM or a game as a Unix filter. Flags go before FILE.

Standard input feeds the keyboard and handle 0. What the program prints goes to
standard output, and its exit code passes through. If com86 has to stop it, the
code is 124 for a spent step budget and 125 for any other cause, such as waiting
for input that has ended.

The program's files are in memory: --drive shows it a folder, and only --save
writes to one.`,
		Example: `  echo Ada | com86 run examples/greet/greet.asm
  printf 5348 | com86 run --screen tictac     # exit code 125: the game waits for more
  com86 run --redirect examples/upper/upper.asm < examples/upper/note.txt
  com86 run --drive examples/upper --save out examples/upper/upper.asm note.txt`,
		Args: needs("a program"),
		RunE: f.run,
	}
	f.pc.addTo(cmd)
	f.pc.addCPUTo(cmd)
	f.pc.addSanitizeTo(cmd)
	f.save.addTo(cmd, &f.pc.Host)
	flags := cmd.Flags()
	flags.SetInterspersed(false)
	flags.Uint64Var(&f.maxSteps, "max-steps", emu.DefaultMaxSteps, "stop after `N` steps; by default fewer with --sanitize or --trace")
	flags.BoolVar(&f.redirect, "redirect", false, "make handles 0 and 1 files, as after DOS's < and >")
	flags.BoolVar(&f.raw, "raw", false, "pass bytes as they are, in and out, not as UTF-8 text")
	flags.BoolVar(&f.screen, "screen", false, "print the final screen in place of the output")
	flags.BoolVar(&f.state, "state", false, "end with the registers, flags and variables, on standard error")
	flags.BoolVar(&f.trace, "trace", false, "print each instruction to standard error")
	return cmd
}

func (f *runFlags) run(cmd *cobra.Command, args []string) error {
	debug.SetGCPercent(400) // or the machine's own 7 MB start a collection, which is much of a short run
	spec, err := f.pc.open(cmd, args)
	if err := cmp.Or(err, f.save.check()); err != nil {
		return err
	}
	options := emu.Options{MaxSteps: f.budget(cmd), Redirect: f.redirect, Diagnosable: true}
	traced := bufio.NewWriter(cmd.ErrOrStderr())
	if f.trace {
		options.Trace = traced
	}
	streams := filter.Streams{In: cmd.InOrStdin(), Out: cmd.OutOrStdout(), Err: cmd.ErrOrStderr(), Raw: f.raw}
	if f.screen {
		streams.Out = io.Discard
	}
	running, err := filter.New(cmd.Context(), spec, options, streams)
	if err != nil {
		return err
	}
	last, runErr := running.Run()
	runErr = cmp.Or(runErr, traced.Flush())
	if f.screen {
		_, err := fmt.Fprint(cmd.OutOrStdout(), last.Frame.Text())
		runErr = cmp.Or(runErr, err)
	}
	hints := append(spec.Hints(running.Machine()), running.Hints(runErr)...)
	for _, hint := range hints {
		note(cmd, hint)
	}
	if m := running.Machine(); f.state {
		cmd.PrintErr(debugger.State(m, spec.Program))
	} else if runErr == nil && !f.screen && m.Output().Len() == 0 && len(hints) == 0 && len(m.ChangedFiles()) == 0 {
		note(cmd, "the program printed nothing; --state shows its registers and variables, and --screen its screen")
	}
	saveErr := f.save.write(cmd, spec, running.Machine())
	if saveErr != nil && runErr != nil {
		note(cmd, saveErr.Error())
	}
	if stop, stopped := errors.AsType[*emu.Stop](runErr); stopped {
		return f.explain(cmd, stop, running.Machine().Diagnose(stop))
	}
	return cmp.Or(runErr, saveErr, error(exitCode(last.ExitCode)))
}

// explain is brief if the screen of a waiting program is just what was asked for.
// The program has not ended, so the exit code is still that of a stop.
func (f *runFlags) explain(cmd *cobra.Command, stop *emu.Stop, diagnoses emu.Diagnoses) error {
	if f.screen && stop.Cause == emu.InputEnded && diagnoses.String() == "" {
		cmd.PrintErrln("com86: the screen shows the program", stop.Reason)
		return exitCode(exitStopped)
	}
	return &result.Finding{Kind: result.Crash, Reason: stop.Error(), Stop: stop, Got: &stop.Frame, Diagnoses: diagnoses}
}

const traceMaxSteps = 10_000_000

// budget is smaller for the slower ways to run, so that an endless loop ends as soon.
func (f *runFlags) budget(cmd *cobra.Command) uint64 {
	switch {
	case cmd.Flags().Changed("max-steps"):
	case f.trace:
		return traceMaxSteps
	case f.pc.Base.Setup.Sanitize:
		return run.ScriptMaxSteps
	}
	return f.maxSteps
}
