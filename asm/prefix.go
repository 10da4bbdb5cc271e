package asm

import "com86/asm/internal/x86"

// prefixes are those that were asked for ahead of an instruction.
type prefixes struct {
	x86.Prefixes
	conflict bool
}

// Rep repeats the next string instruction CX times: a.Rep().Movsb().
func (a *Assembler) Rep() *Assembler { return a.repeat("rep") }

// Repe repeats the next comparison while it finds its operands equal.
func (a *Assembler) Repe() *Assembler { return a.repeat("repe") }

// Repne repeats the next comparison while it finds its operands different.
func (a *Assembler) Repne() *Assembler { return a.repeat("repne") }

// Repz is [Assembler.Repe].
func (a *Assembler) Repz() *Assembler { return a.repeat("repz") }

// Repnz is [Assembler.Repne].
func (a *Assembler) Repnz() *Assembler { return a.repeat("repnz") }

// Lock holds the bus during the next instruction.
func (a *Assembler) Lock() *Assembler {
	a.prefixes.Lock = true
	return a
}

// Seg overrides the segment of the next instruction: a.Seg(CS).Lodsb().
// An explicit address takes its override as a term instead; see [Mem].
func (a *Assembler) Seg(segment SegReg) *Assembler {
	a.prefixes.conflict = a.prefixes.conflict || a.prefixes.Override.Set || segment > DS
	a.prefixes.Override = x86.Override{Set: true, Register: byte(segment)}
	return a
}

func (a *Assembler) repeat(name string) *Assembler {
	a.prefixes.conflict = a.prefixes.conflict || a.prefixes.Repeat != ""
	a.prefixes.Repeat = name
	return a
}

func isStringInstruction(mnemonic string) bool {
	switch mnemonic {
	case "movsb", "movsw", "cmpsb", "cmpsw", "scasb", "scasw", "lodsb", "lodsw", "stosb", "stosw":
		return true
	}
	return false
}

func (p prefixes) String() string {
	var text string
	if p.Lock {
		text += "lock "
	}
	if p.Repeat != "" {
		text += p.Repeat + " "
	}
	if p.Override.Set {
		text += SegReg(p.Override.Register).String() + " "
	}
	return text
}
