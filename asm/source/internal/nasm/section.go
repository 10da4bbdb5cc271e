package nasm

import (
	"cmp"
	"slices"
	"strings"

	"com86/asm/internal/layout"
	"com86/asm/source/internal/object"
	"com86/asm/source/internal/scan"
)

// defaultAlignment is that of every section but the first.
const defaultAlignment = 4

type section struct {
	*object.Section
	line *scan.Line
	pass int
	// A negative start or vstart has not been given.
	start, vstart, align int
	follows, vfollows    string
}

func (n *assembler) isSection(name string) bool { return n.sections[name] != nil }

func (n *assembler) enterSection(name string) {
	s := n.sections[name]
	if s == nil {
		s = &section{Section: n.NewSection(name)}
		n.sections[name] = s
	}
	if s.pass != n.Pass {
		*s = section{Section: s.Section, line: n.Line, pass: n.Pass, start: -1, vstart: -1}
		s.Unloaded = name == ".bss"
		n.ordered = append(n.ordered, s)
		n.defineValue(scan.Token{Text: "section." + name + ".start"}, value{n: int64(s.Base), weight: 1})
		n.defineValue(scan.Token{Text: "section." + name + ".vstart"}, value{n: int64(s.Start), weight: 1})
	}
	n.current, n.Section = s, s.Section
}

func (n *assembler) section(c *scan.Cursor) {
	n.enterSection(n.sectionName(c))
	s := n.current
	n.chosen = s.Name
	for !c.Done() {
		switch attribute := c.Next(); {
		case attribute.Key == "nobits" || attribute.Key == "progbits":
			s.Unloaded = attribute.Key == "nobits"
		case !c.Take("="): // NASM ignores those of other formats
		case attribute.Key == "align" || attribute.Key == "valign":
			s.align = max(s.align, n.boundary(c))
		case attribute.Key == "start":
			s.start = n.sectionAddress(c)
		case attribute.Key == "vstart":
			s.vstart = n.sectionAddress(c)
		case attribute.Key == "follows":
			s.follows = n.sectionName(c)
		case attribute.Key == "vfollows":
			s.vfollows = n.sectionName(c)
		}
	}
}

// sectionName reads up to the next blank.
func (n *assembler) sectionName(c *scan.Cursor) string {
	if c.Done() {
		n.Unexpected(c.Peek(), "the section's name")
	}
	var name strings.Builder
	for name.WriteString(c.Next().Text); !c.Done() && !c.Peek().Spaced; {
		name.WriteString(c.Next().Text)
	}
	return name.String()
}

func (n *assembler) sectionAddress(c *scan.Cursor) int {
	address := n.constant(c).n
	n.CheckSize(address)
	return int(address)
}

func (n *assembler) absolute(c *scan.Cursor) {
	start := n.constant(c)
	n.ExpectEnd(c)
	n.enterAbsolute(start)
}

// enterAbsolute goes on at an address that is not in the file. One that is a label has variables of the program.
func (n *assembler) enterAbsolute(start value) {
	if n.absolutesUsed == len(n.absolutes) {
		n.absolutes = append(n.absolutes, n.NewSection(""))
	}
	s := n.absolutes[n.absolutesUsed]
	n.absolutesUsed++
	s.Unloaded, s.Fixed = true, start.weight == 0
	n.Move(s, object.Narrow(start.n), object.Narrow(start.n))
	n.Section = s
}

// place puts the sections in the file, and those that are not in it after them.
func (n *assembler) place() {
	end, runsTo := n.origin, map[string]int{}
	var previous *section
	for i, s := range n.inFileOrder() {
		align := cmp.Or(s.align, defaultAlignment)
		if i == 0 {
			align = cmp.Or(s.align, 1)
		}
		from := end
		if s.Unloaded && previous != nil {
			from = runsTo[cmp.Or(s.follows, previous.Name)]
		}
		base := from + layout.Padding(from, align)
		if s.start >= 0 {
			base = s.start
		}
		start := base
		if followed, ok := runsTo[s.vfollows]; ok {
			start = followed + layout.Padding(followed, align)
		} else if s.vstart >= 0 {
			start = s.vstart
		}
		switch {
		case s.Unloaded:
			base = start
		case s.Size > 0 && base < end:
			n.Line = s.line
			n.Errorf(scan.Span{}, "section %s starts at %Xh, but what comes before it reaches to %Xh", s.Name, base, end)
		case s.Size > 0 || s.start < 0:
			end = base + s.Size
		}
		n.CheckSize(int64(end))
		n.Move(s.Section, base, start)
		runsTo[s.Name], previous = start+s.Size, s
	}
}

// inFileOrder sorts by the start that is asked for. A section with none keeps behind the
// one that it says it follows, or else the one that was named before it.
func (n *assembler) inFileOrder() []*section {
	var runs [][]*section
	var followers, unloaded []*section
	for _, s := range n.ordered {
		switch {
		case s.Unloaded:
			unloaded = append(unloaded, s)
		case s.follows != "":
			followers = append(followers, s)
		case s.start >= 0 || len(runs) == 0:
			runs = append(runs, []*section{s})
		default:
			runs[len(runs)-1] = append(runs[len(runs)-1], s)
		}
	}
	slices.SortStableFunc(runs, func(x, y []*section) int { return x[0].start - y[0].start })
	order := slices.Concat(runs...)
	for len(followers) > 0 {
		isFollowedBy := func(s *section) func(*section) bool { return func(o *section) bool { return o.Name == s.follows } }
		next := slices.IndexFunc(followers, func(s *section) bool { return slices.ContainsFunc(order, isFollowedBy(s)) })
		if next < 0 {
			n.Line = followers[0].line
			n.Fatalf(scan.Span{}, "section %s follows %s, which is not in the file before it", followers[0].Name, followers[0].follows)
		}
		order = slices.Insert(order, 1+slices.IndexFunc(order, isFollowedBy(followers[next])), followers[next])
		followers = slices.Delete(followers, next, next+1)
	}
	return append(order, unloaded...)
}
