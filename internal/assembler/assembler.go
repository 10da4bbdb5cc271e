// Package assembler builds a program from a .ASM, and reads from the assembler's
// listing which line made which bytes. NASM runs on the host; MASM and TASM run
// on a [DOS] that the caller provides.
package assembler

import (
	"strings"

	"com86/asm/disasm"
	"com86/internal/display"
	"com86/internal/hostfs"
)

const (
	// maxSourceSize is the limit for a source together with its includes, in bytes.
	maxSourceSize = 16 << 20
	maxImageSize  = 16 << 20
	// maxMessages is how much of what an assembler says is kept, in bytes.
	maxMessages = 16 << 10
	// comOrigin is the address of a .COM's first byte.
	comOrigin = 0x100
	noCode    = "the source has no code"
)

// Built is an assembled program.
type Built struct {
	Image []byte
	// Symbols is nil if the listing could not be read, and MapError then says why.
	Symbols  *disasm.Map
	MapError error
	// Warnings is what the assembler had to say.
	Warnings string
	// Includes are the paths of the other files that the source reads.
	Includes []string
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
