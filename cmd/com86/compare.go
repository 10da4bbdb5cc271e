package main

import (
	"errors"
	"fmt"
	"strings"

	"com86/internal/hostfs"
	"com86/internal/result"
	"com86/internal/run"

	"github.com/spf13/cobra"
)

func compareCommand() *cobra.Command {
	var flags searchFlags
	cmd := &cobra.Command{
		Use:   "compare OLD NEW... [-- ARG...]",
		Short: "Search for an input on which a program behaves differently from another",
		Long: `Search for an input on which each NEW behaves differently from OLD.

` + searchExitCodes,
		Example: `  cd examples/shrink
  com86 compare hex.asm smaller.asm
  com86 compare hex.asm too-small.asm       # exit code 1, with the key that differs
  com86 compare --machine ibm smaller.asm   # exit code 1: what works only in DOSBox
  cd ../homework
  com86 compare table.asm submissions/correct/TABLE.ASM --input "{0..99}\n" --judge numbers`,
		RunE: flags.compare,
	}
	flags.addTo(cmd)
	cmd.Flags().StringVar(&flags.Judge, "judge", "all", "`WHAT` to compare: all; screen (only what can be seen); output (printed text, files and exit code); or numbers (only those printed)")
	return cmd
}

func (flags *searchFlags) compare(cmd *cobra.Command, args []string) error {
	names, tail, err := flags.parse(cmd, args)
	if err != nil {
		return err
	}
	withItself := len(names) == 1 && flags.pc.Base.Setup.IBM
	if len(names) < 2 && !withItself {
		return errors.New("compare needs two programs or more, or one with --machine ibm; see `com86 compare --help`")
	}
	specs, errs := make([]run.Spec, len(names)), make([]error, len(names))
	for i, name := range names {
		// Of several answers, a broken one must not keep the others from being judged.
		if specs[i], errs[i] = flags.pc.Open(cmd.Context(), name, tail); errs[i] != nil && (i == 0 || len(names) == 2) {
			return errs[i]
		}
	}
	if err := flags.reports.check(); err != nil {
		return err
	}
	if withItself {
		usual := specs[0]
		usual.Setup.IBM = false
		err = flags.search(cmd, names[0], "itself on the default machine", usual, specs[0])
	}
	for i := 1; i < len(names) && err == nil; i++ {
		if len(names) > 2 {
			flags.ScriptName = fmt.Sprintf("%d-%s", i, strings.ToLower(hostfs.Stem(names[i])))
		}
		if errs[i] == nil {
			err = flags.search(cmd, names[i], names[0], specs[0], specs[i])
			continue
		}
		note(cmd, errs[i].Error())
		broken := result.Unusable(errs[i], true)
		broken.Program = names[i]
		flags.outcome.Results = append(flags.outcome.Results, broken)
	}
	if err != nil {
		return err
	}
	return flags.finish()
}
