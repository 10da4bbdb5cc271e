package script

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"
	"unicode/utf8"

	"com86/internal/display"
	"com86/scenario"
)

// maxRegexpSize bounds the cost of a search, which grows with the expression's length.
const maxRegexpSize = 1000

// pattern is what a check looks for, on the screen or in the output.
type pattern struct {
	text      string // as it would be seen
	wholeLine bool
	regexp    *regexp.Regexp // in place of text
	// isWithinLine says that no match of the expression reaches beyond one line.
	isWithinLine bool
}

// key tells patterns apart.
func (p pattern) key() string { return fmt.Sprint(p.wholeLine, p.regexp != nil, p.text) }

// parsePattern reads "text", line "text" or match /expression/. It takes a
// text with [arguments.screenText] or [arguments.printedText].
func parsePattern(a *arguments, takeText func() string) pattern {
	switch {
	case a.keyword("match"):
		return parseRegexp(a)
	case a.keyword("line"):
		text := trimLine(takeText())
		if text == "" || strings.Contains(text, "\n") {
			a.fail(errors.New("the text must be one line, and not a blank one"))
		}
		return pattern{text: text, wholeLine: true}
	}
	return pattern{text: takeText()}
}

func parseRegexp(a *arguments) pattern {
	w := a.next("a regular expression between slashes")
	if !w.regexp {
		a.fail(fmt.Errorf("put the regular expression between slashes (/.../); found %.40q", w.text))
	}
	if len(w.text) > maxRegexpSize {
		a.fail(fmt.Errorf("the regular expression is %d bytes; the limit is %d", len(w.text), maxRegexpSize))
	}
	a.encode(w.text)
	if a.err != nil {
		return pattern{}
	}
	parsed, err := syntax.Parse(w.text, syntax.Perl&^syntax.OneLine) // so that an error quotes only what was written
	expression, compileErr := regexp.Compile("(?m)" + w.text)
	if err := cmp.Or(err, compileErr); err != nil {
		a.fail(err)
		return pattern{}
	}
	if expression.MatchString("") && expression.MatchString("x\n") {
		a.fail(errors.New("the regular expression matches anything, even no text at all"))
	}
	return pattern{text: w.text, regexp: expression, isWithinLine: isWithinLine(parsed)}
}

// screenText takes a text for the screen, where a control code's picture, such
// as ○ for a tab, is a character like any other.
func (a *arguments) screenText() string { return a.visible(a.text()) }

var picturesAsCodes = strings.NewReplacer("•", "\a", "◘", "\b", "○", "\t", "◙", "\n", "♪", "\r")

// printedText takes a text for the output, where those codes act and leave no picture.
func (a *arguments) printedText() string { return a.visible(picturesAsCodes.Replace(a.text())) }

// visible returns a text as it would be seen. It refuses what never can be,
// since a check for its absence could not fail.
func (a *arguments) visible(text string) string {
	var visible strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		switch r {
		case '\a', '\b', '\r':
			a.fail(fmt.Errorf(`%q leaves no character to find; write the text as it is seen, with \n between lines`, r))
		case '\n', '\t':
			visible.WriteRune(r)
		default:
			char, _ := a.page.Encode(r) // the text has been checked
			visible.WriteRune(a.page.Glyph(char))
		}
	}
	return visible.String()
}

func trimLine(line string) string { return strings.Trim(line, " \t") }

// trimLineEnds drops the spaces before each newline, which cannot be seen.
func trimLineEnds(text string) string {
	lines := strings.Split(text, "\n")
	for i := range len(lines) - 1 {
		lines[i] = strings.TrimRight(lines[i], " \t")
	}
	return strings.Join(lines, "\n")
}

func (p pattern) String() string {
	switch {
	case p.regexp != nil:
		return "a match for /" + display.Clip(p.text) + "/"
	case p.wholeLine:
		return "the line " + scenario.Quote(display.Clip(p.text))
	}
	return scenario.Quote(display.Clip(p.text))
}

// nearestLine finds the line that shares most of its start and its end with the
// wanted one, if that is at least half of it.
func nearestLine(lines []string, want string) (nearest int, found bool) {
	best := (len(want) - 1) / 2
	for i, line := range lines {
		line = trimLine(line)
		start := commonStart(line, want)
		shared := start + commonEnd(line[start:], want[start:])
		if shared > best {
			best, nearest, found = shared, i, true
		}
	}
	return nearest, found
}

// commonStart is the length in bytes of the characters with which both texts start.
func commonStart(a, b string) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	for n > 0 && n < len(a) && !utf8.RuneStart(a[n]) {
		n--
	}
	return n
}

func commonEnd(a, b string) int {
	n := 0
	for n < len(a) && n < len(b) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return n
}
