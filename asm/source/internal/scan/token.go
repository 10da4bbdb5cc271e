package scan

import (
	"strings"
	"unicode/utf8"
)

// Span is a part of a line, in bytes. An empty one stands for the whole line.
type Span struct{ At, End int }

// To reaches from this span to the end of another.
func (s Span) To(last Span) Span { return Span{s.At, max(s.End, last.End)} }

// Kind says what a token is.
type Kind uint8

// The kinds of [Token]. End is what follows the last, and Unclosed is a string that lacks its closing quote.
const (
	End Kind = iota
	Name
	Number
	String
	Unclosed
	Mark
)

// Token is a word or a mark of punctuation.
type Token struct {
	Span
	Kind Kind
	// Spaced says that a blank comes before it.
	Spaced bool
	// Text is as written. Key is the same in lower case, and empty for a string.
	Text, Key string
}

// Syntax is how a dialect splits a line into tokens.
type Syntax struct {
	// NameStart and NameRest are the marks that a name can hold, besides letters and digits.
	NameStart, NameRest string
	// Marks are those of several characters, the longest first.
	Marks []string
	// Special gives the length and the kind of a token at the start of some text that needs other rules.
	Special func(text string, isFirst bool) (int, Kind)
}

// IsDigit recognises 0 to 9.
func IsDigit(c byte) bool { return c >= '0' && c <= '9' }

// isLetter takes all that is beyond ASCII for one, since the encoding may be any.
func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' || c == '_' || c >= 0x80 }

// blankLength measures a blank beyond ASCII at the start of some text. They come with code
// that is copied from a web page or a slide, and cannot be seen.
func blankLength(text string) int {
	if r, length := utf8.DecodeRuneInString(text); length > 1 && strings.ContainsRune("\u00A0\u200B\u200E\u200F\u3000\uFEFF", r) {
		return length
	}
	return 0
}

// NameLength measures the characters at the start of some text that a name can go on with.
func (s *Syntax) NameLength(text string) int {
	for i := range len(text) {
		c := text[i]
		if !isLetter(c) && !IsDigit(c) && strings.IndexByte(s.NameRest, c) < 0 || c >= 0x80 && blankLength(text[i:]) > 0 {
			return i
		}
	}
	return len(text)
}

// StartsName reports whether a name can begin with a character.
func (s *Syntax) StartsName(c byte) bool {
	return isLetter(c) || strings.IndexByte(s.NameStart, c) >= 0
}

// Split gives the tokens of a line, without its comment.
func (s *Syntax) Split(line string) []Token {
	var tokens []Token
	spaced := false
	for at := 0; at < len(line) && line[at] != ';'; {
		switch {
		case line[at] <= ' ':
			at, spaced = at+1, true
			continue
		case line[at] >= 0x80 && blankLength(line[at:]) > 0:
			at, spaced = at+blankLength(line[at:]), true
			continue
		case tokens == nil:
			tokens = make([]Token, 0, 6)
		}
		length, kind := s.measure(line[at:], len(tokens) == 0)
		t := Token{Span: Span{at, at + length}, Kind: kind, Spaced: spaced, Text: line[at : at+length]}
		if kind != String && kind != Unclosed {
			t.Key = Lower(t.Text)
		}
		tokens, at, spaced = append(tokens, t), t.End, false
	}
	return tokens
}

// Lower is [strings.ToLower] for ASCII alone, which keeps names in other encodings apart.
func Lower(text string) string {
	var lower []byte
	for i := range len(text) {
		if c := text[i]; c >= 'A' && c <= 'Z' {
			if lower == nil {
				lower = []byte(text)
			}
			lower[i] = c | 0x20
		}
	}
	if lower == nil {
		return text
	}
	return string(lower)
}

func (s *Syntax) measure(text string, isFirst bool) (int, Kind) {
	if length, kind := s.Special(text, isFirst); length > 0 {
		return length, kind
	}
	switch c := text[0]; {
	case IsDigit(c):
		return s.numberLength(text), Number
	case s.StartsName(c):
		return 1 + s.NameLength(text[1:]), Name
	}
	for _, mark := range s.Marks {
		if strings.HasPrefix(text, mark) {
			return len(mark), Mark
		}
	}
	return 1, Mark
}

// numberLength takes in a fraction and an exponent.
func (s *Syntax) numberLength(text string) int {
	n := s.NameLength(text)
	if strings.Trim(text[:n], "0123456789") == "" && strings.HasPrefix(text[n:], ".") && (len(text) == n+1 || !s.StartsName(text[n+1]) || text[n+1]|0x20 == 'e') {
		n += 1 + s.NameLength(text[n+1:])
	}
	if text[n-1]|0x20 == 'e' && strings.Trim(text[:n-1], "0123456789.") == "" && len(text) > n+1 && strings.IndexByte("+-", text[n]) >= 0 && IsDigit(text[n+1]) {
		n += 1 + s.NameLength(text[n+1:])
	}
	return n
}

// Join writes tokens as text again.
func Join(tokens []Token) string {
	var text strings.Builder
	for i, t := range tokens {
		if t.Spaced && i > 0 {
			text.WriteByte(' ')
		}
		text.WriteString(t.Text)
	}
	return text.String()
}

// Cursor reads the tokens of a line one by one.
type Cursor struct {
	Rest []Token
	// Last is the token that was read most recently.
	Last Token
}

// Ahead looks past some tokens, without reading any.
func (c *Cursor) Ahead(skip int) Token {
	if skip < len(c.Rest) {
		return c.Rest[skip]
	}
	return Token{Span: Span{c.Last.End, c.Last.End + 1}}
}

// Peek is the token that comes next.
func (c *Cursor) Peek() Token { return c.Ahead(0) }

// Done reports whether all have been read.
func (c *Cursor) Done() bool { return len(c.Rest) == 0 }

// Next reads a token.
func (c *Cursor) Next() Token {
	t := c.Peek()
	if !c.Done() {
		c.Last, c.Rest = t, c.Rest[1:]
	}
	return t
}

// Take reads the next token if it has a key.
func (c *Cursor) Take(key string) bool {
	if c.Done() || c.Rest[0].Key != key {
		return false
	}
	c.Next()
	return true
}

// Since reaches from a token to the last one read.
func (c *Cursor) Since(first Token) Span { return first.To(c.Last.Span) }
