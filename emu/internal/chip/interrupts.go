package chip

import "math/bits"

// Line is an input of the interrupt controller. A lower one has priority.
type Line uint8

// The lines that the PC's devices use.
const (
	TimerLine    Line = 0
	KeyboardLine Line = 1
	MouseLine    Line = 4

	noLine Line = 8
)

// InterruptController is an 8259A with fixed priorities. The zero value is as
// the BIOS leaves it: line 0 raises vector 8, and no line is masked.
type InterruptController struct {
	requests  byte
	inService byte // until the handler sends an end of interrupt
	mask      byte

	// The machine is slower than the PCs that programs are written on, so a timer's handler may outlast its tick
	// here alone. These two keep it from shutting out all else.
	overtaken    byte // the requests that waited while the timer's was last taken
	timerOverran bool // the latest tick came while the one before was in service

	vectorShift     byte // from the BIOS's base
	endsByItself    bool
	readsInService  bool // the command port gives that register, not the requests
	awaitsBase      bool
	awaitsCascading bool
	awaitsMode      bool
}

const biosVectorBase = 8

func highestPriority(lines byte) Line { return Line(bits.TrailingZeros8(lines)) }

// Raise requests an interrupt on a line. Of the ticks that come in a row while the timer is in service, only the first counts.
func (c *InterruptController) Raise(line Line) {
	if line == TimerLine {
		again := c.timerOverran
		if c.timerOverran = c.Serving(line); c.timerOverran && again {
			return
		}
	}
	c.requests |= 1 << line
}

// Lower takes back a request that has not been taken.
func (c *InterruptController) Lower(line Line) {
	c.requests &^= 1 << line
	c.overtaken &= c.requests
}

// Requested reports whether a line has a request that has not been taken.
func (c *InterruptController) Requested(line Line) bool { return c.requests&(1<<line) != 0 }

// Due reports whether a line has a request that reaches the processor.
func (c *InterruptController) Due(line Line) bool { return c.Requested(line) && c.Passes(line) }

// Passes reports whether a request on a line would reach the processor now.
func (c *InterruptController) Passes(line Line) bool {
	return c.mask&(1<<line) == 0 && line < highestPriority(c.inService)
}

// Unmask lets a line's requests through.
func (c *InterruptController) Unmask(line Line) { c.mask &^= 1 << line }

// Serving reports whether the handler of a line has yet to end its interrupt.
func (c *InterruptController) Serving(line Line) bool { return c.inService&(1<<line) != 0 }

func (c *InterruptController) next() Line {
	line := highestPriority(c.overtaken &^ c.mask)
	if !c.Passes(line) {
		line = highestPriority(c.requests &^ c.mask)
	}
	if line == noLine || !c.Passes(line) {
		return noLine
	}
	return line
}

// Pending gives the interrupt that the processor should take next.
func (c *InterruptController) Pending() (vector byte, pending bool) {
	line := c.next()
	return biosVectorBase + c.vectorShift + byte(line), line != noLine
}

// Acknowledge tells the controller that the processor has taken the pending interrupt.
func (c *InterruptController) Acknowledge() {
	line := c.next()
	if line == TimerLine {
		c.overtaken = c.requests &^ c.mask
	}
	c.Lower(line)
	if !c.endsByItself {
		c.inService |= 1 << line
	}
}

// EndInterrupt ends the service of the interrupt with the highest priority.
func (c *InterruptController) EndInterrupt() {
	c.inService &^= 1 << highestPriority(c.inService)
}

// ReadCommand is IN from port 20h.
func (c *InterruptController) ReadCommand() byte {
	if c.readsInService {
		return c.inService
	}
	return c.requests
}

// WriteCommand is OUT to port 20h. It reports false for the commands that
// rotate priorities, poll, or set the special mask.
func (c *InterruptController) WriteCommand(value byte) (supported bool) {
	const (
		initialise, single, sendsMode = 0x10, 0x02, 0x01
		readRequests, readInService   = 0x0A, 0x0B
		end, nothing, endOfLine       = 0x20, 0x40, 0x60
	)
	switch {
	case value&initialise != 0:
		*c = InterruptController{awaitsBase: true, awaitsCascading: value&single == 0, awaitsMode: value&sendsMode != 0}
	case value == readRequests || value == readInService:
		c.readsInService = value == readInService
	case value&^7 == end:
		c.EndInterrupt()
	case value&^7 == endOfLine:
		c.inService &^= 1 << (value & 7)
	default:
		return value&^7 == nothing
	}
	return true
}

// ReadMask is IN from port 21h.
func (c *InterruptController) ReadMask() byte { return c.mask }

// WriteMask is OUT to port 21h, which also takes the rest of an initialisation.
func (c *InterruptController) WriteMask(value byte) {
	const automaticEnd = 0x02
	switch {
	case c.awaitsBase:
		c.vectorShift = value&^7 - biosVectorBase
		c.awaitsBase = false
	case c.awaitsCascading:
		c.awaitsCascading = false
	case c.awaitsMode:
		c.endsByItself = value&automaticEnd != 0
		c.awaitsMode = false
	default:
		c.mask = value
	}
}
