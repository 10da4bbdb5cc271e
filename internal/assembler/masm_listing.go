package assembler

import (
	"slices"
	"strconv"
	"strings"

	"com86/asm/disasm"
)

// MASM and TASM list an offset, bytes and the text, in columns that tabs pad:
//
//	 0005  8D 16 0000 R          1	lea dx, msg
//	1    34	0005  BA 0000r		     lea dx, msg
var (
	masmColumns   = pattern(`^ ([ 0-9A-F]{4})  (.{22}).{3}(.*)`)
	tasmColumns   = pattern(`^[ 0-9]{7} ([ *0-9A-F]{4})  (.{22}).(.*)`)
	linkerSegment = pattern(`(?m)^ *([0-9A-F]{5})H +[0-9A-F]{5}H +([0-9A-F]{5})H +(\S+) *(\S*)`)
)

// masmParser reads a linker's map for where the segments lie, and then the assembler's listing.
type masmParser struct {
	layout
	source     []sourceLine
	at         sourceLine
	open       []string // segments and structures, the innermost last
	structures map[string]bool
	code       string // the segment that .CODE opens
}

// parseMASM reads the listing of a source with tags; see [lineTag].
func parseMASM(source []sourceLine, listing, mapText string) *masmParser {
	p := &masmParser{layout: newLayout(), source: source, structures: map[string]bool{}}
	for _, match := range linkerSegment().FindAllStringSubmatch(mapText, -1) {
		start, name := hex(match[1]), strings.ToLower(match[3])
		end := start + hex(match[2])
		if name == "_text" && slices.ContainsFunc(source, isDOSSEG) {
			start += 16 // the linker puts that many zeros before the code
		}
		p.addSection(name, start, end, match[4] == "BSS")
		if p.code == "" && strings.HasSuffix(name, "_text") {
			p.code = name
		}
	}
	columns := masmColumns()
	if strings.HasPrefix(strings.TrimSpace(listing), "Turbo") {
		columns = tasmColumns()
	}
	for line := range strings.Lines(listing) {
		if match := columns.FindStringSubmatch(expandTabs(line)); match != nil {
			p.readLine(strings.TrimSpace(match[1]), strings.TrimSpace(match[2]), strings.TrimSpace(match[3]))
		}
	}
	return p
}

func isDOSSEG(line sourceLine) bool { return parseStatement(line.text).word(0) == "dosseg" }

func expandTabs(line string) string {
	const tabWidth = 8
	var out strings.Builder
	for _, char := range []byte(line) {
		if char == '\t' {
			out.WriteString(strings.Repeat(" ", tabWidth-out.Len()%tabWidth))
		} else {
			out.WriteByte(char)
		}
	}
	return out.String()
}

// simplified are the segments that directives stand for, but for the code's.
var simplified = map[string]string{
	".data": "_data", "dataseg": "_data", ".data?": "_bss", "udataseg": "_bss", ".const": "const", "const": "const",
	".fardata": "far_data", "fardata": "far_data", ".fardata?": "far_bss", "ufardata": "far_bss",
}

func (p *masmParser) readLine(offset, bytes, text string) {
	if digits, ok := strings.CutPrefix(strings.Join(strings.Fields(text), " "), lineTag); ok {
		index, err := strconv.Atoi(digits)
		if err == nil && index >= 0 && index < len(p.source) {
			p.at = p.source[index]
		}
		return
	}
	words := parseStatement(text)
	first, second := words.word(0), words.word(1)
	if first == "struc" || first == "union" || first == "segment" || first == "ends" {
		first, second = second, first // TASM's ideal mode
	}
	switch {
	case second == "struc" || second == "union":
		p.structures[first] = true
		p.open = append(p.open, first)
	case second == "record":
		p.structures[first] = true
	case offset == "": // a macro's definition, or nothing that has a place
	case second == "segment":
		p.open = append(p.open, first)
	case second == "ends":
		p.open = p.open[:max(0, len(p.open)-1)]
	case first == ".code" || first == "codeseg":
		p.open = []string{p.code}
	case simplified[first] != "" && bytes == "":
		p.open = []string{simplified[first]}
	case len(p.open) > 0:
		p.addStatement(p.open[len(p.open)-1], hex(offset), bytes, words)
	}
}

func (p *masmParser) addStatement(segment string, offset int, bytes string, words statement) {
	first, second := words.word(0), words.word(1)
	isInstance := p.structures[first] || p.structures[second]
	switch {
	case first == "proc" && second != "" || first == "label" && second != "":
		p.addSymbol(segment, offset, words[1])
	case second == ":" || second == "proc" || second == "label" || p.structures[second] || slices.Contains(dataDirectives, second):
		p.addSymbol(segment, offset, words[0])
		p.follows = disasm.Data
	}
	switch {
	case bytes == "" || len(words) == 0:
	case isInstance:
		p.addLine(segment, offset, p.at, disasm.Data)
	case first == "even" || first == "align":
		p.addLine(segment, offset, p.at, disasm.Padding)
	case words.has("jmp") && strings.HasPrefix(bytes, "EB") && len(strings.Fields(bytes)) == 3:
		// A forward jump that turned out short leaves a NOP, which is never run.
		p.addLine(segment, offset, p.at, disasm.Code)
		p.addLine(segment, offset+2, p.at, disasm.Padding)
	default:
		p.addLine(segment, offset, p.at, words.kind(p.follows))
	}
}
