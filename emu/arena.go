package emu

import (
	"iter"

	"com86/emu/cpu"
)

// DOS keeps memory as a chain of blocks, each after a one-paragraph header.
const (
	paragraph = 16
	memoryTop = 0x9FFF // the segment after the last block, as in DOSBox

	moreBlocks, lastBlock = 'M', 'Z'
)

// block is a header's content. Sizes are in paragraphs.
type block struct {
	segment     uint16 // of the memory, not of the header
	owner, size uint16
	last        bool
}

func (b block) end() uint16 { return b.segment + b.size }

// owned is the memory that a block gives the program: none if it is free.
func (b block) owned() cpu.Range {
	if b.owner == 0 {
		return cpu.Range{}
	}
	return cpu.Range{Start: uint32(b.segment) * paragraph, End: uint32(b.end()) * paragraph}
}

func (m *Machine) readBlock(segment uint16) (b block, valid bool) {
	header := cpu.Address{Segment: segment - 1}
	kind := m.cpu.Peek(header)
	b = block{segment, m.cpu.PeekWord(plus(header, 1)), m.cpu.PeekWord(plus(header, 3)), kind == lastBlock}
	return b, (kind == moreBlocks || b.last) && int(segment)+int(b.size) <= memoryTop
}

func (m *Machine) writeBlock(b block) {
	header, kind := cpu.Address{Segment: b.segment - 1}, byte(moreBlocks)
	if b.last {
		kind = lastBlock
	}
	m.cpu.Write(header.Linear(), []byte{kind, byte(b.owner), byte(b.owner >> 8), byte(b.size), byte(b.size >> 8)})
}

// blocks walks the chain as far as it is intact.
func (m *Machine) blocks() iter.Seq[block] {
	return func(yield func(block) bool) {
		for b, valid := m.readBlock(m.program.environment); valid && yield(b) && !b.last; {
			m.charged++
			b, valid = m.readBlock(b.end() + 1)
		}
	}
}

// grown is a block with the free ones that follow it.
func (m *Machine) grown(b block) block {
	for !b.last {
		next, valid := m.readBlock(b.end() + 1)
		if !valid || next.owner != 0 {
			break
		}
		m.charged++
		b.size, b.last = b.size+1+next.size, next.last
	}
	return b
}

// claim gives the start of a block to the program, and frees the rest.
func (m *Machine) claim(b block, size uint16) {
	if size < b.size {
		m.writeBlock(block{segment: b.segment + size + 1, size: b.size - size - 1, last: b.last})
		b.size, b.last = size, false
	}
	b.owner = m.program.psp
	m.writeBlock(b)
}

func (m *Machine) allocate(size uint16) dosError {
	largest, intact := uint16(0), false
	for b := range m.blocks() {
		if intact = b.last; b.owner != 0 {
			continue
		}
		if b = m.grown(b); b.size >= size {
			m.claim(b, size)
			m.cpu.SetReg(cpu.AX, b.segment)
			return 0
		}
		largest = max(largest, b.size)
	}
	if !intact {
		return errArenaDestroyed
	}
	m.cpu.SetReg(cpu.BX, largest)
	return errNoMemory
}

func (m *Machine) free(segment uint16) dosError {
	b, valid := m.readBlock(segment)
	if !valid {
		return errInvalidBlock
	}
	b.owner = 0
	m.writeBlock(b)
	m.cpu.Mark(uint32(segment)*paragraph, int(b.size)*paragraph, false)
	m.charged += uint64(b.size / 4)
	return 0
}

func (m *Machine) resize(segment, size uint16) dosError {
	b, valid := m.readBlock(segment)
	if !valid {
		return errArenaDestroyed
	}
	b = m.grown(b)
	if m.claim(b, min(size, b.size)); size > b.size {
		m.cpu.SetReg(cpu.BX, b.size)
		return errNoMemory
	}
	m.cpu.SetReg(cpu.AX, segment)
	return 0
}

// owns reports whether a range of linear addresses lies in one of the program's blocks.
func (m *Machine) owns(start, end uint32) bool {
	holds := func(b block) bool {
		owned := b.owned()
		return start >= owned.Start && end <= owned.End
	}
	if first, _ := m.readBlock(m.program.psp); holds(first) {
		return true
	}
	for b := range m.blocks() {
		if holds(b) {
			return true
		}
	}
	return false
}
