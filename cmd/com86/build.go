package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"com86/internal/buildfiles"
	"com86/internal/display"
	"com86/internal/games"
	"com86/internal/hostfs"
)

func buildCommand() *cobra.Command {
	var dir string
	var host hostfs.Host
	cmd := &cobra.Command{
		Use:     "build [GAME...]",
		Short:   "Write each game's .COM, listing, symbol map and NASM source",
		Example: "  com86 build\n  com86 build tictac -o dist",
		RunE: func(cmd *cobra.Command, names []string) error {
			chosen, err := chooseGames(names)
			if err != nil {
				return err
			}
			var files []hostfs.Output
			var sizes strings.Builder
			for _, game := range chosen {
				built, err := game.Build()
				if err != nil {
					return err
				}
				stem := filepath.Join(dir, game.FileName(""))
				files = append(files, buildfiles.Outputs(stem, built)...)
				fmt.Fprintf(&sizes, "%-*s %5d bytes\n", len(dir)+len("/TICTAC.COM"), display.Text(stem+".COM"), len(built.Image))
			}
			if _, err := host.Write(files...); err != nil {
				return err
			}
			_, err = fmt.Fprint(cmd.OutOrStdout(), &sizes)
			return err
		},
	}
	cmd.Flags().StringVarP(&dir, "output", "o", "build", "write into `DIR`")
	addForce(cmd, &host)
	return cmd
}

// chooseGames takes no names to mean all.
func chooseGames(names []string) (chosen []games.Game, err error) {
	if len(names) == 0 {
		return games.All(), nil
	}
	for _, name := range names {
		game, err := games.Find(name)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(chosen, func(g games.Game) bool { return g.Name == game.Name }) {
			chosen = append(chosen, game)
		}
	}
	return chosen, nil
}
