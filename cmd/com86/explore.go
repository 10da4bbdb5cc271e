package main

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"
)

func exploreCommand() *cobra.Command {
	var flags searchFlags
	cmd := &cobra.Command{
		Use:   "explore FILE [-- ARG...]",
		Short: "Search for inputs that crash a program, hang it, or trip the sanitizer",
		Long: `Search for inputs that crash a program, hang it, or trip the sanitizer.

` + searchExitCodes,
		Example: `  com86 explore examples/shrink/hex.asm
  com86 explore tictac --keys "1-9 n Esc" --no-clicks --scripts tests
  com86 explore examples/greet/greet.asm --input "{text 20}\n" --max-inputs 5000 --sample`,
		RunE: flags.explore,
	}
	flags.addTo(cmd)
	cmd.Flags().StringSliceVar(&flags.allow, "allow", nil, "a `KIND` of finding that is intended: crash, hang or sanitizer; may be repeated")
	return cmd
}

func (flags *searchFlags) explore(cmd *cobra.Command, args []string) error {
	names, tail, err := flags.parse(cmd, args)
	if err != nil {
		return err
	}
	if len(names) != 1 {
		return errors.New("explore needs one program, and takes its arguments after --; see `com86 explore --help`")
	}
	spec, err := flags.pc.Open(cmd.Context(), names[0], tail)
	if err := cmp.Or(err, flags.reports.check()); err != nil {
		return err
	}
	flags.Suite = flags.scripts != ""
	if err := flags.search(cmd, names[0], "", spec); err != nil {
		return err
	}
	return flags.finish()
}
