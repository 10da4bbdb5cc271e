package search

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"com86/emu"
	"com86/internal/run"
	"com86/scenario"
)

// side is one program on one machine.
type side struct {
	run.Spec
	// label is how a reason refers to it.
	label    string
	machine  *emu.Machine
	coverage emu.Coverage
	judged
	stop   *emu.Stop // if the latest event ended in one
	delay  int       // the ticks that the latest event spent in pauses
	effort int64     // in steps, since the side was built
}

// judged is what the judge remembers of a side.
type judged struct {
	printed     int // how many characters of the output
	numbers     numberReader
	skew        string // see skewOf
	judgedDrive emu.Fingerprint
}

func newSide(ctx context.Context, subject run.Spec, sanitize, diagnosable bool) (s *side, err error) {
	subject.Setup.Sanitize = sanitize
	s = &side{Spec: subject, label: "the program"}
	s.machine, err = subject.Start(ctx, emu.Options{Coverage: &s.coverage, Diagnosable: diagnosable})
	return s, err
}

func (s *side) exited() bool { return s.machine.State() == scenario.Exited }

func (s *side) isParked() bool { return s.machine.Parked() }

// position is where the program is, or from where it has called a service.
func (s *side) position() string {
	r := registersOf(s.machine)
	at := fmt.Sprintf("%04X:%04X", r.CS, r.IP)
	return strings.TrimSpace(at + " " + s.Program.Symbols.Label(s.mapOffset(r.CS, r.IP)))
}

// mapOffset is an address as the program's map and its coverage count it.
func (s *side) mapOffset(segment, offset uint16) int {
	return (int(segment)-int(s.machine.BaseSegment()))*paragraph + int(offset)
}

// inFile reports whether an address is in what was loaded.
func (s *side) inFile(segment, offset uint16) bool {
	at := s.mapOffset(segment, offset)
	return at >= 0 && at < len(s.coverage.Hits)
}

// send delivers an event. The error is only for what is not the program's fault.
func (s *side) send(event scenario.Event, stepLimit uint64) error {
	if s.exited() {
		return nil
	}
	s.machine.SetBudget(stepLimit)
	ticks, steps := s.machine.Ticks(), s.machine.Steps()
	err := s.machine.Send(event)
	ticks, steps = s.machine.Ticks()-ticks, s.machine.Steps()-steps
	s.delay = max(int(ticks)-int(steps/stepsPerTick), 0)
	s.effort += int64(steps + ticks*costOfTick)
	if stop, stopped := errors.AsType[*emu.Stop](err); stopped {
		s.stop = stop
	} else if !s.exited() {
		return err
	}
	return nil
}

// savedSide is a side at one moment.
type savedSide struct {
	snapshot *emu.Snapshot
	judged   judged
}

func (s *side) save() savedSide {
	return savedSide{s.machine.Snapshot(), s.judged}
}

func (s *side) restore(saved *savedSide) {
	s.machine.Restore(saved.snapshot)
	s.judged = saved.judged
	s.stop = nil
}

const (
	stepsPerTick = 65536
	// costOfTick is about how many steps could be run in the time that it takes to skip a tick.
	costOfTick = 200
)

// Places in memory.
const (
	paragraph   = 16
	videoMemory = 0xA0000
	memorySize  = 1 << 20
)

// weigh estimates what a snapshot holds that an earlier one does not.
func (s *side) weigh(earlier *emu.Snapshot) (bytes int) {
	const perSnapshot, pageSize, perPage = 4096, 256, 384
	bytes = perSnapshot
	lastPage := -1
	for address := range s.machine.Changes(earlier, 0, memorySize) {
		if page := int(address / pageSize); page != lastPage {
			lastPage = page
			bytes += perPage
		}
	}
	return bytes
}
