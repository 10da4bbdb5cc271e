package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/signal"

	"github.com/spf13/cobra"

	"com86/emu"
	"com86/internal/batch"
	"com86/internal/debugger"
	"com86/internal/debugger/prompt"
	"com86/internal/display"
	"com86/internal/hostfs"
	"com86/internal/marking"
	"com86/internal/report"
	"com86/internal/run"
	"com86/internal/script"
)

type debugFlags struct {
	pc                   machineFlags
	program, submissions string
	maxSteps             uint64
}

func debugCommand() *cobra.Command {
	var flags debugFlags
	cmd := &cobra.Command{
		Use:   "debug [flags] FILE [ARG...] | SCRIPT",
		Short: "Step through a program, forwards and backwards, and find who wrote what",
		Long: `Debug a program, a source or a game. Flags go before FILE.

A SCRIPT (.scn) supplies the program and its input, and "continue" stops at its first
failure. Commands come from the terminal or from standard input; "help" lists them.`,
		Example: `  com86 debug examples/debugging/total.asm
  com86 debug examples/debugging/total.scn
  printf 'continue\nwho cell 1 1\n' | com86 debug examples/debugging/total.scn`,
		Args: needs("a program or a script"),
		RunE: flags.run,
	}
	flags.pc.addTo(cmd)
	flags.pc.addCPUTo(cmd)
	flags.pc.addSanitizeTo(cmd)
	f := cmd.Flags()
	f.SetInterspersed(false)
	f.StringVar(&flags.program, "program", "", "play the script on `FILE`, not on the program that it names")
	f.StringVar(&flags.submissions, "submissions", "", "make --program the name of a student of the class in `PATH`")
	f.Uint64Var(&flags.maxSteps, "max-steps", emu.DefaultMaxSteps, "interrupt a command after `N` steps; by default fewer with a script")
	return cmd
}

func (flags *debugFlags) run(cmd *cobra.Command, args []string) error {
	inputs, spec, err := flags.load(cmd, args)
	if err != nil {
		return err
	}
	d, err := debugger.New(spec, inputs, flags.maxSteps)
	if err != nil {
		return err
	}
	defer d.Close()

	// Ctrl-C ends every other command, but here only what the debugger is doing.
	interrupts := make(chan os.Signal, 1)
	signal.Reset(os.Interrupt)
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)

	out := cmd.OutOrStdout()
	session := prompt.New(d, out)
	session.Colour = isTerminal(out) && os.Getenv("NO_COLOR") == ""
	lines := prompt.FromPipe(cmd.InOrStdin())
	if in, isFile := cmd.InOrStdin().(*os.File); isFile && isTerminal(in) && isTerminal(out) {
		lines = prompt.FromTerminal(in, out)
	}
	return session.Run(cmd.Context(), lines, interrupts)
}

// load gives no script if a program is named.
func (flags *debugFlags) load(cmd *cobra.Command, args []string) (inputs *script.Script, spec run.Spec, err error) {
	isScript := hostfs.HasExtension(args[0], ".scn")
	switch {
	case flags.program != "" && !isScript:
		err = errors.New("--program needs a file and a script, as in: com86 debug --program GAME.COM win.scn")
	case flags.submissions != "" && flags.program == "":
		err = errors.New("--submissions needs a student's name, as in: com86 debug --submissions class.zip --program 'Ann Lee' sum.scn")
	case !isScript:
		spec, err = flags.pc.open(cmd, args)
	case len(args) > 1:
		err = fmt.Errorf("nothing may follow a script, but %q does; flags go before it", args[1])
	default:
		err = flags.pc.prepare(cmd)
	}
	if err != nil || !isScript {
		return nil, spec, err
	}
	if !cmd.Flags().Changed("max-steps") {
		flags.maxSteps = run.ScriptMaxSteps
	}
	if flags.program == "" {
		return flags.pc.OpenScript(cmd.Context(), flags.pc.Find(args[0]))
	}
	submission, err := flags.submission()
	if err != nil {
		return nil, spec, err
	}
	options := batch.Options{Loader: &flags.pc.Loader, Submissions: []marking.Submission{submission}, Marking: flags.submissions != "", IsReport: report.IsOfScripts}
	inputs, spec, err = batch.Open(cmd.Context(), flags.pc.Find(args[0]), options)
	if notes := spec.Program.Notes(); notes != "" {
		note(cmd, notes)
	}
	return inputs, spec, err
}

func (flags *debugFlags) submission() (marking.Submission, error) {
	if flags.submissions == "" {
		return marking.Alone(&flags.pc.Host, flags.program), nil
	}
	class, err := marking.FindSubmissions(&flags.pc.Host, flags.submissions)
	var names []string
	for _, s := range class {
		if names = append(names, s.Name); s.Name == flags.program {
			return s, nil
		}
	}
	return marking.Submission{}, cmp.Or(err, hostfs.Error(flags.submissions, fmt.Errorf("it has no student %q, only %s", flags.program, display.List(names, 20))))
}
