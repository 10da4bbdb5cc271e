package script

import (
	"fmt"
	"slices"
	"strings"

	"com86/internal/result"
	"com86/scenario"
)

// Check is a line of a script. If it has a golden file, the line lacks that file's name.
type Check struct {
	Line string
	// Extension is empty if there is no golden file.
	Extension string
	Golden    []byte
	// AtOnce ends the line with `now`.
	AtOnce bool
}

// Expect is the check that some words after `expect` make.
func Expect(format string, args ...any) Check {
	return Check{Line: fmt.Sprintf("expect "+format, args...)}
}

// WithGolden gives the check a golden file.
func (c Check) WithGolden(extension string, data []byte) Check {
	return Check{Line: c.Line, Extension: extension, Golden: data}
}

// Now pins a check with a golden screen or image to one moment.
func (c Check) Now() Check {
	c.AtOnce = true
	return c
}

// ExpectState holds of a program that is doing what this one is.
func ExpectState(o *scenario.Observation) Check {
	switch o.State {
	case scenario.Exited:
		return Expect("exit %d", o.ExitCode)
	case scenario.Waiting:
		return Expect("waiting")
	default:
		return Expect("running")
	}
}

// Writer makes a script.
type Writer struct {
	script result.Script
	page   scenario.CodePage
	typed  []byte // keys that are yet to be written, as one line
	begun  bool   // a line has run the program
}

// NewWriter starts a script whose file has a name, without its extension.
func NewWriter(stem string, s Settings) *Writer {
	words := []string{"program"}
	for _, word := range append([]string{s.Program}, s.Args...) {
		words = append(words, quoteIfNeeded(word))
	}
	lines := append([]string{strings.Join(words, " ")}, SetupLines(s.Setup)...)
	if s.Source.Dialect != "" {
		lines = append(lines, "dialect "+string(s.Source.Dialect))
	}
	for _, setting := range s.Source.Defines {
		lines = append(lines, "define "+quoteIfNeeded(setting))
	}
	for _, folder := range s.Source.Include {
		lines = append(lines, "include "+quoteIfNeeded(folder))
	}
	if s.Drive != "" {
		lines = append(lines, "drive "+quoteIfNeeded(s.Drive))
	}
	for _, variable := range s.Env {
		name, value, _ := strings.Cut(variable, "=")
		lines = append(lines, "env "+quoteIfNeeded(name)+" "+scenario.Quote(value))
	}
	return &Writer{page: s.Setup.CodePage, script: result.Script{Name: stem + ".scn", Lines: lines, Golden: map[string][]byte{}}}
}

// WithSettings copies a written script, with other paths in its first lines.
func WithSettings(s result.Script, settings Settings) result.Script {
	s.Lines = slices.Clone(s.Lines)
	from := 0
	for _, line := range NewWriter("", settings).script.Lines {
		verb, _, _ := strings.Cut(line, " ")
		if i := slices.IndexFunc(s.Lines[from:], func(l string) bool { return strings.HasPrefix(l, verb+" ") }); i >= 0 && (verb == "program" || verb == "drive" || verb == "include") {
			s.Lines[from+i] = line
			from += i + 1
		}
	}
	return s
}

// SetupLines are the settings that ask for a machine.
func SetupLines(setup scenario.Setup) (lines []string) {
	add := func(wanted bool, line string) {
		if wanted {
			lines = append(lines, line)
		}
	}
	add(setup.CPU != "", "cpu "+setup.CPU)
	add(setup.IBM, "machine ibm")
	add(setup.Mouse != scenario.MouseDriver, "mouse "+setup.Mouse.String())
	add(setup.CodePage != 0, "codepage "+setup.CodePage.String())
	add(setup.Junk, "junk")
	add(setup.Dirty, "dirty")
	add(setup.CGA, "cga")
	add(setup.Sanitize && setup.Lenient, "sanitize")
	add(setup.Sanitize && !setup.Lenient, "sanitize strict")
	return lines
}

// quoteIfNeeded writes a name or an argument as one word.
func quoteIfNeeded(text string) string {
	special := func(r rune) bool { return r <= ' ' || r > '~' || r == '"' || r == '#' }
	if text == "" || strings.ContainsFunc(text, special) {
		return scenario.Quote(text)
	}
	return text
}

// Events adds input. Keys that type text become one line.
func (w *Writer) Events(events ...scenario.Event) {
	const longestLine = 70
	for i, event := range events {
		// A key, a click or a check starts the program by itself.
		implied := !w.begun && event == scenario.Resume() && (i+1 == len(events) || events[i+1].AwaitsProgram() && events[i+1].Kind != scenario.MoveEvent)
		w.begun = w.begun || event.RunsProgram()
		char := event.Key.Char()
		if event.Key == scenario.Enter {
			char = '\n'
		}
		switch isText := char == '\n' || char >= ' ' && char <= '~'; {
		case implied:
		case !isText || event != scenario.Press(scenario.KeyFor(char)):
			w.Add(Check{Line: w.page.From437(event.String())})
		default:
			w.typed = append(w.typed, char)
			if char == '\n' || len(w.typed) == longestLine {
				w.Add()
			}
		}
	}
}

// Add adds checks, or any other lines.
func (w *Writer) Add(checks ...Check) {
	s := &w.script
	if len(w.typed) > 0 {
		s.Lines = append(s.Lines, "type "+scenario.Quote(string(w.typed)))
		w.typed = nil
	}
	for _, c := range checks {
		if c.Extension != "" {
			name := fmt.Sprintf("%s.%d%s", strings.TrimSuffix(s.Name, ".scn"), len(s.Golden)+1, c.Extension)
			s.Golden[name] = c.Golden
			c.Line += " " + scenario.Quote(name)
		}
		if c.AtOnce {
			c.Line += " now"
		}
		s.Lines = append(s.Lines, c.Line)
	}
}

// Rows adds a check for each row that has text, and that differs from an earlier screen's.
func (w *Writer) Rows(before, now *scenario.Frame) {
	for row, line := range rows(now) {
		if text := strings.Trim(line, " "); text != "" && line != before.Row(row) {
			w.Add(Expect("at %d %d %s", len(line)-len(strings.TrimLeft(line, " ")), row, scenario.Quote(text)))
		}
	}
}

// Script is what has been written.
func (w *Writer) Script() result.Script {
	w.Add()
	return w.script
}
