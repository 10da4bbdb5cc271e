package run

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"com86/asm/disasm"
	"com86/emu"
	"com86/internal/assembler"
	"com86/internal/hostfs"
	"com86/internal/text"
)

// Program loads what a name stands for: the file at path, where the name points, or else a game.
// Each is read or built once.
func (l *Loader) Program(ctx context.Context, name, path string, b Build) (Program, error) {
	return l.programs.get(path+"\x00"+b.key(), func() (Program, error) {
		p, err := l.file(ctx, path, b)
		if err == nil || l.Game == nil || hostfs.IsFile(path) || filepath.Base(name) != name || filepath.Ext(name) != "" {
			return p, err
		}
		game, unknown := l.Game(name)
		if unknown != nil {
			return p, fmt.Errorf("%w, and %w", err, unknown)
		}
		return game, nil
	})
}

func (l *Loader) file(ctx context.Context, path string, b Build) (p Program, err error) {
	if assembler.IsSource(path) {
		p, err = l.build(ctx, l.job(path, b))
	} else {
		p, err = l.Binary(path)
	}
	if err != nil {
		return Program{}, err
	}
	return p.checked()
}

// checked is the last step in loading a program.
func (p Program) checked() (Program, error) {
	p.Symbols.InferLayout(p.Image)
	return p, hostfs.Error(p.Name, emu.Check(p.Image))
}

// Binary reads any file as it is, with the .MAP beside it if that has been made for it.
func (l *Loader) Binary(path string) (p Program, err error) {
	p.Name = path
	if p.Image, err = l.ReadFile(path, emu.MaxFileSize); err != nil {
		return p, err
	}
	mapPath := l.Find(strings.TrimSuffix(path, filepath.Ext(path)) + ".MAP")
	data, err := l.ReadFile(mapPath, emu.MaxFileSize)
	return p.withMap(mapPath, data, err), nil
}

// withMap takes what has come of reading a binary's map.
func (p Program) withMap(mapPath string, data []byte, err error) Program {
	if err != nil {
		if !errors.Is(err, fs.ErrNotExist) {
			p.MapError = err
		}
		return p
	}
	symbols, err := disasm.ParseMap(text.Decode(data))
	if err == nil && !symbols.Describes(p.Image) {
		err = fmt.Errorf("it was made for another build of %s", filepath.Base(p.Name))
	}
	if p.MapError = hostfs.Error(mapPath, err); err == nil {
		p.Symbols = symbols
	}
	return p
}
