package sanitize

import (
	"fmt"
	"slices"
	"strings"

	"com86/emu/cpu"
)

// Kind is a class of mistake.
type Kind uint8

// The kinds. A new one also needs a name in package emu.
const (
	UninitialisedRead Kind = iota + 1
	DeadStackRead
	StackOverflow
	StrayWrite
	VectorWrite
	WritePastCGA
	ExecutedData
	ExecutedNothing
	DrawingUnderPointer
	SpeakerLeftOn
	VectorLeftHooked
	MouseHandlerLeft
	KeyboardLeftOff
	UninitialisedUse
	BadReturn
	MissingDollar
	SegmentAtPSP
	NoStackSegment
	OverwrittenPSP
	RanOffEnd
	WrongStringAddress
)

// Finding is a mistake that the sanitizer has seen.
type Finding struct {
	Kind Kind
	// Memory is the address that was used, if the kind has one.
	Memory cpu.Address
	// Vector is that of a [VectorLeftHooked].
	Vector byte
	// Detail is the register of a [SegmentAtPSP], or the likely cause of a [WrongStringAddress].
	Detail string
}

func (f *Finding) Error() string { return f.Describe(cpu.Address.String) }

// descriptions have places for the memory's name and address, and for the other fields of a [Finding].
var descriptions = map[Kind]string{
	UninitialisedRead: "read of uninitialised memory at {name}, which was never written or loaded",
	UninitialisedUse:  "use of a value from uninitialised memory at {name}, which was never written or loaded",
	DeadStackRead:     "read of dead stack at {address}, below SP, where any interrupt may overwrite it",
	StackOverflow:     "the stack has grown into code or data, at {name}",
	StrayWrite:        "write outside the program's memory, at {address}",
	VectorWrite:       "write outside the program's memory, at {address} in the vector table; INT 21h function 25h sets a vector",
	WritePastCGA:      "write past a CGA's 16 KiB of video memory, at {address}",
	ExecutedData:      "executing data",
	ExecutedNothing:   "executing memory that was never written or loaded",
	RanOffEnd: "the program runs off the end of its code, and is then executing memory that was never written or loaded; " +
		"end it with MOV AX, 4C00h and INT 21h",
	DrawingUnderPointer: "drawing while the mouse pointer is visible",
	SpeakerLeftOn:       "exit with the speaker on",
	VectorLeftHooked:    "exit with interrupt vector {vector} still hooked",
	MouseHandlerLeft:    "exit with a mouse handler still set, which the driver goes on calling",
	KeyboardLeftOff:     "exit with the keyboard disabled, or its interrupt masked",
	BadReturn:           "RET goes to {name}, an address that no CALL pushed",
	MissingDollar:       "no $ ends the string at {name}, so INT 21h function 09h prints whatever follows it in memory",
	WrongStringAddress:  "INT 21h function 09h is given {name}, where there is no string: {detail}",
	SegmentAtPSP: "{detail} still points at the PSP, not at the program's data, so this uses {address}; " +
		"an .EXE must first load it, as by MOV AX, @DATA and MOV {detail}, AX",
	NoStackSegment: "the .EXE has no stack segment, so its stack is memory that was not set aside for it; add .STACK 100h, or a segment of class STACK",
}

// Describe says what happened, with a function that names an address.
func (f *Finding) Describe(name func(cpu.Address) string) string {
	if f.Kind == OverwrittenPSP {
		return fmt.Sprintf("the PSP is overwritten at offset %02Xh, where DOS keeps %s", f.Memory.Offset, pspField(f.Memory.Offset))
	}
	fields := strings.NewReplacer("{name}", name(f.Memory), "{address}", f.Memory.String(), "{vector}", fmt.Sprintf("%02Xh", f.Vector), "{detail}", f.Detail)
	return fields.Replace(descriptions[f.Kind])
}

// breaksRun reports whether a mistake can make the run go wrong. The others are only bad practice.
func (k Kind) breaksRun() bool {
	return !slices.Contains([]Kind{DrawingUnderPointer, SpeakerLeftOn, VectorLeftHooked, MouseHandlerLeft, KeyboardLeftOff, WritePastCGA}, k)
}
