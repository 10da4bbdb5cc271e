package run

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"slices"

	"com86/asm/source"
	"com86/emu"
	"com86/internal/assembler"
	"com86/internal/hostfs"
	"com86/internal/script"
	"com86/scenario"
)

// HostNASM is the value of [Loader.Assembler] for the NASM on PATH.
const HostNASM = "nasm"

// Build says how a source becomes a program.
type Build struct {
	script.Source
	CodePage scenario.CodePage
	// Prefer is the dialect for a source that builds in two.
	Prefer source.Dialect
	// Submission, if set, is a student's file or folder. The source then reads only that and
	// the folders to include, and of those nothing that IsSecret.
	Submission string
	IsSecret   func(path string) bool
}

// Build is for the user's own source.
func (s Spec) Build() Build { return Build{Source: s.Source, CodePage: s.Setup.CodePage} }

func (l *Loader) job(path string, b Build) assembler.Job {
	view := &hostfs.View{Host: &l.Host, Own: b.Submission, Shared: b.Include, IsSecret: b.IsSecret}
	searched := b.Include
	if b.Submission == "" {
		searched = slices.Concat(b.Include, []string{"."})
		view.Own, view.Shared, view.AnySource = filepath.Dir(path), searched, true
	}
	options := source.Options{Dialect: b.Dialect, Prefer: b.Prefer, Defines: b.Defines, CodePage: b.CodePage}
	for _, folder := range searched {
		options.Include = append(options.Include, hostfs.FSPath(folder))
	}
	return assembler.Job{Path: path, FS: view, Options: options}
}

// Parts is [assembler.Parts].
func (l *Loader) Parts(ctx context.Context, path string, b Build) []string {
	return assembler.Parts(ctx, l.job(path, b))
}

func (l *Loader) toolchain() (*assembler.Toolchain, error) {
	return l.tools.get(l.Assembler, func() (*assembler.Toolchain, error) { return assembler.NewToolchain(&l.Host, l.Assembler, runTool) })
}

// ErrHostNASM is the error for marking with [HostNASM].
var ErrHostNASM = errors.New("--assembler nasm cannot build a submission, since NASM lets a source read any of your files; leave it out")

func (l *Loader) build(ctx context.Context, path string, b Build) (Program, error) {
	assemble := assembler.BuiltIn
	switch {
	case l.Assembler == HostNASM && b.Submission != "":
		return Program{}, ErrHostNASM
	case l.Assembler == HostNASM:
		assemble = assembler.NASM
	case l.Assembler != "":
		tools, err := l.toolchain()
		if err != nil {
			return Program{}, err
		}
		assemble = tools.Build
	}
	built, err := assemble(ctx, l.job(path, b))
	if err != nil {
		return Program{}, err
	}
	return Program{
		Name: path, Image: built.Image, Symbols: built.Symbols, MapError: built.MapError,
		Warnings: built.Warnings, Dialect: built.Dialect, Needs186: built.Needs186,
	}, nil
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
