// Package script is the .scn language: its parser, its player, its golden files and
// its writer. docs/scripts.md describes it. It opens no file itself.
package script

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"com86/internal/display"
	"com86/internal/result"
	"com86/scenario"
)

// MaxSize is the limit for a script, a golden screen or a golden image, in bytes.
const MaxSize = 4 << 20

// Script is a parsed .scn file.
type Script struct {
	result.Script
	Settings
	// Points is what a pass is worth. It has at most two decimals.
	Points float64
	// Files are those that it names, which whoever loads it has to find.
	Files []*File
	// Labels are those that it needs of the program, in the order of their first use.
	Labels []string

	commands  []command
	checks    int
	hasCall   bool
	isNamed   map[string]bool // for each of Labels
	page      scenario.CodePage
	recording *File // nil without a record line
}

// Line is a line of a script that does something when it is played.
type Line struct {
	Number int
	Text   string
}

type command struct {
	Line
	verb string
	run  action
	// isSetting is for input that takes effect at once. preparesCall is for what sets up the next call.
	isSetting, preparesCall bool
}

// action is what a line does when played.
type action = func(*player) error

// Parse parses a script, whose lines end in LF. An error gives the name, line and cause of each mistake.
func Parse(name, text string) (*Script, error) { return ParseIn(0, name, text) }

// ParseIn is [Parse] with a code page that, unless it is zero, overrules the script's.
func ParseIn(page scenario.CodePage, name, text string) (*Script, error) {
	const mostErrors = 10
	s := &Script{Script: result.Script{Name: name, Lines: textLines(text)}, Points: 1}
	for _, line := range s.Lines { // the settings above it have text too
		if fields := strings.Fields(line); len(fields) > 1 && strings.EqualFold(fields[0], "codepage") {
			_ = s.parseLine(Line{Text: strings.TrimSpace(line)}) // a mistake comes again below
		}
	}
	s.page = cmp.Or(page, s.Setup.CodePage)
	var mistakes []error
	for i := 0; i < len(s.Lines) && len(mistakes) < mostErrors; i++ {
		if err := s.parseLine(Line{i + 1, strings.TrimSpace(s.Lines[i])}); err != nil {
			mistakes = append(mistakes, fmt.Errorf("%s:%d: %w", display.Name(name), i+1, err))
		}
	}
	if len(mistakes) > 0 {
		return nil, errors.Join(mistakes...)
	}
	if s.checks == 0 {
		return nil, fmt.Errorf("%s: the script checks nothing; add an expect line", display.Name(name))
	}
	if err := s.lookAhead(); err != nil {
		return nil, err
	}
	return s, nil
}

// Open parses a script that a search has written, and gives it its golden files.
func Open(written result.Script) (*Script, error) {
	s, err := Parse(written.Name, written.String())
	for i := 0; err == nil && i < len(s.Files); i++ {
		s.Files[i].Data, s.Files[i].Exists = written.Golden[s.Files[i].Name]
	}
	return s, err
}

// Verbs lists the words with which a line can start, and those that can follow expect.
func Verbs() (commands, checks []string) {
	commands = slices.Concat(slices.Sorted(maps.Keys(settings)), slices.Sorted(maps.Keys(inputs)), slices.Sorted(maps.Keys(insideCommands)),
		[]string{"expect", "screenshot", "record"})
	return commands, slices.Sorted(maps.Keys(expectations))
}

func (s *Script) parseLine(line Line) error {
	words, err := splitWords(line.Text)
	if err != nil || len(words) == 0 {
		return err
	}
	name := strings.ToLower(words[0].text)
	args := &arguments{words: words[1:], line: line.Number, page: s.page}
	c := command{Line: line, verb: name}
	switch {
	case settings[name] != nil:
		if len(s.commands) > 0 {
			return fmt.Errorf("%s must come before the first input or expectation", name)
		}
		settings[name](s, args)
	case inputs[name] != nil:
		events := inputs[name](args)
		c.run, c.isSetting = send(events), len(events) > 0 && events[0].IsSetting()
	case insideCommands[name] != nil:
		c.run = insideCommands[name](s, args)
	case name == "expect":
		s.checks++
		c.run = parseExpect(s, args)
	case name == "screenshot":
		c.run = parseScreenshot(s, args)
	case name == "record":
		parseRecord(s, args)
	default:
		known, _ := Verbs()
		return fmt.Errorf("unknown command %.40q; the commands are %s", words[0].text, strings.Join(known, ", "))
	}
	for _, label := range args.labels {
		if !s.isNamed[label] {
			put(&s.isNamed, label, true)
			s.Labels = append(s.Labels, label)
		}
	}
	if c.run != nil {
		s.commands = append(s.commands, c)
	}
	return args.finish(name)
}
