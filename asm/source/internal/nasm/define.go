package nasm

import (
	"slices"
	"strconv"
	"strings"

	"com86/asm/source/internal/object"
	"com86/asm/source/internal/scan"
)

// define is a single-line macro.
type define struct {
	// parameters is nil if it has no brackets.
	parameters []string
	body       []scan.Token
	// active keeps it from expanding within itself.
	active bool
}

func (n *assembler) setDefine(name scan.Token, anyCase bool, d *define) {
	n.defines.add(name, anyCase, d, func(old *define) bool { return len(old.parameters) == len(d.parameters) })
}

// defineDirective obeys those that make a single-line macro, and reports whether the word is one of them.
func (n *assembler) defineDirective(c *scan.Cursor, word scan.Token) bool {
	kind, anyCase := strings.CutPrefix(word.Key[1:], "i")
	if !slices.Contains([]string{"define", "xdefine", "assign", "defstr", "deftok", "strlen", "strcat", "substr", "undef"}, kind) {
		return false
	}
	name, d := n.ExpectName(c, "a macro's name"), &define{}
	if strings.HasSuffix(kind, "define") && !c.Peek().Spaced && c.Take("(") {
		d.parameters = []string{}
		for !c.Take(")") {
			if next := c.Peek(); next.Kind == scan.Mark {
				n.Fatalf(next.Span, "com86 takes only names for parameters. If NASM takes this, %s", object.UseNASM)
			}
			d.parameters = append(d.parameters, n.ExpectName(c, "a parameter's name").Text)
			c.Take(",")
		}
	}
	switch kind {
	case "undef":
		n.defines.remove(name)
		return true
	case "define":
		d.body = c.Rest
	case "xdefine":
		d.body = n.expand(c.Rest)
	default:
		d.body = n.compute(kind, n.expanded(c))
	}
	n.setDefine(name, anyCase, d)
	return true
}

func numberTokens(n int64) []scan.Token { return Split(strconv.FormatInt(n, 10)) }

func (n *assembler) compute(kind string, c *scan.Cursor) []scan.Token {
	text := func() string {
		if c.Peek().Kind != scan.String {
			n.Unexpected(c.Peek(), "a string")
		}
		return unquote(c.Next())
	}
	var result string
	switch kind {
	case "assign":
		return numberTokens(n.constant(c).n)
	case "strlen":
		return numberTokens(int64(len(n.Encode(text(), c.Last.Span))))
	case "deftok":
		return Split(text())
	case "defstr":
		if i := slices.IndexFunc(c.Rest, func(t scan.Token) bool { return t.Key == "%!" }); i >= 0 {
			n.Errorf(c.Rest[i].Span, noEnvironment)
		}
		result = scan.Join(c.Rest)
	case "strcat":
		for ; !c.Done(); c.Take(",") {
			result += text()
			n.CheckLength(len(result))
			n.Expand(len(result))
		}
	case "substr":
		result = n.Encode(text(), c.Last.Span)
		c.Take(",")
		result = n.substring(result, c)
	}
	return []scan.Token{quote(result)}
}

const noEnvironment = "a source cannot read the environment; use --define"

// substring counts from 1. A negative length says how near to the end it stops, with -1 for the very end.
func (n *assembler) substring(text string, c *scan.Cursor) string {
	size := int64(len(text))
	text = text[min(max(n.constant(c).n, 1)-1, size):]
	length := int64(1)
	if c.Take(",") {
		length = n.constant(c).n
	}
	if length < 0 {
		length += int64(len(text)) + 1
	}
	return text[:min(max(length, 0), int64(len(text)))]
}

// standard gives what one of NASM's own macros stands for, or nil.
func (n *assembler) standard(name scan.Token) []scan.Token {
	if !strings.HasPrefix(name.Text, "__") || !strings.HasSuffix(name.Text, "__") {
		return nil
	}
	bare := strings.Trim(name.Text, "_?")
	switch bare {
	case "LINE":
		return numberTokens(int64(n.Line.Origin().Number))
	case "FILE":
		return []scan.Token{quote(n.Line.Origin().File.Name)}
	case "SECT":
		return Split("[section " + n.chosen + "]")
	}
	for _, setting := range predefined {
		if body, ok := strings.CutPrefix(setting, bare+"="); ok {
			return Split(body)
		}
	}
	return nil
}

// expand puts in the single-line macros, and pastes what %+ joins.
func (n *assembler) expand(tokens []scan.Token) []scan.Token {
	for {
		tokens = n.replaceDefines(tokens)
		pasted := false
		if tokens, pasted = n.paste(tokens); !pasted {
			return tokens
		}
	}
}

func (n *assembler) replaceDefines(tokens []scan.Token) []scan.Token {
	first := slices.IndexFunc(tokens, func(t scan.Token) bool { return len(n.defines.find(t)) > 0 || n.standard(t) != nil })
	if first < 0 {
		return tokens
	}
	out := slices.Clone(tokens[:first])
	for c := (&scan.Cursor{Rest: tokens[first:]}); !c.Done(); n.CheckLength(len(out)) {
		name := c.Next()
		body, found := n.replacement(name, c)
		if !found {
			out = append(out, name)
		}
		for i, t := range body {
			// A message can only point at what is written on the line.
			t.Span, t.Spaced = c.Since(name), t.Spaced && i > 0 || name.Spaced && i == 0
			out = append(out, t)
		}
	}
	return out
}

// replacement reads any arguments that follow a name, and gives what it all stands for.
func (n *assembler) replacement(name scan.Token, c *scan.Cursor) (body []scan.Token, found bool) {
	candidates := n.defines.find(name)
	if len(candidates) == 0 {
		body = n.standard(name)
		return body, body != nil
	}
	n.Enter()
	defer n.Leave()
	after := *c
	var arguments [][]scan.Token
	if candidates[0].parameters != nil {
		if !after.Take("(") {
			return nil, false
		}
		arguments = n.bracketedArguments(&after)
	}
	i := slices.IndexFunc(candidates, func(d *define) bool { return len(d.parameters) == len(arguments) })
	if i < 0 || candidates[i].active {
		return nil, false
	}
	d := candidates[i]
	*c = after
	for _, t := range d.body {
		switch i := slices.Index(d.parameters, t.Text); {
		case i >= 0 && len(arguments[i]) > 0:
			body = append(body, arguments[i]...)
			body[len(body)-len(arguments[i])].Spaced = t.Spaced
		case t.Key == "%?" || t.Key == "%??":
			body = append(body, name)
		case i < 0:
			body = append(body, t)
		}
		n.CheckLength(len(body))
	}
	d.active = true
	defer func() { d.active = false }()
	body = n.replaceDefines(body)
	n.Expand(4 * (len(body) + len(d.body)*len(d.parameters)))
	return body, true
}

// bracketedArguments reads up to a closing bracket, and expands each argument.
func (n *assembler) bracketedArguments(c *scan.Cursor) (arguments [][]scan.Token) {
	opening, start, depth := c.Last, c.Rest, 0
	for depth >= 0 {
		t := c.Next()
		switch n.Work(0); {
		case t.Kind == scan.End:
			n.Failf(opening.Span, "this ( has no )")
		case t.Key == "(" || t.Key == "{":
			depth++
		case t.Key == ")" || t.Key == "}":
			depth--
		}
		if argument := start[:len(start)-len(c.Rest)-1]; depth == 0 && t.Key == "," || depth < 0 && len(arguments)+len(argument) > 0 {
			arguments, start = append(arguments, n.replaceDefines(withoutBraces(argument))), c.Rest
		}
	}
	return arguments
}

func withoutBraces(tokens []scan.Token) []scan.Token {
	if len(tokens) >= 2 && tokens[0].Key == "{" && tokens[len(tokens)-1].Key == "}" {
		return tokens[1 : len(tokens)-1]
	}
	return tokens
}

// paste joins the tokens on either side of %+, and a name with a name or a number that a macro has put right after it.
func (n *assembler) paste(tokens []scan.Token) (out []scan.Token, pasted bool) {
	gap := func(i int) int {
		switch t := tokens[i]; {
		case i > 0 && t.Key == "%+" && i+1 < len(tokens):
			return 1
		case i > 0 && !t.Spaced && tokens[i-1].Kind == scan.Name && (t.Kind == scan.Name || t.Kind == scan.Number) && t.Text[0] != '$':
			return 0
		}
		return -1
	}
	for i := range tokens {
		if pasted = gap(i) >= 0; pasted {
			break
		}
	}
	if !pasted {
		return tokens, false
	}
	for i := 0; i < len(tokens); i++ {
		skip := gap(i)
		if skip < 0 || len(out) == 0 {
			out = append(out, tokens[i])
			continue
		}
		i += skip
		left := out[len(out)-1]
		out = out[:len(out)-1]
		n.Expand(len(left.Text) + len(tokens[i].Text))
		for j, t := range Split(left.Text + tokens[i].Text) {
			t.Span, t.Spaced = left.To(tokens[i].Span), left.Spaced || j > 0
			out = append(out, t)
		}
	}
	n.Expand(4 * len(out))
	return out, true
}
