// Package object turns what a dialect has parsed into a program: sections, labels, and the passes that settle them.
package object

import (
	"com86/asm/internal/layout"
	"com86/asm/source/internal/scan"
	"com86/scenario"
)

// Assembly is one reading of a source. A front end goes through the source again and
// again, with the labels of the pass before, until a pass changes nothing.
type Assembly struct {
	scan.Budget
	Files    *scan.Files
	CodePage scenario.CodePage
	// Defines are NAME or NAME=VALUE.
	Defines []string
	// LikeNASM takes NASM's encodings and sizes jumps in its way.
	LikeNASM bool

	// Pass counts from 1.
	Pass int
	// Section is the one that is being filled, and CPU what the source has last asked for.
	Section *Section
	CPU     CPU

	Sections   []*Section
	Statements []Statement
	// NamesStart says that a line has told where the program starts.
	NamesStart bool

	labels, anonymous    []*Label
	anonymousUsed        int
	jumps                []jump
	grown                []bool // for each jump of the last pass
	relocations          []relocation
	size                 int
	definitions, defined int
	unsettled            *scan.Line
	scratch              []byte
}

// CPU is a processor, as far as it matters to an assembler.
type CPU uint8

// The values of [CPU]. The first is for a source that has not said.
const (
	CPU186 CPU = iota
	CPU8086
	CPU386
)

// Run calls pass until the program has settled, and after each lets place give the sections their addresses.
// It reports whether that has come about with no error.
func (a *Assembly) Run(main *scan.File, pass, place func()) bool {
	top := &scan.Line{File: main}
	settled := a.Whole(func() {
		for a.Pass = 1; ; a.Pass++ {
			a.begin(top)
			pass()
			a.Line = top
			a.layOut()
			place()
			if a.Pass > 1 && a.unsettled == nil && a.definitions == a.defined {
				return
			}
			if a.Pass == scan.MaxPasses {
				a.failToSettle()
				return
			}
		}
	})
	return settled && len(a.Errors) == 0
}

func (a *Assembly) failToSettle() {
	if len(a.Errors) > 0 { // the likely cause
		return
	}
	if a.unsettled != nil {
		a.Line = a.unsettled
	}
	a.Fatalf(scan.Span{}, "this still changes after %d passes, which is the limit; does a size or a condition depend on itself?", scan.MaxPasses)
}

func (a *Assembly) begin(top *scan.Line) {
	a.BeginPass()
	a.Line, a.Section, a.CPU, a.unsettled = top, nil, CPU186, nil
	a.Statements, a.labels, a.jumps, a.relocations = a.Statements[:0], a.labels[:0], a.jumps[:0], nil
	a.anonymousUsed, a.size, a.defined, a.definitions = 0, 0, a.definitions, 0
	for _, s := range a.Sections {
		s.Here, s.Size, s.Data, s.items = 0, 0, s.Data[:0], nil
	}
}

// Define counts a symbol's definition. If that has changed, what has used the old one needs another pass.
func (a *Assembly) Define(changed bool) {
	a.definitions++
	if changed {
		a.Unsettle()
	}
}

// Unsettle asks for another pass.
func (a *Assembly) Unsettle() {
	if a.unsettled == nil {
		a.unsettled = a.Line
	}
}

// Knows reports whether what was defined in a pass can be used in this one.
func (a *Assembly) Knows(pass int) bool { return pass > 0 && pass >= a.Pass-1 }

// jump is one that may grow.
type jump struct {
	item    *layout.Item
	section *Section
	target  *Label
}

// layOut sizes the jumps, and moves the labels to where they will then be. That
// saves the many passes that jumps across other jumps would otherwise take.
func (a *Assembly) layOut() {
	a.grown = a.grown[:0]
	for _, j := range a.jumps {
		a.grown = append(a.grown, j.item.Jump.Grown)
		if j.target != nil && j.target.pass == a.Pass && j.target.Section == j.section {
			j.item.Jump.Target = j.target.item
		} else {
			j.item.Jump = nil
		}
	}
	for _, s := range a.Sections {
		if a.LikeNASM {
			a.settleLikeNASM(s.items)
		} else {
			a.settle(s.items)
		}
		s.Size = 0
		for _, it := range s.items {
			s.Size = max(s.Size, it.Address+it.Size)
		}
	}
	for _, l := range a.labels {
		if l.Offset != l.item.Address {
			l.Offset = l.item.Address
			a.Unsettle()
		}
	}
	for i, j := range a.jumps {
		if j.item.Jump != nil && j.item.Jump.Grown != a.grown[i] {
			a.grown[i] = j.item.Jump.Grown
			a.Unsettle()
		}
	}
}

func (a *Assembly) settle(items []*layout.Item) {
	for _, it := range items {
		if it.Jump != nil {
			it.SetGrown(false)
		}
	}
	for layout.Assign(items, 0); layout.GrowJumps(items); layout.Assign(items, 0) {
		a.Work(len(items))
	}
}

// settleLikeNASM leaves the first pass alone, since what that has guessed shapes NASM's second.
func (a *Assembly) settleLikeNASM(items []*layout.Item) {
	if a.Pass == 1 {
		return
	}
	for layout.PassLikeNASM(items) {
		a.Work(len(items) / 4)
	}
}
