// Package assembler builds a program from a .ASM: with com86's own assembler, with the
// host's NASM, or with MASM or TASM on a [DOS] that the caller provides. For the last
// two it reads from the tool's listing which line made which bytes.
package assembler

import (
	"context"
	"errors"
	"io/fs"
	"strings"

	"com86/asm/disasm"
	"com86/asm/source"
	"com86/internal/display"
	"com86/internal/hostfs"
	"com86/internal/include"
	"com86/internal/text"
)

const (
	maxImageSize = 16 << 20
	// maxMessages is how much of what another assembler says is kept, in bytes.
	maxMessages = 16 << 10
	// comOrigin is the address of a .COM's first byte.
	comOrigin = 0x100
	noCode    = "the source has no code"
)

// Job is a source to build.
type Job struct {
	// Path is as the user knows it. FS is all that the source can read, by the names of [hostfs.FSPath], and Main its own name there.
	Path, Main string
	FS         fs.FS
	source.Options
}

// Built is an assembled program.
type Built struct {
	Image []byte
	// Symbols is nil if the listing could not be read, and MapError then says why.
	Symbols  *disasm.Map
	MapError error
	// Warnings is what the assembler had to say.
	Warnings string
	// Dialect is known only to com86's own assembler.
	Dialect source.Dialect
}

// Error is a source that does not assemble or link.
type Error struct {
	Path   string
	Reason string
	// Messages are the assembler's own.
	Messages string
}

func (e *Error) Error() string {
	text := display.Name(e.Path) + ": " + e.Reason
	for line := range strings.Lines(e.Messages) {
		text += "\n  " + strings.TrimSuffix(line, "\n")
	}
	return text
}

// IsSource reports whether a path names an assembly source.
func IsSource(path string) bool { return hostfs.HasExtension(path, ".asm") }

// BuiltIn builds with com86's own assembler.
func BuiltIn(ctx context.Context, job Job) (*Built, error) {
	p, err := source.Assemble(ctx, job.FS, job.Main, job.Options)
	if mistakes, ok := errors.AsType[*source.Error](err); ok {
		return nil, &Error{job.Path, "it does not assemble", mistakes.Error()}
	} else if err != nil {
		return nil, hostfs.Error(job.Path, err)
	}
	return &Built{Image: p.Image, Symbols: p.Symbols, Warnings: source.Format(p.Warnings), Dialect: p.Dialect}, nil
}

// Outline is what a source turns out to be.
type Outline struct {
	// Symbols is nil unless it builds.
	Symbols *disasm.Map
	// NamesStart is as for a [source.Program]. IsEmpty is for one with no code.
	NamesStart, IsEmpty bool
	// Parts are the other files that it includes or is linked with, whether it builds or not.
	Parts []string
}

// OutlineOf builds with com86's own assembler.
func OutlineOf(ctx context.Context, job Job) Outline {
	p, err := source.Assemble(ctx, job.FS, job.Main, job.Options)
	if mistakes, ok := errors.AsType[*source.Error](err); ok {
		return Outline{NamesStart: mistakes.NamesStart, IsEmpty: mistakes.Messages[0].Text == noCode, Parts: mistakes.Files[1:]}
	} else if err != nil {
		return Outline{}
	}
	return Outline{Symbols: p.Symbols, NamesStart: p.NamesStart, Parts: p.Files[1:]}
}

// reader reads a source and its includes for another assembler.
type reader struct {
	include.Reader
	job Job
}

func newReader(job Job) reader {
	return reader{include.Reader{FS: job.FS, Main: job.Main, Folders: job.Include}, job}
}

func (r *reader) text(path string) (string, error) {
	data, err := r.Read(path)
	return text.Decode(data), hostfs.Error(r.job.Path, err)
}

// messages keeps the start of what a tool prints.
type messages struct {
	text []byte
	cut  bool
}

func (m *messages) Write(data []byte) (int, error) {
	room := maxMessages - len(m.text)
	m.text = append(m.text, data[:min(room, len(data))]...)
	m.cut = m.cut || len(data) > room
	return len(data), nil
}

func (m *messages) String() string {
	text := strings.TrimSpace(strings.ReplaceAll(string(m.text), "\r", ""))
	if m.cut {
		text += "\n(and more)"
	}
	return display.Text(text)
}
