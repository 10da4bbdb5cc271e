package object

import (
	"bytes"
	"hash/maphash"
	"slices"

	"com86/asm/disasm"
	"com86/asm/internal/layout"
	"com86/asm/source/internal/scan"
)

// Limits, of a program's bytes and of its sections.
const (
	MaxSize     = 16 << 20
	MaxSections = 250
)

// Section is a section of NASM's, or a segment.
type Section struct {
	Name string
	// Base is where it lies in the program, and Start the address that its code knows its first byte by.
	Base, Start int
	// Unloaded says that it has no bytes in the file. A Fixed one is no part of the program at all.
	Unloaded, Fixed bool
	// Here is the offset of the next byte. Size is set after each pass.
	Here, Size int
	Data       []byte

	items []*layout.Item
}

// NewSection adds one for all passes.
func (a *Assembly) NewSection(name string) *Section {
	if len(a.Sections) == MaxSections {
		a.Fatalf(scan.Span{}, "there are more than %d sections or segments, which is the limit", MaxSections)
	}
	s := &Section{Name: name}
	a.Sections = append(a.Sections, s)
	return s
}

// Move gives a section its addresses.
func (a *Assembly) Move(s *Section, base, start int) {
	if s.Base != base || s.Start != start {
		s.Base, s.Start = base, start
		a.Unsettle()
	}
}

func (s *Section) addItem(it layout.Item) *layout.Item {
	it.Address = s.Here
	s.items = append(s.items, &it)
	return &it
}

// plainItem is the last item, if more bytes can be added to it.
func (s *Section) plainItem() *layout.Item {
	if len(s.items) > 0 {
		if last := s.items[len(s.items)-1]; last.Jump == nil && last.Align == 0 {
			return last
		}
	}
	return s.addItem(layout.Item{})
}

// Label is a place in a section. Before its line has come, it has the offset of the last pass.
type Label struct {
	// Name is empty if the map is not to have it.
	Name    string
	Section *Section
	Offset  int
	// Unit and Signed are of a variable's elements, and Far is for a procedure.
	Unit        int
	Signed, Far bool

	item *layout.Item
	pass int
}

// Address is what the label's own section knows it by.
func (l *Label) Address() int { return l.Section.Start + l.Offset }

// Place puts a label at the next byte.
func (a *Assembly) Place(l *Label) {
	s := a.Section
	if l.Section != s || l.Offset != s.Here {
		a.Unsettle()
	}
	if l.item = s.plainItem(); l.item.Size > 0 {
		l.item = s.addItem(layout.Item{})
	}
	l.Section, l.Offset, l.pass = s, s.Here, a.Pass
	a.labels = append(a.labels, l)
}

// Declare gives a unit to the labels of the data that comes next, which may stand on lines of their own.
func (a *Assembly) Declare(unit int) {
	for _, l := range slices.Backward(a.labels) {
		if l.Section != a.Section || l.Offset != a.Section.Here || l.Unit != 0 {
			break
		}
		l.Unit = unit
	}
}

// Here is a label with no name at the next byte.
func (a *Assembly) Here() *Label {
	if a.anonymousUsed == len(a.anonymous) {
		a.anonymous = append(a.anonymous, &Label{})
	}
	l := a.anonymous[a.anonymousUsed]
	a.anonymousUsed++
	a.Place(l)
	return l
}

// Org goes on at another offset of the section.
func (a *Assembly) Org(offset int) {
	a.Section.Here = offset
	a.Section.addItem(layout.Item{Pinned: true})
}

// Statement is some bytes with the line that has made them.
type Statement struct {
	Line         *scan.Line
	Section      *Section
	Offset, Size int
	Kind         disasm.Kind
	Meaning      Meaning
}

// Meaning is what a statement says, apart from its encoding and from where labels
// lie, so that two dialects' readings can be compared. The zero value matches any.
type Meaning struct {
	Hash uint64
	// UsesMemory is for an operand in memory, and Ends for the end of the program in emu8086.
	UsesMemory, Ends bool
}

var seed = maphash.MakeSeed()

// put writes bytes that an item has room for. Nil data is only reserved.
func (a *Assembly) put(data []byte, size int, kind disasm.Kind, meaning Meaning) {
	s := a.Section
	if !s.Fixed {
		a.Statements = append(a.Statements, Statement{a.Line.Origin(), s, s.Here, size, kind, meaning})
	}
	if end := s.Here + size; !s.Unloaded && size > 0 {
		if end > len(s.Data) {
			a.Grow(end - len(s.Data))
			s.Data = append(s.Data, make([]byte, end-len(s.Data))...)
		}
		copy(s.Data[s.Here:], data)
	}
	s.Here += size
}

// Grow counts bytes that the program is about to get.
func (a *Assembly) Grow(size int) {
	a.CheckSize(int64(a.size) + int64(size))
	a.size += size
	a.Work(size / 16)
}

// CheckSize refuses a number of bytes that no program may have.
func (a *Assembly) CheckSize(size int64) {
	if size > MaxSize || size < 0 {
		a.Fatalf(scan.Span{}, "this makes the program larger than %d MiB, which is the limit", MaxSize>>20)
	}
}

// Reserve adds room, which holds zeros if it is in the file.
func (a *Assembly) Reserve(size int64) {
	a.CheckSize(size)
	a.CheckSize(int64(a.Section.Here) + size)
	a.Section.plainItem().Size += int(size)
	a.put(nil, int(size), disasm.Data, Meaning{})
}

// Align fills up to a multiple of a boundary.
func (a *Assembly) Align(boundary int, fill byte) {
	size := layout.Padding(a.Section.Here, boundary)
	a.Section.addItem(layout.Item{Align: boundary, Size: size})
	a.put(bytes.Repeat([]byte{fill}, size), size, disasm.Padding, Meaning{})
}
