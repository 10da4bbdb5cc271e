package masm

import (
	"strings"

	"com86/asm/source/internal/scan"
)

// exit says whether EXITM has ended a block early, and with what text.
type exit struct {
	early bool
	text  string
}

// reader goes through the lines of a file or a macro.
type reader struct {
	*assembler
	rest       []*scan.Line
	conditions scan.Conditions
	exit       exit
}

// block assembles some lines.
func (m *assembler) block(lines []*scan.Line) exit {
	m.Enter()
	defer m.Leave()
	r := reader{assembler: m, rest: lines}
	for len(r.rest) > 0 && !r.exit.early && !m.ended {
		m.Visit(r.rest[0])
		r.rest = r.rest[1:]
		if tokens := Split(m.Line.Text); len(tokens) > 0 {
			m.Statement(func() { r.line(&scan.Cursor{Rest: tokens}) })
		}
	}
	if !r.exit.early && !m.ended {
		m.Close(&r.conditions, "ENDIF")
	}
	return r.exit
}

// keywordOf gives a line's first word, unless the line defines that word.
func keywordOf(c *scan.Cursor) string {
	switch second := c.Ahead(1).Key; {
	case second == ":", second == "equ", second == "=", second == "proc", second == "endp", second == "macro", dataDirectives[second] != nil:
		return ""
	}
	return c.Peek().Key
}

func (r *reader) line(c *scan.Cursor) {
	switch word := keywordOf(c); {
	case word == "comment" && !c.Done():
		c.Next()
		r.skipComment(r.assembler.rest(c))
	case r.conditional(&r.conditions, word, c) || r.conditions.Skipping():
	case word == "macro":
		c.Next()
		body := r.body()
		r.defineMacro(r.ExpectName(c, "the macro's name"), c, body)
	case c.Ahead(1).Key == "macro":
		body, name := r.body(), r.ExpectName(c, "the macro's name")
		c.Next()
		r.defineMacro(name, c, body)
	case isRepeat(word) && r.macroNamed(c.Peek()) == nil:
		r.repeat(c.Next(), c, r.body())
	case word == "exitm":
		c.Next()
		r.exit = exit{true, strings.Join(r.textItems(c), "")}
	default:
		r.join(c)
		r.statement(c)
	}
}

// skipComment passes over the lines up to the character with which the comment has begun.
func (r *reader) skipComment(text string) {
	if text == "" {
		r.Failf(scan.Span{}, "COMMENT needs a character that is to end it")
	}
	for end, text := text[:1], text[1:]; !strings.Contains(text, end); text, r.rest = r.rest[0].Text, r.rest[1:] {
		if r.Work(len(text)); len(r.rest) == 0 {
			r.Fatalf(scan.Span{}, "this comment has no closing %s", end)
		}
	}
}

// body takes the lines up to the matching ENDM.
func (r *reader) body() []*scan.Line {
	depth := 0
	for i, line := range r.rest {
		r.Work(len(line.Text))
		c := &scan.Cursor{Rest: Split(line.Text)}
		switch word, second := keywordOf(c), c.Ahead(1).Key; {
		case word == "macro" || second == "macro" || isRepeat(word):
			depth++
		case word != "endm" && second != "endm":
		case depth > 0:
			depth--
		default:
			body := r.rest[:i]
			r.rest = r.rest[i+1:]
			return body
		}
	}
	r.Fatalf(scan.Span{}, "this has no ENDM")
	return nil
}

// join adds the next line to one that ends in a backslash, or in a comma with more of its list to come.
func (r *reader) join(c *scan.Cursor) {
	var text strings.Builder
	line, tokens := r.Line, c.Rest
	for len(r.rest) > 0 {
		last := tokens[len(tokens)-1]
		if last.Key != `\` && last.Key != "," && (last.Key != "{" || len(tokens) == 1) {
			break
		}
		next := 0
		for next+1 < len(r.rest) && len(Split(r.rest[next].Text)) == 0 {
			r.Work(len(r.rest[next].Text))
			next++
		}
		more := Split(r.rest[next].Text)
		if len(more) == 0 || last.Key == "," && r.startsStatement(&scan.Cursor{Rest: more}) {
			break
		}
		text.WriteString(strings.TrimSuffix(line.Text[:last.End], `\`) + " ")
		r.CheckLength(text.Len())
		line, tokens, r.rest = r.rest[next], more, r.rest[next+1:]
	}
	if text.Len() > 0 {
		r.Visit(r.Line.With(text.String() + line.Text))
		c.Rest = Split(r.Line.Text)
	}
}

func (m *assembler) startsStatement(c *scan.Cursor) bool {
	first, second := c.Peek(), c.Ahead(1)
	isTyped := second.Key == ":" && m.typeNamed(c.Ahead(2)) != nil // a parameter of a procedure
	return first.Kind == scan.Name && !isTyped && c.Ahead(2).Key != "ptr" &&
		(keywordOf(c) == "" || isKeyword(first.Key) || m.macroNamed(first) != nil || namingDirectives[second.Key] != nil || m.typeNamed(second) != nil)
}
