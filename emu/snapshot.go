package emu

import (
	"slices"

	"com86/emu/access"
	"com86/emu/cpu"
	"com86/emu/internal/bios"
	"com86/emu/internal/chip"
	"com86/emu/internal/dos"
	"com86/emu/internal/drive"
	"com86/emu/internal/sanitize"
	"com86/scenario"
)

// observable is all that can change what a program does next, besides the
// processor, its memory and the drive. It is hashed whole. State that is kept anywhere else
// makes two different machines look the same, and so a proof false.
type observable struct {
	devices
	progress
}

// devices stay the same while a program idles. They are hashed in parts, since
// an input seldom changes more than one.
type devices struct {
	chips    chip.Set
	dosState dos.State
	smallDevices
}

// smallDevices is the place for any new state that needs no part of its own.
type smallDevices struct {
	biosState bios.State
	keys      keyState
	offered   bool   // the processor has been asked for the controller's pending interrupt
	stdinRead uint64 // bytes
}

// progress changes even then.
type progress struct {
	timing
	idle           idleDetector
	sanitizerState sanitize.State
}

// bookkeeping is the record of the run, which no program can observe.
type bookkeeping struct {
	ticks         uint64 // since the start, whatever the BIOS clock is set to
	positionShift uint64 // from the processor's count of steps, which runs on
	delivery      delivery
	stdin         inputCursor // where stdinRead is in the stream
	events        *eventLog
	streams       [access.StreamCount]stream
	printedLast   byte
	freezeAt      uint64 // one more than the position of a [scenario.Freeze], so that zero is never
	inside

	// Since the last key, click or wait began.
	inputTick uint64
	bells     int
	tones     []scenario.Tone
}

// Snapshot is a whole machine at one moment. It never changes, and any machine
// with the same program and [scenario.Setup] may restore it.
type Snapshot struct {
	cpu   *cpu.Snapshot
	drive *drive.Drive
	observable
	bookkeeping
	output   scenario.Transcript
	position uint64
}

// Snapshot captures the machine. It costs as much as the memory that has been
// written since the last one.
func (m *Machine) Snapshot() *Snapshot {
	s := &Snapshot{cpu: m.cpu.Snapshot(), observable: m.observable, bookkeeping: m.bookkeeping, position: m.Position()}
	s.drive = m.shareDrive()
	s.tones = slices.Clone(m.tones)
	s.output = m.output.Clone()
	return s
}

// Restore returns to a snapshot, standard input included. Steps and the budget run on.
func (m *Machine) Restore(s *Snapshot) {
	m.tones = append(m.tones[:0], s.tones...)
	tones := m.tones // which must not share the snapshot's array
	m.cpu.Restore(s.cpu)
	m.sharedDrive, m.dos.Drive = s.drive, *s.drive
	m.observable = s.observable
	m.bookkeeping = s.bookkeeping
	m.tones = tones
	m.output.Restore(&s.output)
	m.positionShift = s.position - m.cpu.Steps()
	m.restartLoopCheck()
}
