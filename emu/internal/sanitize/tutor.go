package sanitize

import (
	"slices"

	"golang.org/x/arch/x86/x86asm"

	"com86/emu/cpu"
)

// Note is a likely cause of a failure.
type Note struct {
	// At is the instruction that made the mistake.
	At   cpu.Address
	Kind Kind // zero for what only a tutor notes
	Text string
	// Certain tells a mistake from something that is only suspicious.
	Certain bool
	// Code is the instruction's first bytes, which the program may overwrite later. It may be empty.
	Code [8]byte
}

// Names puts addresses into a reader's terms.
type Names interface {
	// Code names an instruction, Data a variable.
	Code(at cpu.Address) string
	Data(at cpu.Address) string
}

// Tutor watches a run that is known to fail, from its start, and says why. Unlike
// a [Sanitizer] it changes nothing and keeps a memory of the whole run, and
// because the run fails anyway it can afford to be suspicious.
type Tutor struct {
	sanitizer *Sanitizer
	cpu       *cpu.CPU
	names     Names
	notes     []Note
	sure      bool
	// overrun is set by a LOOP that has gone past its data. Later suspicions are its effects.
	overrun bool

	calls   callStack
	printed map[cpu.Address]cpu.Address // strings, and the INT that printed each first
	loops   map[cpu.Address]uint64      // LOOPs that began with CX = 0, and the count of services then
	served  uint64
}

// NewTutor is like [New]. The sanitizer that it returns is for checking services.
func NewTutor(c *cpu.CPU, machine Machine, state *State, config Config, names Names) (*Tutor, *Sanitizer) {
	config.Lenient = true
	s := New(c, machine, state, config)
	s.keepsStack = true
	t := &Tutor{sanitizer: s, cpu: c, names: names, printed: map[cpu.Address]cpu.Address{}, loops: map[cpu.Address]uint64{}}
	return t, s
}

// Sure reports whether a mistake has been found. What follows one is only its effect.
func (t *Tutor) Sure() bool { return t.sure }

// Notes are the mistake, if there is one, and the first few suspicions before it.
func (t *Tutor) Notes() []Note {
	const mostSuspicions = 3
	if !t.sure {
		t.noteStrings()
	}
	var notes []Note
	for _, note := range t.notes {
		if note.Certain || len(notes) < mostSuspicions {
			notes = append(notes, note)
		}
	}
	return notes
}

func (t *Tutor) add(note Note) {
	if t.sure || t.overrun && !note.Certain {
		return
	}
	t.cpu.Read(note.At.Linear(), note.Code[:])
	sameLine := func(other Note) bool { return other.At == note.At }
	if note.Certain {
		t.sure = true
		// A certain mistake replaces the suspicions about the same instruction or of the same kind.
		t.notes = slices.DeleteFunc(t.notes, func(other Note) bool { return sameLine(other) || other.Kind == note.Kind })
	}
	known := slices.ContainsFunc(t.notes, func(other Note) bool { return sameLine(other) || other.Kind != 0 && other.Kind == note.Kind })
	if !known && len(t.notes) < 100 || note.Certain {
		t.notes = append(t.notes, note)
	}
}

// Found takes a finding about the program's latest instruction, which may be a service's call.
func (t *Tutor) Found(finding *Finding) {
	if finding == nil || !finding.Kind.breaksRun() {
		return
	}
	note := Note{At: t.programInstruction(0), Kind: finding.Kind, Text: finding.Describe(t.names.Data), Certain: true}
	switch finding.Kind {
	case RanOffEnd:
		note.At = t.programInstruction(1)
	case ExecutedData, ExecutedNothing:
		note.At = t.programInstruction(1)
		note.Text = t.describeArrival(note.At, t.programInstruction(0))
	case UninitialisedUse, UninitialisedRead, DeadStackRead, VectorWrite, StrayWrite:
		note.Certain = false // many programs get away with these
	}
	if slices.Contains([]Kind{RanOffEnd, ExecutedData, ExecutedNothing, StackOverflow}, finding.Kind) {
		t.confirmBadReturn()
	}
	t.add(note)
}

func (t *Tutor) describeArrival(from, to cpu.Address) string {
	const longestInstruction = 6
	switch {
	case from == to:
		return "the program starts with its data, and executes it; put the data after the code, or jump over it"
	case to.Linear()-from.Linear() <= longestInstruction:
		return "the program runs on into its data at " + t.names.Data(to) +
			", and executes it; jump over the data, or end the program before it with MOV AX, 4C00h and INT 21h"
	}
	return "this goes to " + t.names.Data(to) + ", which is not code"
}

// programInstruction is the address of one of the latest instructions outside the ROM.
func (t *Tutor) programInstruction(back int) cpu.Address {
	trail := t.trail()
	if len(trail) == 0 {
		return cpu.Address{}
	}
	return trail[max(0, len(trail)-1-back)].At
}

func (t *Tutor) trail() []cpu.Executed {
	const enough = 64
	inROM := func(in cpu.Executed) bool { return t.sanitizer.config.ROM.Has(in.At.Linear()) }
	return slices.DeleteFunc(t.cpu.History(enough), inROM)
}

// Observe watches a step. It never stops the run.
func (t *Tutor) Observe(step *cpu.Step) error {
	s := t.sanitizer
	finding := s.check(step)
	var f flow
	if step.Length > 0 {
		f = *s.latest(step)
		t.watchText(step)
		t.watchSegments(step)
		t.watchLoop(step, &f)
		t.watchDivide(step, &f)
	}
	t.watchStack(step, &f)
	if finding != nil && finding.Kind == BadReturn {
		t.confirmBadReturn()
	}
	t.Found(finding)
	at := step.At.Linear()
	inPSP := s.config.IsEXE && (t.cpu.Reg(cpu.DS) == s.pspAddress(0).Segment)
	ofInterest := inPSP || f.op == x86asm.LOOP || f.divides() || f.jumpsIndirectly()
	step.Dismiss = (s.config.Loaded.Has(at) || s.config.ROM.Has(at)) && !ofInterest
	return nil
}

func (t *Tutor) here() cpu.Address { return cpu.Address{Segment: t.cpu.Reg(cpu.CS), Offset: t.cpu.IP} }

// Crashed tells the tutor that the machine has had to stop the program.
func (t *Tutor) Crashed() { t.confirmBadReturn() }
