// Package scan has what the dialects share before any byte is made: lines, tokens, messages and limits.
package scan

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"com86/internal/include"
	"com86/internal/text"
)

// File is a source or an include.
type File struct {
	// Name is how messages call it, and Path where it is in the file system.
	Name, Path string
	Lines      []*Line
	// Raw says that it is not Unicode, so that the bytes of its strings stay as they are.
	Raw bool
}

// Line is a line of a file, or what a macro has made of one.
type Line struct {
	File   *File
	Number int
	Text   string
	// Caller is the line that has called the Macro, if this one comes from it.
	Caller *Line
	Macro  string
}

// Origin is the line that is blamed for this one: itself, or the outermost call of a macro.
func (l *Line) Origin() *Line {
	for l.Caller != nil {
		l = l.Caller
	}
	return l
}

// With is the same line with another text.
func (l *Line) With(text string) *Line {
	changed := *l
	changed.Text = text
	return &changed
}

// CalledBy is a line of a macro's body as part of one call.
func (l *Line) CalledBy(caller *Line, macro string) *Line {
	return &Line{File: l.File, Number: l.Number, Text: l.Text, Caller: caller, Macro: macro}
}

// Place is the file's name and the line's number.
func (l *Line) Place() string { return fmt.Sprintf("%s:%d", l.File.Name, l.Number) }

// Files reads each file of a program once.
type Files struct {
	include.Reader
	read  map[string]*File
	lines int
}

// NewFile splits a text into lines.
func NewFile(name, path, content string) *File {
	f := &File{Name: name, Path: path, Raw: !utf8.ValidString(content)}
	lines := make([]Line, strings.Count(content, "\n")+1)
	for text := range strings.Lines(content) {
		line := &lines[len(f.Lines)]
		*line = Line{File: f, Number: len(f.Lines) + 1, Text: strings.TrimSuffix(text, "\n")}
		f.Lines = append(f.Lines, line)
	}
	return f
}

// Open reads the text at a path.
func (f *Files) Open(name string) (*File, error) {
	if file, ok := f.read[name]; ok {
		return file, nil
	}
	data, err := f.Read(name)
	if err != nil {
		return nil, err
	}
	content := text.Decode(data)
	if strings.Contains(content[:min(len(content), 4)], "\x00") {
		return nil, errors.New("it is not text, or is UTF-16 with no byte order mark; save it as UTF-8")
	}
	if f.lines += strings.Count(content, "\n"); f.lines > MaxLines {
		return nil, fmt.Errorf("a source with its includes may have at most %d lines", MaxLines)
	}
	if f.read == nil {
		f.read = map[string]*File{}
	}
	shown, err := filepath.Rel(path.Dir(f.Main), name)
	if err != nil {
		shown = path.Base(name)
	}
	f.read[name] = NewFile(filepath.ToSlash(shown), name, content)
	return f.read[name], nil
}

// Include reads the text that a line calls by a name.
func (f *Files) Include(name string, from *Line) (*File, error) {
	found, err := f.Find(name, from.File.Path)
	if err != nil {
		return nil, err
	}
	return f.Open(found)
}
