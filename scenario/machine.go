// Package scenario is the common language of the interpreter and DOSBox: input
// events, screen frames, settings, and one interface for looking at a machine.
package scenario

import "fmt"

// Machine is a PC with a program loaded: the interpreter, or DOSBox. It runs only
// inside Send, and can be looked into at any other time, also after the program has ended.
type Machine interface {
	// Send delivers an event and runs the program until it next needs one.
	Send(event Event) error
	// Observe describes the machine. The result is valid until the next Send.
	Observe() *Observation
	// Output is what DOS and the BIOS's teletype have printed.
	Output() *Transcript
	// Registers are as the program had them at the call in which it waits or ended.
	Registers() (Registers, error)
	// ReadMemory fills a slice from an address. Offsets wrap within the segment.
	ReadMemory(segment, offset uint16, into []byte) error
	// BaseSegment is the segment from which the program's map counts: the PSP of
	// a .COM, the load segment of an .EXE.
	BaseSegment() uint16
	// ReadFile reads a file of drive C by its DOS path, in any letter case. If
	// there is none, the error is [io/fs.ErrNotExist], and for a folder also [ErrFolder].
	ReadFile(path string) ([]byte, error)
	// Inspect is an error for a machine that cannot tell these things.
	Inspect() (Inspection, error)
	// WatchTicks has a function called at each tick, until it is replaced or set to nil.
	// The function may observe the machine. The result is false if the machine cannot do this.
	WatchTicks(watch func()) bool
}

// Inspection is what only the interpreter knows of a run.
type Inspection struct {
	// Steps is the work done since the start, roughly in instructions.
	Steps   uint64
	Effects Effects
	// Drive sums up the names, attributes and contents of what is on drive C. It is empty if none has changed.
	Drive string
	// Unfinished says where the program is, if a [Call] has not returned or an [Until] has not been reached.
	Unfinished error
}

// State is what a program is doing when a [Machine] has paused it.
type State uint8

const (
	// Busy is not asking for input: not started yet, or in a long delay.
	Busy State = iota
	// Polling keeps asking for input, but does other things meanwhile.
	Polling
	// Waiting does nothing more until input arrives or time passes.
	Waiting
	// Exited has ended.
	Exited
	// Paused has returned from a [Call], or has reached the place of an [Until].
	Paused
)

func (s State) String() string {
	return [...]string{"busy", "polling for input", "waiting for input", "finished", "paused"}[min(s, Paused)]
}

// Observation is all that can be seen and heard of a program.
type Observation struct {
	State    State
	ExitCode int
	// Parked says that a waiting program jumps to itself, and so takes no input. Only the interpreter tells.
	Parked bool
	Frame  Frame
	// Tones have sounded since the last key, click or wait began.
	Tones []Tone
	// Bells counts the times that the bell has rung in the same span.
	Bells int
	// Elapsed is the ticks that have passed in the same span.
	Elapsed int
	Pointer Pointer
}

// Pointer is where the mouse is, and the range to which the driver confines it,
// edges included, in the driver's 640 by 200 coordinates.
type Pointer struct {
	X, Y                     int
	Left, Top, Right, Bottom int
}

// Tone is a sound from the PC speaker.
type Tone struct {
	Hz int
	// Ticks is how long it lasted, or [Sounding].
	Ticks int
}

// Sounding is the length of a tone that has not ended.
const Sounding = -1

func (t Tone) String() string {
	if t.Ticks == Sounding {
		return fmt.Sprintf("%d/on", t.Hz)
	}
	return fmt.Sprintf("%d/%d", t.Hz, t.Ticks)
}

// MaxTones bounds the memory of a program that plays for ever. An observation lacks any more.
const MaxTones = 4096

// LogPitch adds to a list of tones that the speaker has changed to a pitch, which is
// 0 for silence, after some ticks at the last one.
func LogPitch(tones []Tone, ticks, hz int) []Tone {
	if last := len(tones) - 1; last >= 0 && tones[last].Ticks == Sounding {
		tones[last].Ticks = ticks
	}
	if hz == 0 || len(tones) == MaxTones {
		return tones
	}
	return append(tones, Tone{Hz: hz, Ticks: Sounding})
}

// Mouse says what lies behind INT 33h.
type Mouse uint8

const (
	// MouseDriver is a working driver.
	MouseDriver Mouse = iota
	// NoMouse is a vector that points at an IRET, as from DOS 3 on.
	NoMouse
	// NullMouse is a vector of zero, as in DOS 2.
	NullMouse
)

func (m Mouse) String() string { return [...]string{"driver", "none", "null"}[m] }

// Setup is the machine that a script asks for. The zero value is the usual one, with a mouse.
type Setup struct {
	// CPU is "auto" or empty, "8086", "186", or "silicon".
	CPU   string
	Mouse Mouse
	// Sanitize stops the program at behaviour that works only by luck.
	Sanitize bool
	// Lenient makes the sanitizer allow what sound compilers' output does, above
	// all copying a value that was never set. Using it is still a finding.
	Lenient bool
	// Junk loads the program at another segment, with junk in free memory, on
	// the screen and in the registers that DOS does not define.
	Junk bool
	// Dirty is milder: the screen has DOS's prompt, and free memory one value that is not zero.
	Dirty bool
	// CGA heeds two differences of the first colour card from the VGA: only
	// one blink mode hides the cursor, and the sanitizer allows writes to just
	// 16 KiB of video memory, because the rest would fold back onto the screen.
	CGA bool
	// IBM follows MS-DOS and IBM's BIOS where DOSBox is more forgiving.
	IBM bool
	// CodePage says which characters the bytes above 127 are, in text. The program and its font do not change.
	CodePage CodePage
}

// MaxTail is the longest command tail that DOS can pass, in bytes.
const MaxTail = 126

// CommandTail joins arguments as DOS does, each after a space, in code page 437.
func CommandTail(args []string) ([]byte, error) {
	var tail []byte
	for _, arg := range args {
		for _, r := range " " + arg {
			b, ok := Encode(r)
			if !ok || b == '\r' {
				return nil, fmt.Errorf("the command tail cannot hold %q: it is one line of code page 437", r)
			}
			tail = append(tail, b)
		}
	}
	if len(tail) > MaxTail {
		return nil, fmt.Errorf("the command tail is %d bytes; DOS allows %d", len(tail), MaxTail)
	}
	return tail, nil
}
