package object

import (
	"bytes"
	"hash/maphash"
	"slices"

	"com86/asm/disasm"
	"com86/asm/internal/layout"
)

// Data is the bytes of a data directive.
type Data struct {
	Bytes []byte
	// Segments has the offsets in Bytes of the words that DOS must relocate.
	Segments []int
	// HasAddress says that a label has gone into it, and OnlyNumbers that no string or repeat has.
	HasAddress, OnlyNumbers bool
}

// Number adds one of some bytes, the lowest first.
func (d *Data) Number(n int64, size int) {
	for i := range size {
		d.Bytes = append(d.Bytes, byte(n>>(8*i)))
	}
}

// Text adds a string, padded to a multiple of a size.
func (d *Data) Text(text string, unit int) {
	d.Bytes = append(append(d.Bytes, text...), make([]byte, layout.Padding(len(text), unit))...)
	d.OnlyNumbers = false
}

// Append adds other data.
func (d *Data) Append(other *Data) {
	at := len(d.Bytes)
	d.Text(string(other.Bytes), 1)
	d.Overwrite(at, other)
}

// Overwrite puts other data in place of some.
func (d *Data) Overwrite(at int, other *Data) {
	copy(d.Bytes[at:], other.Bytes)
	from, _ := slices.BinarySearch(d.Segments, at)
	to, _ := slices.BinarySearch(d.Segments, at+len(other.Bytes))
	var segments []int
	for _, offset := range other.Segments {
		segments = append(segments, at+offset)
	}
	d.Segments, d.HasAddress = slices.Replace(d.Segments, from, to, segments...), d.HasAddress || other.HasAddress
}

// Repeat makes count copies of all from an offset on.
func (a *Assembly) Repeat(d *Data, from int, count int64) {
	a.CheckSize(count)
	a.CheckSize(int64(from) + count*int64(len(d.Bytes)-from))
	size := len(d.Bytes) - from
	a.Work(size * int(count) / 16)
	first, _ := slices.BinarySearch(d.Segments, from)
	segments := slices.Clone(d.Segments[first:])
	d.Segments, d.OnlyNumbers = d.Segments[:first], false
	for i := 0; i < int(count) && len(segments) > 0; i++ {
		a.Expand(len(segments))
		for _, at := range segments {
			d.Segments = append(d.Segments, at+i*size)
		}
	}
	d.Bytes = append(d.Bytes[:from], bytes.Repeat(d.Bytes[from:], int(count))...)
}

// Emit adds data to the section.
func (a *Assembly) Emit(d *Data) {
	kind, meaning := disasm.Data, Meaning{}
	if d.OnlyNumbers && a.followsCode() {
		kind = disasm.Unknown // it may well be an instruction, encoded by hand
	}
	if !d.HasAddress {
		meaning.Hash = maphash.Bytes(seed, d.Bytes)
	}
	for _, at := range d.Segments {
		a.relocate(at)
	}
	a.Section.plainItem().Size += len(d.Bytes)
	a.put(d.Bytes, len(d.Bytes), kind, meaning)
}

// followsCode reports whether the next byte comes right after an instruction, with no named label between.
func (a *Assembly) followsCode() bool {
	for _, l := range slices.Backward(a.labels[max(0, len(a.labels)-4):]) {
		if l.Name != "" && l.Section == a.Section && l.Offset == a.Section.Here {
			return false
		}
	}
	if len(a.Statements) == 0 {
		return true
	}
	last := a.Statements[len(a.Statements)-1]
	return last.Section == a.Section && (last.Kind == disasm.Code || last.Kind == disasm.Unknown)
}
