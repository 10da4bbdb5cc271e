package source

import (
	"cmp"
	"fmt"
	"slices"

	"com86/asm/source/internal/object"
	"com86/asm/source/internal/scan"
)

// Dialect is a way to write a source.
type Dialect string

// The dialects. MASM covers MASM 5, MASM 6 and TASM's MASM mode, and Ideal is TASM's other mode.
const (
	NASM    Dialect = "nasm"
	MASM    Dialect = "masm"
	Ideal   Dialect = "ideal"
	Emu8086 Dialect = "emu8086"
)

// ParseDialect takes a name in any letter case.
func ParseDialect(name string) (Dialect, error) {
	if d := Dialect(scan.Lower(name)); d.Title() != "" {
		return d, nil
	}
	return "", fmt.Errorf("there is no dialect %.20q; choose nasm, masm (also for TASM), ideal or emu8086", name)
}

// Title is how a person calls the dialect.
func (d Dialect) Title() string {
	return map[Dialect]string{NASM: "NASM", MASM: "MASM", Ideal: "TASM", Emu8086: "emu8086"}[d]
}

// choose reads the source in each dialect that it may be in, and takes one that builds, or else the one with the fewest errors.
func (j *job) choose() *reading {
	dialects := j.signs.dialects()
	if j.Dialect != "" {
		dialects = []Dialect{j.Dialect}
	}
	var built, failed []*reading
	for _, dialect := range dialects {
		if r := j.read(dialect); r.result != nil {
			built = append(built, r)
		} else if failed = append(failed, r); r.OverLimit {
			break // another reading would only take as long again
		}
	}
	switch {
	case len(built) > 1:
		return j.decide(built[0], built[1])
	case len(built) == 1:
		if len(failed) > 0 && failed[0].dialect == NASM && j.signs.others == 0 {
			refusal := failed[0].Errors[0]
			built[0].warn(refusal.Line, refusal.Span, "the source is read as emu8086's, since to NASM "+refusal.Text)
		}
		return built[0]
	}
	// What only MASM refuses is no mistake, so of two that are as good it gives way.
	faults := func(r *reading) int { return 2*(len(r.Errors)+r.Omitted) + map[Dialect]int{MASM: 1}[r.dialect] }
	best := slices.MinFunc(failed, func(x, y *reading) int { return cmp.Compare(faults(x), faults(y)) })
	switch {
	case j.signs.foreign != nil:
		best.fail(j.signs.foreign, j.signs.whose)
	case j.Dialect == "" && best.dialect == Emu8086 && !j.signs.structured && !best.OverLimit:
		// One stray word may have made a source for NASM look like emu8086's.
		if other := j.read(NASM); other.result == nil && faults(other) <= faults(best) && other.Errors[0].Line.Number != best.Errors[0].Line.Number {
			best.otherwise = other.Errors
		}
	}
	return best
}

// warn puts a warning first, in place of any other for its line.
func (r *reading) warn(line *scan.Line, at scan.Span, text string) {
	r.Warnings = slices.DeleteFunc(r.Warnings, func(m scan.Message) bool { return m.Line == line })
	r.Warnings = slices.Insert(r.Warnings, 0, scan.Message{Line: line, Span: at, Text: text})
}

// decide chooses between two readings that both build, and names the first line at which they differ.
func (j *job) decide(chosen, other *reading) *reading {
	line, mine, theirs := firstDifference(chosen, other)
	isPreferred := func(r *reading) bool { return r.dialect == j.Prefer || r.dialect == MASM && j.Prefer == Ideal }
	// In the other reading such a program would run into nothing, or load a number that nobody meant.
	onlyEmu8086 := other.result.EndsInHLT || other.result.ReadsAddress && chosen.dialect == MASM
	// MASM and emu8086 differ in little else, so here the source's own signs outweigh a preference.
	notMASM := chosen.dialect == MASM && (other.result.EndsInHLT || other.result.LacksAssume)
	if isPreferred(other) || line != nil && (notMASM || onlyEmu8086 && !isPreferred(chosen)) {
		chosen, other, mine, theirs = other, chosen, theirs, mine
	}
	if line == nil {
		return chosen
	}
	name, otherName := chosen.dialect.Title(), other.dialect.Title()
	var how string
	switch {
	case mine.Ends:
		how = fmt.Sprintf("the program ends here, as in emu8086; with %s it would run on", otherName)
	case theirs.Ends:
		how = fmt.Sprintf("the program runs on past this line, as with %s; emu8086 would end it here", name)
	case mine.UsesMemory && !theirs.UsesMemory:
		how = fmt.Sprintf("this uses what is in memory, as with %s; %s would take the address as a number", name, otherName)
	case theirs.UsesMemory && !mine.UsesMemory:
		how = fmt.Sprintf("this takes an address as a number, as with %s; %s would use what is in memory there", name, otherName)
	default:
		how = fmt.Sprintf("this line is read as with %s; %s would make other bytes of it", name, otherName)
	}
	chosen.warn(line, scan.Span{}, fmt.Sprintf("%s. For that, give --dialect %s", how, other.dialect))
	return chosen
}

// firstDifference gives no line if the two mean the same.
func firstDifference(x, y *reading) (line *scan.Line, inX, inY object.Meaning) {
	type place struct {
		file   *scan.File
		number int
	}
	meanings := func(r *reading) map[place]object.Meaning {
		all := map[place]object.Meaning{}
		for _, s := range r.Statements {
			at := place{s.Line.File, s.Line.Number}
			m := all[at]
			if s.Meaning.Hash != 0 {
				m.Hash = m.Hash*31 + s.Meaning.Hash
			}
			all[at] = object.Meaning{Hash: m.Hash, UsesMemory: m.UsesMemory || s.Meaning.UsesMemory, Ends: m.Ends || s.Meaning.Ends}
		}
		return all
	}
	ofX, ofY := meanings(x), meanings(y)
	for _, s := range x.Statements {
		at := place{s.Line.File, s.Line.Number}
		if a, b := ofX[at], ofY[at]; a.Ends != b.Ends || a.Hash != b.Hash && a.Hash != 0 && b.Hash != 0 {
			return s.Line, a, b
		}
	}
	return nil, inX, inY
}
