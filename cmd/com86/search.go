package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"com86/conform"
	"com86/internal/hostfs"
	"com86/internal/report"
	"com86/internal/result"
	"com86/internal/run"
	"com86/internal/script"
	"com86/internal/searches"
)

const searchExitCodes = `The exit code is 0 for a proof, 1 if the search found something,
2 for bad usage or input, and 3 if it found nothing but that is no proof.`

// searchFlags are those of compare and explore.
type searchFlags struct {
	conform.SearchOptions
	pc            machineFlags
	reports       reportFlags
	keys, scripts string
	allow         []string
	sample        bool

	outcome result.Outcome
	saveErr error
}

func (flags *searchFlags) addTo(cmd *cobra.Command) {
	flags.pc.addTo(cmd)
	flags.pc.addCPUTo(cmd)
	flags.reports.addTo(cmd, &flags.pc.Host, report.HTML)
	flags.reports.addVerbose()
	f := cmd.Flags()
	f.StringVar(&flags.keys, "keys", "", "press only these `KEYS`, as in \"1-9 n Esc\"")
	f.BoolVar(&flags.NoClicks, "no-clicks", false, "do not click, even if the program uses the mouse")
	f.StringVar(&flags.Input, "input", "", "type only this `TEMPLATE`: text with holes such as {0..65535}, {red|green} and {text 20}; \\n is Enter")
	f.IntVar(&flags.MaxInputs, "max-inputs", conform.DefaultMaxInputs, "give at most `N` keys, clicks and waits")
	f.BoolVar(&flags.sample, "sample", false, "exit with 0 if nothing is found, even without a proof")
	f.StringVar(&flags.scripts, "scripts", "", "write what was found as scripts into `DIR`")
}

// parse checks the flags, and parts the programs' names from their arguments.
func (flags *searchFlags) parse(cmd *cobra.Command, args []string) (names, tail []string, err error) {
	if flags.keys != "" {
		if flags.Keys, err = script.ParseKeys(flags.keys); err != nil {
			return nil, nil, fmt.Errorf("--keys: %w", err)
		}
	}
	if flags.scripts != "" {
		if err := hostfs.CheckFolder(flags.scripts); err != nil {
			return nil, nil, fmt.Errorf("cannot write scripts to %w", err)
		}
	}
	for _, kind := range flags.allow {
		flags.Allow = append(flags.Allow, result.Kind(kind))
	}
	count := cmd.ArgsLenAtDash()
	if count < 0 {
		count = len(args)
	}
	flags.outcome.Command = cmd.Name()
	return args[:count], args[count:], cmp.Or(flags.Validate(), flags.pc.prepare(cmd))
}

// search runs one search, and prints its result. The old program's name is empty for explore.
func (flags *searchFlags) search(cmd *cobra.Command, name, old string, specs ...run.Spec) error {
	line := newProgressLine(cmd.ErrOrStderr())
	flags.Progress = line.counter(name)
	options := searches.Options{Host: &flags.pc.Host, Folder: flags.scripts, Screens: flags.reports.screens(), DebugFlags: debugFlagsOf(cmd, "assembler")}
	r, err := options.Search(cmd.Context(), flags.SearchOptions, specs...)
	line.clear()
	if r.Search == nil || cmd.Context().Err() != nil {
		return err
	}
	r.Program, r.Search.Old, r.Search.Judge = name, old, flags.Judge
	flags.saveErr = errors.Join(flags.saveErr, err)
	flags.outcome.Results = append(flags.outcome.Results, r)
	flags.reports.print(report.Search(r, flags.reports.verbose))
	return nil
}

func (flags *searchFlags) finish() error {
	return withVerdict(flags.saveErr, flags.reports.finish(&flags.outcome, flags.sample))
}
