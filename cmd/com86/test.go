package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"com86/internal/batch"
	"com86/internal/display"
	"com86/internal/hostfs"
	"com86/internal/marking"
	"com86/internal/report"
	"com86/internal/result"
	"com86/internal/run"
)

type testFlags struct {
	batch.Options
	pc          machineFlags
	reports     reportFlags
	programs    []string
	submissions string
	trace       bool
	// said holds what need not be said again for each script of a program.
	said map[[2]string]bool
}

func testCommand() *cobra.Command {
	flags := testFlags{said: map[[2]string]bool{}}
	cmd := &cobra.Command{
		Use:   "test SCRIPT|DIR...",
		Short: "Run .scn scripts: inputs for a program, and what it must show",
		Long: `Run .scn scripts. A script is a command to a line, such as:

  program greet.asm
  expect "Name?"
  type "Ada"
  key Enter
  expect "Hello, Ada"
  expect exit 0`,
		Example: `  com86 test examples/greet/greet.scn
  com86 test --dosbox examples/greet
  cd examples/sort
  com86 test tests --program sort.asm --junit results.xml
  com86 test tests --submissions moodle.zip --csv marks.csv --pages pages   # exit code 1: some lose marks`,
		Args: needs("a script or a folder of them"),
		RunE: flags.run,
	}
	flags.pc.addTo(cmd)
	f := cmd.Flags()
	f.StringArrayVar(&flags.programs, "program", nil, "run the scripts against `FILE`, or one student's folder or zip; may be repeated")
	f.StringVar(&flags.submissions, "submissions", "", "mark the class in `PATH`: Moodle's or Canvas's zip, or a folder with an entry for each student")
	f.StringVar(&flags.reports.pages, "pages", "", "write a page for each student into `DIR`")
	f.BoolVar(&flags.Play.DOSBox, "dosbox", false, "run in real DOSBox")
	f.BoolVar(&flags.Play.Update, "update", false, "write the golden files of the scripts that pass with them")
	f.BoolVar(&flags.trace, "trace", false, "print each instruction to standard error")
	f.Uint64Var(&flags.Play.Machine.MaxSteps, "max-steps", run.ScriptMaxSteps, "fail a script after `N` steps; by default fewer with --trace")
	f.DurationVar(&flags.Play.Timeout, "timeout", 30*time.Second, "with --dosbox, fail an input that takes longer")
	flags.pc.addSanitizeTo(cmd)
	flags.reports.addTo(cmd, &flags.pc.Host, report.JUnit, report.CSV, report.Gradescope, report.HTML)
	flags.reports.addCoverage()
	return cmd
}

func (flags *testFlags) run(cmd *cobra.Command, paths []string) error {
	if err := cmp.Or(
		refuseTogether(cmd, "dosbox", needsInterpreter, "sanitize", "trace", "coverage"),
		refuseTogether(cmd, "submissions", "both say which programs to run", "program"),
		refuseTogether(cmd, "update", "a student's output would become the right answer", "submissions", "csv", "gradescope", "pages"),
		flags.prepare(cmd),
	); err != nil {
		return err
	}
	scripts, err := flags.findScripts(paths)
	if err != nil {
		return err
	}
	traced := bufio.NewWriter(cmd.ErrOrStderr())
	if flags.trace {
		flags.Play.Machine.Trace = traced
	}
	loaded, err := batch.Load(cmd.Context(), scripts, flags.Options)
	if err != nil {
		return err
	}
	if err := cmp.Or(flags.reports.check(loaded.Covered()...), flags.checkPages()); err != nil {
		return err
	}
	passed := 0
	outcome, err := loaded.Run(cmd.Context(), func(r result.Result) {
		if flags.print(cmd, r); r.Status == result.Passed {
			passed++
		}
	})
	if outcome == nil {
		return err
	}
	for _, covered := range outcome.Coverage {
		flags.reports.print(display.Name(fmt.Sprintf("coverage of %s: %v", covered.Program, covered.Coverage)) + "\n")
	}
	flags.reports.print(fmt.Sprintf("%d passed, %d failed\n", passed, len(outcome.Results)-passed))
	if flags.Marking {
		flags.reports.print("\n" + report.Table(outcome.Marks))
	}
	return withVerdict(errors.Join(err, traced.Flush()), flags.reports.finish(outcome, false))
}

// prepare checks the flags, before anything runs, and turns them into the batch's options.
func (flags *testFlags) prepare(cmd *cobra.Command) (err error) {
	if err := flags.pc.prepare(cmd); err != nil {
		return err
	}
	flags.Loader, flags.pc.Update, flags.Play.Screens = &flags.pc.Loader, flags.Play.Update, flags.reports.screens()
	flags.DebugFlags = debugFlagsOf(cmd, append([]string{"drive", "env", "machine", "sanitize", "max-steps"}, sourceFlags...)...)
	gradescope := flags.reports.path(report.Gradescope) != ""
	flags.Marking = flags.submissions != "" || gradescope || flags.reports.path(report.CSV) != "" || flags.reports.pages != ""
	flags.reports.areMarks, flags.IsReport = flags.Marking, report.IsOfScripts
	flags.Coverage = flags.reports.coverage != ""
	if flags.trace && !cmd.Flags().Changed("max-steps") {
		flags.Play.Machine.MaxSteps = traceMaxSteps
	}
	for _, path := range flags.programs {
		flags.Submissions = append(flags.Submissions, marking.Alone(&flags.pc.Host, path))
	}
	if flags.submissions != "" {
		flags.Submissions, err = marking.FindSubmissions(&flags.pc.Host, flags.submissions, flags.reports.files()...)
	}
	switch count := len(flags.Submissions); {
	case flags.Play.Update && count > 1:
		return errors.New("--update takes its golden screens from one program; give at most one --program")
	case gradescope && count > 1:
		return fmt.Errorf("--gradescope is for one submission, but there are %d; name its file or folder with --program", count)
	}
	return err
}

// findScripts leaves out any that a student has handed in.
func (flags *testFlags) findScripts(paths []string) ([]string, error) {
	var students []string
	for _, s := range flags.Submissions {
		students = append(students, s.Paths()...)
	}
	if flags.submissions != "" {
		students = append(students, flags.submissions)
	}
	for _, path := range paths {
		if flags.submissions != "" && hostfs.IsWithin(flags.pc.Find(path), flags.submissions) {
			return nil, hostfs.Error(path, errors.New("scripts below --submissions are never used, since students could have written them; keep yours outside"))
		}
	}
	return flags.pc.FindScriptsOutside(students, paths...)
}

func (flags *testFlags) checkPages() error {
	switch pages := flags.reports.pages; {
	case pages == "":
		return nil
	case len(flags.Submissions) == 0:
		return errors.New("--pages needs --submissions or --program; for the scripts' own program there is --html")
	case flags.submissions != "" && hostfs.IsWithin(pages, flags.submissions):
		return errors.New("--pages lies in --submissions, where it would be taken for a student's; choose a folder outside")
	}
	var students []string
	for _, s := range flags.Submissions {
		students = append(students, s.Name)
	}
	return flags.reports.checkPages(students)
}

func (flags *testFlags) print(cmd *cobra.Command, r result.Result) {
	isNews := func(text string) bool {
		key := [2]string{r.Program, text}
		defer func() { flags.said[key] = true }()
		return text != "" && !flags.said[key]
	}
	if isNews(r.Warnings) {
		cmd.PrintErr(report.Quoted("com86: " + display.Name(r.Program) + ": " + r.Warnings))
	}
	if r.Status == result.Broken && !isNews(r.Problem) {
		r.Problem = "  as above"
	}
	if text := report.Script(r, len(flags.Submissions) > 0); r.BadInput {
		cmd.PrintErr(text)
	} else {
		flags.reports.print(text)
	}
}
