package disasm

import (
	"math"
	"sort"
)

// Room is how many bytes of data belong to a symbol: those of its line, and of the lines that follow with no name
// of their own. It is not known if the map has no lines and no later symbol, or for a label on free memory.
func (m *Map) Room(symbol Region) (size int, known bool) {
	end := math.MaxInt
	if i := sort.Search(len(m.Symbols), func(i int) bool { return m.Symbols[i].Address > symbol.Address }); i < len(m.Symbols) {
		end = m.Symbols[i].Address
	}
	if i := m.segmentAfter(symbol.Address); i < len(m.Segments) {
		end = min(end, m.Segments[i].Start)
	}
	at := symbol.Address
	if symbol.Kind == Variable {
		at += symbol.Size
	}
	line, hasLine := m.Line(at)
	for ; hasLine && at < end && line.Kind != Code && line.Kind != Padding; line, hasLine = m.Line(at) {
		at = line.Address + line.Size
	}
	if at == symbol.Address && !hasLine {
		return end - at, end != math.MaxInt
	}
	return min(at, end) - symbol.Address, true
}

// NamesData reports whether a symbol is known to be no label in the code.
func (m *Map) NamesData(symbol Region) bool {
	line, _ := m.Line(symbol.Address)
	return symbol.Kind == Variable || line.IsData()
}

// Variables lists the symbols that name data, each with its [Map.Room] as its size, and with a unit.
func (m *Map) Variables() (variables []Region) {
	for i := 0; m != nil && i < len(m.Symbols); i++ {
		symbol := m.Symbols[i]
		// Of two labels at one place, the first mostly marks the end of what comes before.
		isAlias := i+1 < len(m.Symbols) && m.Symbols[i+1].Address == symbol.Address
		if size, known := m.Room(symbol); known && size > 0 && !isAlias && m.NamesData(symbol) {
			symbol.Size, symbol.Unit = size, max(symbol.Unit, 1)
			variables = append(variables, symbol)
		}
	}
	return variables
}
