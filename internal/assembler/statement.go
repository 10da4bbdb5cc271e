package assembler

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"com86/asm/disasm"
	"com86/internal/display"
)

// sourceLine is a line as its author wrote it.
type sourceLine struct {
	file   string
	number int
	text   string
}

// region describes bytes that the line made.
func (l sourceLine) region(address int, kind disasm.Kind) disasm.Region {
	return disasm.Region{Address: address, Kind: kind, Name: display.Line(fmt.Sprintf("%s:%d", l.file, l.number)), Text: display.Line(l.text)}
}

// pattern is compiled when it is first used, so that com86 starts no slower for it.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// statement is a line's words, without its comment. A string is the one word `"`,
// and each other mark of punctuation is a word too.
type statement []string

var token = pattern(`"[^"]*"?|'[^']*'?|` + "`[^`]*`?" + `|;.*|[\w.?$@%#~]+|\S`)

func parseStatement(text string) statement {
	var words statement
	for _, word := range token().FindAllString(text, -1) {
		switch word[0] {
		case ';':
		case '"', '\'', '`':
			words = append(words, `"`)
		default:
			words = append(words, word)
		}
	}
	return words
}

// word is in lower case, and empty past the end.
func (s statement) word(i int) string {
	if i >= len(s) {
		return ""
	}
	return strings.ToLower(s[i])
}

func (s statement) has(words ...string) bool {
	return slices.ContainsFunc(s, func(word string) bool { return slices.Contains(words, strings.ToLower(word)) })
}

var dataDirectives = []string{"db", "dw", "dd", "df", "dq", "dt", "incbin", "resb", "resw", "resd", "resq", "rest"}

// kind says what a statement's bytes are. follows is the kind of the bytes before
// them, or Data if a label stands between.
func (s statement) kind(follows disasm.Kind) disasm.Kind {
	if !s.has(dataDirectives...) {
		return disasm.Code
	}
	// Bare numbers amid code may well be an instruction, encoded by hand.
	bare := slices.Contains([]string{"db", "dw", "dd"}, s.word(0)) && !s.has(`"`, "dup", "?")
	if bare && (follows == disasm.Code || follows == disasm.Unknown) {
		return disasm.Unknown
	}
	return disasm.Data
}

// hex reads digits that a pattern has matched. Too many give a number beyond any program.
func hex(digits string) int {
	n, _ := strconv.ParseUint(digits, 16, 28)
	return int(n)
}
