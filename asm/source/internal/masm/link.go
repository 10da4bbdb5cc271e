package masm

import (
	"cmp"
	"slices"

	"com86/asm/disasm"
	"com86/asm/internal/layout"
	"com86/asm/internal/x86"
	"com86/asm/source/internal/object"
	"com86/asm/source/internal/scan"
	"com86/internal/exe"
)

const comOrigin = 0x100

// inLinkOrder keeps the segments of a class together, as LINK does.
func (m *assembler) inLinkOrder() []*segment {
	ordered := slices.DeleteFunc(slices.Clone(m.ordered), func(s *segment) bool { return s.Fixed })
	rank := map[string]int{}
	for i, s := range slices.Backward(ordered) {
		rank[s.class] = i
	}
	if m.modules[0].model.name != "" { // far data must not part the group
		rank["far_data"], rank["far_bss"], rank["code"] = -1, -1, -2
	}
	slices.SortStableFunc(ordered, func(x, y *segment) int { return rank[x.class] - rank[y.class] })
	return ordered
}

// place starts each group at a paragraph, as TLINK does, so that its first variable has offset 0.
func (m *assembler) place() {
	end, placed := 0, map[*segment]bool{}
	for _, s := range m.inLinkOrder() {
		base := end + layout.Padding(end, s.align)
		if s.group != nil && !placed[s.group] {
			base += layout.Padding(base, exe.Paragraph)
			m.Move(s.group.Section, base, 0)
			placed[s.group] = true
		}
		start := base % exe.Paragraph
		if s.group != nil {
			start = base - s.group.Base
		}
		m.Move(s.Section, base, start)
		if end = base + s.Size; s.Size > segmentSize || s.Start+s.Size > segmentSize && !s.isStack {
			m.Line = s.line
			m.Fatalf(scan.Span{}, "this segment takes %d bytes, and a segment or a group holds at most %d", s.Start+s.Size, segmentSize)
		}
	}
}

// link writes a .COM if the program starts at 100h and needs nothing of an .EXE, as EXE2BIN would.
func (m *assembler) link() *object.Result {
	result := &object.Result{EndsInHLT: m.emu.last[1] == "hlt" && m.emu.last[0] != "cli" && !m.assumes, ReadsAddress: m.emu.readsAddress && !m.assumes}
	result.LacksAssume = m.emu.hasSegments && !m.assumes && m.modules[0].model.name == ""
	if m.entry.label == nil && m.firstInstruction == nil || len(m.Flat(0)) == 0 {
		return result
	}
	if m.entry.label == nil {
		m.entry = m.defaultEntry()
	}
	frame := m.segmentOf(m.entry).frame()
	m.entry.frame = frame
	header := exe.Header{CS: uint16(frame.paragraph()), IP: uint16(m.offsetOf(m.entry))}
	hasStack := false
	for _, s := range m.ordered {
		if s.isStack && s.Size > 0 {
			header.SS, header.SP, hasStack = uint16(s.paragraph()), uint16(s.Base%exe.Paragraph+s.Size), true
		}
	}
	if data := m.segments[scan.Lower(dataSegment.name)]; m.hasCOMOrigin && !m.emu.flat && !m.Relocates() && data != nil && data.Size > 0 && data.frame() != frame {
		m.Line = data.line
		m.Fatalf(scan.Span{}, "with `org 100h` and no @data, the program cannot reach its variables; for a .COM, write `.model tiny`")
	}
	if m.emu.flat || header.CS == 0 && header.IP == comOrigin && !hasStack && !m.Relocates() {
		result.Image = m.Flat(comOrigin)
	} else {
		result.Image, result.Layout = m.EXE(header), m.layout()
	}
	result.Layout.Start = m.ownEntry().label.Section.Base + m.ownEntry().label.Offset
	return result
}

func (m *assembler) layout() disasm.Layout {
	data := m.dataFrame()
	l := disasm.Layout{Data: data.paragraph(), SharedStack: slices.ContainsFunc(m.Statements, loadsSS)}
	for _, s := range m.inLinkOrder() {
		l.SharedStack = l.SharedStack && (!s.isStack || s.frame() == data)
		if s.Size > 0 {
			l.Segments = append(l.Segments, disasm.Segment{Start: s.Base, Paragraph: s.frame().paragraph()})
		}
	}
	return l
}

// loadsSS finds MOV SS and POP SS, as .STARTUP has.
func loadsSS(s object.Statement) bool {
	if s.Kind != disasm.Code || s.Section.Unloaded || s.Size == 0 {
		return false
	}
	code := s.Section.Data[s.Offset:][:s.Size]
	return code[0] == 0x17 || len(code) > 1 && code[0] == 0x8E && code[1]>>3&7 == x86.SS
}

// ownEntry is where the source's own code starts, after any that is added for emu8086.
func (m *assembler) ownEntry() value { return cmp.Or(m.emu.entry, m.entry) }

// dataFrame is where the variables are: in what DS is assumed to hold, or else in a segment of their own, or else among the code.
func (m *assembler) dataFrame() *segment {
	hasData, hasCode := map[*segment]bool{}, map[*segment]bool{}
	for _, statement := range m.Statements {
		if s := m.bySection[statement.Section]; statement.Kind == disasm.Code {
			hasCode[s.frame()] = true
		} else if statement.Kind == disasm.Data && !s.isStack {
			hasData[s.frame()] = true
		}
	}
	if m.firstData != nil && hasData[m.firstData.frame()] {
		return m.firstData.frame()
	}
	for _, amongCode := range []bool{false, true} {
		for _, s := range m.inLinkOrder() {
			if hasData[s.frame()] && hasCode[s.frame()] == amongCode {
				return s.frame()
			}
		}
	}
	return m.entry.frame
}

// defaultEntry is the first instruction, but for a source that is laid out as a .COM.
func (m *assembler) defaultEntry() value {
	v := value{label: m.firstInstruction}
	if m.hasCOMOrigin && v.label.Offset >= comOrigin {
		v.n = int64(comOrigin - v.label.Offset)
	}
	return v
}
