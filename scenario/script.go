package scenario

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Script is a parsed .scn file. docs/scripts.md describes the language.
type Script struct {
	// Path names the script in errors. Other files are relative to its folder.
	Path string
	// Program is as written, or empty if the script names none.
	Program string
	Args    []string
	Setup   Setup

	commands []command
	checks   int
}

// command is a line that does something when the script is played.
type command struct {
	line int
	text string
	run  func(*player) error
}

// Load reads and parses a script.
func Load(path string) (*Script, error) {
	data, err := ReadFile(path, MaxScriptSize)
	if err != nil {
		return nil, err
	}
	return Parse(path, data)
}

// Parse parses a script. An error gives the file, line and cause of each mistake.
func Parse(path string, data []byte) (*Script, error) {
	const mostErrors = 10
	s := &Script{Path: path}
	var mistakes []error
	for i, line := range splitLines(data) {
		if err := s.parseLine(i+1, line); err != nil {
			if mistakes = append(mistakes, fmt.Errorf("%s:%d: %w", path, i+1, err)); len(mistakes) == mostErrors {
				break
			}
		}
	}
	if len(mistakes) > 0 {
		return nil, errors.Join(mistakes...)
	}
	if s.checks == 0 {
		return nil, fmt.Errorf("%s: the script checks nothing; add an expect line", path)
	}
	return s, nil
}

func (s *Script) parseLine(number int, line string) error {
	words, err := splitWords(line)
	if err != nil || len(words) == 0 {
		return err
	}
	name, args := strings.ToLower(words[0].text), &arguments{words: words[1:]}
	if set, ok := settings[name]; ok {
		if len(s.commands) > 0 {
			return fmt.Errorf("%s must come before the first input or expectation", name)
		}
		set(s, args)
	} else if parse, ok := verbs[name]; ok {
		s.commands = append(s.commands, command{number, strings.TrimSpace(line), parse(s, args)})
	} else {
		known := slices.Concat(slices.Sorted(maps.Keys(settings)), slices.Sorted(maps.Keys(verbs)))
		return fmt.Errorf("unknown command %.40q; the commands are %s", words[0].text, strings.Join(known, ", "))
	}
	if args.more() {
		args.fail(fmt.Errorf("unexpected %.40q at the end", args.words[0].text))
	}
	if args.err != nil {
		return fmt.Errorf("%s: %w", name, args.err)
	}
	return nil
}

// settings describe the machine, and come first.
var settings = map[string]func(*Script, *arguments){
	"program": func(s *Script, a *arguments) {
		if s.Program != "" {
			a.fail(errors.New("a script runs one program"))
		}
		for s.Program = a.next("the program's name").text; a.more(); {
			s.Args = append(s.Args, a.next("").text)
		}
		if _, err := CommandTail(s.Args); err != nil {
			a.fail(err)
		}
	},
	"cpu": func(s *Script, a *arguments) {
		models := []string{"8086", "186", "silicon"}
		s.Setup.CPU = models[a.choice(models...)]
	},
	"mouse":    func(s *Script, a *arguments) { s.Setup.Mouse = Mouse(a.choice("driver", "none", "null")) },
	"sanitize": func(s *Script, _ *arguments) { s.Setup.Sanitize = true },
	"junk":     func(s *Script, _ *arguments) { s.Setup.Junk = true },
	"cga":      func(s *Script, _ *arguments) { s.Setup.CGA = true },
}

// Header writes the lines with which a script starts.
func Header(program string, args []string, setup Setup) []string {
	words := append([]string{program}, args...)
	for i, w := range words {
		if w == "" || strings.ContainsFunc(w, func(r rune) bool { return r <= ' ' || r > '~' || r == '"' || r == '#' }) {
			words[i] = Quote(w)
		}
	}
	lines := []string{"program " + strings.Join(words, " ")}
	if setup.CPU != "" && setup.CPU != "8086" {
		lines = append(lines, "cpu "+setup.CPU)
	}
	if setup.Mouse != MouseDriver {
		lines = append(lines, "mouse "+setup.Mouse.String())
	}
	if setup.Junk {
		lines = append(lines, "junk")
	}
	if setup.CGA {
		lines = append(lines, "cga")
	}
	if setup.Sanitize {
		lines = append(lines, "sanitize")
	}
	return lines
}

// Locate finds a file that the script names. As in DOS, the name's letter case
// does not matter; an exact match wins. It returns the path as written if no
// such file exists.
func (s *Script) Locate(name string) string {
	path := filepath.FromSlash(strings.ReplaceAll(name, `\`, "/"))
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(s.Path), path)
	}
	return AnyCase(path)
}

// AnyCase returns the path of the file whose name equals that of path but for
// letter case, or path itself if that exists or no other does.
func AnyCase(path string) string {
	if _, err := os.Stat(path); err == nil {
		return path
	}
	entries, _ := os.ReadDir(filepath.Dir(path)) // opening path will tell what is wrong
	for _, entry := range entries {
		if strings.EqualFold(entry.Name(), filepath.Base(path)) {
			return filepath.Join(filepath.Dir(path), entry.Name())
		}
	}
	return path
}

// Printable replaces control characters other than newline and tab with
// escapes, so that a file's content cannot steer a terminal.
func Printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if r == '\n' || r == '\t' || strconv.IsGraphic(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}
