package masm

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"

	"com86/asm/internal/layout"
	"com86/asm/internal/x86"
	"com86/asm/source/internal/object"
	"com86/asm/source/internal/scan"
	"com86/internal/exe"
)

const segmentSize = 0x10000

// segment is one of the program, made of the parts that its modules have. A group is one that has no bytes of its own.
type segment struct {
	*object.Section
	class   string
	align   int
	isStack bool
	group   *segment
	pass    int
	line    *scan.Line
	// module is the last that has added a part, which starts at partStart.
	module    *module
	partStart int
}

// frame is what the offsets in a segment count from.
func (s *segment) frame() *segment { return cmp.Or(s.group, s) }

func (s *segment) paragraph() int { return s.Base / exe.Paragraph }

func (m *assembler) segmentOf(v value) *segment { return m.bySection[v.label.Section] }

// frameOf is what an address counts from: the segment itself if that is assumed, and else its group.
func (m *assembler) frameOf(v value) *segment {
	switch s := m.segmentOf(v); {
	case v.frame != nil:
		return v.frame
	case slices.Contains(m.assumed[:], s) && !slices.Contains(m.assumed[:], s.frame()):
		return s
	default:
		return s.frame()
	}
}

func (m *assembler) offsetOf(v value) int64 {
	if v.label == nil {
		return v.n
	}
	return v.n + int64(v.label.Section.Base+v.label.Offset-m.frameOf(v).paragraph()*exe.Paragraph)
}

// paragraphOf is a segment's name as a value. In emu8086's .COM all are CS.
func (m *assembler) paragraphOf(s *segment) value {
	if m.emu.flat {
		return register("cs")
	}
	return value{segment: s}
}

// reaches reports whether a register that is assumed to hold a segment can address a value.
func (m *assembler) reaches(assumed *segment, v value) bool {
	if v.frame != nil {
		return assumed != nil && assumed.frame() == v.frame.frame()
	}
	return assumed == m.segmentOf(v) || assumed == m.segmentOf(v).frame()
}

// address chooses the segment register for an operand in memory, by what ASSUME has said. If that
// is nothing, the program must have loaded the usual one, as emu8086 has it.
func (m *assembler) address(v value, isLEA bool) (override x86.Override, frame *segment) {
	usual := byte(x86.DS)
	if v.base&x86.BP != 0 {
		usual = x86.SS
	}
	registers := []byte{usual, x86.DS, x86.SS, x86.ES, x86.CS}
	if override = v.override; override.Set {
		registers = []byte{override.Register}
	}
	if frame = v.frame; (v.label != nil || frame != nil) && !m.emu.flat {
		if i := slices.IndexFunc(registers, func(r byte) bool { return m.reaches(m.assumed[r], v) }); i >= 0 {
			override, frame = x86.Override{Set: true, Register: registers[i]}, m.assumed[registers[i]]
		}
	}
	if override.Register == usual || isLEA {
		override = x86.Override{}
	}
	return override, frame
}

// segmentNamed finds or makes a segment. Only a shared one is the same for all modules.
func (m *assembler) segmentNamed(name scan.Token, isShared bool) *segment {
	if s := m.known(name.Key); s != nil && s.pass == m.Pass && s.value.segment != nil && m.bySection[s.value.segment.Section] != nil {
		return s.value.segment
	}
	key := name.Key
	if !isShared {
		key = fmt.Sprint(key, " ", slices.Index(m.modules, m.module))
	}
	s := m.segments[key]
	if s == nil {
		s = &segment{Section: m.NewSection(name.Text), align: exe.Paragraph}
		m.segments[key], m.bySection[s.Section] = s, s
	}
	if s.pass != m.Pass {
		s.pass, s.line, s.module = m.Pass, m.Line, nil
		m.ordered = append(m.ordered, s)
	}
	m.set(m.declare(name.Key, name, fixedSymbol), value{segment: s})
	return s
}

func (m *assembler) enter(s *segment) {
	m.open = append(m.open, s)
	m.Section = s.Section
	if s.module != m.module && s.module != nil {
		m.Align(s.align, 0)
	}
	if s.module != m.module {
		s.module, s.partStart = m.module, s.Here
	}
}

var alignments = map[string]int{"byte": 1, "word": 2, "dword": 4, "para": 16, "page": 256}

func (m *assembler) segment(name scan.Token, c *scan.Cursor) {
	if m.emu.flat {
		m.passOver(c)
		m.set(m.declare(name.Key, name, counterSymbol), value{segment: m.bySection[m.Section]})
		return
	}
	m.emu.hasSegments = true
	s := m.segmentNamed(name, slices.ContainsFunc(c.Rest, func(t scan.Token) bool { return t.Key == "public" || t.Key == "stack" }))
	m.enter(s)
	for !c.Done() {
		switch t := c.Next(); {
		case t.Kind == scan.String:
			s.class = scan.Lower(unquote(t))
		case alignments[t.Key] != 0:
			s.align = alignments[t.Key]
		case t.Key == "stack":
			s.isStack = true
		case t.Key == "at":
			s.Fixed, s.Unloaded = true, true
			m.Move(s.Section, int(uint16(m.constant(c)))*exe.Paragraph, 0)
		case t.Key == "use32" || t.Key == "flat":
			m.Fatalf(t.Span, "this is 32-bit code, and com86 is a 16-bit PC")
		case !slices.Contains([]string{"public", "private", "common", "memory", "use16", "readonly", "uninit", ","}, t.Key):
			m.loosely(t.Span, "expected an alignment, PUBLIC, STACK or a class in quotes, not %s", t.Text)
		}
	}
	// emu8086 knows the stack by its name.
	s.isStack = s.isStack || m.dialect == Emu8086 && (name.Key == "stack" || s.class == "stack")
}

func (m *assembler) ends(name scan.Token, c *scan.Cursor) {
	switch last := len(m.open) - 1; {
	case len(m.structures) > 0:
		m.endStructure()
	case m.emu.flat:
	case last < 0:
		m.loosely(c.Last.Span, "this ENDS has no SEGMENT")
	default:
		if name.Key != "" && name.Key != scan.Lower(m.open[last].Name) {
			m.doubtfully(name.Span, "the segment that is open is %s, not %s", m.open[last].Name, name.Text)
		}
		if m.open, m.Section = m.open[:last], nil; last > 0 {
			m.Section = m.open[last-1].Section
		}
	}
}

// needSegment makes sure that there is one for code or data, which emu8086 finds by itself.
func (m *assembler) needSegment(isCode bool) {
	if len(m.structures) > 0 {
		m.Failf(scan.Span{}, "only fields can stand in a structure; is its ENDS missing?")
	}
	if m.Section == nil {
		if m.dialect != Emu8086 && m.First("segment") {
			m.Errorf(scan.Span{}, "this is outside any segment; put .CODE, .DATA or a SEGMENT before it")
		}
		m.guessSegment(isCode)
	}
	if isCode && m.assumed[x86.CS] == nil {
		m.assumed[x86.CS] = m.bySection[m.Section].frame()
	}
}

func (m *assembler) groupNamed(name scan.Token) *segment {
	key := scopedKey("group", name.Key)
	if m.segments[key] == nil {
		m.segments[key] = &segment{Section: &object.Section{Name: name.Text}}
	}
	if s := m.known(name.Key); s == nil || s.pass != m.Pass || s.value.segment != m.segments[key] {
		m.set(m.declare(name.Key, name, fixedSymbol), value{segment: m.segments[key]})
	}
	return m.segments[key]
}

func (m *assembler) group(name scan.Token, c *scan.Cursor) {
	group := m.groupNamed(name)
	for more := true; more; more = c.Take(",") {
		if s := m.segmentOperand(c); s != nil && m.bySection[s.Section] != nil {
			s.group = group
		}
	}
}

// segmentOperand reads a segment or a group. It is nil if that is not known.
func (m *assembler) segmentOperand(c *scan.Cursor) *segment {
	v := m.expression(c)
	if v.segment == nil && !v.unknown && !m.emu.flat {
		m.Failf(v.span, "%s is not a segment or a group", m.Written(v.span))
	}
	return v.segment
}

func (m *assembler) assume(c *scan.Cursor) {
	m.assumes = true
	if c.Take("nothing") {
		m.assumed = [4]*segment{}
		return
	}
	read := func() {
		for !c.Done() {
			name := m.ExpectName(c, "a segment register")
			r := register(name.Key).register
			if m.Expect(c, ":"); r.Kind != x86.Segment { // MASM 6 can give any register a type
				for !c.Done() && c.Peek().Key != "," {
					c.Next()
				}
			} else if c.Take("nothing") || c.Take("error") {
				m.assumed[r.Register] = nil
			} else {
				m.assumed[r.Register] = m.segmentOperand(c)
				m.firstData = cmp.Or(m.firstData, m.assumed[x86.DS])
			}
			c.Take(",")
		}
	}
	if m.dialect != Emu8086 {
		read()
		return
	}
	m.Try(read) // emu8086 does not read the line at all
	c.Rest = nil
}

const decimalOrigin = "100 is decimal, but DOS loads a .COM at 100h; write `org 100h`"

func (m *assembler) org(c *scan.Cursor) {
	start := c.Peek()
	v := m.expression(c)
	offset := m.scalar(v)
	if m.dialect == Emu8086 && v.label == nil && m.orgAsEmu8086(offset, c.Since(start)) {
		return
	}
	m.needSegment(false)
	if v.label != nil {
		offset = v.n + int64(v.label.Offset)
	} else {
		offset += int64(m.bySection[m.Section].partStart)
	}
	if offset < 0 || offset > segmentSize {
		m.Failf(v.span, "%d is no offset in a segment", offset)
	}
	if m.Written(v.span) == "100" && m.radix == 10 {
		m.Warnf(v.span, decimalOrigin)
	}
	m.hasCOMOrigin = m.hasCOMOrigin || offset == comOrigin
	m.Org(int(offset))
}

func (m *assembler) align(c *scan.Cursor) {
	boundary := int64(2)
	if !c.Done() {
		boundary = m.constant(c)
	}
	if bits.OnesCount64(uint64(boundary)) != 1 || boundary > segmentSize || boundary < 0 {
		m.Failf(c.Last.Span, "an alignment is a power of two")
	}
	if len(m.structures) > 0 {
		size := m.structures[len(m.structures)-1].size
		m.appendToStructure(&object.Data{Bytes: make([]byte, layout.Padding(size, int(boundary)))})
		return
	}
	m.needSegment(false)
	fill := byte(0)
	if m.bySection[m.Section] == m.lastCode {
		fill = 0x90
	}
	m.Align(int(boundary), fill)
}
