// Package games joins each 8086 program to its reference engine, and to a
// description of its screen that is written apart from the program's own.
package games

import (
	"context"
	"fmt"
	"strings"

	"com86/asm"
	"com86/conform"
	"com86/emit/casual"
	"com86/emit/duel"
	"com86/emit/slide"
	"com86/emit/tictac"
	"com86/internal/run"
)

// Game is one of the programs that com86 builds.
type Game struct {
	Name string
	// Build assembles the game.
	Build func() (*asm.Program, error)
	// Verify checks a binary against its rules.
	Verify func(context.Context, conform.Program, conform.VerifyOptions) (*conform.Proof, error)
}

// All lists the games.
func All() []Game {
	return []Game{
		{Name: "tictac", Build: tictac.Build, Verify: verifyTictac},
		{Name: "casual", Build: casual.Build, Verify: verifyCasual},
		{Name: "duel", Build: duel.Build, Verify: verifyDuel},
		{Name: "slide", Build: slide.Build, Verify: verifySlide},
	}
}

// Find looks a game up by its name, in any letter case.
func Find(name string) (Game, error) {
	var names []string
	for _, game := range All() {
		if strings.EqualFold(game.Name, name) {
			return game, nil
		}
		names = append(names, game.Name)
	}
	return Game{}, fmt.Errorf("unknown game %q; the games are %s", name, strings.Join(names, ", "))
}

// FileName is the name of one of the game's files.
func (g Game) FileName(extension string) string { return strings.ToUpper(g.Name) + extension }

// Program assembles a game, as the loader wants it.
func Program(name string) (run.Program, error) {
	game, err := Find(name)
	if err != nil {
		return run.Program{}, err
	}
	program, _, err := game.Load()
	return program, err
}

// Load assembles the game to be run. The build has its listing.
func (g Game) Load() (program run.Program, built *asm.Program, err error) {
	if built, err = g.Build(); err == nil {
		program, err = run.Assembled(g.Name, built)
	}
	program.IsGame = true
	return program, built, err
}
