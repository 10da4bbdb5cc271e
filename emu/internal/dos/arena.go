package dos

import (
	"iter"

	"com86/emu/cpu"
)

// DOS keeps memory as a chain of blocks, each after a one-paragraph header.
const (
	paragraph = 16
	memoryTop = 0x9FFF // the segment after the last block, as in DOSBox

	moreBlocks, lastBlock = 'M', 'Z'
	noOwner               = 0
)

// strategy says which free block an allocation takes.
type strategy byte

const (
	firstFit strategy = iota
	bestFit
	lastFit
)

// block is a header's content. Sizes are in paragraphs.
type block struct {
	segment     uint16 // of the memory, not of the header
	owner, size uint16
	last        bool
}

func (b block) end() uint16 { return b.segment + b.size }

// owned is the memory that a block gives a program: none if it is free.
func (b block) owned() cpu.Range {
	if b.owner == noOwner {
		return cpu.Range{}
	}
	return cpu.Range{Start: uint32(b.segment) * paragraph, End: uint32(b.end()) * paragraph}
}

func paragraphsFor(size int) int { return (size + paragraph - 1) / paragraph }

func (d *DOS) readBlock(segment uint16) (b block, valid bool) {
	header := cpu.Address{Segment: segment - 1}
	kind := d.CPU.Peek(header)
	b = block{segment, d.CPU.PeekWord(header.Plus(1)), d.CPU.PeekWord(header.Plus(3)), kind == lastBlock}
	return b, (kind == moreBlocks || b.last) && int(segment)+int(b.size) <= memoryTop
}

func (d *DOS) writeBlock(b block) {
	header, kind := cpu.Address{Segment: b.segment - 1}, byte(moreBlocks)
	if b.last {
		kind = lastBlock
	}
	d.CPU.Poke(header, kind)
	d.CPU.PokeWord(header.Plus(1), b.owner)
	d.CPU.PokeWord(header.Plus(3), b.size)
	d.CPU.Mark(header.Linear(), paragraph, true) // a program may walk the chain
}

// blocks walks the chain as far as it is intact.
func (d *DOS) blocks() iter.Seq[block] {
	return func(yield func(block) bool) {
		b, valid := d.readBlock(d.Program.firstBlock)
		for valid && yield(b) && !b.last {
			d.Cost++
			b, valid = d.readBlock(b.end() + 1)
		}
	}
}

// BlocksAreIntact reports whether the chain reaches its end. If not, DOS halts when the program ends.
func (d *DOS) BlocksAreIntact() bool {
	cost := d.Cost
	_, intact := d.freeBlocks()
	d.Cost = cost // a look from outside is free
	return intact
}

// grown is a block with the free ones that follow it.
func (d *DOS) grown(b block) block {
	for !b.last {
		next, valid := d.readBlock(b.end() + 1)
		if !valid || next.owner != noOwner {
			break
		}
		d.Cost++
		b.size += 1 + next.size
		b.last = next.last
	}
	return b
}

// absorb forgets the headers inside a block that has grown.
func (d *DOS) absorb(whole block) {
	part, _ := d.readBlock(whole.segment)
	for part.end() < whole.end() {
		d.CPU.Mark(uint32(part.end())*paragraph, paragraph, false)
		part, _ = d.readBlock(part.end() + 1)
	}
}

// freeBlocks lists the free memory, with neighbours joined.
func (d *DOS) freeBlocks() (free []block, intact bool) {
	for b := range d.blocks() {
		intact = b.last
		joined := len(free) > 0 && b.segment <= free[len(free)-1].end()
		if b.owner == noOwner && !joined {
			free = append(free, d.grown(b))
		}
	}
	return free, intact
}

// claim gives the start of a block to the running program, and frees the rest.
func (d *DOS) claim(b block, size uint16) {
	if size < b.size {
		d.writeBlock(block{segment: b.segment + size + 1, size: b.size - size - 1, last: b.last})
		b.size = size
		b.last = false
	}
	b.owner = d.psp
	d.writeBlock(b)
}

func (d *DOS) largestFree() (size uint16) {
	free, _ := d.freeBlocks()
	for _, b := range free {
		size = max(size, b.size)
	}
	return size
}

// reserve gives the running program a block.
func (d *DOS) reserve(size uint16) (segment uint16, err error) {
	const upperMemoryBits = 0xC0 // there is none
	fit := min(d.strategy&^upperMemoryBits, lastFit)
	free, intact := d.freeBlocks()
	var chosen *block
	for i, b := range free {
		if b.size >= size && (chosen == nil || fit == lastFit || fit == bestFit && b.size < chosen.size) {
			chosen = &free[i]
		}
	}
	switch {
	case chosen == nil && !intact:
		return 0, errArenaDestroyed
	case chosen == nil:
		return 0, errNoMemory
	}
	d.absorb(*chosen)
	if fit == lastFit && size < chosen.size {
		d.writeBlock(block{segment: chosen.segment, size: chosen.size - size - 1})
		chosen = &block{segment: chosen.end() - size, size: size, last: chosen.last}
	}
	d.claim(*chosen, size)
	return chosen.segment, nil
}

func (d *DOS) setOwner(segment, owner uint16) {
	b, _ := d.readBlock(segment)
	b.owner = owner
	d.writeBlock(b)
}

// release frees a block, whose content has no defined value from then on.
func (d *DOS) release(b block) {
	d.setOwner(b.segment, noOwner)
	d.CPU.Mark(uint32(b.segment)*paragraph, int(b.size)*paragraph, false)
	d.Cost += uint64(b.size / 4)
}

// OwnBlock is the memory in which the running program lies.
func (d *DOS) OwnBlock() cpu.Range {
	b, valid := d.readBlock(d.psp)
	if !valid { // a PSP that a program has made inside its own memory
		b, _ = d.readBlock(d.Program.PSP)
	}
	return b.owned()
}

// Owns reports whether some memory lies in a block of any program.
func (d *DOS) Owns(memory cpu.Range) bool {
	if d.OwnBlock().Holds(memory) {
		return true
	}
	for b := range d.blocks() {
		if b.owned().Holds(memory) {
			return true
		}
	}
	return false
}
