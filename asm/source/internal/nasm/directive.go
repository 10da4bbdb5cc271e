package nasm

import (
	"math/bits"
	"slices"

	"com86/asm/internal/layout"
	"com86/asm/source/internal/object"
	"com86/asm/source/internal/scan"
)

var directives map[string]func(*assembler, *scan.Cursor)

func init() {
	ignore := func(*assembler, *scan.Cursor) {}
	wide := func(n *assembler, c *scan.Cursor) { n.refuseBits(c.Last.Span, c.Last.Key[len("use"):]) }
	directives = map[string]func(*assembler, *scan.Cursor){
		"org": (*assembler).org, "cpu": (*assembler).cpu, "bits": (*assembler).bits, "use16": ignore, "use32": wide, "use64": wide,
		"section": (*assembler).section, "segment": (*assembler).section, "absolute": (*assembler).absolute,
		"extern": (*assembler).extern, "global": ignore, "static": ignore, "default": ignore, "sectalign": (*assembler).sectalign,
		"align": (*assembler).align, "alignb": (*assembler).align,
		"struc": (*assembler).struc, "endstruc": (*assembler).endstruc,
		"istruc": (*assembler).istruc, "at": (*assembler).at, "iend": (*assembler).iend,
	}
}

// bracketed reads a directive in its primitive form. NASM ignores whatever follows it.
func (n *assembler) bracketed(c *scan.Cursor) {
	end := slices.IndexFunc(c.Rest, func(t scan.Token) bool { return t.Key == "]" })
	if end < 0 {
		n.Failf(c.Last.Span, "this [ has no ]")
	}
	c.Rest = c.Rest[:end]
	defer func(before string) { n.chosen = before }(n.chosen)
	switch word := c.Next(); {
	case directives[word.Key] != nil:
		directives[word.Key](n, c)
	case !slices.Contains([]string{"map", "warning", "list", "pragma", "float", "debug"}, word.Key):
		n.Failf(word.Span, "only a directive, such as [org 100h], can stand in [ ] at the start of a line")
	}
}

func (n *assembler) org(c *scan.Cursor) {
	word := c.Last
	origin := n.constant(c).n
	n.ExpectEnd(c)
	switch {
	case origin < -object.MaxSize || origin > object.MaxSize: // below zero, it skips the header of an .EXE
		n.Failf(c.Since(word), "%d is no address", origin)
	case n.originLine != nil && int(origin) != n.origin:
		n.Failf(c.Since(word), "a NASM source has one origin, and %s has set it; to skip ahead, use TIMES", n.originLine.Place())
	}
	n.origin, n.originLine = int(origin), n.Line
}

func (n *assembler) cpu(c *scan.Cursor) {
	switch model := c.Next(); model.Key {
	case "8086":
		n.CPU = object.CPU8086
	case "186", "286", "any", "all", "default":
		n.CPU = object.CPU186
	case "386", "486", "586", "686", "pentium", "ppro", "p2", "p3", "p4", "katmai", "willamette", "prescott", "x64", "x86", "ia64":
		n.CPU = object.CPU386
	default:
		n.Unexpected(model, "a processor, such as 8086 or 186")
	}
}

func (n *assembler) bits(c *scan.Cursor) {
	if width := c.Next(); width.Key != "16" {
		n.refuseBits(width.Span, width.Key)
	}
}

func (n *assembler) refuseBits(at scan.Span, width string) {
	if width != "32" && width != "64" {
		n.Failf(at, "write `bits 16`")
	}
	n.Fatalf(at, "this is %s-bit code, and com86 is a 16-bit PC. To build it all the same, %s", width, object.UseNASM)
}

func (n *assembler) extern(c *scan.Cursor) {
	for _, t := range c.Rest {
		n.externs[t.Text] = true
	}
}

func (n *assembler) boundary(c *scan.Cursor) int {
	first := c.Peek()
	v := n.constant(c)
	if v.unknown {
		n.Skip()
	}
	if v.n < 1 || v.n > object.MaxSize {
		n.Failf(c.Since(first), "nothing can be aligned to %d", v.n)
	}
	return int(v.n)
}

func (n *assembler) sectalign(c *scan.Cursor) {
	if !c.Take("on") && !c.Take("off") {
		n.raiseAlignment(n.boundary(c))
	}
}

func (n *assembler) raiseAlignment(boundary int) {
	if n.Section == n.current.Section && bits.OnesCount(uint(boundary)) == 1 {
		n.current.align = max(n.current.align, boundary)
	}
}

func (n *assembler) align(c *scan.Cursor) {
	fill := byte(0x90)
	if c.Last.Key == "alignb" {
		fill = 0
	}
	boundary := n.boundary(c)
	n.raiseAlignment(boundary)
	switch {
	case !c.Take(","):
	case c.Take("nop"):
		fill = 0x90
	case c.Peek().Key == "db" && len(c.Rest) == 2:
		c.Next()
		fill = byte(n.constant(c).n)
	default:
		n.emit(c, int64(layout.Padding(n.Section.Here, boundary)))
		return
	}
	n.ExpectEnd(c)
	n.Align(boundary, fill)
}

// structure is a STRUC or an ISTRUC that is open.
type structure struct {
	name  scan.Token
	line  *scan.Line
	start int
}

func (n *assembler) struc(c *scan.Cursor) {
	name := n.ExpectName(c, "the structure's name")
	var start value
	if c.Take(",") {
		start = n.constant(c)
	}
	n.enterAbsolute(start)
	n.defineLabel(name)
	n.structure = &structure{name: name, line: n.Line}
}

func sizeName(name scan.Token) scan.Token {
	name.Text += "_size"
	return name
}

func (n *assembler) endstruc(c *scan.Cursor) {
	if n.structure == nil {
		n.Failf(c.Last.Span, "this ENDSTRUC has no STRUC")
	}
	n.defineValue(sizeName(n.structure.name), value{n: int64(n.Section.Here)})
	n.structure, n.Section = nil, n.current.Section
}

func (n *assembler) istruc(c *scan.Cursor) {
	n.instances = append(n.instances, structure{n.ExpectName(c, "the structure's name"), n.Line, n.Section.Here})
}

func (n *assembler) instance(word scan.Token) structure {
	if len(n.instances) == 0 {
		n.Failf(word.Span, "%s must come after an ISTRUC", word.Text)
	}
	s := n.instances[len(n.instances)-1]
	s.name.Span = word.Span
	return s
}

func (n *assembler) at(c *scan.Cursor) {
	s, first := n.instance(c.Last), c.Peek()
	if isLocal(first.Text) && n.symbols[s.name.Text+first.Text] != nil {
		c.Rest[0].Text = s.name.Text + first.Text
	}
	n.padTo(s, n.constant(c).plus(n.lookUp(s.name).times(-1)), first.Span)
	if c.Take(",") {
		n.statement(c.Rest)
	}
}

func (n *assembler) iend(c *scan.Cursor) {
	s := n.instance(c.Last)
	n.instances = n.instances[:len(n.instances)-1]
	n.padTo(s, n.lookUp(sizeName(s.name)), c.Last.Span)
}

func (n *assembler) padTo(s structure, offset value, at scan.Span) {
	switch gap := offset.n - int64(n.Section.Here-s.start); {
	case offset.unknown:
	case gap < 0:
		n.Failf(at, "the data before this is %d bytes too long, or the fields are out of order", -gap)
	default:
		n.Reserve(gap)
	}
}
