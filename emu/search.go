package emu

import (
	"iter"
	"slices"

	"com86/emu/cpu"
	"com86/emu/internal/bios"
	"com86/scenario"
)

// Changes lists the bytes of memory that differ from a snapshot's, with their
// present values, from the linear address low up to but not including high.
func (m *Machine) Changes(since *Snapshot, low, high uint32) iter.Seq2[uint32, byte] {
	return m.cpu.Changes(since.cpu, low, high)
}

// keyReads are the functions, by vector, that wait for a key and return it in AL.
var keyReads = map[byte][]byte{0x16: {0x00, 0x10}, 0x21: {0x01, 0x07, 0x08}}

// meanwhile are the vectors that may be called while a service waits for a key,
// or before it returns one.
var meanwhile = []byte{0x08, 0x09, 0x10, 0x15, 0x16, 0x1B, 0x1C, 0x23, 0x28, 0x29, 0x2A, 0x74}

// ForgetScratch clears AL if the program waits in a call that will overwrite it,
// and none of its own code can run before that. No program can tell. AL tends to
// hold the previous key, which would give one state a fingerprint for each key.
func (m *Machine) ForgetScratch() {
	vector, inService := bios.StubAt(m.cpu.Here())
	if m.cpu.Reg8(cpu.AL) == 0 || !inService || m.State() != scenario.Waiting {
		return
	}
	if slices.Contains(keyReads[vector], m.cpu.Reg8(cpu.AH)) && !m.listening() && !slices.ContainsFunc(meanwhile, m.bios.Hooked) {
		m.cpu.SetReg8(cpu.AL, 0)
	}
}

// ForgetKeyFlags clears the insert state and the note of a Ctrl+Break. Only a
// program for which [Asked.KeyFlags] rises can tell.
func (m *Machine) ForgetKeyFlags() { m.bios.ForgetKeyFlags() }

func (m *Machine) countKeyFlags(read cpu.Span) {
	if read.Touches(bios.ShiftData) || read.Touches(bios.BreakData) {
		m.asked.KeyFlags++
	}
}
