package debugger

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"com86/asm/disasm"
	"com86/emu/cpu"
	"com86/scenario"
)

// Data reads an address such as `total`, `total+2`, `[bp+4]`, `es:di`, `B800:0` or `1A0`,
// which is in DS. The size is a variable's, or zero if the address is more than its name.
func (s *Symbols) Data(text string) (cpu.Span, error) {
	if isLine(text) {
		at, err := s.lineAddresses(text)
		if err != nil {
			return cpu.Span{}, err
		}
		return cpu.Span{Address: at[0]}, nil
	}
	a, err := s.parseAddress(text, "DS")
	span := cpu.Span{Address: s.locate(a)}
	if a.isLabel {
		span.Size = s.sizeOf(a.label)
	}
	return span, err
}

// Code is like [Symbols.Data], but a bare offset is in CS. A line, as in `hw.asm:12` or `:12`, has
// an address for each time that it was assembled, and a label for each procedure that has it.
func (s *Symbols) Code(text string) ([]cpu.Address, error) {
	if isLine(text) {
		return s.lineAddresses(text)
	}
	a, err := s.parseAddress(text, "CS")
	all := []cpu.Address{s.locate(a)}
	for _, other := range s.symbols.Symbols {
		if other.Name == a.label.Name && other != a.label {
			all = append(all, s.addressFor(all[0].Linear()+uint32(other.Address-a.label.Address)))
		}
	}
	return all, err
}

// UnitOf is the size of the elements of the variable that an address names, or 0 if that is not known.
func (s *Symbols) UnitOf(text string) int {
	a, _ := s.parseAddress(text, "DS") // a wrong one names no variable
	return a.label.Unit
}

// address is one as it is written. Its registers are read at each use.
type address struct {
	segment term
	offset  []term
	// label is the first that is added, if any is. With isLabel, there is nothing else.
	label   disasm.Region
	isLabel bool
}

// term is a register, or else a number.
type term struct {
	register  scenario.Register
	number    uint16
	isNegated bool
}

func (t term) in(r scenario.Registers) uint16 {
	value := t.number
	if t.register.Name != "" {
		value = t.register.In(r)
	}
	if t.isNegated {
		return -value
	}
	return value
}

func (s *Symbols) locate(a address) cpu.Address {
	r := s.Registers()
	at := cpu.Address{Segment: a.segment.in(r)}
	for _, t := range a.offset {
		at.Offset += t.in(r)
	}
	return at
}

var (
	signedWord = regexp.MustCompile(`^[+-]?[^+-]+`)
	// index is MASM's way to add, as in list[si] or [bx][si].
	index = regexp.MustCompile(`([\w\]])\[(\w)`)
	// plainNumbers is an address as a debugger shows it, in hexadecimal. Any other is as in a source.
	plainNumbers = regexp.MustCompile(`(?i)^(([\w$]+:)?[0-9a-fxh+-]+|\[[0-9a-f]{4}:[0-9a-f]{4}\])$`)
	noBrackets   = strings.NewReplacer("[", "", "]", "", " ", "")
)

func (s *Symbols) parseAddress(text, usualSegment string) (a address, err error) {
	isPlain := plainNumbers.MatchString(text)
	text = noBrackets.Replace(index.ReplaceAllString(text, "$1+$2"))
	segment, rest, hasSegment := strings.Cut(text, ":")
	if hasSegment {
		text = rest
	}
	words, err := splitSum(text)
	if err != nil {
		return address{}, err
	}
	radix := 10
	if isPlain && !slices.ContainsFunc(words, s.isName) {
		radix = 16
	}
	// A parameter called acc, or a slip, must not pass for an address.
	if radix == 16 && !hasSegment && len(s.symbols.Symbols) > 0 && words[0][0] > '9' && isHexadecimal(words[0]) {
		return address{}, fmt.Errorf("the program has no label %.40q; write an address as 0%.40[1]s", words[0])
	}

	a.segment.register, _ = scenario.FindRegister(usualSegment)
	for _, word := range words {
		if err := s.addTerm(&a, word, radix); err != nil {
			return address{}, err
		}
	}
	a.isLabel = a.label.Name != "" && len(words) == 1
	if hasSegment {
		if a.segment, err = s.parseTerm(segment, 16); err != nil {
			return address{}, err
		}
	}
	return a, nil
}

// splitSum leaves a minus on its word.
func splitSum(text string) (words []string, err error) {
	if text == "" {
		return nil, errors.New("the address is missing")
	}
	for text != "" {
		word := signedWord.FindString(text)
		if word == "" {
			return nil, fmt.Errorf("a number, label or register must follow the sign in %q", text)
		}
		words, text = append(words, strings.TrimPrefix(word, "+")), text[len(word):]
	}
	return words, nil
}

func (s *Symbols) isName(word string) bool {
	word = strings.TrimPrefix(word, "-")
	_, isRegister := s.Register(word)
	_, isLabel := s.symbols.Find(word)
	return isRegister || isLabel
}

// segmentOf has the registers that point into a segment of their own.
var segmentOf = map[string]string{"SP": "SS", "BP": "SS", "IP": "CS"}

// addTerm also chooses the segment: that of a label, or else the one that the processor would take.
func (s *Symbols) addTerm(a *address, word string, radix int) error {
	name, isNegated := strings.CutPrefix(word, "-")
	if symbol, found := s.symbols.Find(name); found {
		at := s.addressFor(s.linear(symbol.Address))
		a.offset = append(a.offset, term{number: at.Offset, isNegated: isNegated})
		if a.label.Name == "" && !isNegated {
			a.label, a.segment = symbol, term{number: at.Segment}
		}
		return nil
	}
	t, err := s.parseTerm(name, radix)
	t.isNegated = isNegated
	a.offset = append(a.offset, t)
	if own, has := scenario.FindRegister(segmentOf[t.register.Name]); has && a.label.Name == "" {
		a.segment.register = own
	}
	return err
}

func (s *Symbols) parseTerm(text string, radix int) (term, error) {
	if register, found := s.Register(text); found {
		return term{register: register}, nil
	}
	value, err := ParseNumber(text, radix, 16)
	switch {
	case errors.Is(err, strconv.ErrRange):
		return term{}, fmt.Errorf("%s does not fit in 16 bits; write a far address as SEGMENT:OFFSET", text)
	case err != nil && isHexadecimal(text) && text[0] <= '9':
		return term{}, fmt.Errorf("a number is decimal here, as in a source; write hexadecimal as %sh", text)
	case err != nil:
		return term{}, s.unknown(text)
	}
	return term{number: uint16(value)}, nil
}

func isHexadecimal(text string) bool {
	_, err := ParseNumber(text, 16, 16)
	return err == nil
}

// Register finds one by its name, unless the program has a label of that name, as many have a
// `flags`. After a $, as in GDB, the name is always the register's.
func (s *Symbols) Register(name string) (register scenario.Register, found bool) {
	if _, isLabel := s.symbols.Find(name); isLabel {
		return register, false
	}
	return scenario.FindRegister(strings.TrimPrefix(name, "$"))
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
