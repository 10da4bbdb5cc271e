package disasm

import (
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"sort"
	"strconv"
	"strings"
)

// Kind says what a part of a program is.
type Kind string

// The kinds of a [Region]. Maps from other tools leave the kind unknown.
const (
	Unknown  Kind = ""
	Code     Kind = "code"
	Data     Kind = "data"
	Padding  Kind = "pad"
	Variable Kind = "var"
)

// Region is a symbol, or the bytes that one line of Go emitted.
type Region struct {
	// Address counts from the segment at which the program starts: the PSP of
	// a .COM, the load segment of an .EXE.
	Address int
	Size    int
	// Unit is the size of the elements with which a source has declared a variable, or else 0.
	Unit int
	// Signed is for a variable, and Far for a procedure, that a source has declared so.
	Signed, Far bool
	Kind        Kind
	Name        string // the symbol, or the source's file and line
	Text        string // of the source's line, if the map was made from a listing
}

// IsData reports whether the region is known to hold no code.
func (r Region) IsData() bool { return r.Kind == Data || r.Kind == Variable }

// Map is the content of a .MAP file. A nil *Map knows nothing.
type Map struct {
	Symbols []Region // by address
	Lines   []Region // by address
	Layout

	module    []byte // of an .EXE whose layout is inferred
	imageSize int    // negative if the map does not say
	imageCRC  uint32
	nasm      nasmLayout
	linker    linkerLayout
}

// NewMap makes the map of an image from what an assembler's listing tells. It sorts the slices.
func NewMap(image []byte, symbols, lines []Region) *Map {
	return (&Map{Symbols: symbols, Lines: lines, imageSize: len(image), imageCRC: crc32.ChecksumIEEE(image)}).sorted()
}

func (m *Map) sorted() *Map {
	byAddress := func(a, b Region) int { return a.Address - b.Address }
	slices.SortStableFunc(m.Symbols, byAddress)
	slices.SortStableFunc(m.Lines, byAddress)
	return m
}

const mapHeader = "com86 map "

// ParseMap reads a map written by com86, by NASM's [map] directive, or by a DOS
// linker such as LINK or TLINK. Those of other tools may have no symbols. Its lines end in LF.
func ParseMap(text string) (*Map, error) {
	m := &Map{imageSize: -1}
	parse := m.parseForeign
	if strings.HasPrefix(text, mapHeader) {
		parse = m.parseOwn
	}
	if err := parse(text); err != nil {
		return nil, err
	}
	return m.sorted(), nil
}

func (m *Map) parseOwn(text string) error {
	header, records, _ := strings.Cut(text, "\n")
	version := strings.TrimSpace(strings.TrimPrefix(header, mapHeader))
	if version != "1" && version != "2" { // 1 is 2 without types
		return fmt.Errorf("line 1: map format %q needs a newer com86", version)
	}
	number := 1
	for line := range strings.Lines(records) {
		number++
		if err := m.parseRecord(strings.Fields(line)); err != nil {
			return fmt.Errorf("line %d: %w", number, err)
		}
	}
	return nil
}

var units = map[string]int{"db": 1, "dw": 2}

func (m *Map) parseRecord(fields []string) error {
	switch {
	case len(fields) == 0 || strings.HasPrefix(fields[0], ";"):
		return nil
	case fields[0] == "image" && len(fields) == 3:
		size, sizeErr := strconv.ParseUint(fields[1], 10, 20)
		crc, crcErr := strconv.ParseUint(fields[2], 16, 32)
		m.imageSize, m.imageCRC = int(size), uint32(crc)
		return errors.Join(sizeErr, crcErr)
	case (fields[0] == "symbol" || fields[0] == "line") && len(fields) >= 5:
		address, addressErr := strconv.ParseUint(fields[1], 16, 20)
		size, sizeErr := strconv.ParseUint(fields[2], 10, 17)
		r := Region{Address: int(address), Size: int(size), Kind: Kind(fields[3]), Name: strings.Join(fields[4:], " ")}
		if !slices.Contains([]Kind{Code, Data, Padding, Variable}, r.Kind) {
			return fmt.Errorf("unknown kind %q", r.Kind)
		}
		if strings.ContainsFunc(r.Name, func(c rune) bool { return !strconv.IsPrint(c) }) {
			return fmt.Errorf("control character in %q", r.Name)
		}
		if fields[0] == "symbol" {
			if len(fields) == 6 && units[fields[5]] > 0 {
				r.Name, r.Unit = fields[4], units[fields[5]]
			}
			m.Symbols = append(m.Symbols, r)
		} else {
			m.Lines = append(m.Lines, r)
		}
		return errors.Join(addressErr, sizeErr)
	}
	return fmt.Errorf("cannot read a record that starts with %q", fields[0])
}

// Symbol is the nearest at or before an address, unless it is known to end before that.
func (m *Map) Symbol(address int) (symbol Region, found bool) {
	if m == nil {
		return Region{}, false
	}
	symbol, found = lastAtOrBefore(m.Symbols, address)
	offset := address - symbol.Address
	return symbol, found && (symbol.Kind == Unknown || offset == 0 || offset < symbol.Size)
}

// Label names an address by its [Map.Symbol], as "name" or "name+3". It is empty if there is none.
func (m *Map) Label(address int) string {
	switch symbol, found := m.Symbol(address); {
	case !found:
		return ""
	case address == symbol.Address:
		return symbol.Name
	default:
		return fmt.Sprintf("%s+%d", symbol.Name, address-symbol.Address)
	}
}

// Find finds a symbol by its name or, since most assemblers ignore letter case, by the only one that differs just in that.
// Where several procedures have a label of one name, it is that of the one in which the program starts.
func (m *Map) Find(name string) (symbol Region, found bool) {
	if m == nil {
		return symbol, false
	}
	alike := 0
	for _, each := range m.Symbols {
		switch isExact := each.Name == name; {
		case !strings.EqualFold(each.Name, name) || symbol.Name == name && !isExact:
		case each.Name != symbol.Name:
			symbol, alike = each, alike+1
		case symbol.Address < m.Start:
			symbol = each
		}
	}
	return symbol, alike == 1 || alike > 0 && symbol.Name == name
}

// Address is that of what [Map.Find] finds.
func (m *Map) Address(name string) (address int, found bool) {
	symbol, found := m.Find(name)
	return symbol.Address, found
}

// Line finds the line of Go that emitted the byte at an address.
func (m *Map) Line(address int) (line Region, found bool) {
	if m == nil {
		return Region{}, false
	}
	if line, ok := lastAtOrBefore(m.Lines, address); ok && address < line.Address+line.Size {
		return line, true
	}
	return Region{}, false
}

func lastAtOrBefore(regions []Region, address int) (Region, bool) {
	i := sort.Search(len(regions), func(i int) bool { return regions[i].Address > address })
	if i == 0 {
		return Region{}, false
	}
	return regions[i-1], true
}

// Place names an address by its source line, or else by its label or its number.
func (m *Map) Place(address int) string {
	line, _ := m.Line(address)
	return cmp.Or(line.Name, m.Label(address), fmt.Sprintf("offset %04X", address))
}
