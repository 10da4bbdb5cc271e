// Package masm reads sources for MASM, TASM and emu8086, and links them into a .COM or an .EXE.
package masm

import (
	"fmt"

	"com86/asm/source/internal/object"
	"com86/asm/source/internal/scan"
)

// Dialect is one of the ways to write that this package reads.
type Dialect uint8

// The dialects. MASM covers versions 5 and 6, and all of TASM's MASM mode but what emu8086 would read otherwise.
const (
	MASM Dialect = iota
	TASM
	Ideal
	Emu8086
)

type assembler struct {
	*object.Assembly
	dialect Dialect
	// modules are the main source, and those that it needs. The embedded one is being read.
	modules []*module
	*module
	segments  map[string]*segment
	bySection map[*object.Section]*segment
	siblings  []sibling
	emu       emu8086
	passState
}

type passState struct {
	// ordered has the segments as they were first named.
	ordered []*segment
	// entry is what END names, and firstInstruction stands in if it names nothing.
	entry            value
	firstInstruction *object.Label
	stackSize        int
	stackLine        *scan.Line
	// missing are the external symbols that no module has.
	missing []string
	// generating is set within code that stands in for a line.
	generating bool
	// procedureCount is for all modules.
	procedureCount int
	// list is the data that is being read.
	list *object.Data
	// takesAddress is set where a sum with a register can only be an address, even with no [ ].
	takesAddress bool
	brackets     int
	// unknowns counts the uses of symbols that have no definition.
	unknowns int
	// assumes says that the source has an ASSUME, which those for emu8086 hardly do.
	assumes      bool
	hasCOMOrigin bool
	// firstData is what DS was first assumed to hold.
	firstData *segment
}

// module is a source with its includes.
type module struct {
	file    *scan.File
	symbols map[string]*symbol
	// scoped has the labels within procedures, by their bare names.
	scoped    map[string][]*symbol
	hasMacros bool
	moduleState
}

type moduleState struct {
	ideal, ended           bool
	noPrologue, noEpilogue bool
	radix                  int
	model                  model
	// open has the segments that have not been closed, and lastCode the latest that has got an instruction.
	open     []*segment
	lastCode *segment
	assumed  [4]*segment
	// externals has the declared type of each, which may be nil.
	externals  map[string]*dataType
	publics    map[string]bool
	prototypes map[string]*procedure

	procedures []*procedure
	structures []*dataType
	flows      []*flowBlock
	lastLabel  string
	// anonymous counts the labels @@, and unique the names that are made up.
	anonymous, unique int
}

// Assemble gives nil if there are errors.
func Assemble(a *object.Assembly, main *scan.File, dialect Dialect) (result *object.Result) {
	m := &assembler{Assembly: a, dialect: dialect, segments: map[string]*segment{}, bySection: map[*object.Section]*segment{}}
	m.emu.targets, m.emu.used = map[*object.Label]bool{}, map[*object.Label]bool{}
	m.addModule(main)
	if !a.Run(main, m.pass, m.place) || !a.Whole(func() { result = m.link() }) {
		return nil
	}
	return result
}

func (m *assembler) addModule(file *scan.File) {
	m.modules = append(m.modules, &module{file: file, symbols: map[string]*symbol{}, scoped: map[string][]*symbol{}})
}

func (m *assembler) pass() {
	m.passState = passState{}
	m.emu.beginPass()
	for _, m.module = range m.modules {
		m.readModule()
	}
	m.module = m.modules[0]
	m.Statement(m.makeStack)
	if m.Pass > 1 {
		m.findModules()
	}
}

func (m *assembler) readModule() {
	m.moduleState = moduleState{ideal: m.dialect == Ideal, radix: 10, externals: map[string]*dataType{}, publics: map[string]bool{}, prototypes: map[string]*procedure{}}
	m.Section, m.CPU = nil, object.CPU8086
	m.defineSettings()
	m.block(m.file.Lines)
	if !m.ended {
		m.Statement(func() {
			if len(m.Errors) == 0 {
				m.loosely(scan.Span{}, "the source ends here without END; add END, with the label at which the program starts")
			}
		})
		m.finishModule()
	}
}

// finishModule reports what is still open.
func (m *assembler) finishModule() {
	end := m.Line
	for _, s := range m.structures {
		m.Line = s.line
		m.Errorf(scan.Span{}, "this structure has no ENDS")
	}
	for _, f := range m.flows {
		m.Line = f.line
		m.Errorf(scan.Span{}, "this has no %s", f.closer)
	}
	m.Line, m.structures, m.procedures = end, nil, nil
	if m.module == m.modules[0] {
		m.NamesStart = m.entry.label != nil || m.hasCOMOrigin || m.emu.namesOrigin
	}
	if m.dialect == Emu8086 && m.module == m.modules[0] {
		m.Statement(m.finishEmu8086)
	}
}

// loosely is for what only emu8086 allows. In the other dialects it is an error, with a message.
func (m *assembler) loosely(at scan.Span, format string, args ...any) {
	if m.dialect != Emu8086 {
		m.Errorf(at, format, args...)
	}
}

// doubtfully is for what emu8086 allows, but is most likely a slip. There it is a warning.
func (m *assembler) doubtfully(at scan.Span, format string, args ...any) {
	if m.loosely(at, format, args...); m.dialect == Emu8086 {
		m.Warnf(at, format, args...)
	}
}

// generate assembles text in place of the current line.
func (m *assembler) generate(format string, args ...any) {
	line, generating := m.Line, m.generating
	defer func() { m.Line, m.generating = line, generating }()
	m.generating = true
	for _, generated := range scan.NewFile("", "", fmt.Sprintf(format, args...)).Lines {
		m.Visit(line.CalledBy(line, "").With(generated.Text))
		m.statement(&scan.Cursor{Rest: Split(generated.Text)})
	}
}

// newName makes up one that no source has, and that the map leaves out.
func (m *assembler) newName() string {
	m.unique++
	return fmt.Sprintf("??%04X", m.unique)
}
