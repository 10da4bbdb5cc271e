package sanitize

import (
	"fmt"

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

// Describe says what happened, with a function that names an address.
func (f *Finding) Describe(name func(cpu.Address) string) string {
	at := name(f.Memory)
	switch f.Kind {
	case UninitialisedRead:
		return fmt.Sprintf("read of uninitialised memory at %s, which was never written or loaded", at)
	case UninitialisedUse:
		return fmt.Sprintf("use of a value from uninitialised memory at %s, which was never written or loaded", at)
	case DeadStackRead:
		return fmt.Sprintf("read of dead stack at %v, below SP, where any interrupt may overwrite it", f.Memory)
	case StackOverflow:
		return "the stack has grown into code or data, at " + at
	case StrayWrite:
		return fmt.Sprintf("write outside the program's memory, at %v", f.Memory)
	case VectorWrite:
		return fmt.Sprintf("write outside the program's memory, at %v in the vector table; INT 21h function 25h sets a vector", f.Memory)
	case WritePastCGA:
		return fmt.Sprintf("write past a CGA's 16 KiB of video memory, at %v", f.Memory)
	case ExecutedData:
		return "executing data"
	case ExecutedNothing:
		return "executing memory that was never written or loaded"
	case RanOffEnd:
		return "the program runs off the end of its code, and is then executing memory that was never written or loaded; " +
			"end it with MOV AX, 4C00h and INT 21h"
	case DrawingUnderPointer:
		return "drawing while the mouse pointer is visible"
	case SpeakerLeftOn:
		return "exit with the speaker on"
	case VectorLeftHooked:
		return fmt.Sprintf("exit with interrupt vector %02Xh still hooked", f.Vector)
	case BadReturn:
		return fmt.Sprintf("RET goes to %s, an address that no CALL pushed", at)
	case MissingDollar:
		return fmt.Sprintf("no $ ends the string at %s, so INT 21h function 09h prints whatever follows it in memory", at)
	case WrongStringAddress:
		return fmt.Sprintf("INT 21h function 09h is given %s, where there is no string: %s", at, f.Detail)
	case SegmentAtPSP:
		return fmt.Sprintf("%[1]s still points at the PSP, not at the program's data, so this uses %[2]v; "+
			"an .EXE must first load it, as by MOV AX, @DATA and MOV %[1]s, AX", f.Detail, f.Memory)
	case NoStackSegment:
		return "the .EXE has no stack segment, so its stack is memory that was not set aside for it; add .STACK 100h, or a segment of class STACK"
	}
	return fmt.Sprintf("the PSP is overwritten at offset %02Xh, where DOS keeps %s", f.Memory.Offset, pspField(f.Memory.Offset))
}

// breaksRun reports whether a mistake can make the run go wrong. The others are only bad practice.
func (k Kind) breaksRun() bool {
	switch k {
	case DrawingUnderPointer, SpeakerLeftOn, VectorLeftHooked, WritePastCGA:
		return false
	}
	return true
}
