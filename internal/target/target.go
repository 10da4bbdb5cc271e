// Package target finds the program that a user names: a file, or a game.
package target

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"com86/asm/disasm"
	"com86/emu"
	"com86/internal/games"
	"com86/scenario"
)

// Program is a program that can be loaded.
type Program struct {
	// Name is a path, or the name of a game.
	Name    string
	IsGame  bool
	Image   []byte
	Symbols *disasm.Map
	// MapError says why a .MAP beside the file was not used.
	MapError error
}

// File reads a program and its map.
func File(path string) (*Program, error) {
	path = scenario.AnyCase(path)
	image, err := emu.ReadProgram(path)
	if err != nil {
		return nil, err
	}
	p := &Program{Name: path, Image: image}
	p.Symbols, p.MapError = emu.ReadMap(path, image)
	return p, nil
}

// Game builds a game.
func Game(game games.Game) (*Program, error) {
	built, err := game.Build()
	if err != nil {
		return nil, err
	}
	return &Program{Name: game.Name, IsGame: true, Image: built.Image, Symbols: built.Symbols}, nil
}

// Find takes name for a game's, unless a file exists at path, where name points.
func Find(name, path string) (*Program, error) {
	game, unknown := games.Find(name)
	if info, err := os.Stat(scenario.AnyCase(path)); unknown == nil && (err != nil || info.IsDir()) {
		return Game(game)
	}
	p, err := File(path)
	if errors.Is(err, fs.ErrNotExist) && filepath.Base(name) == name && filepath.Ext(name) == "" {
		return nil, fmt.Errorf("%w, and %w", err, unknown)
	}
	return p, err
}
