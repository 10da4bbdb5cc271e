package source

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"com86/asm/source/internal/scan"
	"com86/internal/display"
)

// Place is a part of a line.
type Place struct {
	File string
	// Line counts from 1, and is 0 for the file as a whole.
	Line int
	// Source is the line's text, and Start and End are offsets in that. They are equal for the whole line.
	Source     string
	Start, End int
}

// Message is an error or a warning.
type Message struct {
	Place
	Text      string
	IsWarning bool
	// Macro names the one that the line has called, if the fault shows Within what that makes.
	Macro  string
	Within Place
}

// Error is a source that does not build.
type Error struct {
	// Dialect is the one in which it has the fewest mistakes.
	Dialect  Dialect
	Messages []Message
	// Omitted counts those past the limit.
	Omitted int
	// AsNASM has other errors, if the source may as well be meant for that dialect.
	AsNASM []Message
	// NamesStart is as for a [Program].
	NamesStart bool
	// Files has the paths of those that have been read.
	Files []string
}

func (e *Error) Error() string {
	text := Format(e.Messages)
	if e.Omitted > 0 {
		text += "\nand " + display.Count(e.Omitted, "more error")
	}
	if e.AsNASM != nil {
		text += fmt.Sprintf("\nThat is for %s. If the source is for NASM:\n%s", e.Dialect.Title(), Format(e.AsNASM))
	}
	return text
}

// Format puts messages one below the other.
func Format(messages []Message) string {
	texts := make([]string, len(messages))
	for i, m := range messages {
		texts[i] = m.String()
	}
	return strings.Join(texts, "\n")
}

func messages(logged []scan.Message, areWarnings bool) (all []Message) {
	placeOf := func(line *scan.Line, at scan.Span) Place {
		return Place{line.File.Name, line.Number, line.Text, min(at.At, len(line.Text)), min(at.End, len(line.Text)+1)}
	}
	for _, l := range logged {
		m := Message{Place: placeOf(l.Line, l.Span), Text: l.Text, IsWarning: areWarnings}
		if l.Line.Caller != nil {
			m.Place, m.Macro, m.Within = placeOf(l.Line.Origin(), scan.Span{}), l.Line.Macro, m.Place
		}
		all = append(all, m)
	}
	return all
}

// String has the place, the message, and the line with a mark under the fault. It is safe to print.
func (m Message) String() string {
	severity := "error"
	if m.IsWarning {
		severity = "warning"
	}
	text := fmt.Sprintf("%v: %s: %s%s", m.Place, severity, display.Name(fmt.Sprintf("%.400s", m.Text)), m.excerpt())
	if m.Macro != "" {
		text += fmt.Sprintf("\n  in the macro %s, at %v:%s", display.Name(display.Clip(m.Macro)), m.Within, m.Within.excerpt())
	}
	return text
}

func (p Place) String() string {
	if p.Line == 0 {
		return display.Name(p.File)
	}
	return fmt.Sprintf("%s:%d", display.Name(p.File), p.Line)
}

// excerpt shows as much of the line as is near the fault.
func (p Place) excerpt() string {
	const around = 70
	if strings.TrimSpace(p.Source) == "" {
		return ""
	}
	start, end := p.Start, min(p.End, len(p.Source))
	if p.Start >= p.End {
		code, _, _ := strings.Cut(p.Source, " ;")
		start, end = len(code)-len(strings.TrimLeft(code, " \t")), len(strings.TrimRight(code, " \t"))
	}
	end = min(max(end, start), start+around)
	show := func(text string) string {
		return display.Name(strings.ReplaceAll(strings.ToValidUTF8(text, "?"), "\t", " "))
	}
	before, marked := strings.TrimLeft(show(p.Source[max(0, start-around):start]), " "), show(p.Source[start:end])
	after := strings.TrimRight(show(p.Source[end:min(len(p.Source), end+around)]), " ")
	mark := strings.Repeat(" ", utf8.RuneCountInString(before)) + strings.Repeat("^", max(1, utf8.RuneCountInString(marked)))
	return "\n    " + before + marked + after + "\n    " + mark
}
