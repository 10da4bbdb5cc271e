package run

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"strings"

	"com86/asm/disasm"
	"com86/emu"
	"com86/internal/assembler"
	"com86/internal/hostfs"
	"com86/scenario"
)

// Program loads what a name stands for: the file at path, where the name points, or else a game.
// Each is read or built once.
func (l *Loader) Program(ctx context.Context, name, path string) (Program, error) {
	return l.programs.get(path, func() (Program, error) {
		p, err := l.file(ctx, path)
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

func (l *Loader) file(ctx context.Context, path string) (p Program, err error) {
	if assembler.IsSource(path) {
		p, err = l.build(ctx, path)
	} else {
		p, err = l.Binary(path)
	}
	if err != nil {
		return Program{}, err
	}
	return p, hostfs.Error(path, emu.Check(p.Image))
}

// Binary reads any file as it is, with the .MAP beside it if that has been made for it.
func (l *Loader) Binary(path string) (p Program, err error) {
	p.Name = path
	if p.Image, err = l.ReadFile(path, emu.MaxFileSize); err != nil {
		return p, err
	}
	mapPath := l.Find(strings.TrimSuffix(path, filepath.Ext(path)) + ".MAP")
	data, err := l.ReadFile(mapPath, emu.MaxFileSize)
	if err != nil {
		if !errors.Is(err, fs.ErrNotExist) {
			p.MapError = err
		}
		return p, nil
	}
	symbols, err := disasm.ParseMap(hostfs.Decode(data))
	if err == nil && !symbols.Describes(p.Image) {
		err = fmt.Errorf("it was made for another build of %s", filepath.Base(path))
	}
	if p.MapError = hostfs.Error(mapPath, err); err == nil {
		p.Symbols = symbols
	}
	return p, nil
}

func (l *Loader) toolchain() (*assembler.Toolchain, error) {
	return l.tools.get(l.Assembler, func() (*assembler.Toolchain, error) { return assembler.NewToolchain(&l.Host, l.Assembler, runTool) })
}

func (l *Loader) build(ctx context.Context, path string) (Program, error) {
	assemble := assembler.NASM
	if l.Assembler != "" {
		tools, err := l.toolchain()
		if err != nil {
			return Program{}, err
		}
		assemble = tools.Build
	}
	built, err := assemble(ctx, &l.Host, path)
	if err != nil {
		return Program{}, err
	}
	return Program{Name: path, Image: built.Image, Symbols: built.Symbols, MapError: built.MapError, Warnings: built.Warnings, Includes: built.Includes}, nil
}

// toolMaxSteps is the step budget of a DOS assembler or linker.
const toolMaxSteps = 1_000_000_000

// runTool is an [assembler.DOS].
func runTool(ctx context.Context, tool scenario.File, tail string, drive []scenario.File, output io.Writer) (int, []scenario.File, error) {
	options := emu.Options{Name: tool.Path, Args: []string{tail}, Drive: drive, Stdout: output, Stderr: output, MaxSteps: toolMaxSteps}
	options.CPU = "186" // some tools try its instructions to learn the processor
	machine, err := emu.New(ctx, tool.Data, options)
	if err != nil {
		return 0, nil, err
	}
	defer machine.Recycle()
	for machine.State() != scenario.Exited {
		if machine.State() != scenario.Busy {
			return 0, nil, errors.New("it waits for input")
		}
		if err := machine.Send(scenario.Resume()); err != nil {
			return 0, nil, err
		}
	}
	return machine.Observe().ExitCode, machine.ChangedFiles(), nil
}
