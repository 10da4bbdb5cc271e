package disasm

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// This file reads the maps of NASM and of DOS linkers. Neither has a checksum,
// so all that they say of the file is kept, for [Map.Describes].

// nasmLayout is what a NASM map says of its file.
type nasmLayout struct {
	sections []section // those with bytes in the file
	// labels has both addresses of every label: where it lies, and where it runs.
	labels map[int]bool
	// firstLabel has the place of the first label of each section, by its name.
	firstLabel map[string]int
}

type section struct{ start, end, runsAt int }

// linkerLayout is what a linker's map says of its file.
type linkerLayout struct {
	segments []segment
	entry    int
	hasEntry bool
}

type segment struct {
	start, end int
	isCode     bool
}

var (
	nasmOrigin  = pattern(`^-- Program origin -`)
	nasmSection = pattern(`^\s*([0-9A-F]{1,7})\s+([0-9A-F]{1,7})\s+([0-9A-F]{1,7})\s+[0-9A-F]+\s+progbits\s`)
	nasmHeading = pattern(`^---- Section (\S+)`)
	nasmSymbol  = pattern(`^\s*([0-9A-F]{1,7})\s+([0-9A-F]{1,5})\s+([A-Za-z_.?$@][\w.?$@#~]*)\s*$`)

	linkerSegment = pattern(`^\s*([0-9A-F]{5})H\s+[0-9A-F]{5}H\s+([0-9A-F]{4,5})H\s+\S+\s*(\S*)`)
	linkerSymbol  = pattern(`^\s*([0-9A-F]{4}):([0-9A-F]{4})\s+(?:idle\s+)?([A-Za-z_?$@][\w.?$@]*)\s*$`)
	linkerEntry   = pattern(`^\s*Program entry point at ([0-9A-F]{4}):([0-9A-F]{4})`)
)

func (m *Map) parseForeign(text string) error {
	m.nasm = nasmLayout{labels: map[int]bool{}, firstLabel: map[string]int{}}
	isMap, heading := false, ""
	for line := range strings.Lines(text) {
		if match := nasmHeading().FindStringSubmatch(line); match != nil {
			heading = match[1]
		}
		understood := m.parseNASMLine(line, heading) || m.parseLinkerLine(line)
		isMap = isMap || understood
	}
	if !isMap {
		return errors.New("no symbols or segments: not a map from com86, NASM or a DOS linker")
	}
	return nil
}

func (m *Map) parseNASMLine(line, heading string) (understood bool) {
	if match := nasmSection().FindStringSubmatch(line); match != nil {
		s := section{runsAt: fromHex(match[1]), start: fromHex(match[2]), end: fromHex(match[3])}
		if s.end > s.start {
			m.nasm.sections = append(m.nasm.sections, s)
		}
		return true
	}
	if match := nasmSymbol().FindStringSubmatch(line); match != nil {
		place, runsAt := fromHex(match[1]), fromHex(match[2])
		m.Symbols = append(m.Symbols, Region{Address: runsAt, Name: match[3]})
		m.nasm.labels[place] = true
		m.nasm.labels[runsAt] = true
		if _, seen := m.nasm.firstLabel[heading]; !seen {
			m.nasm.firstLabel[heading] = place
		}
		return true
	}
	return nasmOrigin().MatchString(line)
}

func (m *Map) parseLinkerLine(line string) (understood bool) {
	if match := linkerSegment().FindStringSubmatch(line); match != nil {
		start, length, class := fromHex(match[1]), fromHex(match[2]), match[3]
		m.linker.segments = append(m.linker.segments, segment{start, start + length, class == "CODE"})
		return true
	}
	if match := linkerSymbol().FindStringSubmatch(line); match != nil {
		m.Symbols = append(m.Symbols, Region{Address: linear(match[1], match[2]), Name: match[3]})
		return true
	}
	if match := linkerEntry().FindStringSubmatch(line); match != nil {
		m.linker.entry = linear(match[1], match[2])
		m.linker.hasEntry = true
		return true
	}
	return false
}

func linear(segment, offset string) int { return fromHex(segment)*paragraph + fromHex(offset) }

func fromHex(digits string) int {
	n, _ := strconv.ParseInt(digits, 16, 32) // the patterns admit only digits that fit
	return int(n)
}

// pattern compiles an expression when it is first used, so that it adds nothing to every program's start.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
