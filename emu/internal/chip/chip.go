// Package chip models the PC's support chips. Each is a comparable value that
// knows no machine: it is told what the ports carry and how much time has passed.
package chip

// Time is counted in clocks of the timer chip.
const (
	ClockHz       = 1193182
	ClocksPerTick = 65536
)

// Set is the chips of one PC. It is hashed and copied with every snapshot, so a
// large table belongs behind a string, which is shared until it changes.
type Set struct {
	Board
	Video VideoController
}

// Board is the chips of the system board.
type Board struct {
	Interrupts InterruptController
	Timer      Timer
	Speaker    Speaker
	Keyboard   Keyboard
	Calendar   Calendar
	Serial     [len(SerialPorts)]Serial
}
