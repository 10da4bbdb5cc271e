// Package source assembles the text of a .ASM: for NASM, MASM, TASM or emu8086.
//
// It reads only through the [fs.FS] that it is given, and has no environment, so
// a stranger's source is safe to build. docs/sources.md has the dialects and the limits.
package source

import (
	"context"
	"fmt"
	"io/fs"
	"regexp"

	"com86/asm/disasm"
	"com86/asm/source/internal/masm"
	"com86/asm/source/internal/nasm"
	"com86/asm/source/internal/object"
	"com86/asm/source/internal/scan"
	"com86/internal/include"
	"com86/scenario"
)

// Options adjust [Assemble]. The zero value works everything out from the source.
type Options struct {
	// Dialect is the only one to read the source in. Prefer is the one to take if it can be read in two.
	Dialect, Prefer Dialect
	// Defines are each NAME or NAME=VALUE.
	Defines []string
	// Include has more folders of the file system in which to look for included files.
	Include []string
	// CodePage gives the bytes for the strings of a Unicode source.
	CodePage scenario.CodePage
}

// Program is an assembled source.
type Program struct {
	// Image is the content of the .COM or the .EXE.
	Image   []byte
	Symbols *disasm.Map
	Dialect Dialect
	// NamesStart says that it tells where the program starts, by END, .STARTUP or ORG, as a module or an include does not.
	NamesStart bool
	Warnings   []Message
	// Files has the paths of the source, of its includes and of the modules that are linked with it.
	Files []string
}

var definable = regexp.MustCompile(`^[A-Za-z_][\w.?@$]*(=[^\n]*)?$`)

// CheckDefine refuses what cannot be one of [Options.Defines].
func CheckDefine(setting string) error {
	if !definable.MatchString(setting) {
		return fmt.Errorf("cannot define %.40q: write NAME or NAME=VALUE, with letters, digits and _ in the name", setting)
	}
	return nil
}

// Assemble builds the source at a path. If that has mistakes, the error is an [*Error] with all of them.
func Assemble(ctx context.Context, fsys fs.FS, name string, options Options) (*Program, error) {
	for _, setting := range options.Defines {
		if err := CheckDefine(setting); err != nil {
			return nil, err
		}
	}
	if _, err := ParseDialect(string(options.Dialect)); err != nil && options.Dialect != "" {
		return nil, err
	}
	j := &job{ctx: ctx, Options: options, files: &scan.Files{Reader: include.Reader{FS: fsys, Main: name, Folders: options.Include}}}
	var err error
	if j.main, err = j.files.Open(name); err != nil {
		return nil, &fs.PathError{Op: "assemble", Path: name, Err: err}
	}
	j.signs = signsOf(j.main)
	chosen := j.choose()
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case chosen.result == nil:
		return nil, &Error{
			Dialect: chosen.dialect, Messages: messages(chosen.Errors, false), Omitted: chosen.Omitted, AsNASM: messages(chosen.otherwise, false),
			NamesStart: chosen.NamesStart, Files: j.files.Paths(),
		}
	}
	return &Program{
		Image: chosen.result.Image, Symbols: chosen.Map(chosen.result), Dialect: chosen.dialect,
		NamesStart: chosen.NamesStart, Warnings: messages(chosen.Warnings, true), Files: j.files.Paths(),
	}, nil
}

// job is one source, which may be read in several dialects.
type job struct {
	Options
	ctx   context.Context
	files *scan.Files
	main  *scan.File
	signs signs
}

// reading is what one dialect makes of a source. Its result is nil if there are errors.
type reading struct {
	*object.Assembly
	dialect Dialect
	result  *object.Result
	// otherwise has NASM's errors, if the source may as well be meant for that.
	otherwise []scan.Message
}

func (j *job) read(dialect Dialect) *reading {
	a := &object.Assembly{Budget: scan.Budget{Context: j.ctx}, Files: j.files, CodePage: j.CodePage, Defines: j.Defines}
	r := &reading{Assembly: a, dialect: dialect}
	switch {
	case dialect == NASM:
		r.result = nasm.Assemble(a, j.main)
	case dialect == MASM && (j.Dialect == MASM || j.signs.tasm):
		r.result = masm.Assemble(a, j.main, masm.TASM)
	default:
		r.result = masm.Assemble(a, j.main, map[Dialect]masm.Dialect{MASM: masm.MASM, Ideal: masm.Ideal, Emu8086: masm.Emu8086}[dialect])
	}
	if r.result != nil && len(r.result.Image) == 0 {
		r.fail(&scan.Line{File: j.main}, "the source has no code")
	}
	return r
}

// fail makes one error the only one.
func (r *reading) fail(line *scan.Line, text string) {
	r.result, r.Errors, r.Omitted = nil, []scan.Message{{Line: line, Text: text}}, 0
}
