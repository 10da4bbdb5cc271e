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
	builds, _ := l.programs.get(path, func() (*cache[Program], error) { return new(cache[Program]), nil })
	return builds.get(fmt.Sprintf("%q %q %q %q %v %q", b.Dialect, b.Prefer, b.Defines, b.Include, b.CodePage, b.Submission), func() (Program, error) {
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

// Release frees the memory of a program that will not be asked for again.
func (l *Loader) Release(path string) { l.programs.Delete(path) }

func (l *Loader) file(ctx context.Context, path string, b Build) (p Program, err error) {
	switch {
	case b.Submission != "" && !hostfs.IsWithin(path, b.Submission):
		err = hostfs.Error(path, errors.New("it is a link to a file that is not part of this submission"))
	case assembler.IsSource(path):
		p, err = l.build(ctx, path, b)
	default:
		p, err = l.binary(path, b.Submission)
	}
	if err != nil {
		return Program{}, err
	}
	p.Symbols.InferLayout(p.Image)
	return p, hostfs.Error(path, emu.Check(p.Image))
}

// Binary reads any file as it is, with the .MAP beside it if that has been made for it.
func (l *Loader) Binary(path string) (Program, error) { return l.binary(path, "") }

func (l *Loader) binary(path, submission string) (p Program, err error) {
	p.Name = path
	if p.Image, err = l.ReadFile(path, emu.MaxFileSize); err != nil {
		return p, err
	}
	mapPath := l.Find(strings.TrimSuffix(path, filepath.Ext(path)) + ".MAP")
	if hostfs.IsFolder(submission) && !hostfs.IsWithin(mapPath, submission) { // a link, whose text an error would show
		return p, nil
	}
	data, err := l.ReadFile(mapPath, emu.MaxFileSize)
	if err != nil {
		if !errors.Is(err, fs.ErrNotExist) {
			p.MapError = err
		}
		return p, nil
	}
	symbols, err := disasm.ParseMap(text.Decode(data))
	if err == nil && !symbols.Describes(p.Image) {
		err = fmt.Errorf("it was made for another build of %s", filepath.Base(path))
	}
	if p.MapError = hostfs.Error(mapPath, err); err == nil {
		p.Symbols = symbols
	}
	return p, nil
}
