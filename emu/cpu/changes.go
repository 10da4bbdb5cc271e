package cpu

import (
	"iter"
	"slices"
)

// Changes lists the bytes of memory that differ from a snapshot's, by address,
// with their present values. It keeps to the addresses from low up to but not
// including high, and costs as much as the pages there that have changed.
func (c *CPU) Changes(since *Snapshot, low, high uint32) iter.Seq2[uint32, byte] {
	return func(yield func(uint32, byte) bool) {
		for _, number := range c.pagesApartFrom(since) {
			start := uint32(number) * pageSize
			if start+pageSize <= low || start >= high {
				continue
			}
			now, then := c.pageBytes(uint32(number)), &since.page(uint32(number)).bytes
			for i, value := range now {
				address := start + uint32(i)
				if value != then[i] && address >= low && address < high && !yield(address, value) {
					return
				}
			}
		}
	}
}

// pagesApartFrom lists, in order, the pages that may differ from a snapshot's.
func (c *CPU) pagesApartFrom(snapshot *Snapshot) []uint16 {
	s := &c.snapshots
	pages := slices.Clone(s.changed)
	for i := uint32(0); i < chunkCount && s.base != snapshot; i++ {
		if s.base.chunk(int(i)) == snapshot.chunk(int(i)) {
			continue
		}
		for number := i * pagesInChunk; number < (i+1)*pagesInChunk; number++ {
			if !s.isChanged[number] && snapshot.page(number) != s.base.page(number) {
				pages = append(pages, uint16(number))
			}
		}
	}
	slices.Sort(pages)
	return pages
}
