package script

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"com86/asm/disasm"
	"com86/internal/display"
	"com86/scenario"
)

// address is a place in memory as a script writes it: result, table+2, 0x0200, B800:0000 or DS:0200.
type address struct {
	// symbol is empty for a number. With a symbol, offset is what is added to it.
	symbol string
	offset uint16
	// segment finds the segment of a number.
	segment func(*player) (uint16, error)
}

func parseAddress(a *arguments) address {
	text := a.next("a symbol or an address").text
	if segment, offset, far := strings.Cut(text, ":"); far {
		return address{offset: a.parseHex(offset, "an offset in hexadecimal", 16), segment: parseSegment(a, segment)}
	}
	if text != "" && text[0] >= '0' && text[0] <= '9' {
		lower := strings.ToLower(text)
		if !strings.HasPrefix(lower, "0x") && !strings.HasSuffix(lower, "h") {
			a.fail(fmt.Errorf("%.40q may be decimal or hexadecimal; write an address as 0x0200, DS:0200 or B800:0000", text))
		}
		base := func(p *player) (uint16, error) { return p.machine.BaseSegment(), nil }
		return address{offset: a.parseHex(text, "an offset, such as 0x0200", 16), segment: base}
	}
	symbol, after, displaced := strings.Cut(text, "+")
	a.labels = append(a.labels, symbol)
	if displaced {
		return address{symbol: symbol, offset: uint16(a.parseNumber(after, "what is added to a symbol", math.MaxUint16))}
	}
	return address{symbol: symbol}
}

func parseSegment(a *arguments, text string) func(*player) (uint16, error) {
	if !slices.Contains([]string{"CS", "DS", "ES", "SS"}, strings.ToUpper(text)) {
		segment := a.parseHex(text, "a segment register, or a segment in hexadecimal", 16)
		return func(*player) (uint16, error) { return segment, nil }
	}
	register, _ := scenario.FindRegister(text)
	return func(p *player) (uint16, error) {
		registers, err := p.machine.Registers()
		return register.In(registers), err
	}
}

// location is an address in a machine. Its symbol is the zero value for a number.
type location struct {
	segment, offset uint16
	symbol          disasm.Region
}

func (p *player) locate(at address) (location, error) {
	if at.segment != nil {
		segment, err := at.segment(p)
		return location{segment: segment, offset: at.offset}, err
	}
	symbol, found := p.Symbols.Find(at.symbol)
	if !found {
		return location{}, p.missing(at.symbol)
	}
	paragraph, offset := p.Symbols.Split(symbol.Address)
	return location{p.machine.BaseSegment() + uint16(paragraph), offset + at.offset, symbol}, nil
}

func (p *player) missing(name string) error {
	const most = 20
	var variables, others []string
	for _, symbol := range cmp.Or(p.Symbols, new(disasm.Map)).Symbols {
		if p.Symbols.NamesData(symbol) {
			variables = append(variables, symbol.Name)
		} else {
			others = append(others, symbol.Name)
		}
	}
	problem := fmt.Sprintf("the program has no label %.40q", name)
	if len(variables)+len(others) == 0 {
		return fmt.Errorf("%s, nor any other; labels come from its .ASM source, or from a .MAP file beside it", problem)
	}
	if len(variables) > 0 {
		problem += "\nits variables are " + display.List(variables, most)
	}
	if len(others) > 0 {
		problem += "\nits code has " + display.List(others, most)
	}
	return errors.New(problem)
}
