package prompt

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"com86/emu/cpu"
	"com86/internal/debugger"
	"com86/internal/result"
	"com86/internal/terminal"
	"com86/scenario"
)

func (s *Session) registers(context.Context, []string) error {
	const general = 8
	all := s.debugger.Registers()
	row := func(format string, registers []scenario.Register) string {
		var parts []string
		for _, r := range registers {
			parts = append(parts, fmt.Sprintf(format, r.Name, r.In(all)))
		}
		return strings.Join(parts, " ")
	}
	s.printf("%s", row("%s=%04X", scenario.WordRegisters[:general]))
	s.printf("%s", row("%s=%04X", scenario.WordRegisters[general:]))
	s.printf("%s", row("%s=%d", scenario.Flags))
	return nil
}

func (s *Session) memory(_ context.Context, words []string) error {
	const usualSize = 64
	m, err := s.parseMemory(words)
	if err == nil {
		s.dump(cpu.Span{Address: m.Address, Size: cmp.Or(m.Size, usualSize)})
	}
	return err
}

func (s *Session) dump(span cpu.Span) {
	const perRow = 16
	at := span.Address
	for row := range slices.Chunk(s.debugger.Read(span), perRow) {
		text := slices.Clone(row)
		for i, char := range text {
			if char < ' ' || char > '~' {
				text[i] = '.'
			}
		}
		s.printf("%v  %-*s %s", at, 3*perRow, fmt.Sprintf("% X", row), text)
		at = at.Plus(perRow)
	}
}

func (s *Session) print(_ context.Context, words []string) error {
	if len(words) == 1 {
		if register, found := s.debugger.Register(words[0]); found {
			s.printRegister(register)
			return nil
		}
	}
	m, err := s.parseMemory(words)
	if err != nil {
		return err
	}
	span := m.value()
	unit := cmp.Or(m.unit, span.Size)
	switch isNumber := unit == 1 || unit == 2 || unit == 4; {
	case isNumber && unit == span.Size:
		s.printf("%s = %s", m.name, value(s.debugger.Read(span)))
	case isNumber && unit > 1 && span.Size%unit == 0:
		s.printf("%s = %d elements of %d bytes", m.name, span.Size/unit, unit)
		for i, element := range slices.Collect(slices.Chunk(s.debugger.Read(span), unit)) {
			s.printf("  +%-4d %s", i*unit, value(element))
		}
	default:
		s.printf("%s = %d bytes", m.name, span.Size)
		s.dump(span)
	}
	return nil
}

func (s *Session) variables(context.Context, []string) error {
	s.printf("%s", cmp.Or(s.debugger.VariablesText(), "the program has no variables with names"))
	return nil
}

func (s *Session) printRegister(r scenario.Register) {
	word := r.In(s.debugger.Registers())
	if r.Bits() == 1 {
		s.printf("%s=%d", r.Name, word)
		return
	}
	s.printf("%s=%s", r.Name, value(binary.LittleEndian.AppendUint16(nil, word)[:r.Bits()/8]))
}

func value(bytes []byte) string {
	hexadecimal, others := debugger.Readings(bytes)
	return hexadecimal + " (" + others + ")"
}

// briefValue is a byte or a word, or else the first few bytes.
func briefValue(bytes []byte) string { return briefElements(bytes, 0) }

// briefElements is the first few, in hexadecimal. With a unit of 0, two bytes are taken for a word.
func briefElements(bytes []byte, unit int) string {
	const most = 8
	if unit == 0 && len(bytes) == 2 {
		unit = 2
	}
	unit = max(unit, 1)
	var shown []string
	for element := range slices.Chunk(bytes[:min(len(bytes), most*unit)], unit) {
		hexadecimal, _ := debugger.Readings(element)
		shown = append(shown, hexadecimal)
	}
	if len(bytes) > most*unit {
		shown = append(shown, "...")
	}
	return strings.Join(shown, ",")
}

// quote shows text on one line.
func quote(text []byte, page scenario.CodePage) string {
	var runes []rune
	for _, char := range text {
		if char < ' ' {
			runes = append(runes, rune(char))
		} else {
			runes = append(runes, page.Glyph(char))
		}
	}
	return fmt.Sprintf("%q", string(runes))
}

func (s *Session) name(at cpu.Address) string { return cmp.Or(s.debugger.Label(at), at.String()) }

func (s *Session) stack(ctx context.Context, _ []string) error {
	const mostShown = 100
	stack, err := s.debugger.Stack(ctx)
	for depth, location := range stack[:min(len(stack), mostShown)] {
		s.printf("#%d %v", depth, location)
	}
	if len(stack) > mostShown {
		s.printf("and %d more calls", len(stack)-mostShown)
	}
	return err
}

// location reads an optional address of code.
func (s *Session) location(words []string) (result.Location, error) {
	if len(words) == 0 {
		return s.debugger.Here(), nil
	}
	at, err := s.debugger.Code(words[0])
	if err != nil {
		return result.Location{}, err
	}
	return s.debugger.Describe(at[0]), nil
}

func marker(isHere bool) string {
	if isHere {
		return "=>"
	}
	return "  "
}

func (s *Session) list(ctx context.Context, words []string) error {
	const around = 5
	location, err := s.location(words)
	if err != nil {
		return err
	}
	lines, middle := s.debugger.SourceFile(location)
	if lines == nil {
		return s.disassemble(ctx, words)
	}
	file := strings.TrimSuffix(location.Source, fmt.Sprint(":", middle))
	here := s.debugger.Here().Source
	for number := max(1, middle-around); number <= min(len(lines), middle+around); number++ {
		line := fmt.Sprintf("%s %4d  %s", marker(here == fmt.Sprint(file, ":", number)), number, lines[number-1])
		s.printf("%s", strings.TrimRight(line, " \t"))
	}
	return nil
}

func (s *Session) disassemble(_ context.Context, words []string) error {
	const shown = 10
	l, err := s.location(words)
	if err != nil {
		return err
	}
	here := s.debugger.Here().At
	for range shown {
		line := fmt.Sprintf("%s %v  %-12X  %-32s %s %s", marker(l.At == here), l.At, l.Bytes, l.Instruction, l.Label, l.Source)
		s.printf("%s", strings.TrimRight(line, " "))
		l = s.debugger.Describe(l.At.Plus(len(l.Bytes)))
	}
	return nil
}

func (s *Session) screen(context.Context, []string) error {
	frame := &s.debugger.Machine().Observe().Frame
	if !s.Colour {
		s.write(frame.Boxed())
		return nil
	}
	var text strings.Builder
	for _, row := range terminal.Paint(frame.Picture(), scenario.Cols, frame.Height()) {
		for col, c := range row {
			if fg, bg := c.Foreground, c.Background; col == 0 || fg != row[col-1].Foreground || bg != row[col-1].Background {
				fmt.Fprintf(&text, "\x1b[38;2;%d;%d;%d;48;2;%d;%d;%dm", fg.R, fg.G, fg.B, bg.R, bg.G, bg.B)
			}
			text.WriteRune(c.Glyph)
		}
		text.WriteString("\x1b[0m\n")
	}
	s.write(text.String())
	return nil
}
