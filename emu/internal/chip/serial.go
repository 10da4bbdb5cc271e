package chip

// Serial is an 8250 with nothing plugged in: it can always send, and never receives.
type Serial struct {
	divisor                   [2]byte
	interrupts                byte
	lineControl, modemControl byte
	scratch                   byte
}

// SerialPorts are the first ports of COM1 and COM2.
var SerialPorts = [...]uint16{0x3F8, 0x2F8}

// Its registers, by their distance from its first port.
const (
	serialData = iota
	serialInterrupts
	serialCause
	serialLineControl
	serialModemControl
	serialLineStatus
	serialModemStatus
	serialScratch
	SerialRegisters
)

// showsDivisor reports whether a register is currently a byte of the baud rate divisor.
func (s *Serial) showsDivisor(register int) bool {
	const divisorLatch = 0x80
	return register <= serialInterrupts && s.lineControl&divisorLatch != 0
}

// Read is IN from a register.
func (s *Serial) Read(register int) byte {
	const noInterrupt, readyToSend = 0x01, 0x60
	if s.showsDivisor(register) {
		return s.divisor[register]
	}
	return [SerialRegisters]byte{
		serialInterrupts:   s.interrupts,
		serialCause:        noInterrupt,
		serialLineControl:  s.lineControl,
		serialModemControl: s.modemControl,
		serialLineStatus:   readyToSend,
		serialScratch:      s.scratch,
	}[register]
}

// Write is OUT to a register. It reports false for enabling the
// transmit interrupt or loopback mode.
func (s *Serial) Write(register int, value byte) (supported bool) {
	const whenSent, loopback = 0x02, 0x10
	switch {
	case s.showsDivisor(register):
		s.divisor[register] = value
	case register == serialInterrupts:
		s.interrupts = value & 0x0F
		return value&whenSent == 0
	case register == serialLineControl:
		s.lineControl = value
	case register == serialModemControl:
		s.modemControl = value & 0x1F
		return value&loopback == 0
	case register == serialScratch:
		s.scratch = value
	}
	return true
}

// Sends reports whether a write to a register goes out on the line.
func (s *Serial) Sends(register int) bool { return register == serialData && !s.showsDivisor(register) }

// Format is the divisor of the baud rate, and the layout of a character.
func (s *Serial) Format() [3]byte { return [...]byte{s.divisor[0], s.divisor[1], s.lineControl} }
