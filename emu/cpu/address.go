package cpu

import "fmt"

// Address is a segment and an offset.
type Address struct{ Segment, Offset uint16 }

// Linear is the address in the megabyte, at whose end it wraps.
func (a Address) Linear() uint32 { return (uint32(a.Segment)<<4 + uint32(a.Offset)) & addressMask }

// Plus moves the offset, which wraps within the segment.
func (a Address) Plus(bytes int) Address { return Address{a.Segment, a.Offset + uint16(bytes)} }

func (a Address) String() string { return fmt.Sprintf("%04X:%04X", a.Segment, a.Offset) }

// Span is a run of bytes. Its offsets wrap within the segment.
type Span struct {
	Address
	Size int
}

// Cut takes a span's bytes up to where they wrap, in their segment or at the end of memory.
func (s Span) Cut() (first Range, rest Span) {
	start := s.Linear()
	size := min(s.Size, 0x10000-int(s.Offset), memorySize-int(start))
	return Range{start, start + uint32(size)}, Span{s.Plus(size), s.Size - size}
}

// Touches reports whether any of a span's bytes lies in a range.
func (s Span) Touches(r Range) bool {
	for s.Size > 0 {
		var part Range
		part, s = s.Cut()
		if part.overlaps(r) {
			return true
		}
	}
	return false
}

// Range is the linear addresses from Start up to End.
type Range struct{ Start, End uint32 }

// Size is the number of bytes.
func (r Range) Size() int { return int(r.End - r.Start) }

// Has reports whether a linear address lies in the range.
func (r Range) Has(linear uint32) bool { return linear >= r.Start && linear < r.End }

// Holds reports whether another range lies wholly in this one.
func (r Range) Holds(other Range) bool { return other.Start >= r.Start && other.End <= r.End }

func (r Range) overlaps(other Range) bool { return other.Start < r.End && other.End > r.Start }

// Here is CS:IP.
func (c *CPU) Here() Address { return Address{c.Reg(CS), c.IP} }

// Pointer is the address in two registers.
func (c *CPU) Pointer(segment, offset Reg16) Address { return Address{c.Reg(segment), c.Reg(offset)} }

// PeekPointer reads a far pointer.
func (c *CPU) PeekPointer(at Address) Address { return Address{c.PeekWord(at.Plus(2)), c.PeekWord(at)} }

// PokePointer writes one.
func (c *CPU) PokePointer(at, pointer Address) {
	c.PokeWord(at, pointer.Offset)
	c.PokeWord(at.Plus(2), pointer.Segment)
}
