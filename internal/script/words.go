package script

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
)

// word is a part of a script line.
type word struct {
	text   string
	quoted bool
	regexp bool // it stood between slashes
}

func (w word) is(keyword string) bool {
	return !w.quoted && !w.regexp && strings.EqualFold(w.text, keyword)
}

var escapes = map[rune]rune{'"': '"', '\\': '\\', 'n': '\n', 'r': '\r', 't': '\t', 'b': '\b'}

// splitWords splits a line and drops its comment.
func splitWords(line string) (words []word, err error) {
	for {
		line = strings.TrimLeftFunc(line, unicode.IsSpace)
		var w word
		switch {
		case line == "" || line[0] == '#':
			return words, nil
		case line[0] == '"':
			w, line, err = cutQuoted(line[1:])
		case line[0] == '/' && awaitsRegexp(words):
			w, line, err = cutRegexp(line[1:])
		default:
			w, line = cutBare(line)
		}
		if err != nil {
			return nil, err
		}
		words = append(words, w)
	}
}

func cutBare(line string) (w word, rest string) {
	end := strings.IndexFunc(line, unicode.IsSpace)
	if end < 0 {
		end = len(line)
	}
	return word{text: line[:end]}, line[end:]
}

// awaitsRegexp tells a regular expression from a path or a key that starts with a slash.
func awaitsRegexp(before []word) bool {
	return len(before) > 1 && before[0].is("expect") && before[len(before)-1].is("match")
}

// cutRegexp reads up to the slash that only a comment follows, so that others need no escape.
func cutRegexp(line string) (w word, rest string, err error) {
	for i := 0; i < len(line); i++ {
		switch line[i] {
		case '\\':
			i++
		case '/':
			rest = strings.TrimLeftFunc(line[i+1:], unicode.IsSpace)
			if rest == "" || rest[0] == '#' {
				return word{text: line[:i], regexp: true}, rest, nil
			}
		}
	}
	return w, "", errors.New("the regular expression must end with a slash; flags go inside it, as in /(?i)sum/")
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
			return word{text: text.String(), quoted: true}, line[i+1:], nil
		default:
			text.WriteRune(r)
		}
	}
	return w, "", errors.New("the closing quote is missing")
}
