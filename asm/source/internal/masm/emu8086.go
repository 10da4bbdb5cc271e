package masm

import (
	_ "embed"
	"path"
	"strings"
	"sync"

	"com86/asm/internal/x86"
	"com86/asm/source/internal/object"
	"com86/asm/source/internal/scan"
)

// emu8086 is what it takes to make a DOS program of a source for that emulator, which starts
// a program with its registers cleared, and ends it at HLT or after its last instruction.
type emu8086 struct {
	// flat is for a .COM whose segments are only words. It and the next two last from pass to pass.
	flat, hasSegments bool
	// total is how many instructions the source has, targets are the labels that they jump to, and used all that it names.
	total         int
	targets, used map[*object.Label]bool
	emu8086Pass
}

type emu8086Pass struct {
	// instructions counts those of the source. The next byte is reachable if a label or the last of them leads to it.
	instructions int
	reachable    bool
	// last has the mnemonics of the last two. exits says that the very last is an exit, and function is what AH was last given.
	last     [2]string
	exits    bool
	function int
	lastLine *scan.Line
	// startsLater says that the first instruction, and not the first byte, is a flat program's start.
	startsLater bool
	// entry is where the code that starts the program leads.
	entry value
	// namesOrigin is for a line that makes it a .COM.
	namesOrigin bool
	// starting is set within the code that comes before the program's own.
	starting bool
	// readsAddress is for an operand such as [5] or BYTE [BX], which MASM reads in a way that nobody means.
	readsAddress bool
}

func (e *emu8086) beginPass() { e.total, e.emu8086Pass = e.instructions, emu8086Pass{} }

//go:embed emu8086.inc
var emu8086Text string

var emu8086Library = sync.OnceValue(func() *scan.File { return scan.NewFile("emu8086.inc", ".", emu8086Text) })

func isEmu8086Library(name string) bool {
	return strings.EqualFold(path.Base(strings.ReplaceAll(name, `\`, "/")), "emu8086.inc")
}

var emu8086Procedures = map[string]bool{
	"scan_num": true, "print_num": true, "print_num_uns": true, "pthis": true,
}

var emu8086Macros = map[string]bool{"putc": true, "print": true, "printn": true, "gotoxy": true, "cursoron": true, "cursoroff": true}

// emu8086Setting reads a line such as #make_COM#.
func (m *assembler) emu8086Setting(c *scan.Cursor) {
	m.loosely(c.Next().Span, "only emu8086 has settings with #; a comment starts with ;")
	switch name := c.Next(); {
	case name.Key == "make_com":
		m.emu.namesOrigin = true
		m.becomeFlat()
	case isRegister(name) && register(name.Key).register.Kind == x86.Register && name.Key != "sp" && c.Take("=") && strings.Trim(c.Peek().Key, "0h") != "", name.Key == "mem":
		m.Warnf(name.Span, "com86 does not preset registers or memory; do that with MOV")
	}
	c.Rest = nil
}

// becomeFlat takes effect with the next pass if this one has already had segments.
func (m *assembler) becomeFlat() {
	if !m.emu.flat && !m.emu.hasSegments && m.dialect == Emu8086 {
		m.emu.flat = true
		m.open, m.Section = nil, nil
		m.Unsettle()
	}
}

// passOver reads a line that would open a segment in a program that has only one. Data that comes first is jumped over.
func (m *assembler) passOver(c *scan.Cursor) {
	m.needSegment(false)
	m.emu.startsLater, c.Rest = m.emu.startsLater || m.firstInstruction == nil, nil
}

// guessSegment opens one for a line that stands outside any.
func (m *assembler) guessSegment(isCode bool) {
	if m.model.name == "" && !m.emu.hasSegments {
		m.becomeFlat()
	}
	switch {
	case m.emu.flat:
		m.enter(m.segmentNamed(nameToken("??COM"), true))
		m.Org(comOrigin)
		m.atStart(func() { m.generate("jmp near ptr ??start\n??first::") })
	case m.lastCode != nil:
		m.enter(m.lastCode)
	case isCode:
		m.enter(m.simplified(codeSegment))
	default:
		m.enter(m.simplified(dataSegment))
	}
}

// orgAsEmu8086 reports whether an ORG has done all it does by making the program a .COM.
func (m *assembler) orgAsEmu8086(offset int64, at scan.Span) bool {
	if offset == 100 {
		m.Warnf(at, decimalOrigin)
	}
	if offset == comOrigin || offset == 100 || m.Section == nil {
		m.emu.namesOrigin = true
		m.becomeFlat()
	}
	if !m.emu.flat {
		return m.Section == nil
	}
	m.needSegment(false)
	m.emu.startsLater = m.emu.startsLater || offset > comOrigin && m.firstInstruction == nil
	return offset <= int64(m.Section.Here)
}

func (m *assembler) noteInstruction(in *object.Instruction) {
	e := &m.emu
	if e.starting || m.module != m.modules[0] {
		return
	}
	e.instructions++
	e.last, e.lastLine = [2]string{e.last[1], in.Mnemonic}, m.Line
	e.reachable, e.exits = !strings.HasPrefix(in.Mnemonic, "jmp") && !strings.Contains(in.Mnemonic, "ret") && in.Mnemonic != "hlt", false
	if len(in.Operands) == 0 {
		return
	}
	switch first, number := in.Operands[0], in.Operands[len(in.Operands)-1].Value; {
	case x86.IsBranch(in.Mnemonic):
		e.targets[first.Label] = true
	case in.Mnemonic == "int":
		e.exits = number == 0x20 || number == 0x27 || number == 0x19 || number == 0x21 && (e.function == 0x4C || e.function == 0x31 || e.function == 0)
	case first.Operand == register("ah").register:
		e.function = number
	case first.Operand == register("ax").register:
		e.function = number >> 8
	}
}

// beforeLabel ends the code ahead of a label that is not jumped to, since that may well be for data.
// One that has no data and no use stays on the program's way, where a script may wait for it.
func (m *assembler) beforeLabel(l *object.Label) {
	if m.emu.targets[l] && m.module == m.modules[0] {
		m.emu.reachable, m.emu.exits = true, false
	} else if l.Unit > 0 || m.emu.used[l] {
		m.endCode()
	}
}

// endCode ends the program where it would run on past its last instruction.
func (m *assembler) endCode() {
	if e := &m.emu; m.dialect == Emu8086 && e.reachable && e.instructions == e.total && m.lastCode != nil && e.lastLine != nil && m.Section == m.lastCode.Section {
		line := m.Line
		m.Line, e.reachable = e.lastLine, false
		m.exitAsEmu8086(scan.Token{}, true)
		m.Line = line
	}
}

// exitAsEmu8086 leaves the registers as they are, since many programs have their results there.
// An .EXE jumps to the INT 20h at the start of its PSP, which lies 10h paragraphs below it.
func (m *assembler) exitAsEmu8086(word scan.Token, isImplied bool) {
	number := func(n int) object.Operand { return m.operand(value{n: int64(n)}, "", false) }
	in := &object.Instruction{Word: word, Mnemonic: "int", Operands: []object.Operand{number(0x20)}, Spare: isImplied, Ends: !m.emu.exits}
	if !m.emu.flat && !m.hasCOMOrigin {
		in.Mnemonic, in.Operands = "jmp", []object.Operand{number(0xFFF0), number(0)}
		in.Operands[0].IsSegment = true
	}
	in.Generated = true
	m.Instruction(in)
}

// finishEmu8086 adds the code that ends the program, and that which starts it.
func (m *assembler) finishEmu8086() {
	if m.emu.lastLine == nil || m.lastCode == nil {
		if m.emu.flat && m.Section != nil {
			m.generate("??start::")
		}
		return
	}
	m.Section = m.lastCode.Section
	m.emu.total = m.emu.instructions
	m.endCode()
	entry := m.entry
	switch {
	case entry.label != nil:
	case m.emu.flat && !m.emu.startsLater:
		entry = m.lookUp(nameToken("??first"))
	default:
		entry = m.defaultEntry()
	}
	if entry.label == nil || !m.emu.flat && m.hasCOMOrigin { // the first in the pass that has made it flat
		return
	}
	m.Section, entry.typ = entry.label.Section, nearType
	m.atStart(func() { m.start(entry) })
}

// atStart is for code that no line of the source is to blame for.
func (m *assembler) atStart(emit func()) {
	line := m.Line
	defer func() { m.Line, m.emu.starting = line, false }()
	m.Line, m.emu.starting = &scan.Line{File: m.file, Text: "(added, to start as emu8086 does)"}, true
	emit()
}

func (m *assembler) start(entry value) {
	m.emu.entry = entry
	m.generate("??start::\nmov dx, 0\nmov si, dx\nmov di, dx\nmov bp, dx")
	m.entry = m.lookUp(nameToken("??start"))
	if m.entry.label.Name = "emu8086_start"; m.emu.flat {
		m.generateWith("jmp", entry)
		return
	}
	m.generate("push cs") // so that a last RET ends the program, near or far
	m.generateWith("call", entry)
	m.emu.exits = true
	m.exitAsEmu8086(scan.Token{}, true)
}
