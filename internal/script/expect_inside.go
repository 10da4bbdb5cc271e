package script

import (
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"slices"
	"strings"

	"com86/scenario"
)

// inside is a check that looks inside the machine.
func inside(c action) action {
	return func(p *player) error { return p.eventually(func(*scenario.Observation) error { return c(p) }) }
}

// inspected is a check of what only the interpreter can tell.
func inspected(c func(scenario.Inspection) error) action {
	return func(p *player) error {
		return p.now(func(*scenario.Observation) error {
			inspection, err := p.machine.Inspect()
			return cmp.Or(err, c(inspection))
		})
	}
}

func parseSteps(_ *Script, a *arguments) action {
	most := uint64(a.number("the number of steps", math.MaxInt32))
	return inspected(func(i scenario.Inspection) error {
		return unless(i.Steps <= most, fmt.Sprintf("wanted at most %d steps since the start, but there were %d", most, i.Steps))
	})
}

func parseUntweaked(*Script, *arguments) action {
	return inspected(func(i scenario.Inspection) error {
		tweak := i.Effects.Tweak()
		return unless(tweak == "", "the program has "+tweak)
	})
}

// Two sums can be checked as effects are.
const (
	DriveSum  = "drive"
	OutputSum = "output"
)

// ExpectEffect is the check that an effect, or one of the two sums, has a value.
func ExpectEffect(name, value string) Check { return Expect("effect %s %s", name, EffectText(value)) }

// EffectText is a value as a script writes it.
func EffectText(value string) string {
	if value == "" {
		return "none"
	}
	return scenario.Quote(value)
}

// SumOf is the value of [OutputSum]. Text that has been overwritten counts too.
func SumOf(printed []scenario.Char) string {
	if len(printed) == 0 {
		return ""
	}
	return fmt.Sprintf("sum %08X", crc32.ChecksumIEEE([]byte(AllOutput(printed)+GoldenOutput(printed))))
}

func parseEffect(_ *Script, a *arguments) action {
	names := slices.Concat(scenario.EffectNames[:], []string{DriveSum, OutputSum})
	index, want := a.choice(names...), ""
	if !a.keyword("none") {
		want = a.text()
	}
	return func(p *player) error {
		return inspected(func(i scenario.Inspection) error {
			var printed []scenario.Char
			var err error
			if names[index] == OutputSum {
				printed, err = p.machine.Output().Since(0)
			}
			found := append(i.Effects[:], i.Drive, SumOf(printed))[index]
			return cmp.Or(err, unless(found == want, fmt.Sprintf("for the effect %s: wanted %s, found %s", names[index], EffectText(want), EffectText(found))))
		})(p)
	}
}

func parseRegister(_ *Script, a *arguments) action {
	name := strings.ToUpper(a.next("the register's name").text)
	register, _ := scenario.FindRegister(name)
	bits := register.Bits()
	if bits < 8 {
		a.fail(fmt.Errorf("%.40q is not a register, such as AX, DL, SI, DS, IP or FLAGS", name))
	}
	digits := bits / 4
	want := a.parseHex(a.next("the value").text, fmt.Sprintf("a value of up to %d hexadecimal digits", digits), bits)
	return inside(func(p *player) error {
		registers, err := p.machine.Registers()
		if err != nil {
			return err
		}
		value := register.In(registers)
		return unless(value == want, fmt.Sprintf("wanted %s=%0*X, found %0*X", name, digits, want, digits, value))
	})
}

// address finds a place in memory when a line is played.
type address func(*player) (segment, offset uint16, err error)

// parseAddress reads result, table+2, 0x0200, B800:0000 or DS:0200.
func parseAddress(a *arguments) address {
	text := a.next("a symbol or an address").text
	if segment, offset, far := strings.Cut(text, ":"); far {
		return parseFarAddress(a, segment, offset)
	}
	if text != "" && text[0] >= '0' && text[0] <= '9' {
		lower := strings.ToLower(text)
		if !strings.HasPrefix(lower, "0x") && !strings.HasSuffix(lower, "h") {
			a.fail(fmt.Errorf("%.40q may be decimal or hexadecimal; write an address as 0x0200, DS:0200 or B800:0000", text))
		}
		offset := a.parseHex(text, "an offset, such as 0x0200", 16)
		return func(p *player) (uint16, uint16, error) {
			return p.machine.BaseSegment(), offset, nil
		}
	}
	symbol, after, displaced := strings.Cut(text, "+")
	displacement := 0
	if displaced {
		displacement = a.parseNumber(after, "what is added to a symbol", math.MaxUint16)
	}
	return symbolAddress(symbol, displacement)
}

func parseFarAddress(a *arguments, segmentText, offsetText string) address {
	offset := a.parseHex(offsetText, "an offset in hexadecimal", 16)
	name := strings.ToUpper(segmentText)
	if !slices.Contains([]string{"CS", "DS", "ES", "SS"}, name) {
		segment := a.parseHex(segmentText, "a segment register, or a segment in hexadecimal", 16)
		return func(*player) (uint16, uint16, error) { return segment, offset, nil }
	}
	register, _ := scenario.FindRegister(name)
	return func(p *player) (uint16, uint16, error) {
		registers, err := p.machine.Registers()
		return register.In(registers), offset, err
	}
}

func symbolAddress(symbol string, displacement int) address {
	const paragraph = 16
	return func(p *player) (uint16, uint16, error) {
		at, found := p.Address(symbol)
		if !found {
			return 0, 0, fmt.Errorf("the program has no symbol %.40q; symbols come from its .ASM source, or from a .MAP file beside it", symbol)
		}
		at += displacement
		segment := p.machine.BaseSegment()
		if at > math.MaxUint16 {
			segment += uint16(at / paragraph)
			at %= paragraph
		}
		return segment, uint16(at), nil
	}
}

func parseMemory(_ *Script, a *arguments) action {
	const segmentSize = 1 << 16
	locate := parseAddress(a)
	var want []byte
	for a.err == nil && (len(want) == 0 || a.more()) {
		if a.more() && a.words[0].quoted {
			want = append(want, a.encode(a.text())...)
		} else {
			want = append(want, a.hexByte())
		}
	}
	if len(want) > segmentSize {
		a.fail(errors.New("the bytes are more than a segment holds"))
	}
	return inside(func(p *player) error {
		segment, offset, err := locate(p)
		if err != nil {
			return err
		}
		found := make([]byte, len(want))
		if err := p.machine.ReadMemory(segment, offset, found); err != nil {
			return err
		}
		from, wanted, got := differingBytes(want, found)
		return unless(slices.Equal(want, found), fmt.Sprintf("at %04X:%04X\nwanted %s\nfound  %s", segment, offset+uint16(from), wanted, got))
	})
}

// differingBytes writes out the row of sixteen bytes in which two slices first differ.
func differingBytes(want, found []byte) (from int, wanted, got string) {
	const row = 16
	same := 0
	for same < len(want) && same < len(found) && want[same] == found[same] {
		same++
	}
	from = same - same%row
	hex := func(data []byte) string { return fmt.Sprintf("% X", data[from:min(from+row, len(data))]) }
	return from, hex(want), hex(found)
}
