package coverage

import (
	"fmt"
	"slices"
	"strings"

	"com86/asm/disasm"
)

// sourceListing has a row for each line of an assembler's source that made bytes.
// It is empty if the map has no such text.
func (c *Coverage) sourceListing() string {
	lines := c.program.Symbols.Lines
	if !slices.ContainsFunc(lines, func(line disasm.Region) bool { return line.Text != "" }) {
		return ""
	}
	width := 0
	for _, line := range lines {
		width = max(width, len(line.Name))
	}
	var out strings.Builder
	note := ""
	for i, line := range lines {
		for address := line.Address; address < line.Address+line.Size; address++ {
			note = joinNotes(note, c.notes[address])
		}
		if i+1 < len(lines) && lines[i+1].Name == line.Name {
			continue // a macro, with more instructions to come
		}
		fmt.Fprintf(&out, "%-13s%-*s  %s\n", note, width, line.Name, line.Text)
		note = ""
	}
	return out.String()
}

// joinNotes sums up two instructions of one line. What is missing counts for most.
func joinNotes(a, b string) string {
	switch {
	case a == "" || a == b:
		return b
	case b == "":
		return a
	case a == "NOT RUN" || b == "NOT RUN" || a == "PARTLY RUN":
		return "PARTLY RUN"
	case a == "run" || a == "both ways" && b != "run":
		return b
	}
	return a
}
