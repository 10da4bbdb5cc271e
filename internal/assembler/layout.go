package assembler

import (
	"strings"

	"com86/asm/disasm"
	"com86/internal/display"
)

// layout collects a listing's lines and labels. Each reaches up to the next one
// of its section, so no listing's way of showing bytes needs to be counted.
type layout struct {
	sections       map[string]section
	symbols, lines []disasm.Region
	// follows is the kind of the latest bytes, or Data if a label has come since.
	follows disasm.Kind
}

// section is a section or a segment, placed as a map counts addresses.
type section struct {
	start, end int
	unloaded   bool // it is not in the file
	// lastLine and lastSymbol count from 1.
	lastLine, lastSymbol int
}

func newLayout() layout { return layout{sections: map[string]section{}, follows: disasm.Code} }

func (l *layout) addSection(name string, start, end int, unloaded bool) {
	l.sections[name] = section{start: start, end: end, unloaded: unloaded}
}

func (l *layout) addLine(sectionName string, offset int, line sourceLine, kind disasm.Kind) {
	in, known := l.sections[sectionName]
	address := in.start + offset
	if !known || address < 0 || address >= in.end { // an .EXE's header has no address
		return
	}
	if in.unloaded {
		kind = disasm.Variable
	}
	region := line.region(address, kind)
	region.Size = in.end - address
	l.lines = appendAfter(l.lines, in.lastLine, region)
	in.lastLine = len(l.lines)
	l.sections[sectionName] = in
	l.follows = kind
}

func (l *layout) addSymbol(sectionName string, offset int, name string) {
	in, known := l.sections[sectionName]
	address := in.start + offset
	isMacrosOwn := strings.HasPrefix(name, "..@") || strings.HasPrefix(name, "??") || strings.HasPrefix(name, "@@")
	// A label may lie beyond a section of the file, as NASM's "absolute $" puts variables.
	if !known || address < 0 || in.unloaded && address > in.end || isMacrosOwn {
		return
	}
	symbol := disasm.Region{Address: address, Name: display.Line(name)}
	if in.unloaded {
		symbol.Kind = disasm.Variable
		symbol.Size = in.end - address
	}
	l.symbols = appendAfter(l.symbols, in.lastSymbol, symbol)
	in.lastSymbol = len(l.symbols)
	l.sections[sectionName] = in
}

// appendAfter adds a region, and ends an earlier one, counted from 1, where it starts.
func appendAfter(regions []disasm.Region, earlier int, region disasm.Region) []disasm.Region {
	if earlier > 0 {
		before := &regions[earlier-1]
		if region.Address >= before.Address {
			before.Size = min(before.Size, region.Address-before.Address)
		}
	}
	return append(regions, region)
}

func (l *layout) toMap(image []byte) *disasm.Map { return disasm.NewMap(image, l.symbols, l.lines) }
