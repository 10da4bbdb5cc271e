package dosbox

import (
	"cmp"
	"errors"

	"com86/dosbox/internal/launcher"
	"com86/internal/exe"
	"com86/scenario"
)

var _ scenario.Machine = (*Session)(nil)

// Output is all that the program has printed.
func (s *Session) Output() *scenario.Transcript { return &s.journal.output }

// Inspect always fails.
func (s *Session) Inspect() (scenario.Inspection, error) {
	return scenario.Inspection{}, unsupported("only the interpreter counts steps and notices tweaks; run this without --dosbox")
}

// WatchTicks reports that DOSBox cannot be watched while it runs.
func (s *Session) WatchTicks(func()) bool { return false }

// Registers are as the program had them at the call in which it waits or ended.
// The flags that only later processors have read as on an 8086.
func (s *Session) Registers() (scenario.Registers, error) {
	const flagsOf8086, alwaysSet = 0x0FD5, 0xF002
	r := &s.status
	if r.CS == 0 {
		return scenario.Registers{}, errors.New("DOSBox tells the registers only once the program has started")
	}
	return scenario.Registers{
		AX: r.AX, BX: r.BX, CX: r.CX, DX: r.DX, SI: r.SI, DI: r.DI, BP: r.BP, SP: r.SP,
		CS: r.CS, DS: r.DS, ES: r.ES, SS: r.SS, IP: r.IP, Flags: r.Flags&flagsOf8086 | alwaysSet,
	}, nil
}

// BaseSegment is the PSP of a .COM, or the load segment of an .EXE.
func (s *Session) BaseSegment() uint16 {
	if header, isEXE := exe.Read(s.image); isEXE {
		return s.status.EntrySegment - header.CS
	}
	return s.status.EntrySegment
}

// ReadMemory fills a slice from an address. Offsets wrap within the segment.
func (s *Session) ReadMemory(segment, offset uint16, into []byte) error {
	const segmentSize, longestRead = 0x10000, 0x8000
	for len(into) > 0 {
		size := min(len(into), segmentSize-int(offset), longestRead)
		err := s.ask(launcher.Command{Op: launcher.ReadMemory, Low: offset, High: segment, Extra: uint16(size)})
		if err != nil {
			return err
		}
		kind, content, err := s.link.receive(limitOf(s.timeout))
		if err != nil || kind != launcher.MemoryRecord || len(content) != size {
			s.broken = cmp.Or(err, errCorrupt)
			return s.broken
		}
		into = into[copy(into, content):]
		offset += uint16(size)
	}
	return nil
}

// ReadFile reads a file of drive C, even one that the program has open.
func (s *Session) ReadFile(path string) ([]byte, error) {
	if err := s.ask(launcher.Command{Op: launcher.FlushFiles}); err != nil {
		return nil, err
	}
	if err := s.receiveReport(s.timeout); err != nil {
		return nil, err
	}
	return readFile(s.link.process.path(driveFolder), path)
}

// ask sends a command that looks at the paused machine.
func (s *Session) ask(command launcher.Command) error {
	if s.replaying {
		return errors.New("memory and files can be read only at the end of a replayed path: DOSBox has already run on")
	}
	return s.send(command)
}
