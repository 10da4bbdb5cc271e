package assembler

import (
	"strconv"
	"strings"

	"com86/asm/disasm"
	"com86/internal/exe"
)

// NASM lists each line twice: as it was written, and after ";;;" as the
// preprocessor left it. <N> is the depth of includes and macros.
//
//	14                                  print msg
//	 2                              <1> mov dx, %1
//	 2 00000003 BA[0000]            <1>  ;;; mov dx, msg
var (
	nasmLine    = pattern(`^ *(\d+) (?:([0-9A-F]{8}) ((?:[-0-9A-F?()\[\]]|<[a-z]{3} \w+>)*)| {28})`)
	nasmDepth   = pattern(`^ *<(\d+)> ?`)
	nasmOrigin  = pattern(`-- Program origin -+\s+([0-9A-F]+)`)
	nasmSection = pattern(`^ *[0-9A-F]+ +([0-9A-F]+) +([0-9A-F]+) +[0-9A-F]+ +(progbits|nobits) +(\S+)`)
	nasmSymbol  = pattern(`^ *([0-9A-F]+) +[0-9A-F]+  (\S+)$`)
)

// nasmParser reads NASM's map for where the sections lie, and then its listing.
type nasmParser struct {
	layout
	image         []byte
	origin        int
	levels        []level // one for each depth of the listing
	section       string
	usesAddresses bool
}

// level is a file, a %rep or a macro that is being read.
type level struct {
	// at is the line that is blamed for bytes. In a macro it stays the line that called it.
	at      sourceLine
	isMacro bool
	last    string // the latest line's text
}

func parseNASM(file, listing, mapText string, image []byte) *nasmParser {
	p := &nasmParser{layout: newLayout(), image: image, section: ".text"}
	p.levels = []level{{at: sourceLine{file: file}}}
	p.readMap(strings.ReplaceAll(mapText, "\r", ""))
	for line := range strings.Lines(listing) {
		p.readLine(strings.TrimRight(line, "\r\n"))
	}
	return p
}

// lacksOrigin reports whether a .COM uses addresses that were worked out for another place.
func (p *nasmParser) lacksOrigin() bool {
	return p.usesAddresses && p.origin != comOrigin && !exe.HasSignature(p.image)
}

// address turns an address of NASM's into one of a map.
func (p *nasmParser) address(digits string) int {
	return hex(digits) - p.origin + disasm.Origin(p.image)
}

func (p *nasmParser) readMap(text string) {
	if match := nasmOrigin().FindStringSubmatch(text); match != nil {
		p.origin = hex(match[1])
	}
	var section string
	for line := range strings.SplitSeq(text, "\n") {
		if heading, ok := strings.CutPrefix(line, "---- Section "); ok {
			section, _, _ = strings.Cut(heading, " ")
		} else if match := nasmSection().FindStringSubmatch(line); match != nil {
			p.addSection(match[4], p.address(match[1]), p.address(match[2]), match[3] == "nobits")
		} else if match := nasmSymbol().FindStringSubmatch(line); match != nil {
			p.addSymbol(section, p.address(match[1])-p.sections[section].start, match[2])
		}
	}
}

func (p *nasmParser) readLine(line string) {
	match := nasmLine().FindStringSubmatch(line)
	if match == nil {
		return // a warning
	}
	number, _ := strconv.Atoi(match[1]) // the pattern admits only digits
	offset, bytes, text := match[2], match[3], line[len(match[0]):]
	depth := 0
	if nested := nasmDepth().FindStringSubmatch(text); nested != nil {
		depth, _ = strconv.Atoi(nested[1])
		text = text[len(nested[0]):]
	}
	text = strings.TrimSpace(text)
	expanded, isExpanded := strings.CutPrefix(text, ";;; ")
	p.usesAddresses = p.usesAddresses || strings.Contains(bytes, "[")
	if text == "" && offset != "" {
		return // more bytes of the line before
	}
	current := p.enter(depth)
	if !isExpanded {
		current.last = text
		if !current.isMacro {
			current.at.number = number
			current.at.text = text
		}
		return
	}
	words := parseStatement(expanded)
	switch {
	case offset != "":
		p.addBytes(hex(offset), words)
	case words.word(0) == "[" && (words.word(1) == "section" || words.word(1) == "segment") && len(words) > 2:
		p.section = words[2]
		p.follows = disasm.Data
	case words.word(0) == "[" && words.word(1) == "absolute":
		p.section = ""
	case words.word(1) == ":":
		p.follows = disasm.Data
	}
}

// enter moves to a depth. What opens a new level is told by the line before it.
func (p *nasmParser) enter(depth int) *level {
	p.levels = p.levels[:min(len(p.levels)-1, depth)+1]
	for opened := 0; len(p.levels) <= depth && opened < 100; opened++ {
		outer := p.levels[len(p.levels)-1]
		inner := level{at: outer.at, isMacro: true}
		switch words := parseStatement(outer.last); words.word(0) {
		case "%include":
			inner = level{at: sourceLine{file: includedName(outer.last)}}
		case "%endrep":
			inner.isMacro = outer.isMacro
		}
		p.levels = append(p.levels, inner)
	}
	return &p.levels[len(p.levels)-1]
}

func includedName(line string) string {
	if match := nasmInclude().FindStringSubmatch(line); match != nil {
		return match[2]
	}
	return line
}

func (p *nasmParser) addBytes(offset int, words statement) {
	at := p.levels[len(p.levels)-1].at
	switch parseStatement(at.text).word(0) {
	case "align", "alignb":
		p.addLine(p.section, offset, at, disasm.Padding)
	default:
		p.addLine(p.section, offset, at, words.kind(p.follows))
	}
}
