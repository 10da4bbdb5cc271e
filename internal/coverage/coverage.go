// Package coverage says how much of a program has run, and annotates its listing.
package coverage

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"com86/asm/disasm"
	"com86/emu"
	"com86/internal/display"
)

// Coverage says how much of a program has been executed.
type Coverage struct {
	Instructions    int `json:"instructions"`
	Executed        int `json:"executed"`
	Directions      int `json:"branch_directions"`
	DirectionsTaken int `json:"branch_directions_taken"`
	// Missed labels the instructions that were not executed.
	Missed []string `json:"missed,omitempty"`
	// Estimated says that no map told code from data. The totals then count the
	// instructions that were executed, and those that disassembly finds.
	Estimated bool `json:"estimated,omitempty"`

	// Assembled, if set, is the .LST that package asm has written, for Listing to annotate.
	Assembled string `json:"-"`

	program program
	notes   map[int]string // by address
	gaps    []string       // where each run of missed instructions starts
}

type program struct {
	Image   []byte
	Symbols *disasm.Map
}

// instructionAt has no bytes for an address outside the file.
func (p program) instructionAt(address int) disasm.Instruction {
	offset := address - disasm.Origin(p.Image)
	if offset < 0 || offset >= len(p.Image) {
		return disasm.Instruction{}
	}
	return disasm.Decode(p.Image[offset:], uint16(address), p.Symbols)
}

// label names an address by the map if it can.
func (p program) label(address int) string {
	if line, _ := p.Symbols.Line(address); line.Text != "" {
		return line.Name
	}
	return cmp.Or(p.Symbols.Label(address), fmt.Sprintf("%04X", address))
}

// Measure works out the coverage of a program from the hits of an [emu.Coverage].
func Measure(image []byte, symbols *disasm.Map, hits []emu.Hit) *Coverage {
	program := program{image, cmp.Or(symbols, new(disasm.Map))}
	c := &Coverage{program: program, notes: map[int]string{}}
	code := program.mappedCode()
	if len(code) == 0 {
		c.Estimated = true
		for _, offset := range disasm.CodeOffsets(program.Image) {
			// Zeros are where disassembly has run past an exit that it did not recognise.
			if !bytes.HasPrefix(program.Image[offset:], []byte{0, 0}) {
				code[disasm.Origin(program.Image)+offset] = true
			}
		}
	}
	for address, hit := range hits {
		if hit.Executed != 0 && address >= disasm.Origin(program.Image) { // not the INT 20h in the PSP
			code[address] = true
		}
	}
	inGap := false
	for _, address := range slices.Sorted(maps.Keys(code)) {
		var hit emu.Hit
		if address >= 0 && address < len(hits) {
			hit = hits[address]
		}
		c.count(address, hit)
		if hit.Executed == 0 && !inGap {
			c.gaps = append(c.gaps, program.label(address))
		}
		inGap = hit.Executed == 0
	}
	return c
}

// mappedCode is the set of the addresses at which the map has instructions.
func (p program) mappedCode() map[int]bool {
	code := map[int]bool{}
	for _, line := range p.Symbols.Lines {
		for at := line.Address; line.Kind == disasm.Code && at < line.Address+line.Size; {
			size := len(p.instructionAt(at).Bytes)
			if size == 0 {
				break
			}
			code[at] = true
			at += size
		}
	}
	return code
}

func (c *Coverage) count(address int, hit emu.Hit) {
	c.Instructions++
	taken, fellThrough := hit.Taken != 0, hit.FellThrough != 0
	if taken || fellThrough || isBranch(c.program.instructionAt(address).Bytes) {
		c.Directions += 2
	}
	switch {
	case hit.Executed == 0:
		c.notes[address] = "NOT RUN"
		c.Missed = append(c.Missed, c.program.label(address))
		return
	case taken && fellThrough:
		c.notes[address] = "both ways"
		c.DirectionsTaken += 2
	case taken:
		c.notes[address] = "always taken"
		c.DirectionsTaken++
	case fellThrough:
		c.notes[address] = "never taken"
		c.DirectionsTaken++
	default:
		c.notes[address] = "run"
	}
	c.Executed++
}

// isBranch recognises the conditional jumps, 70h to 7Fh or 0Fh 80h to 8Fh, and the loops, E0h to E3h.
func isBranch(instruction []byte) bool {
	if len(instruction) < 2 {
		return false
	}
	first, second := instruction[0], instruction[1]
	return first&0xF0 == 0x70 || first == 0x0F && second&0xF0 == 0x80 || first&0xFC == 0xE0
}

// String gives the counts, and where the first stretches start that were not run.
func (c *Coverage) String() string {
	const mostGaps = 12
	text := fmt.Sprintf("%d of %d instructions, %d of %d branch directions", c.Executed, c.Instructions, c.DirectionsTaken, c.Directions)
	if c.Estimated {
		text += " (totals by disassembly)"
	}
	if len(c.gaps) > 0 {
		text += "; not run: from " + display.List(slices.Compact(slices.Clone(c.gaps)), mostGaps)
	}
	return text
}

// Listing is the program's disassembly, with a note before each instruction: "run",
// "both ways", "always taken", "never taken" or "NOT RUN".
// If the map has the text of a source, it lists those lines instead.
func (c *Coverage) Listing() string {
	if c.Assembled != "" {
		return c.annotate(c.Assembled, 0)
	}
	if listing := c.sourceListing(); listing != "" {
		return listing
	}
	var source strings.Builder
	_ = disasm.WriteSource(&source, c.program.Image, c.program.Symbols) // a Builder takes all
	// Disassembly numbers every file as if it were a .COM.
	return c.annotate(source.String(), disasm.Origin(c.program.Image)-disasm.Origin(nil))
}

func (c *Coverage) annotate(listing string, shift int) string {
	var out strings.Builder
	for line := range strings.Lines(listing) {
		var note string
		if address, found := listedAddress(line); found {
			note = c.notes[address+shift]
		}
		out.WriteString(strings.TrimRight(fmt.Sprintf("%-13s%s", note, line), " \n") + "\n")
	}
	return out.String()
}

// listedAddress finds the address of a line that has bytes. In a .LST the line
// starts with "0100  B80300", and in disassembly its comment does.
func listedAddress(line string) (address int, found bool) {
	const digits, firstByte = 4, 6
	if _, comment, ok := strings.Cut(line, " ; "); ok && line[0] == ' ' {
		line = comment
	}
	if len(line) <= firstByte || line[firstByte] == ' ' {
		return 0, false
	}
	number, err := strconv.ParseUint(line[:digits], 16, 16)
	return int(number), err == nil
}

// Describe gives the instruction that holds a byte of the file, or else the byte. It
// decodes image, which is the program or a changed copy of it.
func (c *Coverage) Describe(image []byte, offset int) string {
	const longestInstruction = 10
	address := disasm.Origin(c.program.Image) + offset
	for start := address; start > address-longestInstruction; start-- {
		if c.notes[start] != "" && start+len(c.program.instructionAt(start).Bytes) > address {
			return program{image, c.program.Symbols}.instructionAt(start).Text
		}
	}
	return fmt.Sprintf("db 0x%02X", image[offset])
}
