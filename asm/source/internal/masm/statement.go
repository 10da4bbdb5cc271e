package masm

import (
	"maps"
	"slices"
	"strings"

	"com86/asm/internal/x86"
	"com86/asm/source/internal/object"
	"com86/asm/source/internal/scan"
)

var (
	// directives start a statement.
	directives map[string]func(*assembler, *scan.Cursor)
	// namingDirectives come after a name or, in TASM's way, some of them before it.
	namingDirectives map[string]func(*assembler, scan.Token, *scan.Cursor)
)

// ignored shape only a listing, or choose what com86 always does.
const ignored = `title subttl subtitle page name .list .xlist .nolist .listall .listif .nolistif .listmacro .listmacroall .nolistmacro
	.sall .lall .xall .lfcond .sfcond .tfcond .cref .xcref .nocref echo includelib dosseg .dosseg .seq
	jumps nojumps locals nolocals smart nosmart warn nowarn quirks masm51 nomasm51 version multerrs nomulterrs emul noemul
	.8087 .287 .387 .no87 p8087 p287 p387 pno87 %out %title %subttl %newpage %pagesize %list %nolist %macs %nomacs %incl %noincl %conds %noconds
	%ctls %noctls %syms %nosyms %cref %nocref %crefall %crefref %crefuref %trunc %notrunc %text %bin %pcnt %linum %depth %tabsize %pushlctl %poplctl`

func init() {
	namingDirectives = map[string]func(*assembler, scan.Token, *scan.Cursor){
		"equ": (*assembler).equ, "=": (*assembler).assign, "textequ": (*assembler).textequ, "catstr": (*assembler).textequ,
		"sizestr": (*assembler).textFunction, "substr": (*assembler).textFunction, "instr": (*assembler).textFunction,
		"label": (*assembler).labelDirective, "typedef": (*assembler).typedef, "record": (*assembler).record,
		"segment": (*assembler).segment, "ends": (*assembler).ends, "group": (*assembler).group,
		"struc": (*assembler).structure, "struct": (*assembler).structure, "union": (*assembler).structure,
		"proc": (*assembler).proc, "endp": (*assembler).endp, "proto": (*assembler).proto,
	}
	directives = map[string]func(*assembler, *scan.Cursor){
		"end": (*assembler).end, "include": (*assembler).include, "org": (*assembler).org, ".org": (*assembler).org, "assume": (*assembler).assume,
		"even": (*assembler).align, "evendata": (*assembler).align, "align": (*assembler).align, ".radix": (*assembler).setRadix, "radix": (*assembler).setRadix,
		"public": (*assembler).public, "extrn": (*assembler).extern, "extern": (*assembler).extern, "externdef": (*assembler).extern, "global": (*assembler).extern,
		"local": (*assembler).local, "arg": (*assembler).arg, "uses": (*assembler).uses, "invoke": (*assembler).invoke,
		"option": (*assembler).option, "purge": (*assembler).purge, "display": (*assembler).display,
		"ideal": func(m *assembler, _ *scan.Cursor) { m.ideal = true },
		"masm":  func(m *assembler, _ *scan.Cursor) { m.ideal = false },
		"endm":  func(m *assembler, c *scan.Cursor) { m.loosely(c.Last.Span, "this ENDM has no MACRO"); c.Rest = nil },
	}
	maps.Copy(directives, modelDirectives())
	maps.Copy(directives, flowDirectives())
	for word := range strings.FieldsSeq(ignored) {
		directives[word] = func(_ *assembler, c *scan.Cursor) { c.Rest = nil }
	}
	for models, cpu := range map[string]object.CPU{"8086": object.CPU8086, "186 286": object.CPU186, "386 486 586 686": object.CPU386} {
		for model := range strings.FieldsSeq(models) {
			for _, word := range []string{"." + model, "." + model + "c", "." + model + "p", "p" + model, "p" + model + "n", "p" + model + "p"} {
				directives[word] = func(m *assembler, _ *scan.Cursor) { m.CPU = cpu }
			}
		}
	}
}

func isKeyword(word string) bool {
	return isMnemonic(word) || directives[word] != nil || namingDirectives[word] != nil || dataDirectives[word] != nil || types[word] != nil ||
		new(object.Instruction).AddPrefix(word) || isRepeat(word) || strings.HasPrefix(word, "if") && tests[word[2:]] != nil || word == "else" || word == "endif"
}

// statement assembles a line that is no part of a condition or of a macro's definition.
func (m *assembler) statement(c *scan.Cursor) {
	m.labels(c)
	joinDot(c)
	first := c.Peek()
	switch {
	case c.Done():
		return
	case first.Key == "#":
		m.emu8086Setting(c)
	case c.Take("%"): // it asks for the text macros to be put in, which they always are
		m.Enter()
		defer m.Leave()
		m.statement(c)
	case m.isNamed(c):
		m.named(c)
	case m.macroNamed(first) != nil:
		c.Next()
		m.call(m.macroNamed(first), m.rest(c))
	default:
		m.unnamed(c)
	}
	m.ExpectEnd(c)
}

func (m *assembler) labels(c *scan.Cursor) {
	for c.Peek().Kind == scan.Name && (c.Ahead(1).Key == ":" || c.Ahead(1).Key == "::") && register(c.Peek().Key).register.Kind != x86.Segment {
		name, colon := c.Next(), c.Next()
		if next := c.Peek().Key; next == "equ" || next == "proc" || next == "endp" || next == "segment" {
			m.loosely(colon.Span, "leave out this colon")
			c.Rest = slices.Insert(slices.Clone(c.Rest), 0, name)
			return
		}
		m.Statement(func() { m.codeLabel(name, colon.Key == "::") })
	}
}

// typeOfData gives the type of the variables that a word declares, if it does.
func (m *assembler) typeOfData(word, next scan.Token) *dataType {
	if t := dataDirectives[word.Key]; t != nil {
		return t
	}
	if t := m.typeNamed(word); t.isData() && next.Key != "ptr" && next.Key != "[" && next.Key != "." {
		return t
	}
	return nil
}

// isNamed reports whether a statement defines its first word. Students name their variables and
// procedures after instructions and directives, and their assemblers let them.
func (m *assembler) isNamed(c *scan.Cursor) bool {
	first, second := c.Peek(), c.Ahead(1)
	isReserved := isKeyword(first.Key) || m.macroNamed(first) != nil
	switch {
	case first.Kind != scan.Name:
		return false
	case isMnemonic(first.Key) && dataDirectives[second.Key] != nil && (len(c.Rest) == 2 || c.Ahead(2).Key == ","): // JNE DP
		return false
	case dataDirectives[second.Key] != nil || second.Key == "equ" || second.Key == "=":
		return first.Key != "title" || !c.Ahead(2).Spaced || c.Ahead(2).Kind != scan.Name
	case second.Key == "proc" || second.Key == "endp" || second.Key == "segment" || second.Key == "ends":
		return !isReserved || m.find(second) == nil && first.Key != "title" && first.Key != "option"
	case namingDirectives[second.Key] != nil:
		return !isReserved || second.Key == "label" && m.typeNamed(c.Ahead(2)) != nil
	}
	return m.typeOfData(second, c.Ahead(2)) != nil && m.macroNamed(first) == nil && (!isReserved || directives[first.Key] == nil && c.Ahead(2).Kind != scan.Name && c.Ahead(2).Kind != scan.End && c.Ahead(2).Key != ",")
}

func (m *assembler) named(c *scan.Cursor) {
	name, word := c.Next(), c.Next()
	directive := namingDirectives[word.Key]
	if word.Key != "equ" && word.Key != "textequ" && !strings.HasSuffix(word.Key, "str") {
		c.Rest = m.expandText(c.Rest)
	}
	if directive != nil {
		directive(m, name, c)
	} else {
		m.data(name, m.typeOfData(word, c.Peek()), c)
	}
}

// takesRawText has the directives whose operands are names to be defined, or no tokens at all.
var takesRawText = []string{"include", "public", "extrn", "extern", "externdef", "global", "label", "proc", "title", "name"}

func (m *assembler) unnamed(c *scan.Cursor) {
	if first := c.Peek(); !slices.Contains(takesRawText, first.Key) {
		if c.Rest = m.expandText(c.Rest); c.Done() {
			return
		}
		if d := m.macroNamed(c.Peek()); d != nil { // by way of a text macro
			c.Next()
			m.call(d, m.rest(c))
			return
		}
	}
	switch word := c.Peek(); {
	case directives[word.Key] != nil:
		c.Next()
		directives[word.Key](m, c)
	case namingDirectives[word.Key] != nil && word.Kind == scan.Name:
		c.Next()
		var name scan.Token
		if word.Key != "ends" && word.Key != "endp" && (len(m.structures) == 0 || !c.Done()) || c.Peek().Kind == scan.Name {
			name = m.ExpectName(c, "a name for the "+strings.ToUpper(word.Text))
		}
		c.Last = word
		namingDirectives[word.Key](m, name, c)
	case m.typeOfData(word, c.Ahead(1)) != nil:
		c.Next()
		m.data(scan.Token{}, m.typeOfData(word, c.Peek()), c)
	default:
		m.instruction(c)
	}
}

// unknownStatement fails at a line that is nothing known. It still defines what seems to be its name.
func (m *assembler) unknownStatement(word scan.Token, c *scan.Cursor) {
	words := slices.Concat(slices.Collect(maps.Keys(directives)), slices.Collect(maps.Keys(namingDirectives)), slices.Collect(maps.Keys(dataDirectives)))
	for _, s := range m.symbols {
		if s.kind == macroSymbol {
			words = append(words, s.name)
		}
	}
	m.Work(len(m.symbols))
	second := c.Peek()
	isInstruction := m.Suggest(word.Key, x86.Mnemonics()) != "" && len(word.Key) > 2 || isRegister(second) || object.IsLater(word.Key)
	if s := m.known(word.Key); word.Kind == scan.Name && (s == nil || s.value.unknown) {
		s = m.symbolAt(word.Key, word)
		s.pass, s.value, s.line = m.Pass, value{unknown: true}, m.Line
	}
	switch {
	case isInstruction || word.Kind != scan.Name || word.Key[0] == '.':
	case emu8086Macros[word.Key] && m.First("emu8086.inc"):
		m.Failf(word.Span, "%s is a macro of emu8086's; put `include emu8086.inc` at the top of the source", word.Text)
	case emu8086Macros[word.Key]:
		m.Skip()
	case m.Suggest(word.Key, slices.Values(words)) != "" && len(word.Key) > 2:
	case second.Kind == scan.End || isMnemonic(second.Key):
		m.Failf(word.Span, "%s is not an instruction; if it is a label, it needs a colon", word.Text)
	case second.Kind == scan.String || second.Kind == scan.Number || second.Key == "?":
		m.Failf(word.Span, "%s is not an instruction or a macro; if it is a variable, it needs DB or DW", word.Text)
	case second.Kind == scan.Name && m.find(second) == nil && m.Suggest(second.Key, slices.Values(words)) != "":
		word = second
	}
	m.UnknownInstruction(word, slices.Values(words))
}

func (m *assembler) include(c *scan.Cursor) {
	at := c.Peek().To(scan.Span{End: len(m.Line.Text)})
	name, _, _ := strings.Cut(m.rest(c), ";")
	name = strings.Trim(name, " \t\"'<>")
	file, err := m.Files.Include(name, m.Line)
	if err != nil && isEmu8086Library(name) {
		file, err = emu8086Library(), nil
	}
	if err != nil {
		m.Fatalf(at, "%v", err)
	}
	line := m.Line
	m.Expand(0)
	m.block(file.Lines)
	m.Line = line
}

// display is TASM's message while assembling. Students also call their own macros so.
func (m *assembler) display(c *scan.Cursor) {
	if word := c.Last; c.Next().Kind != scan.String {
		m.Failf(word.Span, "there is no macro %s above this line", word.Text)
	}
}

// option heeds those that change the code.
func (m *assembler) option(c *scan.Cursor) {
	for !c.Done() {
		name := c.Next()
		if !c.Take(":") {
			continue
		}
		switch setting := c.Next().Key; {
		case name.Key == "language":
			m.model.language = setting
		case name.Key == "prologue" && (setting == "none" || setting == "prologuedef"):
			m.noPrologue = setting == "none"
		case name.Key == "epilogue" && (setting == "none" || setting == "epiloguedef"):
			m.noEpilogue = setting == "none"
		case name.Key == "prologue" || name.Key == "epilogue" || name.Key == "offset" && setting != "group":
			m.Failf(c.Since(name), "com86 does not have this option")
		}
	}
}

func (m *assembler) setRadix(c *scan.Cursor) {
	m.radix = 10
	radix := m.constant(c)
	if radix < 2 || radix > 16 {
		m.Failf(c.Last.Span, "a radix is from 2 to 16")
	}
	m.radix = int(radix)
}

func (m *assembler) end(c *scan.Cursor) {
	m.ended = true
	defer m.finishModule()
	if c.Done() {
		return
	}
	if m.dialect == Emu8086 {
		if s := m.find(c.Peek()); s != nil && s.value.label != nil {
			m.entry = s.value
		} else if advice := m.Suggest(c.Peek().Text, m.names); advice != "" || m.procedureCount > 1 {
			m.Warnf(c.Peek().Span, "%s is not defined, so the program starts at its first instruction%s", c.Peek().Text, advice)
		}
		c.Rest = nil // emu8086 does not mind what else stands there
		return
	}
	switch v := m.expression(c); {
	case v.unknown:
	case v.label == nil:
		m.Failf(v.span, "END takes the label at which the program starts")
	case m.entry.label == nil:
		m.entry = v
	}
}
