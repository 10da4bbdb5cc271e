package cpu

// WithoutMemory returns the snapshot with all of its memory zero.
func (s *Snapshot) WithoutMemory() *Snapshot { return &Snapshot{state: s.state} }

// Flush forgets every decoded instruction.
func (c *CPU) Flush() { c.flush() }
