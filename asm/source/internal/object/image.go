package object

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	"com86/asm/disasm"
	"com86/asm/source/internal/scan"
	"com86/internal/display"
	"com86/internal/exe"
)

// Result is a program that has been built.
type Result struct {
	Image []byte
	// Shift turns a section's base into an address of the map.
	Shift int
	// Layout is for an .EXE that has been linked.
	Layout disasm.Layout
	// The last instruction may be a HLT, and an operand a number in brackets, which MASM's authors hardly write.
	EndsInHLT, ReadsAddress bool
	// LacksAssume is for segments with neither ASSUME nor a model, which MASM 5 and TASM refuse.
	LacksAssume bool
}

type relocation struct {
	section *Section
	offset  int
}

// relocate marks a word of the bytes that are about to be added.
func (a *Assembly) relocate(at int) {
	a.relocations = append(a.relocations, relocation{a.Section, a.Section.Here + at})
}

// Relocates reports whether the program needs to be an .EXE.
func (a *Assembly) Relocates() bool { return len(a.relocations) > 0 }

// Flat gives the sections' bytes from a base on.
func (a *Assembly) Flat(from int) (image []byte) {
	for _, s := range a.Sections {
		if end := s.Base + len(s.Data) - from; len(s.Data) > 0 && end > 0 {
			a.CheckSize(int64(end))
			image = append(image, make([]byte, max(0, end-len(image)))...)
			copy(image[max(0, s.Base-from):], s.Data[max(0, from-s.Base):])
		}
	}
	return image
}

// EXE puts a header, with its entry and its stack filled in, before the sections.
func (a *Assembly) EXE(h exe.Header) []byte {
	const headerSize, highestAddress = 0x1C, 1 << 20
	module, end := a.Flat(0), 0
	for _, s := range a.Sections {
		if !s.Fixed {
			end = max(end, s.Base+s.Size)
		}
	}
	if end >= highestAddress || len(a.relocations) > math.MaxUint16 {
		a.Fatalf(scan.Span{}, "the program takes %d bytes with %d relocations, which is more than an .EXE can hold", end, len(a.relocations))
	}
	h.Signature, h.RelocationsOffset, h.Relocations = [2]byte{'M', 'Z'}, headerSize, uint16(len(a.relocations))
	h.HeaderParagraphs = uint16((headerSize + 4*len(a.relocations) + exe.Paragraph - 1) / exe.Paragraph)
	size := h.ModuleStart() + len(module)
	h.Pages, h.LastPageBytes = uint16((size+exe.PageSize-1)/exe.PageSize), uint16(size%exe.PageSize)
	h.MinExtra, h.MaxExtra = uint16((max(0, end-len(module))+exe.Paragraph-1)/exe.Paragraph), math.MaxUint16
	file, _ := binary.Append(nil, binary.LittleEndian, h) // its size is fixed
	for _, r := range a.relocations {
		at := r.section.Base + r.offset
		file = binary.LittleEndian.AppendUint16(file, uint16(at%exe.Paragraph))
		file = binary.LittleEndian.AppendUint16(file, uint16(at/exe.Paragraph))
	}
	return slices.Concat(file, make([]byte, h.ModuleStart()-len(file)), module)
}

// Map tells which line has made which bytes, and where the labels are.
func (a *Assembly) Map(r *Result) *disasm.Map {
	var lines, symbols []disasm.Region
	for _, s := range a.Statements {
		text := s.Line.Text[:min(len(s.Line.Text), 1280)] // a long line can make many statements, and only its start is shown
		line := disasm.Region{Address: s.Section.Base + s.Offset + r.Shift, Size: s.Size, Kind: s.Kind, Name: display.Line(s.Line.Place()), Text: display.Line(text)}
		if s.Section.Unloaded {
			line.Kind = disasm.Variable
		}
		if line.Address >= 0 && line.Size > 0 { // an .EXE's header has no address
			lines = append(lines, line)
		}
	}
	labels := slices.DeleteFunc(slices.Clone(a.labels), func(l *Label) bool { return l.Name == "" || l.Section.Fixed })
	slices.SortStableFunc(labels, func(x, y *Label) int { return cmp.Or(x.Section.Base-y.Section.Base, x.Offset-y.Offset) })
	for i, l := range labels {
		symbol := disasm.Region{Address: l.Section.Base + l.Offset + r.Shift, Unit: l.Unit, Signed: l.Signed, Far: l.Far, Name: display.Line(l.Name)}
		if l.Section.Unloaded {
			symbol.Kind, symbol.Size = disasm.Variable, l.Section.Size-l.Offset
		}
		if l.Section.Unloaded && i+1 < len(labels) && labels[i+1].Section == l.Section {
			symbol.Size = labels[i+1].Offset - l.Offset
		}
		if symbol.Address >= 0 {
			symbols = append(symbols, symbol)
		}
	}
	m := disasm.NewMap(r.Image, symbols, lines)
	m.Layout = r.Layout
	return m
}
