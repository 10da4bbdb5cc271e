package disasm

import (
	"encoding/binary"
	"math"
	"slices"
	"sort"
	"strings"

	"com86/internal/exe"
)

// Segment is a part of an .EXE, from an address up to the next one's.
type Segment struct {
	Start int
	// Paragraph is what its offsets count from, which for one of a group is the group's.
	Paragraph int
}

// Layout is how a program uses its segments. The zero value suits a .COM.
type Layout struct {
	Segments []Segment // by address
	// Data is the paragraph that the program's procedures expect in DS. With SharedStack they expect it in SS too.
	Data        int
	SharedStack bool
	// Start is the address at which the source has the program start, also in a .COM.
	Start int
}

// Split gives an address as the program's code knows it.
func (m *Map) Split(address int) (paragraph int, offset uint16) {
	if i := m.segmentAfter(address); i > 0 {
		paragraph = m.Segments[i-1].Paragraph
	}
	if address-paragraph*exe.Paragraph > math.MaxUint16 {
		paragraph = address / exe.Paragraph
	}
	return paragraph, uint16(address - paragraph*exe.Paragraph)
}

func (m *Map) segmentAfter(address int) int {
	return sort.Search(len(m.Segments), func(i int) bool { return m.Segments[i].Start > address })
}

// InferLayout is for the map of an .EXE that does not say its layout, as no .MAP file does. The segments
// are then those that DOS relocates, and the data is in the first of them that the code names.
func (m *Map) InferLayout(image []byte) {
	h, isEXE := exe.Read(image)
	if m == nil || m.Segments != nil || !isEXE || h.ModuleStart() > len(image) {
		return
	}
	m.module = image[h.ModuleStart():]
	code := int(int16(h.CS))
	paragraphs, nearest := []int{code}, math.MaxInt
	m.Data = code
	for at := int(h.RelocationsOffset); at < int(h.RelocationsOffset)+4*int(h.Relocations) && at+4 <= len(image); at += 4 {
		word := int(binary.LittleEndian.Uint16(image[at:])) + int(binary.LittleEndian.Uint16(image[at+2:]))*exe.Paragraph
		if word == 0 || word+2 > len(m.module) {
			continue
		}
		const moveToRegister = 0xB8
		paragraph := int(binary.LittleEndian.Uint16(m.module[word:]))
		paragraphs = append(paragraphs, paragraph)
		if m.module[word-1]&^7 == moveToRegister && word > h.Entry() && word < nearest && paragraph != int(h.SS) {
			m.Data, nearest = paragraph, word
		}
	}
	slices.Sort(paragraphs)
	for _, paragraph := range slices.Compact(paragraphs) {
		m.Segments = append(m.Segments, Segment{paragraph * exe.Paragraph, paragraph})
	}
}

// IsFar reports whether a procedure is declared far. After [Map.InferLayout], its first return instruction tells.
func (m *Map) IsFar(procedure Region) bool {
	for at := procedure.Address; at >= 0 && at < len(m.module); {
		in := Decode(m.module[at:], 0, nil)
		if strings.HasPrefix(in.Text, "ret") {
			return strings.HasPrefix(in.Text, "retf")
		}
		at += len(in.Bytes)
	}
	return procedure.Far
}
