package main

import (
	"github.com/spf13/cobra"

	"com86/asm/disasm"
	"com86/internal/games"
	"com86/internal/run"
)

func disasmCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "disasm FILE",
		Short: "Print NASM source that assembles back to the same bytes",
		Long:  "Print NASM source that assembles back to the same bytes, for any file or game.\nA .MAP beside the file supplies the labels.",
		Example: `  com86 disasm tictac
  com86 disasm duel > duel.asm && com86 build duel.asm -o out`,
		Args: cobra.MatchAll(needs("a file"), cobra.MaximumNArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			var loader run.Loader
			program, err := loader.Binary(loader.Find(args[0]))
			if err != nil {
				game, unknown := games.Program(args[0])
				if unknown != nil {
					return err
				}
				program = game
			}
			if notes := program.Notes(); notes != "" {
				note(cmd, notes)
			}
			return disasm.WriteSource(cmd.OutOrStdout(), program.Image, program.Symbols)
		},
	}
}
