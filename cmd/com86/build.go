package main

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"com86/internal/assembler"
	"com86/internal/buildfiles"
	"com86/internal/display"
	"com86/internal/games"
	"com86/internal/hostfs"
	"com86/internal/run"
)

func buildCommand() *cobra.Command {
	var dir string
	var pc machineFlags
	cmd := &cobra.Command{
		Use:     "build [GAME|FILE.ASM...]",
		Short:   "Write each game's or source's program, listing and symbol map",
		Example: "  com86 build\n  com86 build tictac -o dist\n  com86 build examples/greet/greet.asm",
		RunE: func(cmd *cobra.Command, names []string) error {
			if err := pc.prepare(cmd); err != nil {
				return err
			}
			programs, err := buildAll(cmd.Context(), &pc.Loader, names, dir)
			if err != nil {
				return err
			}
			var sizes strings.Builder
			for _, files := range programs {
				program := files[slices.IndexFunc(files, func(o hostfs.Output) bool { return hostfs.HasExtension(o.Path, ".com", ".exe") })]
				fmt.Fprintf(&sizes, "%-*s %5d bytes\n", len(dir)+len("/TICTAC.COM"), display.Text(program.Path), len(program.Data))
			}
			if _, err := pc.Write(slices.Concat(programs...)...); err != nil {
				return err
			}
			_, err = fmt.Fprint(cmd.OutOrStdout(), &sizes)
			return err
		},
	}
	cmd.Flags().StringVarP(&dir, "output", "o", "build", "write into `DIR`")
	pc.addSourceTo(cmd)
	addForce(cmd, &pc.Host)
	return cmd
}

// buildAll gives the files of each game and each source.
func buildAll(ctx context.Context, loader *run.Loader, names []string, dir string) (programs [][]hostfs.Output, err error) {
	gameNames := slices.DeleteFunc(slices.Clone(names), assembler.IsSource)
	if len(gameNames) > 0 || len(names) == 0 {
		chosen, err := chooseGames(gameNames)
		if err != nil {
			return nil, fmt.Errorf("%w; a source's name ends in .ASM", err)
		}
		for _, game := range chosen {
			built, err := game.Build()
			if err != nil {
				return nil, err
			}
			programs = append(programs, buildfiles.Outputs(filepath.Join(dir, game.FileName("")), built))
		}
	}
	for _, name := range names {
		if !assembler.IsSource(name) {
			continue
		}
		spec, err := loader.Open(ctx, name, nil)
		if err != nil {
			return nil, err
		}
		p := spec.Program
		programs = append(programs, buildfiles.OfSource(filepath.Join(dir, strings.ToUpper(hostfs.Stem(name))), p.Image, p.Symbols))
	}
	return programs, nil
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
