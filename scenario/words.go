package scenario

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// word is a part of a script line.
type word struct {
	text   string
	quoted bool
}

var (
	escapes = map[rune]rune{'"': '"', '\\': '\\', 'n': '\n', 'r': '\r', 't': '\t', 'b': '\b'}
	escaper = strings.NewReplacer(`"`, `\"`, `\`, `\\`, "\n", `\n`, "\r", `\r`, "\t", `\t`, "\b", `\b`)
)

// Quote writes text as a script does.
func Quote(text string) string { return `"` + escaper.Replace(text) + `"` }

// splitWords splits a line and drops its comment.
func splitWords(line string) (words []word, err error) {
	for {
		line = strings.TrimLeftFunc(line, unicode.IsSpace)
		var w word
		switch {
		case line == "" || line[0] == '#':
			return words, nil
		case line[0] == '"':
			if w, line, err = cutQuoted(line[1:]); err != nil {
				return nil, err
			}
		default:
			end := strings.IndexFunc(line+" ", unicode.IsSpace)
			w.text, line = line[:end], line[end:]
		}
		if strings.ContainsRune(w.text, utf8.RuneError) {
			return nil, errors.New("the line is not valid UTF-8; save the script as UTF-8 or UTF-16")
		}
		words = append(words, w)
	}
}

func cutQuoted(line string) (w word, rest string, err error) {
	var text strings.Builder
	escaped := false
	for i, r := range line {
		switch {
		case escaped:
			meant, ok := escapes[r]
			if !ok {
				return w, "", fmt.Errorf(`unknown escape: a backslash before %q; write \\ for a backslash`, r)
			}
			text.WriteRune(meant)
			escaped = false
		case r == '\\':
			escaped = true
		case r == '"':
			return word{text.String(), true}, line[i+1:], nil
		default:
			text.WriteRune(r)
		}
	}
	return w, "", errors.New("the closing quote is missing")
}

// arguments hands out the words of a line, and keeps the first mistake.
type arguments struct {
	words []word
	err   error
}

func (a *arguments) fail(err error) {
	if a.err == nil {
		a.err = err
	}
}

func (a *arguments) more() bool { return len(a.words) > 0 && a.err == nil }

func (a *arguments) next(what string) word {
	if len(a.words) == 0 {
		a.fail(fmt.Errorf("%s is missing", what))
		return word{}
	}
	w := a.words[0]
	a.words = a.words[1:]
	return w
}

// keyword takes the next word if it is the given one.
func (a *arguments) keyword(name string) bool {
	if !a.more() || a.words[0].quoted || !strings.EqualFold(a.words[0].text, name) {
		return false
	}
	a.words = a.words[1:]
	return true
}

// choice takes one of several keywords and returns its index.
func (a *arguments) choice(names ...string) int {
	for i, name := range names {
		if a.keyword(name) {
			return i
		}
	}
	choices := "one of " + strings.Join(names, ", ")
	a.fail(fmt.Errorf("%q is not %s", a.next(choices).text, choices))
	return 0
}

func (a *arguments) number(what string, highest int) int {
	return a.parseNumber(a.next(what).text, what, highest)
}

func (a *arguments) parseNumber(text, what string, highest int) int {
	digits, base := text, 10
	if hex, ok := strings.CutPrefix(strings.ToLower(text), "0x"); ok {
		digits, base = hex, 16
	}
	n, err := strconv.ParseUint(digits, base, 31)
	if err != nil || int(n) > highest {
		a.fail(fmt.Errorf("%s must be a whole number from 0 to %d, not %q", what, highest, text))
		return 0
	}
	return int(n)
}

func (a *arguments) position() (col, row int) {
	return a.number("the column", Cols-1), a.number("the row", Rows-1)
}

func (a *arguments) hexByte() byte {
	text := a.next("a byte in hexadecimal").text
	n, err := strconv.ParseUint(strings.TrimPrefix(strings.ToLower(text), "0x"), 16, 8)
	if err != nil {
		a.fail(fmt.Errorf("%q is not a byte in hexadecimal, such as 1F", text))
	}
	return byte(n)
}

// text takes a quoted text, all of which must be in code page 437.
func (a *arguments) text() string {
	w := a.next("a quoted text")
	switch {
	case !w.quoted:
		a.fail(fmt.Errorf(`put text in straight double quotes ("..."); found %q`, w.text))
	case w.text == "":
		a.fail(errors.New("the text is empty"))
	}
	for _, r := range w.text {
		if _, ok := Encode(r); !ok {
			a.fail(fmt.Errorf("character %q (%U) is not in code page 437", r, r))
		}
	}
	return w.text
}
