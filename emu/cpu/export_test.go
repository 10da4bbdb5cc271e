package cpu

import "unsafe"

// WithoutMemory returns the snapshot with all of its memory zero.
func (s *Snapshot) WithoutMemory() *Snapshot { return &Snapshot{state: s.state} }

// Flush forgets every decoded instruction.
func (c *CPU) Flush() { c.flush() }

// OffsetOfMemory is where the large arrays start.
const OffsetOfMemory = unsafe.Offsetof(CPU{}.memory)
