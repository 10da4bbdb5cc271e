package prompt

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"com86/emu/cpu"
	"com86/internal/debugger"
	"com86/scenario"
)

// mostBytes is a segment.
const mostBytes = 1 << 16

func number(text, what string, least, most uint64) (uint64, error) {
	value, err := debugger.ParseNumber(text, 10, 64)
	if err != nil || value < least || value > most {
		return 0, fmt.Errorf("%s must be a number from %d to %d, not %.40q", what, least, most, text)
	}
	return value, nil
}

// count reads an optional number of steps.
func count(words []string) (uint64, error) {
	if len(words) == 0 {
		return 1, nil
	}
	return number(words[0], "the count", 1, math.MaxInt64)
}

// memory is what ADDRESS [BYTES] names. The address may have byte, word or dword before it.
type memory struct {
	cpu.Span // with no size, unless that is given or is a whole variable's
	name     string
	unit     int // of its elements, or 0 if that is not known
}

func (s *Session) parseMemory(words []string) (m memory, err error) {
	size := 0
	if len(words) > 1 && debugger.SizeNamed(words[0]) > 0 {
		size, words = debugger.SizeNamed(words[0]), words[1:]
		if len(words) > 1 && strings.EqualFold(words[0], "ptr") {
			words = words[1:]
		}
	}
	if len(words) == 0 || len(words) > 2 {
		return m, errUsage
	}
	m.name = words[0]
	if m.Span, err = s.debugger.Data(m.name); err != nil {
		return m, err
	}
	m.Size, m.unit = min(cmp.Or(size, m.Size), mostBytes), cmp.Or(size, s.debugger.UnitOf(m.name))
	if len(words) == 2 {
		given, err := number(words[1], "the size", 1, mostBytes)
		m.Size, m.unit = int(given), size
		return m, err
	}
	return m, nil
}

// value is one element, unless the size is known.
func (m memory) value() cpu.Span {
	return cpu.Span{Address: m.Address, Size: cmp.Or(m.Size, m.unit, 1)}
}

// isPlace tells `cell 5 0` from a variable called cell.
func (s *Session) isPlace(words []string) bool {
	if len(words) == 0 || !strings.EqualFold(words[0], "cell") && !strings.EqualFold(words[0], "pixel") {
		return false
	}
	_, err := s.debugger.Data(words[0])
	return len(words) == 3 || err != nil
}

func place(words []string) (scenario.Place, error) {
	if len(words) != 3 {
		return scenario.Place{}, errUsage
	}
	var position [2]int
	for i, word := range words[1:] {
		value, err := number(word, "a position", 0, math.MaxUint16)
		if err != nil {
			return scenario.Place{}, err
		}
		position[i] = int(value)
	}
	if strings.EqualFold(words[0], "pixel") {
		return scenario.Place{IsPixel: true, X: position[0], Y: position[1]}, nil
	}
	return scenario.Place{Col: position[0], Row: position[1]}, nil
}

// service reads what follows `int`.
func service(words []string) (*debugger.Service, error) {
	if len(words) == 0 {
		return nil, errUsage
	}
	var numbers [2]byte
	for i, word := range words {
		value, err := debugger.ParseNumber(word, 16, 8)
		if err != nil {
			return nil, fmt.Errorf("an interrupt and its function are hexadecimal bytes, as in `int 21 09`; %.40q is not", word)
		}
		numbers[i] = byte(value)
	}
	return &debugger.Service{Vector: numbers[0], Function: numbers[1], HasFunction: len(words) == 2}, nil
}
