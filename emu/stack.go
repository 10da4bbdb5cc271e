package emu

import (
	"fmt"

	"com86/emu/cpu"
)

// stackBounds is what the sanitizer knows of the current stack, in linear addresses.
type stackBounds struct {
	floor, top uint32
	// inImage marks a stack in space that the file reserves, which counts as
	// defined from the start.
	inImage   bool
	switching bool // SS has been loaded, and SP may be next
}

const (
	redZone   = 32   // bytes below SP that the next interrupt will overwrite
	nearStack = 4096 // how far from SP an address is taken to be part of the stack
)

// stackTop is SS:SP, with an SP of zero at the end of its segment.
func (m *Machine) stackTop() uint32 { return m.stackSlot(-1).Linear() + 1 }

// switchStack works out how far the stack at SS:SP may grow.
func (m *Machine) switchStack() {
	p, top := &m.program, m.stackTop()
	m.stack = stackBounds{floor: uint32(m.cpu.Reg(cpu.SS)) * paragraph, top: top}
	var limit uint32
	switch {
	case top > max(p.loadedEnd(), p.variablesEnd):
		limit = max(p.loadedEnd(), p.variablesEnd)
	case top > p.loadedEnd():
		limit = p.loadedEnd()
	case top > p.start():
		m.stack.inImage = true
		limit = top - uint32(fillLength(p.loaded[:top-p.start()]))
	}
	m.stack.floor = max(m.stack.floor, limit)
}

// fillLength measures the repeating pattern at the end of some bytes, which is
// how assemblers reserve a stack: zeros, or a word such as "stack".
func fillLength(data []byte) (longest int) {
	const longestPattern = 8
	for period := 1; period <= longestPattern; period++ {
		start := len(data) - period
		for start > 0 && data[start-1] == data[start-1+period] {
			start--
		}
		if length := len(data) - start; length >= 2*period {
			longest = max(longest, length)
		}
	}
	return longest
}

func (m *Machine) checkStack(step *cpu.Step) string {
	if step.Popped > 0 {
		if finding := m.checkRead(cpu.Span{Address: step.Stack, Size: int(step.Popped)}, step.Stack); finding != "" {
			return finding
		}
	}
	now, s := m.stackSlot(0), &m.stack
	released := int(int16(now.Offset - step.Stack.Offset))
	if step.LoadsSP { // an assignment does not wrap, but an SP of zero is the segment's end
		released = int(now.Offset-1) - int(step.Stack.Offset-1)
	}
	unwinds := released >= 0 && (m.stackTop() <= s.top || released <= nearStack && !s.inImage)
	switch {
	case now.Segment != step.Stack.Segment:
		m.switchStack()
		s.switching = true
	case step.LoadsSP && (s.switching || !unwinds):
		m.switchStack()
	case released < 0:
		s.switching = false
		return m.growStack(step, -released)
	default:
		m.releaseStack(step.Stack, released)
	}
	return ""
}

func (m *Machine) growStack(step *cpu.Step, size int) string {
	now := m.stackSlot(0)
	start := now.Linear()
	clash := start < m.stack.floor || step.Stack.Offset != 0 && now.Offset > step.Stack.Offset
	for i := 0; i < size && !clash && !m.stack.inImage; i++ {
		clash = m.cpu.Marked(start+uint32(i), 1)
	}
	if clash {
		return fmt.Sprintf("sanitizer: the stack has grown into code or data, at %s", m.name(now))
	}
	if step.Pushed == 0 {
		return ""
	}
	return m.checkWrite(cpu.Span{Address: plus(step.Stack, -int(step.Pushed)), Size: int(step.Pushed)})
}

// releaseStack erases what SP has moved past. No clean program can tell, and
// machines that differed only there become the same.
func (m *Machine) releaseStack(from cpu.Address, size int) {
	for i := 0; i+1 < size; i += 2 {
		m.cpu.PokeWord(plus(from, i), 0)
	}
	if size%2 == 1 {
		m.cpu.Poke(plus(from, size-1), 0)
	}
	m.charged += uint64(size / 8)
	m.cpu.Mark(from.Linear(), size, false)
	m.stack.top = max(m.stack.top, m.stackTop())
}
