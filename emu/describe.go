package emu

import (
	"fmt"
	"strings"

	"com86/asm/disasm"
	"com86/emu/cpu"
	"com86/emu/internal/bios"
)

func (m *Machine) label(at cpu.Address) string {
	known := m.dos.Program.Loaded
	known.End = max(known.End, m.variablesEnd)
	if !known.Has(at.Linear()) {
		return ""
	}
	return m.options.Symbols.Label(m.mapOffset(at.Linear()))
}

func (m *Machine) isLabelled(at cpu.Address) bool {
	label := m.label(at)
	return label != "" && !strings.Contains(label, "+")
}

// name is an address with its label, if it has one.
func (m *Machine) name(at cpu.Address) string {
	if label := m.label(at); label != "" {
		return fmt.Sprintf("%v (%s)", at, label)
	}
	return at.String()
}

// sourceLine is the zero value unless the map has lines.
func (m *Machine) sourceLine(at cpu.Address) disasm.Region {
	line, _ := m.options.Symbols.Line(m.mapOffset(at.Linear()))
	return line
}

// lineOf is the zero value too for an instruction that the program has put in the place of another.
func (m *Machine) lineOf(in cpu.Executed) disasm.Region {
	if at := m.mapOffset(in.At.Linear()) - disasm.Origin(m.image); at >= 0 && at < len(m.image) && m.image[at] != in.Code[0] {
		return disasm.Region{}
	}
	return m.sourceLine(in.At)
}

// instructionAt is what would run at an address now.
func (m *Machine) instructionAt(at cpu.Address) cpu.Executed {
	in := cpu.Executed{At: at}
	for i := range in.Code {
		in.Code[i] = m.cpu.Peek(at.Plus(i))
	}
	return in
}

func (m *Machine) disassemble(in cpu.Executed) disasm.Instruction {
	var code [15]byte
	for i := copy(code[:], in.Code[:]); i < len(code); i++ {
		code[i] = m.cpu.Peek(in.At.Plus(i))
	}
	symbols := m.options.Symbols
	if in.At.Segment != m.BaseSegment() || m.dos.Program.IsEXE {
		symbols = nil // only in a .COM are offsets the addresses of its map
	}
	return disasm.Decode(code[:], in.At.Offset, symbols)
}

// describe is an instruction as a line of a listing.
func (m *Machine) describe(in cpu.Executed) string {
	decoded := m.disassemble(in)
	return strings.TrimSpace(fmt.Sprintf("%v  %-12X  %-32s %s", in.At, decoded.Bytes, decoded.Text, m.label(in.At)))
}

// withSource adds the line of an assembler's source, if the map has its text.
func (m *Machine) withSource(text string, in cpu.Executed) string {
	line := m.lineOf(in)
	if line.Text == "" {
		return text
	}
	return fmt.Sprintf("%-80s ; %s: %s", text, line.Name, line.Text)
}

func (m *Machine) registerText() string {
	r := m.registers()
	return fmt.Sprintf("AX=%04X BX=%04X CX=%04X DX=%04X SI=%04X DI=%04X BP=%04X SP=%04X DS=%04X ES=%04X SS=%04X FLAGS=%04X",
		r.AX, r.BX, r.CX, r.DX, r.SI, r.DI, r.BP, r.SP, r.DS, r.ES, r.SS, r.Flags)
}

// tracer is the observer that prints each instruction with the registers after
// it. A repeated string instruction takes one line, when it ends.
type tracer struct{ *Machine }

func (m tracer) Observe(step *cpu.Step) error {
	if step.Length == 0 || bios.InROM(step.At) || m.cpu.Unfinished(step) {
		return nil
	}
	in := m.cpu.History(1)[0]
	line := fmt.Sprintf("%-80s %s", m.describe(in), m.registerText())
	_, err := fmt.Fprintln(m.options.Trace, m.withSource(line, in))
	return err
}
