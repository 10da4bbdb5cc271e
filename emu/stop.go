package emu

import (
	"fmt"
	"slices"
	"strings"

	"com86/asm/disasm"
	"com86/emu/cpu"
	"com86/scenario"
)

// Cause is why the machine stopped a program.
type Cause uint8

// The causes of a [Stop].
const (
	BudgetSpent    Cause = iota + 1
	InputEnded           // it waits for input, and there is no more
	DivideError          // and it has no handler for one
	Unsupported          // a service, port or video mode
	LaterCPU             // an instruction of the 186, 286, 386 or 8087
	BadInstruction       // an opcode that no processor defines
	Halted               // for good
	Finding              // of the sanitizer
)

// Stop is the error with which the machine ends a run.
type Stop struct {
	Cause Cause
	// Reason says what happened.
	Reason string
	// At is the program's instruction that led to it.
	At cpu.Address
	// Label and Source are its symbol and its line of Go, as far as a map tells.
	Label, Source string
	Instruction   string

	registers string
	recent    []string
	frame     scenario.Frame
}

func (s *Stop) Error() string {
	text := fmt.Sprintf("%s, at %v", s.Reason, s.At)
	if s.Label != "" {
		text += " " + s.Label
	}
	if s.Source != "" {
		text += " (" + s.Source + ")"
	}
	return text + ": " + s.Instruction
}

// Details gives the registers, the last instructions and the screen.
func (s *Stop) Details() string {
	return fmt.Sprintf("%s\nlast instructions:\n  %s\n%s", s.registers, strings.Join(s.recent, "\n  "), s.frame.Boxed())
}

// NoMoreInput is the [*Stop] for a program that waits for input that will not come.
func (m *Machine) NoMoreInput() error {
	return m.stopped(InputEnded, "waiting for input that has ended")
}

func inROM(at cpu.Address) bool { return at.Linear()-romStart < romSize }

// programTrail is where the program's latest instructions were, oldest first.
func (m *Machine) programTrail() []cpu.Address {
	return slices.Compact(slices.DeleteFunc(m.cpu.Recent(), inROM))
}

// stopped blames the program's latest instruction.
func (m *Machine) stopped(cause Cause, reason string) error {
	at := m.here()
	if trail := m.programTrail(); len(trail) > 0 {
		at = trail[len(trail)-1]
	} else if inROM(at) {
		const intLength = 2
		at = plus(m.caller(), -intLength)
	}
	return m.stoppedAt(at, cause, reason)
}

func (m *Machine) caller() cpu.Address {
	return cpu.Address{Segment: m.cpu.PeekWord(m.stackSlot(savedCS)), Offset: m.cpu.PeekWord(m.stackSlot(savedIP))}
}

func (m *Machine) stoppedAt(at cpu.Address, cause Cause, reason string) error {
	const shown = 12
	offset := m.program.offsetOf(at.Linear())
	line, _ := m.options.Symbols.Line(offset)
	s := &Stop{
		Cause: cause, Reason: reason, At: at, Label: m.label(at), Source: line.Name,
		Instruction: m.disassemble(at).Text, registers: fmt.Sprintf("CS:IP=%v %s", at, m.registerText()),
	}
	trail := slices.Compact(append(m.programTrail(), at))
	for _, address := range trail[max(0, len(trail)-shown):] {
		s.recent = append(s.recent, m.describe(address))
	}
	m.capture(&s.frame)
	return s
}

func (m *Machine) label(at cpu.Address) string {
	if at.Linear()-m.program.start() >= max(m.program.loadedEnd(), m.program.variablesEnd)-m.program.start() {
		return ""
	}
	return m.options.Symbols.Label(m.program.offsetOf(at.Linear()))
}

func (m *Machine) disassemble(at cpu.Address) disasm.Instruction {
	var code [15]byte
	for i := range code {
		code[i] = m.cpu.Peek(plus(at, i))
	}
	symbols := m.options.Symbols
	if at.Segment != m.program.base || m.program.base != m.program.psp {
		symbols = nil // only in a .COM are offsets the addresses of its map
	}
	return disasm.Decode(code[:], at.Offset, symbols)
}

func (m *Machine) describe(at cpu.Address) string {
	in := m.disassemble(at)
	return strings.TrimSpace(fmt.Sprintf("%v  %-12X  %-32s %s", at, in.Bytes, in.Text, m.label(at)))
}

// registerText shows the registers as the program left them, even inside a service.
func (m *Machine) registerText() string {
	c := m.cpu
	sp, flags := c.Reg(cpu.SP), c.Flags()
	if inROM(m.here()) {
		sp, flags = sp+interruptFrame, c.PeekWord(m.stackSlot(savedFlags))
	}
	return fmt.Sprintf("AX=%04X BX=%04X CX=%04X DX=%04X SI=%04X DI=%04X BP=%04X SP=%04X DS=%04X ES=%04X SS=%04X FLAGS=%04X",
		c.Reg(cpu.AX), c.Reg(cpu.BX), c.Reg(cpu.CX), c.Reg(cpu.DX), c.Reg(cpu.SI), c.Reg(cpu.DI), c.Reg(cpu.BP),
		sp, c.Reg(cpu.DS), c.Reg(cpu.ES), c.Reg(cpu.SS), flags)
}
