package conform

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"com86/asm/disasm"
	"com86/emu"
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

	program Program
	notes   map[int]string // by address
	gaps    []string       // where each run of missed instructions starts
}

// comOrigin is the address of a .COM file's first byte.
const comOrigin = 0x100

// firstAddress is the address that a map would give to the file's first byte.
func (p Program) firstAddress() int {
	const headerSize = 8 // where an .EXE says how many paragraphs precede its module
	isEXE := bytes.HasPrefix(p.Image, []byte("MZ")) || bytes.HasPrefix(p.Image, []byte("ZM"))
	if !isEXE || len(p.Image) < headerSize+2 {
		return comOrigin
	}
	return -16 * int(binary.LittleEndian.Uint16(p.Image[headerSize:]))
}

// instructionAt has no bytes for an address outside the file.
func (p Program) instructionAt(address int) disasm.Instruction {
	offset := address - p.firstAddress()
	if offset < 0 || offset >= len(p.Image) {
		return disasm.Instruction{}
	}
	return disasm.Decode(p.Image[offset:], uint16(address), p.Symbols)
}

// label names an address by the map if it can.
func (p Program) label(address int) string {
	if line, _ := p.Symbols.Line(address); line.Text != "" {
		return line.Name
	}
	if label := p.Symbols.Label(address); label != "" {
		return label
	}
	return fmt.Sprintf("%04X", address)
}

// Measure works out the coverage of a program from the hits of an [emu.Coverage].
func Measure(program Program, hits []emu.Hit) *Coverage {
	c := &Coverage{program: program, notes: map[int]string{}}
	code := program.mappedCode()
	if len(code) == 0 {
		c.Estimated = true
		for _, offset := range disasm.CodeOffsets(program.Image) {
			// Zeros are where disassembly has run past an exit that it did not recognise.
			if !bytes.HasPrefix(program.Image[offset:], []byte{0, 0}) {
				code[program.firstAddress()+offset] = true
			}
		}
	}
	for address, hit := range hits {
		if hit.Executed != 0 && address >= program.firstAddress() { // not the INT 20h in the PSP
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
func (p Program) mappedCode() map[int]bool {
	code := map[int]bool{}
	if p.Symbols == nil {
		return code
	}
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

// isBranch recognises the conditional jumps, 70h to 7Fh, and the loops, E0h to E3h.
func isBranch(instruction []byte) bool {
	return len(instruction) > 0 && (instruction[0]&0xF0 == 0x70 || instruction[0]&0xFC == 0xE0)
}

// String gives the counts, and where the first stretches start that were not run.
func (c *Coverage) String() string {
	const mostGaps = 12
	text := fmt.Sprintf("%d of %d instructions, %d of %d branch directions", c.Executed, c.Instructions, c.DirectionsTaken, c.Directions)
	if c.Estimated {
		text += " (totals by disassembly)"
	}
	if len(c.gaps) > 0 {
		text += "; not run: from " + strings.Join(c.gaps[:min(len(c.gaps), mostGaps)], ", ")
	}
	if len(c.gaps) > mostGaps {
		text += fmt.Sprintf(" and %d more places", len(c.gaps)-mostGaps)
	}
	return text
}

// Note says what became of the instruction at an address of the map: "run",
// "both ways", "always taken", "never taken" or "NOT RUN". Elsewhere it is empty.
func (c *Coverage) Note(address int) string { return c.notes[address] }

// Listing is the program's disassembly, with a [Coverage.Note] before each
// instruction. If the map has the text of a source, it lists those lines instead.
func (c *Coverage) Listing() string {
	if listing := c.sourceListing(); listing != "" {
		return listing
	}
	var source strings.Builder
	_ = disasm.WriteSource(&source, c.program.Image, c.program.Symbols) // a Builder takes all
	// Disassembly numbers every file as if it were a .COM.
	return c.annotate(source.String(), c.program.firstAddress()-comOrigin)
}

// Annotate is [Coverage.Listing] for the .LST that package asm has written.
func (c *Coverage) Annotate(listing string) string { return c.annotate(listing, 0) }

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
