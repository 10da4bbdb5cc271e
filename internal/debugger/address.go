package debugger

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"com86/emu/cpu"
	"com86/scenario"
)

// Data reads an address such as `total`, `total+2`, `es:di`, `B800:0` or `1A0`,
// which is in DS. The size is a variable's, or zero if the address names none.
func (s *Symbols) Data(text string) (cpu.Span, error) {
	if isLine(text) {
		at, err := s.lineAddresses(text)
		if err != nil {
			return cpu.Span{}, err
		}
		return cpu.Span{Address: at[0]}, nil
	}
	return s.parseAddress(text, s.Registers().DS)
}

// Code is like [Symbols.Data], but a bare offset is in CS. A line, as in `hw.asm:12`
// or `:12`, has an address for each time that it was assembled.
func (s *Symbols) Code(text string) ([]cpu.Address, error) {
	if isLine(text) {
		return s.lineAddresses(text)
	}
	span, err := s.parseAddress(text, s.Registers().CS)
	return []cpu.Address{span.Address}, err
}

var (
	term = regexp.MustCompile(`^([+-]?)([^+-]+)`)
	// index is MASM's way to add, as in list[si] or [bx][si].
	index = regexp.MustCompile(`([\w\]])\[(\w)`)
)

func (s *Symbols) parseAddress(text string, segment uint16) (cpu.Span, error) {
	text = strings.NewReplacer("[", "", "]", "").Replace(index.ReplaceAllString(text, "$1+$2"))
	first, rest, hasSegment := strings.Cut(text, ":")
	if hasSegment {
		var err error
		segment, err = s.number(first, 16)
		if err != nil {
			return cpu.Span{}, err
		}
		text = rest
	}
	if text == "" {
		return cpu.Span{}, errors.New("the address is missing")
	}
	span := cpu.Span{Address: cpu.Address{Segment: segment}}
	radix := 16
	for isFirst := true; text != ""; isFirst = false {
		match := term.FindStringSubmatch(text)
		if match == nil {
			return cpu.Span{}, fmt.Errorf("a number, label or register must follow the sign in %q", text)
		}
		text = text[len(match[0]):]
		sign, name := match[1], match[2]
		if symbol, found := s.symbols.Find(name); found && sign != "-" {
			at := s.addressFor(s.linear(symbol.Address))
			span.Offset += at.Offset
			if !hasSegment {
				span.Segment = at.Segment
			}
			if isFirst && text == "" {
				span.Size = s.sizeOf(symbol)
			}
			radix = 10 // as in the labels that are shown: total+12
			continue
		}
		value, err := s.number(name, radix)
		if err != nil {
			return cpu.Span{}, err
		}
		if sign == "-" {
			value = -value
		}
		span.Offset += value
		if isFirst && !hasSegment {
			span.Segment = s.segmentFor(name, segment)
		}
	}
	return span, nil
}

// Register finds one by its name, unless the program has a label of that name, as many have a
// `flags`. After a $, as in GDB, the name is always the register's.
func (s *Symbols) Register(name string) (register scenario.Register, found bool) {
	if register, found = scenario.FindRegister(strings.TrimPrefix(name, "$")); found {
		if _, isLabel := s.symbols.Find(name); isLabel {
			return scenario.Register{}, false
		}
	}
	return register, found
}

// segmentFor is the one in which a register points, if it has its own.
func (s *Symbols) segmentFor(name string, otherwise uint16) uint16 {
	switch register, _ := s.Register(name); register.Name {
	case "SP", "BP":
		return s.Registers().SS
	case "IP":
		return s.Registers().CS
	}
	return otherwise
}

func (s *Symbols) number(text string, radix int) (uint16, error) {
	if register, found := s.Register(text); found {
		return register.In(s.Registers()), nil
	}
	value, err := ParseNumber(text, radix, 16)
	if errors.Is(err, strconv.ErrRange) {
		return 0, fmt.Errorf("%s does not fit in 16 bits; write a far address as SEGMENT:OFFSET", text)
	} else if err != nil {
		return 0, s.unknown(text)
	}
	return uint16(value), nil
}

// ParseNumber reads a number in a radix, or in hexadecimal if it is written as 0x1F or 1Fh.
func ParseNumber(text string, radix, bits int) (uint64, error) {
	text = strings.ToLower(text)
	if digits, ok := strings.CutPrefix(text, "0x"); ok {
		return strconv.ParseUint(digits, 16, bits)
	}
	if digits, ok := strings.CutSuffix(text, "h"); ok {
		return strconv.ParseUint(digits, 16, bits)
	}
	return strconv.ParseUint(text, radix, bits)
}
