package launcher

import "com86/scenario"

// The launcher reads commands from one file and writes records to another. It
// opens both on a drive of its own, which is gone before the program starts.
const (
	Drive       = "Y"
	File        = "LAUNCH.COM"
	CommandFile = "COMMANDS"
	RecordFile  = "RECORDS"
)

// Op is what a [Command] asks for. Each is answered by a report, unless it says otherwise.
type Op byte

// The ops, with the meaning of their commands' fields.
const (
	Restart    Op = iota // load the program afresh
	Resume               // Low: the longest delay to sit out, in ticks
	Wait                 // High, Low: ticks
	SetClock             // High, Low: ticks
	Park                 //
	Poke                 // Low: the offset; High: the byte
	Buzz                 //
	Keys                 // Down now, and Up at the next pause; Low: what the BIOS is to make of Down, or zero
	QueueKeys            // the same at once, and the program does not run
	Click                // Low, High: x and y; Extra: the button's bit
	QueueClick           // the same, and the program does not run
	FlushFiles           // write out what DOSBox holds of open files
	ReadMemory           // High, Low: the address; Extra: the size. Answered by a MemoryRecord
)

// Command is one request of the host.
type Command struct {
	Op               Op
	Low, High, Extra uint16
	// Down and Up are scan codes, each ended by a zero.
	Down, Up [maxCodes + 1]byte
}

const (
	maxCodes = 11

	commandOp, commandLow, commandHigh, commandExtra = 0, 1, 3, 5
	commandDown                                      = 7
	commandUp                                        = commandDown + maxCodes + 1
	commandSize                                      = commandUp + maxCodes + 1
)

// A record is its kind and its size, a word each, and then its bytes. A report
// is the records from JournalRecord to StatusRecord, of which only the last is
// always there.
const (
	JournalRecord = iota // pairs of an entry's kind and a value
	ScreenRecord         // text cells, or mode 13h's pixels; a second one continues the first
	PaletteRecord
	StatusRecord
	MemoryRecord
)

// The kinds of entry in the journal. A write to one of the speaker's ports has
// the port's number as its kind.
const (
	// These have a character that has been printed.
	PrintEntry    = byte(scenario.Console)
	EchoEntry     = byte(scenario.Echo)
	TeletypeEntry = byte(scenario.Teletype)
	BlackEntry    = byte(scenario.BlackTeletype)

	TickEntry  = 4
	BellEntry  = 5 // a bell that is no part of the output
	VideoEntry = 6 // a call of INT 10h, with its function
	PlaceEntry = 7 // four come before a call that sets the visible cursor: its row and column, then DH and DL

	PortTone         = 0x42
	PortTimerControl = 0x43
	PortSpeaker      = 0x61
)

// Trouble is why a run cannot go on.
type Trouble byte

// The troubles. Status.Code has DOS's error for NotLoaded, and the opcode for Privileged.
const (
	NotLoaded Trouble = iota + 1
	KeysFull
	Halted
	Privileged
	Reshaped
)

// Status is a StatusRecord.
type Status struct {
	State   byte // a scenario.State
	Code    byte // the exit code
	Trouble Trouble
	// Tainted is not zero once a restart could not undo what the program has done.
	Tainted byte
	Hidden  byte // the mouse pointer, unless zero
	Mode    byte
	// These are the attribute controller's registers 10h and 11h.
	AttributeMode, Border byte
	// ColourMask is ANDed with each pixel before the palette is looked up.
	ColourMask byte
	// These are the video controller's registers 0Ah to 0Fh.
	CursorTop, CursorBottom byte
	Start, Cursor           [2]byte

	X, Y, Left, Top, Right, Bottom int16
	EntrySegment                   uint16

	ES, DS, BP, DI, SI, DX, CX, BX, AX, IP, CS, Flags, SP, SS uint16
}

const (
	statusState = iota
	statusCode
	statusTrouble
	statusTainted
	statusHidden
	statusMode
	statusAttributeMode
	statusBorder
	statusColourMask
	statusCRTC

	crtcRegisters   = 6
	statusStart     = statusCRTC + 2
	statusPointer   = statusCRTC + crtcRegisters
	statusEntry     = statusPointer + 12
	statusRegisters = statusEntry + 2
	statusSize      = statusRegisters + frameSize
)
