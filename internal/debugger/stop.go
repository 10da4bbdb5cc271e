package debugger

import (
	"com86/emu/cpu"
	"com86/internal/result"
	"com86/internal/script"
	"com86/scenario"
)

// Reason is why a move has ended.
type Reason uint8

// The reasons.
const (
	// Arrived is the end of the move that was asked for, or a point on the way.
	Arrived Reason = iota
	// AtStart is as far back as there is.
	AtStart
	// NeedsInput is a program that has had all its input. The machine's State says what it does.
	NeedsInput
	Exited
	// ScriptEnded has a Failure unless the script has passed.
	ScriptEnded
	// Faulted has an [*emu.Stop] as its error. Only going back leads on from it.
	Faulted
	// Refused is input that could not be given. What was to follow it is dropped.
	Refused
	Interrupted
	BudgetSpent
	// TooLong is a play with more input than can be kept.
	TooLong
)

// Stop is the end of a move.
type Stop struct {
	Reason  Reason
	Err     error
	Failure *result.Finding
	Hits    []Hit
	At      result.Location
	// Line is the script's line that sent the latest input, if one did.
	Line script.Line
	// Changes are since the stop before.
	Changes Changes
	// ReplacedInput says that [Debugger.Send] has dropped input that lay ahead.
	ReplacedInput bool
	// DroppedEdits says that it, or [Debugger.Set], has dropped values that had been set further on.
	DroppedEdits bool
}

// Changes are the differences between two stops.
type Changes struct {
	Before, After scenario.Registers
	// Memory has runs of changed bytes, but for the system's, the screen's and the
	// stack's. It is cut short if MoreMemory is set.
	Memory     []Change
	MoreMemory bool
	Screen     bool
	// Printed is new output, in a CodePage.
	Printed  []byte
	CodePage scenario.CodePage
}

// Change is new bytes in memory.
type Change struct {
	At  cpu.Address
	New []byte
	// Unit is the size of the elements, or 0 if that is not known.
	Unit int
}

// view is what a stop is compared with.
type view struct {
	registers scenario.Registers
	memory    *cpu.Snapshot
	frame     scenario.Frame
	printed   int // characters
}

func (d *Debugger) look() view {
	return view{d.Registers(), d.machine.CPU().Snapshot(), d.machine.Observe().Frame, d.machine.Output().Len()}
}

// arrive makes the machine's state the debugger's place.
func (d *Debugger) arrive(reason Reason, hits []Hit) *Stop {
	t := d.timeline
	stop := &Stop{Reason: reason, Hits: hits}
	switch reason {
	case ScriptEnded:
		stop.Failure = t.inputLog.verdict.failure
	case Faulted:
		stop.Err = t.fault
	case Refused:
		stop.Err = t.refusal
		t.refusal = nil
		t.inputLog.dropAfterRefusal(t.begun)
	default:
	}
	if t.begun > 0 {
		stop.Line = t.inputLog.inputs[t.begun-1].line
	}
	d.here = t.now()
	t.nearby = d.here
	d.isAtStep = reason == Arrived || reason == AtStart
	d.inputsSeen = max(d.inputsSeen, t.begun)
	stop.At = d.Here()

	if end := d.end(); end > d.furthest.end || end == d.furthest.end && !d.isAtStep {
		d.furthest = furthest{moment: d.here, end: end, reason: reason}
	}

	d.seenBefore, d.seen = d.seen, d.look()
	stop.Changes = d.changesSince(d.seenBefore)
	return stop
}

func (d *Debugger) changesSince(before view) Changes {
	changes := Changes{Before: before.registers, After: d.seen.registers, Screen: before.frame != d.seen.frame, CodePage: d.seen.frame.CodePage}
	printed, _ := d.machine.Output().Since(before.printed) // there is none once there is too much
	for _, char := range printed {
		changes.Printed = append(changes.Printed, char.Code)
	}
	d.listChanges(&changes, before.memory)
	return changes
}

func (d *Debugger) listChanges(changes *Changes, since *cpu.Snapshot) {
	const (
		mostRuns    = 6
		memoryEnd   = 0xA0000
		pspSize     = 0x100
		stackMargin = 256 // bytes below SP, which calls and interrupts leave dirty
	)
	sp := changes.After.SP
	if changes.Before.SS == changes.After.SS {
		sp = max(sp-1, changes.Before.SP-1) + 1
	}
	top := cpu.Address{Segment: changes.After.SS, Offset: sp - 1}.Linear() + 1
	deepest := min(top, cpu.Address{Segment: changes.After.SS, Offset: changes.After.SP - 1}.Linear()+1)
	scratch := cpu.Range{Start: deepest - min(deepest, stackMargin), End: top}

	var end uint32 // of the last run
	for linear := range d.machine.CPU().Changes(since, d.start-min(d.start, pspSize), memoryEnd) {
		element, unit, isVariable := d.elementAt(linear)
		last := len(changes.Memory) - 1
		switch {
		case linear < end, scratch.Has(linear) && !isVariable:
			continue
		case element.Start == end && !d.startsSymbol(end) && changes.Memory[last].Unit == unit:
			changes.Memory[last].New = d.appendBytes(changes.Memory[last].New, cpu.Span{Address: addressOf(end), Size: element.Size()})
		case len(changes.Memory) == mostRuns:
			changes.MoreMemory = true
			return
		default:
			at := d.addressFor(element.Start)
			changes.Memory = append(changes.Memory, Change{at, d.Read(cpu.Span{Address: at, Size: element.Size()}), unit})
		}
		end = element.End
	}
}

// HasChanged reports whether any of some bytes differs from what it was at the stop before.
func (d *Debugger) HasChanged(bytes cpu.Span) bool {
	part, _ := bytes.Cut()
	for range d.machine.CPU().Changes(d.seenBefore.memory, part.Start, part.End) {
		return true
	}
	return false
}
