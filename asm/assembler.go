package asm

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"com86/asm/internal/layout"
)

// Origin is the offset at which DOS loads a .COM program.
const Origin = 0x100

// MaxSize is the most that fits between the origin and the end of the segment.
const MaxSize = 0x10000 - Origin

// Assembler collects one program. The zero value is an empty program.
type Assembler struct {
	items     []*item
	variables []*item
	symbols   map[string]*symbol
	scope     string   // the procedure being written
	prefixes  prefixes // waiting for the next instruction
	errors    ErrorList
	itemCount int            // variables included
	stems     map[string]int // how often Unique has been given each

	needs     []need
	supplying *need
	provided  map[string]bool

	helpers map[string]bool
	frames  map[uintptr]*runtime.Frame
}

// New returns an empty program.
func New() *Assembler { return &Assembler{} }

type itemKind uint8

const (
	instructionItem itemKind = iota
	dataItem
	alignItem
	variableItem
	labelItem
	commentItem
)

// item is one line of the program.
type item struct {
	layout.Item
	kind     itemKind
	index    int
	source   Source
	scope    string
	mnemonic string
	prefixes prefixes
	operands []operand
	comment  string
	symbol   *symbol // of a label or a variable
	relative bool    // a jump that has a short form
	count    int     // of a fill, an alignment or a variable
	ofWords  bool    // data or a variable
	broken   bool    // an error has been reported
	bytes    []byte
}

func (a *Assembler) newItem(kind itemKind) *item {
	a.itemCount++
	return &item{kind: kind, index: a.itemCount, source: a.caller(), scope: a.scope}
}

// add appends a line that is not an instruction.
func (a *Assembler) add(kind itemKind) *item {
	it := a.newItem(kind)
	if a.prefixes != (prefixes{}) {
		a.fail(it, errors.New("a prefix must be followed by its instruction"))
		a.prefixes = prefixes{}
	}
	a.items = append(a.items, it)
	return it
}

func (a *Assembler) instruction(mnemonic string, operands ...Operand) *item {
	it := a.newItem(instructionItem)
	it.mnemonic = mnemonic
	it.prefixes = a.prefixes
	a.prefixes = prefixes{}
	a.items = append(a.items, it)
	for _, o := range operands {
		parsed, err := parseOperand(o)
		if err != nil {
			a.fail(it, err)
		}
		it.operands = append(it.operands, parsed)
	}
	return it
}

// Comment puts text on lines of its own in the listing and the NASM source.
func (a *Assembler) Comment(text string) {
	for line := range strings.Lines(text) {
		a.add(commentItem).comment = oneLine(line)
	}
}

// Note puts text beside the latest instruction or datum.
func (a *Assembler) Note(text string) {
	if len(a.items) == 0 {
		a.Comment(text)
		return
	}
	last := a.items[len(a.items)-1]
	last.comment = oneLine(last.comment + " " + text)
}

// oneLine keeps a comment a comment: NASM would read past a line break, and
// would join the next line to one that ends in a backslash.
func oneLine(text string) string {
	text = strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r <= ' ' }), " ")
	if strings.HasSuffix(text, `\`) {
		text += "."
	}
	return text
}

// Assemble lays the program out and encodes it. An error is an [ErrorList].
// The Assembler must not be changed afterwards.
func (a *Assembler) Assemble() (*Program, error) {
	if a.prefixes != (prefixes{}) {
		a.add(commentItem) // reports the prefix
	}
	a.supplyNeeds()
	items := slices.Concat(a.items, a.variables)
	for _, it := range items {
		a.bindLabels(it)
	}
	layOut(items)

	program := &Program{items: items}
	for _, it := range items {
		if end := it.Address + it.Size - Origin; end > MaxSize && !it.broken {
			last := items[len(items)-1]
			a.fail(it, fmt.Errorf("the program takes %d bytes with its variables; a .COM holds at most %d",
				last.Address+last.Size-Origin, MaxSize))
			break
		}
		if it.broken {
			continue
		}
		encoded, err := it.encode(nil)
		if err != nil {
			a.fail(it, err)
		}
		it.bytes = encoded
		program.Image = append(program.Image, it.bytes...)
	}
	if len(a.errors) > 0 {
		slices.SortStableFunc(a.errors, func(x, y *Error) int { return x.item - y.item })
		return nil, a.errors
	}
	return program, nil
}
