package disasm

import (
	"fmt"
	"strings"
)

// Text is the map as a .MAP file, which [ParseMap] reads. The file has no room for the lines' text.
func (m *Map) Text() string {
	const highestAddress, largestSize = 1<<20 - 1, 1<<17 - 1
	var out strings.Builder
	fmt.Fprintf(&out, "%s1\nimage %d %08X\n\n;      addr  size kind\n", mapHeader, m.imageSize, m.imageCRC)
	write := func(record string, r Region) {
		if r.Kind == Unknown {
			r.Kind = Data
		}
		if r.Address <= highestAddress {
			fmt.Fprintf(&out, "%-6s %04X %5d %-4s %s\n", record, r.Address, min(r.Size, largestSize), r.Kind, r.Name)
		}
	}
	for i, symbol := range m.Symbols {
		if line, ok := m.Line(symbol.Address); ok && symbol.Kind == Unknown {
			symbol.Kind, symbol.Size = line.Kind, line.Address+line.Size-symbol.Address
		}
		if symbol.Kind == Code && len(m.Lines) > 0 { // it reaches to the next, or to the last line
			last := m.Lines[len(m.Lines)-1]
			if symbol.Size = last.Address + last.Size - symbol.Address; i+1 < len(m.Symbols) {
				symbol.Size = m.Symbols[i+1].Address - symbol.Address
			}
		}
		write("symbol", symbol)
	}
	out.WriteByte('\n')
	for _, line := range m.Lines {
		write("line", line)
	}
	return out.String()
}

// Listing has a row for each line that has made bytes of a file: the address, the bytes, the text and the place.
func (m *Map) Listing(image []byte) string {
	const bytesInRow = 8
	var out strings.Builder
	previous, origin := "", Origin(image)
	for _, line := range m.Lines {
		var bytes []byte
		if at := line.Address - origin; line.Kind != Variable && at >= 0 && at < len(image) {
			bytes = image[at:min(at+line.Size, at+bytesInRow, len(image))]
		}
		shown := fmt.Sprintf("%X", bytes)
		if len(bytes) < line.Size {
			shown += fmt.Sprintf("+%d", line.Size-len(bytes))
		}
		row := fmt.Sprintf("%04X  %-22s", line.Address, shown)
		if line.Name != previous {
			row += fmt.Sprintf("  %-60s %s", line.Text, line.Name)
		}
		out.WriteString(strings.TrimRight(row, " ") + "\n")
		previous = line.Name
	}
	return out.String()
}
