package object

import (
	"hash/maphash"
	"strings"

	"com86/asm/disasm"
	"com86/asm/internal/layout"
	"com86/asm/internal/x86"
	"com86/asm/source/internal/scan"
)

// Operand is one of an instruction, with what the encoder need not know.
type Operand struct {
	x86.Operand
	Span scan.Span
	// Label is what the value counts from, if it is an address.
	Label *Label
	// Unknown is for a value that depends on a symbol which has not been defined.
	Unknown bool
	// IsSegment is for a paragraph of the program, which DOS must relocate.
	IsSegment bool
}

// Reach is how long a source wants a jump.
type Reach uint8

// The values of [Reach].
const (
	Shortest Reach = iota
	Short
	Near
)

// Instruction is a line of code.
type Instruction struct {
	// Word is the mnemonic as it is written.
	Word     scan.Token
	Mnemonic string
	Prefixes x86.Prefixes
	Operands []Operand
	Reach    Reach
	// Generated is for one that stands in for what is written, and Ends for emu8086's end of the program.
	Generated, Ends bool
	// Spare is for one that may never run, with no line to blame for that.
	Spare bool
}

// Register recognises a register of the 8086 by its name in lower case.
func Register(name string) (o x86.Operand, ok bool) {
	o, ok = registers[name]
	return o, ok
}

var registers = func() map[string]x86.Operand {
	all := map[string]x86.Operand{}
	for i := range x86.WordRegisters {
		all[x86.ByteRegisters[i]] = x86.Operand{Kind: x86.Register, Width: x86.Byte, Register: byte(i)}
		all[x86.WordRegisters[i]] = x86.Operand{Kind: x86.Register, Width: x86.Word, Register: byte(i)}
	}
	for i, name := range x86.SegmentRegisters {
		all[name] = x86.Operand{Kind: x86.Segment, Width: x86.Word, Register: byte(i)}
	}
	return all
}()

// AddPrefix reports whether a word is a prefix, and if so adds it.
func (in *Instruction) AddPrefix(word string) bool {
	switch word {
	case "rep", "repe", "repz", "repne", "repnz":
		in.Prefixes.Repeat = word
	case "lock":
		in.Prefixes.Lock = true
	case "es", "cs", "ss", "ds":
		in.Prefixes.Override = x86.Override{Set: true, Register: registers[word].Register}
	default:
		return false
	}
	return true
}

// Instruction adds one to the section. If it has no mnemonic, it is only prefixes.
func (a *Assembly) Instruction(in *Instruction) {
	s := a.Section
	encoded := x86.Instruction{Mnemonic: in.Mnemonic, Prefixes: in.Prefixes, Address: s.Start + s.Here, Has386: a.CPU == CPU386, LikeMASM: !a.LikeNASM}
	encoded.Operands = make([]x86.Operand, len(in.Operands))
	for i, o := range in.Operands {
		encoded.Operands[i] = o.Operand
	}
	if in.Mnemonic == "" {
		encoded.Mnemonic = "nop"
	}
	item := a.sizeJump(in, &encoded)
	code, failure := encoded.Encode(a.scratch)
	if a.scratch = code; in.Mnemonic == "" {
		code = code[:len(code)-1]
	}
	a.check(in, &encoded, failure)
	for i, o := range in.Operands {
		if o.IsSegment {
			a.relocate(encoded.Operands[i].At)
		}
	}
	item.Size += len(code)
	kind := disasm.Code
	if in.Spare {
		kind = disasm.Padding
	}
	a.put(code, len(code), kind, in.meaning())
}

// sizeJump decides whether a jump is long, and gives the item that is to hold any instruction.
func (a *Assembly) sizeJump(in *Instruction, encoded *x86.Instruction) *layout.Item {
	s, growth := a.Section, encoded.Growth()
	if growth == 0 || in.Reach == Short || a.LikeNASM && x86.IsLoop(in.Mnemonic) {
		return s.plainItem()
	}
	target := &in.Operands[0]
	if in.Reach == Near || !target.Unknown && (target.Label == nil || target.Label.Section != s) {
		encoded.Long = true
		return s.plainItem()
	}
	j := &layout.Jump{Growth: growth}
	switch number := len(a.jumps); {
	case target.Unknown:
	case a.LikeNASM:
		short, _ := encoded.Encode(a.scratch)
		j.Grown = !x86.FitsByte(target.Value - encoded.Address - len(short))
	case number < len(a.grown):
		j.Grown = a.grown[number]
	}
	if target.Label != nil && !target.Unknown {
		j.Offset = target.Value - target.Label.Address()
	}
	encoded.Long = j.Grown
	item := s.addItem(layout.Item{Jump: j})
	a.jumps = append(a.jumps, jump{item, s, target.Label})
	return item
}

func (in *Instruction) meaning() (m Meaning) {
	if m.Ends = in.Ends; in.Generated {
		return m
	}
	said := struct {
		mnemonic string
		prefixes x86.Prefixes
		operands [3]x86.Operand
	}{mnemonic: strings.TrimSuffix(in.Mnemonic, "n"), prefixes: in.Prefixes}
	for i, o := range in.Operands[:min(len(in.Operands), len(said.operands))] {
		said.operands[i] = x86.Operand{Kind: o.Kind, Register: o.Register, Base: o.Base}
		if o.Label == nil && !o.IsSegment {
			said.operands[i].Value = o.Value & 0xFFFF
		}
		m.UsesMemory = m.UsesMemory || o.Kind == x86.Memory
	}
	m.Hash = maphash.Comparable(seed, said)
	return m
}

// Narrow makes a number fit an int on any host. One that is too large keeps its low word, and stays too large.
func Narrow(n int64) int {
	if n != int64(int32(n)) {
		return 1<<30 | int(uint16(n))
	}
	return int(n)
}
