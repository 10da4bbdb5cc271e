package nasm

import (
	"fmt"
	"slices"
	"strings"

	"com86/asm/source/internal/object"
	"com86/asm/source/internal/scan"
)

type preprocessor struct {
	defines  table[*define]
	macros   table[*macro]
	contexts []context
	// unique counts calls and contexts, whose local names it keeps apart.
	unique int
}

// context is what %push has opened.
type context struct {
	name   string
	number int
}

// table has the macros of one kind. Several of a name differ in their parameters.
type table[M any] struct{ exact, anyCase map[string][]M }

func newTable[M any]() table[M] { return table[M]{map[string][]M{}, map[string][]M{}} }

func (t table[M]) find(name scan.Token) []M {
	if name.Kind != scan.Name {
		return nil
	}
	if found := t.exact[name.Text]; len(found) > 0 {
		return found
	}
	return t.anyCase[name.Key]
}

// add puts a macro in front of the others of its name, and drops those that it replaces.
func (t table[M]) add(name scan.Token, anyCase bool, m M, replaces func(M) bool) {
	macros, key := t.exact, name.Text
	if anyCase {
		macros, key = t.anyCase, name.Key
	}
	macros[key] = slices.Insert(slices.DeleteFunc(slices.Clone(macros[key]), replaces), 0, m)
}

func (t table[M]) remove(name scan.Token) {
	delete(t.exact, name.Text)
	delete(t.anyCase, name.Key)
}

// predefined are the standard macros that do not change. The version is that whose bytes are matched.
var predefined = []string{"BITS=16", "OUTPUT_FORMAT=bin", "NASM_MAJOR=2", "NASM_MINOR=16", "NASM_SUBMINOR=1", "NASM_VERSION_ID=2100100h", `NASM_VER="2.16.01"`}

func (n *assembler) resetPreprocessor() {
	n.preprocessor = preprocessor{defines: newTable[*define](), macros: newTable[*macro]()}
	for _, setting := range n.Defines {
		name, body, _ := strings.Cut(setting, "=")
		n.setDefine(scan.Token{Text: name}, false, &define{body: Split(body)})
	}
}

// flow says how a block of lines has ended.
type flow uint8

const (
	goOn flow = iota
	exitRepeat
	exitMacro
)

// directiveOf gives the preprocessor's directive with which a line starts, if any.
func directiveOf(line *scan.Line) string {
	text := strings.TrimLeft(line.Text, " \t\f")
	if len(text) < 2 || text[0] != '%' || !syntax.StartsName(text[1]) || text[1] == '?' {
		return ""
	}
	return scan.Lower(text[:1+syntax.NameLength(text[1:])])
}

// block assembles a file, or the body of a macro or a %rep.
func (n *assembler) block(lines []*scan.Line, within *call) (result flow) {
	n.Enter()
	defer n.Leave()
	var conditions scan.Conditions
	for i := 0; i < len(lines) && result == goOn; i++ {
		line := within.bring(lines[i])
		n.Visit(line)
		directive := directiveOf(line)
		if n.conditional(&conditions, directive, within) || conditions.Skipping() {
			continue
		}
		var body []*scan.Line
		if closers := closersOf(directive); closers != nil {
			body = n.body(lines[i+1:], closers)
			i += len(body) + 1
		}
		n.Statement(func() {
			if tokens := n.tokens(within); directive != "" {
				result = n.preprocess(&scan.Cursor{Rest: tokens}, body, within)
			} else if tokens = n.expand(tokens); len(tokens) > 0 && !n.callMacro(tokens) {
				n.statement(tokens)
			}
		})
	}
	if result == goOn {
		n.Close(&conditions, "%endif")
	}
	return result
}

// closersOf gives the directives that end the block that one opens.
func closersOf(directive string) []string {
	switch directive {
	case "%macro", "%imacro", "%rmacro", "%irmacro":
		return []string{"%endmacro", "%endm"}
	case "%rep":
		return []string{"%endrep"}
	}
	return nil
}

func (n *assembler) body(lines []*scan.Line, closers []string) []*scan.Line {
	depth := 0
	for i, line := range lines {
		n.Work(0)
		switch directive := directiveOf(line); {
		case slices.Equal(closersOf(directive), closers):
			depth++
		case !slices.Contains(closers, directive):
		case depth == 0:
			return lines[:i]
		default:
			depth--
		}
	}
	n.Fatalf(scan.Span{}, "this has no %s", closers[0])
	return nil
}

// tokens splits the current line, once parameters and local names have been put in.
func (n *assembler) tokens(within *call) []scan.Token {
	if strings.Contains(n.Line.Text, "%") {
		n.Line = n.Line.With(n.substitute(n.Line.Text, within))
	}
	return Split(n.Line.Text)
}

// preprocess obeys a directive other than a condition.
func (n *assembler) preprocess(c *scan.Cursor, body []*scan.Line, within *call) flow {
	switch word := c.Next(); word.Key {
	case "%macro", "%imacro", "%rmacro", "%irmacro":
		n.defineMacro(c, word, body)
	case "%unmacro", "%unimacro":
		n.macros.remove(n.ExpectName(c, "a macro's name"))
	case "%rep":
		return n.repeat(c, body, within)
	case "%exitrep":
		return exitRepeat
	case "%exitmacro":
		return exitMacro
	case "%rotate":
		n.rotate(c, within)
	case "%include":
		n.include(c, within)
	case "%push", "%pop", "%repl":
		n.changeContext(c, word)
	case "%error":
		n.Errorf(scan.Span{}, "%s", n.message(c))
	case "%fatal":
		n.Fatalf(scan.Span{}, "%s", n.message(c))
	case "%warning":
		n.Warnf(scan.Span{}, "%s", n.message(c))
	case "%line", "%pragma", "%note":
	case "%endmacro", "%endm", "%endrep":
		n.Failf(word.Span, "this %s closes nothing", word.Text)
	default:
		if !n.defineDirective(c, word) {
			n.Fatalf(word.Span, "com86 has no %s. If NASM has, %s", word.Text, object.UseNASM)
		}
	}
	return goOn
}

// expanded is the rest of a directive's line, with the single-line macros put in.
func (n *assembler) expanded(c *scan.Cursor) *scan.Cursor {
	return &scan.Cursor{Rest: n.expand(c.Rest), Last: c.Last}
}

// evaluate reads the rest of a directive's line as a number.
func (n *assembler) evaluate(c *scan.Cursor) int64 { return n.constant(n.expanded(c)).n }

func (n *assembler) message(c *scan.Cursor) string {
	tokens := n.expand(c.Rest)
	if len(tokens) == 1 && tokens[0].Kind == scan.String {
		return unquote(tokens[0])
	}
	return scan.Join(tokens)
}

func (n *assembler) repeat(c *scan.Cursor, body []*scan.Line, within *call) flow {
	line, size := n.Line, scan.Size(body)
	for range n.evaluate(c) {
		n.Line = line
		n.Expand(size)
		switch n.block(body, within) {
		case exitRepeat:
			return goOn
		case exitMacro:
			return exitMacro
		}
	}
	return goOn
}

func (n *assembler) include(c *scan.Cursor, within *call) {
	name, at := n.fileName(n.expanded(c))
	file, err := n.Files.Include(name, n.Line)
	if err != nil {
		n.Fatalf(at, "%v", err)
	}
	if within != nil {
		n.Expand(scan.Size(file.Lines))
	}
	n.block(n.linesOf(file), nil)
}

func (n *assembler) changeContext(c *scan.Cursor, word scan.Token) {
	name, last := n.expanded(c).Next().Key, len(n.contexts)-1
	switch {
	case word.Key == "%push":
		n.unique++
		n.contexts = append(n.contexts, context{name, n.unique})
	case last < 0:
		n.Failf(word.Span, "this %s has no %%push", word.Text)
	case word.Key == "%repl":
		n.contexts[last].name = name
	default:
		n.contexts = n.contexts[:last]
	}
}

// contextPrefix is what %$ stands for, or with more dollars for an outer context.
func (n *assembler) contextPrefix(dollars int) string {
	if dollars > len(n.contexts) {
		n.Failf(scan.Span{}, "a name with %%$ needs a %%push before it")
	}
	return fmt.Sprintf("..@%d.", n.contexts[len(n.contexts)-dollars].number)
}
