package debugger

import (
	"encoding/binary"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"com86/asm/disasm"
	"com86/emu/cpu"
	"com86/internal/display"
	"com86/scenario"
)

// longestExpression is the limit for a condition or an assignment, in bytes.
const longestExpression = 4096

// token is quoted text, an operator, a word with any brackets, or a stray character.
var token = regexp.MustCompile(`"[^"]*"|'[^']*'|[<>=!]=|<>|&&|\|\||(?:\[[^\]]*\]|[^\s,<>=!&|'"\[])+|[^\s,]`)

// tokens are what is left of a condition or an assignment.
type tokens []string

func tokenize(text string) (tokens, error) {
	if len(text) > longestExpression {
		return nil, fmt.Errorf("this is more than the limit of %d bytes", longestExpression)
	}
	return token.FindAllString(text, -1), nil
}

// take drops the next token if it is one of some words, and gives that in lower case.
func (t *tokens) take(words ...string) (word string) {
	if len(*t) > 0 && slices.Contains(words, strings.ToLower((*t)[0])) {
		word, *t = strings.ToLower((*t)[0]), (*t)[1:]
	}
	return word
}

func (t *tokens) next(what string) (string, error) {
	if len(*t) == 0 {
		return "", fmt.Errorf("%s is missing at the end", what)
	}
	first := (*t)[0]
	*t = (*t)[1:]
	return first, nil
}

// operand is a number, a register, or a place in memory.
type operand struct {
	text     string
	bits     int // 0 for a number
	number   int64
	register scenario.Register
	place    *address
}

func (o operand) isSigned() bool { return o.place != nil && o.place.label.Signed }

func (s *Symbols) valueOf(o operand) int64 {
	switch {
	case o.place != nil:
		var padded [8]byte
		s.appendBytes(padded[:0], cpu.Span{Address: s.locate(*o.place), Size: o.bits / 8})
		value := int64(binary.LittleEndian.Uint64(padded[:]))
		if o.isSigned() {
			return signExtend(value, o.bits)
		}
		return value
	case o.bits > 0:
		return int64(o.register.In(s.Registers()))
	}
	return o.number
}

func signExtend(value int64, bits int) int64 { return value << (64 - bits) >> (64 - bits) }

// parseOperand reads as a source is written: a variable's name is its value, and a number is decimal.
func (s *Symbols) parseOperand(t *tokens) (operand, error) {
	if t.take("offset") != "" {
		text, err := t.next("a label")
		if err != nil {
			return operand{}, err
		}
		span, err := s.Data(text)
		return operand{text: "offset " + text, number: int64(span.Offset)}, err
	}
	if len(*t) == 0 || SizeNamed((*t)[0]) > 0 || strings.ContainsAny((*t)[0], "[:") && !isQuoted((*t)[0]) {
		return s.parsePlace(t)
	}
	text := (*t)[0]
	symbol, isLabel := s.symbols.Find(signedWord.FindString(text))
	if _, isRegister := s.Register(text); isRegister || isLabel && s.symbols.NamesData(symbol) {
		return s.parsePlace(t)
	}
	*t = (*t)[1:]
	if isLabel {
		span, err := s.Data(text)
		return operand{text: text, number: int64(span.Offset)}, err
	}
	number, err := s.parseLiteral(text)
	return operand{text: text, number: number}, err
}

var sizes = map[string]int{"byte": 1, "word": 2, "dword": 4}

// SizeNamed is the bytes that byte, word or dword stands for, and zero for any other word.
func SizeNamed(word string) int { return sizes[strings.ToLower(word)] }

// parsePlace reads a register, or an address with the size that it has or is given.
func (s *Symbols) parsePlace(t *tokens) (operand, error) {
	bits := 0
	if len(*t) > 1 {
		bits = 8 * SizeNamed(t.take("byte", "word", "dword"))
		t.take("ptr")
	}
	text, err := t.next("a value, a register or a variable")
	if err != nil {
		return operand{}, err
	}
	if register, found := s.Register(text); found && bits == 0 {
		return operand{text: register.Name, bits: register.Bits(), register: register}, nil
	}
	at, err := s.parseAddress(text, "DS")
	if err == nil && bits == 0 {
		bits, err = s.bitsOf(at.label)
	}
	return operand{text: text, bits: bits, place: &at}, err
}

// bitsOf is the size of a variable's elements, and a byte for any other place. It makes no guess, since
// a word taken for a byte would seem to be zero at 256.
func (s *Symbols) bitsOf(label disasm.Region) (int, error) {
	switch {
	case label.Unit == 1 || label.Unit == 2 || label.Unit == 4:
		return 8 * label.Unit, nil
	case label.Unit > 0:
		return 0, fmt.Errorf("%s has elements of %d bytes; put byte, word or dword before it to use a part", label.Name, label.Unit)
	case label.Name != "" && s.symbols.NamesData(label) && s.sizeOf(label) > 1:
		return 0, fmt.Errorf("the type of %s is not known; put byte, word or dword before it", label.Name)
	}
	return 8, nil
}

func isQuoted(text string) bool { return len(text) >= 2 && (text[0] == '\'' || text[0] == '"') }

func (s *Symbols) parseText(quoted string) (text []byte, err error) {
	page := s.machine.Output().CodePage
	for _, r := range quoted[1 : len(quoted)-1] {
		char, ok := page.Encode(r)
		if !ok {
			return nil, fmt.Errorf("code page %v has no %q", page, r)
		}
		text = append(text, char)
	}
	return text, nil
}

func (s *Symbols) parseLiteral(text string) (int64, error) {
	if isQuoted(text) {
		chars, err := s.parseText(text)
		if err != nil || len(chars) != 1 {
			return 0, errors.Join(err, fmt.Errorf("%.40s is not one character", text))
		}
		return int64(chars[0]), nil
	}
	digits, isNegative := strings.CutPrefix(strings.ToLower(text), "-")
	if digits == "" || digits[0] < '0' || digits[0] > '9' {
		return 0, fmt.Errorf("%.40q is no number, register or variable; write hexadecimal as 0FFh or 0xFF", text)
	}
	radix := 10
	if binary, ok := strings.CutSuffix(digits, "b"); ok && !strings.HasPrefix(digits, "0x") {
		digits, radix = binary, 2
	}
	number, err := ParseNumber(digits, radix, 32)
	if err != nil {
		return 0, fmt.Errorf("%.40q is not a number of up to 32 bits; write hexadecimal as 0FFh or 0xFF", text)
	}
	if isNegative {
		return -int64(number), nil
	}
	return int64(number), nil
}

// checkFit refuses a number that a place cannot hold, with or without a sign.
func checkFit(number int64, in operand) error {
	lowest, highest := -int64(1)<<(in.bits-1), int64(1)<<in.bits-1
	if in.bits == 1 {
		lowest = 0
	}
	if number < lowest || number > highest {
		return fmt.Errorf("%s holds %d to %d, not %d", in.text, lowest, highest, number)
	}
	return nil
}

// parseAssignment reads a place, and its new values.
func (s *Symbols) parseAssignment(text string) (event scenario.Event, err error) {
	t, err := tokenize(text)
	if err != nil {
		return event, err
	}
	hasSize := len(t) > 0 && SizeNamed(t[0]) > 0
	target, err := s.parsePlace(&t)
	if err != nil {
		return event, err
	}
	t.take("=")
	var data []byte
	for len(data) == 0 || len(t) > 0 {
		if data, err = s.appendValue(data, &t, target); err != nil {
			return event, err
		}
	}
	if target.place == nil {
		return setRegister(target.register, data)
	}
	at := s.locate(*target.place)
	if inROM(at) || inROM(at.Plus(len(data)-1)) {
		return event, fmt.Errorf("%s is in ROM", target.text)
	}
	name, room := s.roomAt(at, target.place.label)
	// A word that is asked for at a bare address may lie across two variables.
	if name != "" && len(data) > room && (len(data) > target.bits/8 || !hasSize || name == target.place.label.Name) {
		return event, fmt.Errorf("%s has room for %s from there, but this needs %d", name, display.Count(room, "byte"), len(data))
	}
	return scenario.SetMemory(at.Segment, at.Offset, data), nil
}

// roomAt is what is left from an address to the end of its variable: the one that was named, or else any in which it lies.
func (s *Symbols) roomAt(at cpu.Address, named disasm.Region) (name string, room int) {
	if size, known := s.symbols.Room(named); named.Name != "" && known && size > 0 && s.symbols.NamesData(named) {
		if into := int(at.Linear()) - int(s.linear(named.Address)); into >= 0 {
			room = max(max(size, named.Unit)-into, 0)
		}
		return named.Name, room
	}
	address := s.mapAddress(at.Linear())
	for _, v := range s.symbols.Variables() {
		if address >= v.Address && address < v.Address+v.Size {
			return v.Name, v.Address + v.Size - address
		}
	}
	return "", 0
}

func (s *Symbols) appendValue(data []byte, t *tokens, target operand) ([]byte, error) {
	if len(*t) > 0 && isQuoted((*t)[0]) && target.bits == 8 {
		quoted, _ := t.next("")
		text, err := s.parseText(quoted)
		return append(data, text...), err
	}
	value, err := s.parseOperand(t)
	if err != nil {
		return nil, err
	}
	number := s.valueOf(value)
	return append(data, binary.LittleEndian.AppendUint32(nil, uint32(number))[:max(target.bits/8, 1)]...), checkFit(number, target)
}

func setRegister(register scenario.Register, data []byte) (event scenario.Event, err error) {
	switch {
	case slices.Contains([]string{"CS", "IP", "SS", "SP"}, register.Name):
		return event, fmt.Errorf("%s cannot be set, since the calls in progress would be lost; step or go back to the place", register.Name)
	case len(data) > max(register.Bits()/8, 1):
		return event, fmt.Errorf("%s takes one value", register.Name)
	}
	return scenario.SetRegister(register, binary.LittleEndian.Uint16(append(data, 0))), nil
}
