package script

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"com86/scenario"
)

// values are the data of a line that sets or checks memory.
type values struct {
	bytes []byte
	// unit is the size of a number in decimal, and 0 for bytes in hexadecimal.
	unit     int
	isSigned bool
}

func parseValues(a *arguments, unit int) values {
	const segmentSize = 1 << 16
	v := values{unit: unit}
	for a.err == nil && (len(v.bytes) == 0 || a.more()) {
		switch {
		case unit < 2 && a.more() && a.words[0].quoted:
			v.bytes = append(v.bytes, a.encode(a.text())...)
		case unit == 0:
			v.bytes = append(v.bytes, a.hexByte())
		default:
			n := a.decimal(8 * unit)
			v.bytes, v.isSigned = append(v.bytes, []byte{byte(n), byte(n >> 8)}[:unit]...), v.isSigned || n < 0
		}
	}
	if len(v.bytes) > segmentSize {
		a.fail(errors.New("the bytes are more than a segment holds"))
	}
	return v
}

// decimal takes a number that fits some bits, with or without a sign.
func (a *arguments) decimal(bits int) int {
	text, lowest, highest := a.next("a number").text, -1<<(bits-1), 1<<bits-1
	digits, base := text, 10
	if hex, ok := strings.CutPrefix(strings.ToLower(text), "0x"); ok {
		digits, base = hex, 16
	}
	n, err := strconv.ParseInt(digits, base, 32)
	if err != nil || int(n) < lowest || int(n) > highest {
		a.fail(fmt.Errorf("%.40q is not a number from %d to %d; write decimal, or 0x before hexadecimal, with spaces and no commas between", text, lowest, highest))
	}
	return int(n)
}

// compare shows the row of sixteen in which other bytes first differ, in the notation of the values.
func (v values) compare(found []byte) (from int, wanted, got string) {
	row, same := 16*max(v.unit, 1), 0
	for same < min(len(v.bytes), len(found)) && v.bytes[same] == found[same] {
		same++
	}
	from = same - same%row
	return from, v.text(v.bytes[from:min(from+row, len(v.bytes))]), v.text(found[from:min(from+row, len(found))])
}

func (v values) text(data []byte) string {
	if v.unit == 0 {
		return fmt.Sprintf("% X", data)
	}
	var numbers []string
	for bytes := range slices.Chunk(data, v.unit) {
		n := int(bytes[0]) | int(bytes[v.unit-1])<<(8*(v.unit-1))
		if v.isSigned && bytes[v.unit-1] > math.MaxInt8 {
			n -= 1 << (8 * v.unit)
		}
		numbers = append(numbers, strconv.Itoa(n))
	}
	return strings.Join(numbers, " ")
}

// value finds what goes into a register, or onto the stack.
type value func(*player) (uint16, error)

// parseValue reads hexadecimal, `offset NAME` or `segment NAME`.
func parseValue(a *arguments, bits int) value {
	isOffset := bits == 16 && a.keyword("offset")
	if !isOffset && (bits < 16 || !a.keyword("segment")) {
		what := fmt.Sprintf("a value of up to %d hexadecimal digits", bits/4)
		if bits == 1 {
			what = "0 or 1"
		}
		n := a.parseHex(a.next("the value").text, what, bits)
		return func(*player) (uint16, error) { return n, nil }
	}
	at := parseAddress(a)
	return func(p *player) (uint16, error) {
		l, err := p.locate(at)
		if isOffset {
			return l.offset, err
		}
		return l.segment, err
	}
}

func (a *arguments) register() scenario.Register {
	name := a.next("the register's name").text
	register, _ := scenario.FindRegister(name)
	if register.Bits() < 8 {
		a.fail(fmt.Errorf("%.40q is not a register, such as AX, DL, SI, DS, IP or FLAGS", strings.ToUpper(name)))
	}
	return register
}

func (a *arguments) flag() scenario.Register {
	name := a.next("the flag's name").text
	flag, _ := scenario.FindRegister(name)
	if flag.Bits() != 1 {
		a.fail(fmt.Errorf("%.40q is not a flag: CF, ZF, SF, OF, PF, AF, DF, IF or TF", name))
	}
	return flag
}
