package scan

import (
	"fmt"
	"iter"
	"strings"

	"com86/internal/display"
)

// Message is an error or a warning at a place.
type Message struct {
	Line *Line
	Span Span
	Text string
}

// Log collects the messages of one pass, and ends a statement or the whole assembly at an error.
type Log struct {
	// Line is the one being read.
	Line             *Line
	Errors, Warnings []Message
	// Omitted counts the errors beyond [MaxMessages].
	Omitted int

	said   map[any]bool
	trying bool
}

// A parser unwinds by a panic with one of these, which never leaves the Log's methods.
type (
	endStatement struct{}
	endAssembly  struct{ Message }
)

// Reset forgets all messages.
func (l *Log) Reset() { *l = Log{said: map[any]bool{}} }

// First reports whether this is the first time that a key has come up, so that one mistake gives one message.
func (l *Log) First(key any) bool {
	first := !l.said[key]
	l.said[key] = l.said[key] || !l.trying
	return first
}

type placeKey struct {
	file      *File
	number    int
	isWarning bool
}

// isNews allows one error and one warning for a line, wherever it is repeated or a macro brings it.
func (l *Log) isNews(isWarning bool) bool {
	origin := l.Line.Origin()
	return l.First(placeKey{origin.File, origin.Number, isWarning})
}

// Errorf reports an error, and lets the statement go on.
func (l *Log) Errorf(at Span, format string, args ...any) {
	if l.trying {
		panic(endStatement{})
	}
	text := fmt.Sprintf(format, args...)
	switch {
	case l.Line.Caller != nil && !l.First(Message{Line: l.Line.File.line(l.Line.Number), Text: text}): // the macro is at fault, not each call
	case !l.isNews(false):
	case len(l.Errors) == MaxMessages:
		l.Omitted++
	default:
		l.Errors = append(l.Errors, Message{l.Line, at, text})
	}
}

func (f *File) line(number int) *Line {
	if number < 1 || number > len(f.Lines) {
		return nil
	}
	return f.Lines[number-1]
}

// Failf reports an error, and ends the statement.
func (l *Log) Failf(at Span, format string, args ...any) {
	l.Errorf(at, format, args...)
	l.Skip()
}

// Skip ends a statement whose mistake has been reported.
func (*Log) Skip() { panic(endStatement{}) }

// Fatalf ends the assembly, for an error after which all others would be in doubt.
func (l *Log) Fatalf(at Span, format string, args ...any) {
	panic(endAssembly{Message{l.Line, at, fmt.Sprintf(format, args...)}})
}

// Warnf reports what builds, but is likely a mistake.
func (l *Log) Warnf(at Span, format string, args ...any) {
	if !l.trying && len(l.Warnings) < MaxMessages && l.isNews(true) {
		l.Warnings = append(l.Warnings, Message{l.Line, at, fmt.Sprintf(format, args...)})
	}
}

// Statement runs what may call [Log.Failf], and reports whether it came to its end.
func (*Log) Statement(parse func()) (ok bool) {
	defer func() {
		if r := recover(); r != nil && r != (endStatement{}) {
			panic(r)
		}
	}()
	parse()
	return true
}

// Try reports whether something can be parsed with no error, and logs none.
func (l *Log) Try(parse func()) bool {
	defer func(before bool) { l.trying = before }(l.trying)
	l.trying = true
	return l.Statement(parse)
}

// Trying reports whether this is within [Log.Try].
func (l *Log) Trying() bool { return l.trying }

// Whole runs what may call [Log.Fatalf], whose error is then the only one.
func (l *Log) Whole(assemble func()) (ok bool) {
	defer func() {
		r := recover()
		if fatal, isFatal := r.(endAssembly); isFatal {
			l.Errors, l.Warnings, l.Omitted = []Message{fatal.Message}, nil, 0
		} else if r != nil {
			panic(r)
		}
	}()
	assemble()
	return true
}

// Unexpected fails at a token that is not what is wanted.
func (l *Log) Unexpected(t Token, wanted string) {
	switch l.RefuseLookalike(t); {
	case t.Kind == End:
		l.Failf(t.Span, "%s is missing here", wanted)
	case t.Kind == Unclosed:
		l.Failf(t.Span, "this string has no closing %c", t.Text[0])
	case t.Key == "/" || t.Key == "//" || strings.HasPrefix(t.Key, "#"):
		l.Failf(t.Span, "expected %s, not %s; a comment starts with ;", wanted, t.Text)
	}
	l.Failf(t.Span, "expected %s, not %s", wanted, display.Clip(t.Text))
}

// lookalikes has pairs of what a word processor or an input method types, and what was meant.
var lookalikes = []rune("‘'’'“\"”\"–-—-，,；;：:（(）)［[］]")

// RefuseLookalike fails at a name that has one of those in it.
func (l *Log) RefuseLookalike(t Token) {
	for i := 0; i < len(lookalikes) && t.Kind != String; i += 2 {
		if strings.ContainsRune(t.Text, lookalikes[i]) {
			l.Failf(t.Span, "%c is not the plain %c that an assembler needs; type it again", lookalikes[i], lookalikes[i+1])
		}
	}
}

// Expect reads a token that must come next.
func (l *Log) Expect(c *Cursor, key string) {
	if !c.Take(key) {
		l.Unexpected(c.Peek(), "`"+key+"`")
	}
}

// ExpectName reads a name, of what is wanted.
func (l *Log) ExpectName(c *Cursor, wanted string) Token {
	if c.Peek().Kind != Name {
		l.Unexpected(c.Peek(), wanted)
	}
	return c.Next()
}

// ExpectEnd fails if anything is left of a line.
func (l *Log) ExpectEnd(c *Cursor) {
	if !c.Done() {
		l.Unexpected(c.Peek(), "a comma or the end of the line")
	}
}

// Suggest asks about the nearest of some names, or is empty if none is near.
func (l *Log) Suggest(name string, names iter.Seq[string]) string {
	const longest = 64
	if len(l.Errors) == MaxMessages || len(name) > longest || l.trying {
		return ""
	}
	best, least := "", min(len(name)/3, 2)+1
	for other := range names {
		if max(len(other)-len(name), len(name)-len(other)) > least {
			continue
		}
		if d := editDistance(Lower(name), Lower(other)); other != name && (d < least || d == least && best != "" && other < best) {
			best, least = other, d
		}
	}
	if best == "" {
		return ""
	}
	return "; did you mean " + best + "?"
}

// editDistance counts the characters to add, drop, change or swap with their neighbour.
func editDistance(a, b string) int {
	before, last, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := 1; i <= len(a); i++ {
		before, last, row = last, row, before
		row[0] = i
		for j := 1; j <= len(b); j++ {
			change := last[j-1]
			if a[i-1] != b[j-1] {
				change++
			}
			row[j] = min(change, last[j]+1, row[j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], before[j-2]+1)
			}
		}
	}
	return row[len(b)]
}
