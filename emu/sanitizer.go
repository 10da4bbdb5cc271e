package emu

import (
	"fmt"

	"com86/emu/cpu"
)

// The sanitizer finds what works only by luck. It uses the CPU's marks for the
// bytes that hold a defined value. Each check returns a finding, or nothing.

const (
	bdaStart, bdaEnd = 0x400, 0x500
	megabyte         = 1 << 20
)

func (m *Machine) startSanitizer(hasReturnAddress bool) {
	c, p := m.cpu, &m.program
	c.Mark(0, int(lineBuffer.Linear()), true)
	environmentHeader := uint32(p.environment-1) * paragraph
	c.Mark(environmentHeader, int(p.loadedEnd()-environmentHeader), true)
	c.Mark(videoStart, videoSize, true)
	c.Mark(romStart, romSize, true)
	if hasReturnAddress {
		c.Mark(m.stackSlot(0).Linear(), 2, true)
	}
	m.switchStack()
}

// grantTrust tells the CPU which accesses are sure to pass checkRead and
// checkWrite. Only a service, which ends the CPU's run, can change that.
func (m *Machine) grantTrust() {
	own, _ := m.readBlock(m.program.psp)
	var video cpu.Range
	if m.mouse.hidden != 0 {
		video = cpu.Range{Start: videoStart, End: videoStart + cgaSize}
	}
	t := &m.cpu.Trusted
	t.RedZone, t.Writable[0], t.Writable[1] = redZone, own.owned(), video
}

func (m *Machine) checkStep(step *cpu.Step) string {
	for i := range step.Reads {
		if step.Reads[i].Size > 0 {
			if finding := m.checkRead(step.Reads[i], step.Stack); finding != "" {
				return finding
			}
		}
	}
	if step.Write.Size > 0 {
		if finding := m.checkWrite(step.Write); finding != "" {
			return finding
		}
	}
	if step.Popped > 0 || step.LoadsSP || step.Stack != m.pointer(cpu.SS, cpu.SP) {
		return m.checkStack(step)
	}
	return ""
}

// unwrap cuts a span where it wraps, in its segment or at the end of memory.
func unwrap(s cpu.Span) (start uint32, size int, rest cpu.Span) {
	start = s.Linear()
	size = min(s.Size, 0x10000-int(s.Offset), megabyte-int(start))
	return start, size, cpu.Span{Address: plus(s.Address, size), Size: s.Size - size}
}

func (m *Machine) checkRead(s cpu.Span, stack cpu.Address) string {
	for rest := s; rest.Size > 0; {
		var start uint32
		var size int
		start, size, rest = unwrap(rest)
		defined := m.cpu.Marked(start, size)
		// Even what the program has just put below SP is not safe there.
		if below := stack.Linear() - start; below > 0 && start >= m.stack.floor && (below <= redZone || !defined && below <= nearStack) {
			return fmt.Sprintf("sanitizer: read of dead stack at %v, below SP, where any interrupt may overwrite it", s.Address)
		}
		if !defined {
			return fmt.Sprintf("sanitizer: read of uninitialised memory at %s, which was never written or loaded", m.name(s.Address))
		}
	}
	return ""
}

func (m *Machine) checkWrite(s cpu.Span) string {
	for rest := s; rest.Size > 0; {
		var start uint32
		var size int
		start, size, rest = unwrap(rest)
		switch end := start + uint32(size); {
		case start >= videoStart && end <= videoStart+videoSize:
			if m.mouse.hidden == 0 {
				return drawingUnderPointer
			}
			if m.options.CGA && end > videoStart+cgaSize {
				return fmt.Sprintf("sanitizer: write past a CGA's 16 KiB of video memory, at %v", s.Address)
			}
		case start >= bdaStart && end <= bdaEnd:
		case m.owns(start, end):
			m.cpu.Mark(start, size, true)
		case start < bdaStart:
			return fmt.Sprintf("sanitizer: write outside the program's memory, at %v in the vector table; "+
				"INT 21h function 25h sets a vector", s.Address)
		default:
			return fmt.Sprintf("sanitizer: write outside the program's memory, at %v", s.Address)
		}
	}
	return ""
}

const drawingUnderPointer = "sanitizer: drawing while the mouse pointer is visible"

// checkDrawing is called by the services that draw.
func (m *Machine) checkDrawing() {
	if m.options.Sanitize && m.mouse.hidden == 0 {
		m.report(drawingUnderPointer)
	}
}

func (m *Machine) checkExit() string {
	if m.speaker.hz() != 0 {
		return "sanitizer: exit with the speaker on"
	}
	for n := range vectorCount {
		restoredByDOS := n >= 0x22 && n <= 0x24
		if !restoredByDOS && m.vector(byte(n)) != m.bootVector(byte(n)) {
			return fmt.Sprintf("sanitizer: exit with interrupt vector %02Xh still hooked", n)
		}
	}
	return ""
}

func (m *Machine) name(at cpu.Address) string {
	if label := m.label(at); label != "" {
		return fmt.Sprintf("%v (%s)", at, label)
	}
	return at.String()
}
