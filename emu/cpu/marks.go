package cpu

import (
	"encoding/binary"
)

// marksAtOnce is how many marks one 64-bit load yields at any alignment.
const marksAtOnce = 56

// Mark sets or clears the marks of size bytes from a linear address. Each byte
// has one mark, which means nothing to the processor but is part of a snapshot.
func (c *CPU) Mark(linear uint32, size int, marked bool) {
	for end := min(linear+uint32(size), memorySize); linear < end; linear += 64 - linear%64 {
		wrong := c.marksInWord(linear)
		if marked {
			wrong = ^wrong
		}
		wrong &= 1<<(end-linear) - 1
		if wrong<<(linear%64) != 0 && c.tags[linear]&dirty == 0 {
			c.noteFirstWrite(linear / pageSize)
		}
		c.flipMarks(linear, wrong)
	}
}

// Marked reports whether all of size bytes from a linear address are marked.
func (c *CPU) Marked(linear uint32, size int) bool {
	for end := min(linear+uint32(size), memorySize); linear < end; linear += marksAtOnce {
		if !c.fewMarked(linear, min(end-linear, marksAtOnce)) {
			return false
		}
	}
	return true
}

// fewMarked is [CPU.Marked] for 1 to marksAtOnce bytes.
func (c *CPU) fewMarked(linear, size uint32) bool {
	marks := binary.LittleEndian.Uint64(c.marks[linear&addressMask/8:]) >> (linear % 8)
	return ^marks<<((64-size)%64) == 0
}

// marksInWord has an address's mark in its lowest bit, and above it those up to the next multiple of 64.
func (c *CPU) marksInWord(linear uint32) uint64 {
	return binary.LittleEndian.Uint64(c.marks[linear&addressMask/64*8:]) >> (linear % 64)
}

// flipMarks takes bits as marksInWord gives them. Their page must be dirty.
func (c *CPU) flipMarks(linear uint32, which uint64) {
	word := c.marks[linear&addressMask/64*8:]
	binary.LittleEndian.PutUint64(word, binary.LittleEndian.Uint64(word)^which<<(linear%64))
}
