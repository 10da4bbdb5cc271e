// Package nasm reads sources for NASM's flat binaries, and builds them to NASM's bytes.
package nasm

import (
	"strings"

	"com86/asm/disasm"
	"com86/asm/source/internal/object"
	"com86/asm/source/internal/scan"
	"com86/internal/exe"
)

const comOrigin = 0x100

type assembler struct {
	*object.Assembly
	preprocessor
	symbols  map[string]*symbol
	sections map[string]*section
	// absolutes has a section for each ABSOLUTE or STRUC of a pass.
	absolutes []*object.Section
	joined    map[*scan.File][]*scan.Line
	passState
}

type passState struct {
	// ordered has the sections as they were first named, and current is the one that ENDSTRUC returns to.
	ordered []*section
	current *section
	// chosen is the name that SECTION has last given, but not in [ ], for __SECT__.
	chosen        string
	absolutesUsed int
	// scope is the label to which local ones belong.
	scope     string
	structure *structure
	instances []structure
	externs   map[string]bool

	origin     int
	originLine *scan.Line
	// usesAddress is the first line whose bytes depend on the origin.
	usesAddress *scan.Line
}

// Assemble gives nil if there are errors.
func Assemble(a *object.Assembly, main *scan.File) *object.Result {
	a.LikeNASM = true
	n := &assembler{Assembly: a, symbols: map[string]*symbol{}, sections: map[string]*section{}, joined: map[*scan.File][]*scan.Line{}}
	var result object.Result
	if !a.Run(main, func() { n.pass(main) }, n.place) || !a.Whole(func() { result.Image = a.Flat(n.origin) }) {
		return nil
	}
	result.Shift = disasm.Origin(result.Image) - n.origin
	if !exe.HasSignature(result.Image) {
		n.checkOrigin()
	}
	return &result
}

func (n *assembler) pass(main *scan.File) {
	n.passState = passState{chosen: ".text", externs: map[string]bool{}}
	n.enterSection(".text")
	n.resetPreprocessor()
	n.block(n.linesOf(main), nil)
	n.NamesStart = n.originLine != nil
	if n.structure != nil {
		n.Line = n.structure.line
		n.Errorf(scan.Span{}, "this STRUC has no ENDSTRUC")
	}
}

// linesOf joins each line that ends in a backslash to the next.
func (n *assembler) linesOf(file *scan.File) []*scan.Line {
	if lines, ok := n.joined[file]; ok {
		return lines
	}
	lines := make([]*scan.Line, 0, len(file.Lines))
	for i := 0; i < len(file.Lines); i++ {
		line := file.Lines[i]
		if strings.HasSuffix(line.Text, `\`) {
			var text strings.Builder
			for ; i+1 < len(file.Lines) && strings.HasSuffix(file.Lines[i].Text, `\`); i++ {
				text.WriteString(strings.TrimSuffix(file.Lines[i].Text, `\`))
			}
			line = line.With(text.String() + file.Lines[i].Text)
		}
		lines = append(lines, line)
	}
	n.joined[file] = lines
	return lines
}

func (n *assembler) checkOrigin() {
	switch {
	case n.origin == 100:
		n.Line = n.originLine
		n.Warnf(scan.Span{}, "100 is decimal, but DOS loads a .COM at 100h, so every address is wrong; write `org 100h`")
	case n.origin != comOrigin && n.usesAddress != nil:
		n.Line = n.usesAddress
		n.Warnf(scan.Span{}, "DOS loads a .COM at 100h, but the source's origin is %Xh, so the address of each variable is wrong; begin with `org 100h`", n.origin)
	}
}
