// Command com86 builds 8086 DOS programs from Go, and runs and tests any.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"com86/emu"
	"com86/internal/display"
	"com86/internal/result"
)

// version is set by the Makefile, through the linker.
var version = "devel"

const (
	exitFailed      = 1
	exitBadInput    = 2
	exitUndecided   = 3
	exitBudgetSpent = 124
	exitStopped     = 125
	exitInterrupted = 130
)

// exitCode ends a command that has already said all there is to say.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprint("exit code ", int(c)) }

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// A closed pipe must be an error, not sudden death, or DOSBox's folder would stay.
	signal.Ignore(syscall.SIGPIPE)
	code := execute(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
	stop()
	os.Exit(code)
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "com86",
		Short: "Build 8086 DOS programs from Go, and run and test those from any assembler or compiler",
		Long: `Build 8086 DOS programs from Go, and run and test those from any assembler or compiler.

The manual starts at README.md. Examples are for the folder that holds it.`,
		Example: `  com86 build                           # write the four games into build/
  com86 verify                          # prove that they follow their rules
  com86 play duel                       # play one in this terminal
  com86 test examples/greet             # run .scn scripts
  echo Ada | com86 run examples/greet/greet.asm`,
		Version:           fullVersion(),
		PersistentPreRunE: checkValues,
		SilenceErrors:     true,
		SilenceUsage:      true,
	}
	root.AddCommand(buildCommand(), verifyCommand(), playCommand(), runCommand(), testCommand(), compareCommand(), exploreCommand(), debugCommand(), disasmCommand())
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	return root
}

func execute(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := rootCommand()
	root.SetArgs(append([]string{}, args...))
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)

	err := root.ExecuteContext(ctx)
	if ctx.Err() != nil {
		note(root, "interrupted")
		return exitInterrupted
	}
	if code, ok := errors.AsType[exitCode](err); ok || err == nil {
		return int(code)
	}
	if stop, ok := errors.AsType[*emu.Stop](err); ok {
		if _, isWhole := errors.AsType[*result.Finding](err); !isWhole {
			err = fmt.Errorf("%w\n%s%s", err, stop.Details(), stop.Frame.Boxed())
		}
		note(root, err.Error())
		if stop.Cause == emu.BudgetSpent {
			return exitBudgetSpent
		}
		return exitStopped
	}
	if errors.Is(err, syscall.EPIPE) {
		return 128 + int(syscall.SIGPIPE) // the reader has had enough, as `head` does
	}
	note(root, err.Error())
	return exitBadInput
}

func fullVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				return fmt.Sprintf("%s (%.12s)", version, setting.Value)
			}
		}
	}
	return version
}

// needs is an argument check that says what is missing.
func needs(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return fmt.Errorf("%s needs %s; see `%s --help`", cmd.Name(), what, cmd.CommandPath())
		}
		return nil
	}
}

func note(cmd *cobra.Command, text string) {
	cmd.PrintErrln("com86:", display.Text(strings.TrimSuffix(text, "\n")))
}

// checkValues refuses a flag whose value is empty, as after an unset variable of the shell's, or a number that is not above 0.
func checkValues(cmd *cobra.Command, _ []string) (err error) {
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		value := flag.Value.String()
		switch isText := strings.HasPrefix(flag.Value.Type(), "string"); {
		case isText && slices.Contains(valuesOf(flag), ""):
			err = fmt.Errorf("--%s needs a value, but is empty", flag.Name)
		case !isText && (value == "0" || value == "0s" || strings.HasPrefix(value, "-")):
			err = fmt.Errorf("--%s must be more than 0", flag.Name)
		}
	})
	return err
}

const needsInterpreter = "only the interpreter can do that"

// refuseTogether is an error if a flag has been given with one of some others.
func refuseTogether(cmd *cobra.Command, flag, why string, others ...string) error {
	if i := slices.IndexFunc(others, cmd.Flags().Changed); i >= 0 && cmd.Flags().Changed(flag) {
		return fmt.Errorf("--%s cannot go with --%s, since %s; leave one out", flag, others[i], why)
	}
	return nil
}
