package emu

import (
	"slices"

	"com86/emu/cpu"
)

// Coverage records which instructions have run. One machine may use it at a time.
type Coverage struct {
	// Stamp is what is recorded, and must not be zero. A caller that changes it
	// as it goes learns when each instruction first ran.
	Stamp uint64
	// Hits is indexed by the offsets of the program's map.
	Hits []Hit
	// Stamped counts the stamps that have been recorded.
	Stamped int
}

// Hit holds the stamps at which an instruction first ran, and at which a
// conditional branch first went each way. Zero means never.
type Hit struct{ Executed, Taken, FellThrough uint64 }

// Merge keeps the earlier of each two stamps.
func (h Hit) Merge(other Hit) Hit {
	return Hit{earlier(h.Executed, other.Executed), earlier(h.Taken, other.Taken), earlier(h.FellThrough, other.FellThrough)}
}

// MergeHits merges each of some hits into those of another run of the program.
func MergeHits(into, others []Hit) {
	for i, hit := range others {
		into[i] = into[i].Merge(hit)
	}
}

func earlier(a, b uint64) uint64 { return min(a-1, b-1) + 1 } // zero wraps round to the latest

// coverageRecorder is the observer that fills a [Coverage].
type coverageRecorder struct {
	*Coverage
	cpu     *cpu.CPU
	program cpu.Range // from the map's offset 0
}

func (m *Machine) newCoverageRecorder() *coverageRecorder {
	r := &coverageRecorder{m.options.Coverage, m.cpu, cpu.Range{Start: m.Address(0).Linear(), End: m.dos.Program.Loaded.End}}
	r.Stamp = max(r.Stamp, 1)
	missing := max(0, r.program.Size()-len(r.Hits))
	r.Hits = append(r.Hits, make([]Hit, missing)...)
	return r
}

func (r *coverageRecorder) Observe(step *cpu.Step) error {
	step.Dismiss = true
	if step.Length == 0 || !r.program.Has(step.At.Linear()) {
		return nil
	}
	hit := &r.Hits[step.At.Linear()-r.program.Start]
	r.stamp(&hit.Executed)
	if !step.Branch {
		return nil
	}
	if r.cpu.IP == step.At.Offset+step.Length {
		r.stamp(&hit.FellThrough)
	} else {
		r.stamp(&hit.Taken)
	}
	step.Dismiss = hit.FellThrough != 0 && (hit.Taken != 0 || !isLoop(r.cpu.Peek(step.At)))
	return nil
}

func (r *coverageRecorder) stamp(first *uint64) {
	if *first == 0 {
		*first = r.Stamp
		r.Stamped++
	}
}

// WatchBranches reports each run of some conditional jumps and loops, named by the
// offsets of the program's map. Tested is what the branch found: the new CX for a loop,
// and else the zero, sign and parity flags, which follow the result of a comparison.
func (m *Machine) WatchBranches(offsets []int, report func(offset int, tested uint16)) (remove func()) {
	return m.AddObserver(cpu.ObserverFunc(func(step *cpu.Step) {
		offset := m.mapOffset(step.At.Linear())
		step.Dismiss = !slices.Contains(offsets, offset)
		switch {
		case step.Dismiss || !step.Branch:
		case isLoop(m.cpu.Peek(step.At)):
			report(offset, m.cpu.Reg(cpu.CX))
		default:
			report(offset, m.cpu.Flags()&(cpu.ZF|cpu.SF|cpu.PF))
		}
	}))
}

// isLoop recognises LOOPNZ, LOOPZ, LOOP and JCXZ.
func isLoop(opcode byte) bool { return opcode&0xFC == 0xE0 }
