package emu

import (
	"fmt"

	"com86/asm/disasm"
	"com86/emu/cpu"
)

// Coverage records which instructions have run. One machine may use it at a time.
type Coverage struct {
	// Stamp is what is recorded, and must not be zero. A caller that changes it
	// as it goes learns when each instruction first ran.
	Stamp uint64
	// Hits is indexed by the offsets of the program's map.
	Hits []Hit
}

// Hit holds the stamps at which an instruction first ran, and at which a
// conditional branch first went each way. Zero means never.
type Hit struct{ Executed, Taken, FellThrough uint64 }

// Merge keeps the earlier of each two stamps.
func (h Hit) Merge(other Hit) Hit {
	earlier := func(a, b uint64) uint64 { return min(a-1, b-1) + 1 } // zero wraps, and so loses
	return Hit{earlier(h.Executed, other.Executed), earlier(h.Taken, other.Taken), earlier(h.FellThrough, other.FellThrough)}
}

// observer runs the trace, the coverage and the sanitizer, which need every step.
type observer struct {
	*Machine
	isData []bool // by the offsets of the map, up to the end of the module
}

func newObserver(m *Machine) *observer {
	o := &observer{Machine: m, isData: make([]bool, m.program.offsetOf(m.program.loadedEnd()))}
	if coverage := m.options.Coverage; coverage != nil {
		coverage.Stamp = max(coverage.Stamp, 1)
		coverage.Hits = append(coverage.Hits, make([]Hit, max(0, len(o.isData)-len(coverage.Hits)))...)
	}
	if m.options.Symbols != nil {
		for _, line := range m.options.Symbols.Lines {
			for at := line.Address; line.Kind == disasm.Data && at < min(line.Address+line.Size, len(o.isData)); at++ {
				o.isData[at] = true
			}
		}
	}
	return o
}

func (o *observer) Observe(step *cpu.Step) error {
	offset := o.program.offsetOf(step.At.Linear())
	loaded := uint(offset) < uint(len(o.isData))
	step.Dismiss = o.options.Trace == nil && (loaded || inROM(step.At))
	if coverage := o.options.Coverage; coverage != nil && loaded && step.Length > 0 {
		hit := &coverage.Hits[offset]
		coverage.record(hit, step, o.cpu.IP)
		step.Dismiss = step.Dismiss && (!step.Branch || hit.Taken != 0 && hit.FellThrough != 0)
	}
	if o.options.Trace != nil {
		if err := o.trace(step); err != nil {
			return err
		}
	}
	if !o.options.Sanitize {
		return nil
	}
	var finding string
	switch {
	case step.Length > 0 && loaded && o.isData[offset]:
		finding = "sanitizer: executing data"
	case step.Length > 0 && !loaded && !inROM(step.At) && !o.cpu.Marked(step.At.Linear(), 1):
		finding = "sanitizer: executing memory that was never written or loaded"
	default:
		finding = o.checkStep(step)
	}
	if finding != "" {
		step.Dismiss = false
		return o.stopped(Finding, finding)
	}
	return nil
}

func (c *Coverage) record(hit *Hit, step *cpu.Step, ip uint16) {
	if hit.Executed == 0 {
		hit.Executed = c.Stamp
	}
	if step.Branch {
		way := &hit.Taken
		if ip == step.At.Offset+step.Length {
			way = &hit.FellThrough
		}
		if *way == 0 {
			*way = c.Stamp
		}
	}
}

// trace prints an instruction with the registers after it. A repeated string
// instruction takes one line, when it ends.
func (o *observer) trace(step *cpu.Step) error {
	unfinished := o.here() == step.At && step.Reads[0].Size+step.Write.Size > 0
	if step.Length == 0 || inROM(step.At) || unfinished {
		return nil
	}
	_, err := fmt.Fprintf(o.options.Trace, "%-80s %s\n", o.describe(step.At), o.registerText())
	return err
}
