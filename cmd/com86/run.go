package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"com86/emu"
	"com86/internal/filter"
	"com86/internal/save"
	"com86/scenario"
)

type runFlags struct {
	machineFlags
	maxSteps                               uint64
	saveTo                                 string
	sanitize, raw, redirect, screen, trace bool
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
	f.addTo(cmd)
	f.addCPUTo(cmd)
	flags := cmd.Flags()
	flags.SetInterspersed(false)
	flags.Uint64Var(&f.maxSteps, "max-steps", emu.DefaultMaxSteps, "stop after `N` steps; by default fewer with --sanitize or --trace")
	flags.StringVar(&f.saveTo, "save", "", "write the files that the program made or changed to `DIR`")
	flags.BoolVar(&f.redirect, "redirect", false, "make handles 0 and 1 files, as after DOS's < and >")
	flags.BoolVar(&f.sanitize, "sanitize", false, "stop at behaviour that works only by luck")
	flags.BoolVar(&f.raw, "raw", false, "pass bytes as they are, in and out, not as UTF-8 text")
	flags.BoolVar(&f.screen, "screen", false, "print the final screen in place of the output")
	flags.BoolVar(&f.trace, "trace", false, "print each instruction to standard error")
	return cmd
}

func (f *runFlags) run(cmd *cobra.Command, args []string) error {
	debug.SetGCPercent(400) // or the machine's own 7 MB start a collection, which is much of a short run
	if f.maxSteps == 0 {
		return errors.New("--max-steps must be at least 1")
	}
	program, machine, err := f.load(cmd, args)
	if err != nil {
		return err
	}
	options := machine.Emu(program)
	options.MaxSteps = f.budget(cmd)
	options.Sanitize = f.sanitize
	options.Lenient = f.sanitize
	options.Redirect = f.redirect
	options.Diagnosable = true
	traced := bufio.NewWriter(cmd.ErrOrStderr())
	if f.trace {
		options.Trace = traced
	}
	streams := filter.Streams{In: cmd.InOrStdin(), Out: cmd.OutOrStdout(), Err: cmd.ErrOrStderr(), Raw: f.raw}
	if f.screen {
		streams.Out = io.Discard
	}
	running, err := filter.New(cmd.Context(), program.Image, options, streams)
	if err != nil {
		return fmt.Errorf("%s: %w", program.Name, err)
	}
	if cmd.Flags().Changed("save") {
		if err := save.Check(f.saveTo); err != nil {
			return err
		}
	}

	last, runErr := running.Run()
	runErr = cmp.Or(runErr, traced.Flush())
	if f.screen {
		_, err := fmt.Fprint(cmd.OutOrStdout(), last.Frame.Text())
		runErr = cmp.Or(runErr, err)
	}
	notes, saveErr := save.Drive(f.saveTo, running.Machine())
	if saveErr != nil && runErr != nil {
		notes = append(notes, saveErr.Error())
	}
	for _, note := range append(f.hints(running, runErr), notes...) {
		cmd.PrintErrln("com86:", scenario.Printable(note))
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
	return diagnosedStop{stop, diagnoses}
}

// diagnosedStop has the mistakes behind a stop under its first line.
type diagnosedStop struct {
	stop      *emu.Stop
	diagnoses emu.Diagnoses
}

func (d diagnosedStop) Error() string {
	return strings.TrimSuffix(d.stop.Error()+"\n"+d.diagnoses.String(), "\n")
}

func (d diagnosedStop) Unwrap() error { return d.stop }

// budget is smaller for the slower ways to run, so that an endless loop ends as soon.
func (f *runFlags) budget(cmd *cobra.Command) uint64 {
	switch {
	case cmd.Flags().Changed("max-steps"):
	case f.trace:
		return 10_000_000
	case f.sanitize:
		return 1_000_000_000
	}
	return f.maxSteps
}

// hints name the flag that a run seems to have lacked, or to have had too many.
func (f *runFlags) hints(running *filter.Filter, runErr error) (hints []string) {
	if file := running.Machine().Misses().File; file != "" && f.drive == "" {
		hints = append(hints, fmt.Sprintf("the program looked for %s, and there is no drive; --drive DIR shows it a folder", file))
	}
	if running.Machine().Misses().Output {
		hints = append(hints, "output was lost, as on DOS: handle 1 was closed or the PSP overwritten; --sanitize finds the place of a stray write")
	}
	if running.Machine().Misses().Coprocessor {
		hints = append(hints, "the program has floating point, and found no 8087; it may fail only for that reason, since DOSBox has one")
	}
	if running.GaveUpOnInput() {
		hints = append(hints, "the program was told that no key was waiting, and left input unread; --redirect gives it the input as a file")
	}
	if stop, stopped := errors.AsType[*emu.Stop](runErr); stopped && stop.Cause == emu.InputEnded && f.redirect {
		hints = append(hints, "with --redirect there is no keyboard, and standard input reaches only handle 0")
	}
	return hints
}
