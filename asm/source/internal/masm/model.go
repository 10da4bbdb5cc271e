package masm

import (
	"cmp"
	"slices"
	"strings"

	"com86/asm/internal/x86"
	"com86/asm/source/internal/scan"
)

// model is what .MODEL has said. Its name is empty before that.
type model struct {
	name, language string
	hasFarStack    bool
}

func (d model) codeType() *dataType {
	if d.name == "medium" || d.name == "large" || d.name == "huge" {
		return farType
	}
	return nearType
}

func (d model) hasFarData() bool { return d.name == "compact" || d.name == "large" || d.name == "huge" }

var languages = []string{"c", "cpp", "syscall", "stdcall", "pascal", "basic", "fortran", "nolanguage"}

// simplified is a segment that a directive opens.
type simplified struct {
	name, class string
	inGroup     bool
}

var (
	codeSegment  = simplified{"_TEXT", "code", false}
	dataSegment  = simplified{"_DATA", "data", true}
	stackSegment = simplified{"??STACK", "stack", true}
)

func modelDirectives() map[string]func(*assembler, *scan.Cursor) {
	all := map[string]func(*assembler, *scan.Cursor){
		".model": (*assembler).setModel, "model": (*assembler).setModel, ".stack": (*assembler).stack, "stack": (*assembler).stack,
		".startup": (*assembler).startup, "startupcode": (*assembler).startup, ".exit": (*assembler).exit, "exitcode": (*assembler).exit,
	}
	for words, s := range map[string]simplified{
		".code codeseg": codeSegment, ".data dataseg": dataSegment, ".data? udataseg": {"_BSS", "bss", true}, ".const const": {"??CONST", "const", true},
		".fardata fardata": {"FAR_DATA", "far_data", false}, ".fardata? ufardata": {"FAR_BSS", "far_bss", false},
	} {
		for word := range strings.FieldsSeq(words) {
			all[word] = func(m *assembler, c *scan.Cursor) { m.switchTo(s, c) }
		}
	}
	return all
}

func nameToken(name string) scan.Token {
	return scan.Token{Kind: scan.Name, Text: name, Key: scan.Lower(name)}
}

func (m *assembler) setModel(c *scan.Cursor) {
	m.model = model{name: "small"}
	if c.Done() {
		m.loosely(c.Peek().Span, "the model is missing here; write SMALL")
	}
	for !c.Done() {
		switch t := c.Next(); {
		case slices.Contains([]string{"tiny", "small", "medium", "compact", "large", "huge"}, t.Key):
			m.model.name = t.Key
		case slices.Contains(languages, t.Key):
			m.model.language = t.Key
		case t.Key == "flat":
			m.Fatalf(t.Span, "this is a 32-bit source, and com86 is a 16-bit PC")
		case t.Key == "farstack":
			m.model.hasFarStack = true
		case !slices.Contains([]string{",", "use16", "nearstack", "os_dos", "dos"}, t.Key):
			m.doubtfully(t.Span, "there is no model %s; write SMALL", t.Text)
		}
	}
	if m.emu.flat {
		return
	}
	m.simplified(codeSegment)
	m.simplified(dataSegment)
	m.assumed[x86.DS], m.assumed[x86.SS] = m.dgroup(), m.dgroup()
	m.firstData = cmp.Or(m.firstData, m.dgroup())
}

func (m *assembler) dgroup() *segment { return m.groupNamed(nameToken("DGROUP")) }

func (m *assembler) needModel(at scan.Span) {
	if m.model.name == "" {
		m.loosely(at, "this needs a model; put `.model small` before it")
		m.setModel(&scan.Cursor{Rest: Split("small")})
	}
}

func (m *assembler) simplified(which simplified) *segment {
	isShared := !strings.HasPrefix(which.class, "far") && (which.class != "code" || m.model.codeType() == nearType)
	s := m.segmentNamed(nameToken(which.name), isShared)
	s.class, s.Unloaded = which.class, strings.HasSuffix(which.class, "bss") || which.class == "stack"
	if which.inGroup && (which != stackSegment || !m.model.hasFarStack) || m.model.name == "tiny" {
		s.group = m.dgroup()
	}
	if isShared && which != stackSegment {
		s.align = 2
	}
	return s
}

func (m *assembler) switchTo(which simplified, c *scan.Cursor) {
	m.needModel(c.Last.Span)
	if c.Peek().Kind == scan.Name && c.Peek().Key != "segment" && !which.inGroup && m.model.codeType() == farType {
		which.name = c.Next().Text + "_" + which.class
	}
	if !c.Done() {
		m.loosely(c.Peek().Span, "nothing more belongs on this line")
		c.Rest = nil
	}
	if m.emu.flat {
		m.passOver(c)
		return
	}
	m.open = nil
	s := m.simplified(which)
	if m.enter(s); which.class == "code" {
		m.assumed[x86.CS] = s.frame()
	}
}

func (m *assembler) stack(c *scan.Cursor) {
	m.needModel(c.Last.Span)
	size := int64(1024)
	if !c.Done() {
		size = m.constant(c)
	}
	if size < 0 || size > segmentSize {
		m.Failf(c.Last.Span, "a stack has at most 64 KiB")
	}
	m.stackSize += int(size)
	m.stackLine = m.Line
}

// makeStack comes last, as the stack does in the program.
func (m *assembler) makeStack() {
	if m.stackLine == nil || m.emu.flat || m.model.name == "tiny" {
		return
	}
	m.Line = m.stackLine
	s := m.simplified(stackSegment)
	s.isStack = true
	m.enter(s)
	m.Reserve(int64(m.stackSize))
}

// modelSymbol gives @data and its like.
func (m *assembler) modelSymbol(t scan.Token) (value, bool) {
	isLoose := m.dialect == Emu8086 && slices.Contains([]string{"data", "code", "stack", "dgroup"}, t.Key)
	if !isLoose && !strings.HasPrefix(t.Key, "@") {
		return value{}, false
	}
	switch name := strings.TrimPrefix(t.Key, "@"); {
	case m.emu.flat && slices.Contains([]string{"data", "code", "stack", "dgroup"}, name):
		return register("cs"), true
	case name == "curseg" && m.Section != nil:
		return value{segment: m.bySection[m.Section]}, true
	case m.dialect == Emu8086 && m.known(name) != nil && m.known(name).value.segment != nil:
		return m.known(name).value, true
	case m.model.name == "":
	case name == "data" || name == "stack":
		return value{segment: m.dgroup()}, true
	case name == "code":
		return value{segment: m.simplified(codeSegment).frame()}, true
	case name == "fardata":
		return m.lookUp(nameToken("FAR_DATA")), true
	case name == "codesize":
		return value{n: int64(m.model.codeType().size/2 - 1)}, true
	case name == "datasize":
		return value{n: map[string]int64{"compact": 1, "large": 1, "huge": 2}[m.model.name]}, true
	}
	return value{}, false
}

// startup makes DS and SS both DGROUP. A .COM has that from DOS.
func (m *assembler) startup(c *scan.Cursor) {
	m.needModel(c.Last.Span)
	m.needSegment(true)
	isCOM := m.model.name == "tiny" || m.emu.flat
	if isCOM && m.Section.Here < comOrigin {
		m.Org(comOrigin)
	}
	m.entry = m.here(nearType)
	switch {
	case isCOM:
	case m.model.hasFarStack:
		m.generate("mov dx, DGROUP\nmov ds, dx")
	default:
		m.generate("mov dx, DGROUP\nmov ds, dx\nmov bx, ss\nsub bx, dx\nshl bx, 4\ncli\nmov ss, dx\nadd sp, bx\nsti")
	}
}

func (m *assembler) exit(c *scan.Cursor) {
	m.needSegment(true)
	if m.prologue(); !c.Done() {
		code := m.expression(c)
		m.generateWith("mov", register(cmp.Or(map[x86.Width]string{x86.Word: "ax"}[code.register.Width], "al")), code)
	}
	m.generate("mov ah, 4Ch\nint 21h")
}
