package debugger

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"com86/asm/disasm"
	"com86/emu"
	"com86/emu/cpu"
	"com86/internal/exe"
	"com86/internal/result"
	"com86/internal/run"
	"com86/scenario"
)

// Symbols turns addresses into names and back, and reads memory, as the machine is at present.
type Symbols struct {
	machine *emu.Machine
	symbols *disasm.Map // never nil
	sources sources
	isCOM   bool
	// The map counts from base. What it describes lies from start up to end.
	base       uint16
	start, end uint32
}

func newSymbols(machine *emu.Machine, program run.Program) *Symbols {
	const comOrigin = 0x100
	s := &Symbols{machine: machine, symbols: cmp.Or(program.Symbols, new(disasm.Map)), base: machine.BaseSegment(), sources: sources{folder: filepath.Dir(program.Name)}}
	s.isCOM = !exe.HasSignature(program.Image)
	s.start = s.linear(0)
	if s.isCOM {
		s.start += comOrigin
	}
	s.end = s.start + uint32(len(program.Image))
	for _, symbol := range s.symbols.Symbols {
		s.end = max(s.end, s.linear(symbol.Address+max(symbol.Size, 1)))
	}
	return s
}

func (s *Symbols) linear(mapAddress int) uint32 { return uint32(s.base)<<4 + uint32(mapAddress) }

// mapAddress is negative for what is not the program's, such as a child program.
func (s *Symbols) mapAddress(linear uint32) int {
	if linear < s.linear(0) || linear >= s.end {
		return -1
	}
	return int(linear - s.linear(0))
}

// addressFor writes a linear address with a segment that the program would use.
func (s *Symbols) addressFor(linear uint32) cpu.Address {
	r := s.Registers()
	segments := []uint16{r.CS, r.DS, r.ES, r.SS}
	if s.isCOM {
		segments = []uint16{s.base, r.DS, r.ES, r.SS, r.CS}
	} else {
		slices.Sort(segments)
		slices.Reverse(segments) // the nearest first
	}
	for _, segment := range segments {
		if offset := linear - uint32(segment)<<4; offset <= 0xFFFF {
			return cpu.Address{Segment: segment, Offset: uint16(offset)}
		}
	}
	return addressOf(linear)
}

// Registers are the program's, even while it is inside a service.
func (s *Symbols) Registers() scenario.Registers {
	r, _ := s.machine.Registers() // only DOSBox's can fail
	return r
}

// Read copies memory.
func (s *Symbols) Read(bytes cpu.Span) []byte { return s.appendBytes(nil, bytes) }

func (s *Symbols) appendBytes(to []byte, bytes cpu.Span) []byte {
	for i := range bytes.Size {
		to = append(to, s.machine.CPU().Look(bytes.Plus(i)))
	}
	return to
}

// Label names an address as "name" or "name+3", or is empty.
func (s *Symbols) Label(at cpu.Address) string { return s.symbols.Label(s.mapAddress(at.Linear())) }

func (s *Symbols) startsSymbol(linear uint32) bool {
	label := s.Label(addressOf(linear))
	return label != "" && !strings.Contains(label, "+")
}

// elementAt is the byte, word or dword of a variable that holds an address, or else just its byte.
// The unit is 0 if the type is not known. A variable that is large enough to be a stack is not small.
func (s *Symbols) elementAt(linear uint32) (element cpu.Range, unit int, inSmallVariable bool) {
	const smallestStack = 64
	element = cpu.Range{Start: linear, End: linear + 1}
	symbol, found := s.symbols.Symbol(s.mapAddress(linear))
	if !found {
		return element, 0, false
	}
	into, size := s.mapAddress(linear)-symbol.Address, s.sizeOf(symbol)
	if into >= size {
		return element, 0, false
	}
	if unit = symbol.Unit; unit == 0 && size == 2 { // half a word would mislead
		unit = 2
	}
	if (unit == 2 || unit == 4) && size%unit == 0 {
		element.Start -= uint32(into % unit)
		element.End = element.Start + uint32(unit)
	}
	return element, min(unit, element.Size()), size < smallestStack
}

// Describe disassembles an instruction.
func (s *Symbols) Describe(at cpu.Address) result.Location {
	const longestInstruction = 15
	var names *disasm.Map
	if s.isCOM && at.Segment == s.base { // only there are offsets the addresses of the map
		names = s.symbols
	}
	decoded := disasm.Decode(s.Read(cpu.Span{Address: at, Size: longestInstruction}), at.Offset, names)
	l := result.Location{At: at, Address: at.String(), Label: s.Label(at), Instruction: decoded.Text, Bytes: decoded.Bytes}
	if line, found := s.symbols.Line(s.mapAddress(at.Linear())); found {
		l.Source = line.Name
		l.Text = line.Text
		if strings.Contains(line.Name, ".go:") {
			file, number := splitLine(line.Name)
			l.Text = s.sources.line(file, number)
		}
	}
	return l
}

// sizeOf is the room of a variable, or the size of the line at a label in the code.
func (s *Symbols) sizeOf(symbol disasm.Region) int {
	return max(s.roomOf(symbol), symbol.Unit) // which is more for a LABEL WORD over two bytes
}

func (s *Symbols) roomOf(symbol disasm.Region) int {
	const longestGuess = 256
	room, known := s.symbols.Room(symbol)
	if !known {
		room = int(s.end - s.linear(symbol.Address))
	}
	switch line, hasLine := s.symbols.Line(symbol.Address); {
	case symbol.Size > 0:
		return symbol.Size
	case hasLine:
		return cmp.Or(room, line.Address+line.Size-symbol.Address)
	case room > 0 && room <= longestGuess:
		return room
	}
	return 1
}

func (s *Symbols) unknown(name string) error {
	if len(s.symbols.Symbols) == 0 {
		return fmt.Errorf("%q is neither a register nor a hexadecimal number, and the program has no map with labels", name)
	}
	const mostSuggestions = 5
	var similar []string
	for _, symbol := range s.symbols.Symbols {
		lower, wanted := strings.ToLower(symbol.Name), strings.ToLower(name)
		if len(similar) < mostSuggestions && (strings.Contains(lower, wanted) || OneSlipApart(lower, wanted)) {
			similar = append(similar, symbol.Name)
		}
	}
	if len(similar) > 0 {
		return fmt.Errorf("there is no label %q; did you mean %s?", name, strings.Join(similar, ", "))
	}
	return fmt.Errorf("%q is no label, register or number", name)
}

// OneSlipApart reports whether two words differ by a letter added, lost or changed, or by two swapped.
func OneSlipApart(a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	swapped := len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
	return swapped || len(a) <= 1 && len(b) <= 1
}
