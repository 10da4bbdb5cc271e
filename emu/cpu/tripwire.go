package cpu

import "slices"

// SetTripwires makes [CPU.Tripped] report when an instruction at one of the given linear
// addresses has run, or is just about to. Unlike an [Observer], they do not slow
// other instructions: one with a tripwire is never cached, and trips as it is decoded.
func (c *CPU) SetTripwires(addresses []uint32) {
	c.tripwires = addresses
	c.tripped = false
	if len(addresses) > 0 {
		c.flush()
	}
}

// Tripped reports whether a tripwire has been reached since they were set.
func (c *CPU) Tripped() bool { return c.tripped }

func (c *CPU) isWired(ip uint16) bool { return slices.Contains(c.tripwires, c.in(CS, ip).low()) }
