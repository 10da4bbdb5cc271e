package debugger

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"com86/asm/disasm"
	"com86/emu"
	"com86/emu/cpu"
	"com86/internal/run"
	"com86/scenario"
)

// State is the registers, the flags and the variables of a program as they are now, in lines of text.
func State(machine *emu.Machine, program run.Program) string {
	s := newSymbols(machine, program)
	now := s.Registers()
	var registers, flags []string
	for _, r := range scenario.WordRegisters {
		if !r.IsFlags() {
			registers = append(registers, r.Text(r.In(now)))
		}
	}
	for _, flag := range scenario.Flags {
		flags = append(flags, flag.Text(flag.In(now)))
	}
	var text strings.Builder
	text.WriteString(strings.Join(registers, " ") + "\n" + strings.Join(flags, " ") + "\n")
	return text.String() + s.VariablesText()
}

// VariablesText has a line for each variable, as a source would declare it with its present value.
func (s *Symbols) VariablesText() string {
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, variable := range s.Variables() {
		var items []string
		for _, item := range variable.Items {
			items = append(items, item.Text)
		}
		if variable.More > 0 {
			items = append(items, fmt.Sprintf("and %d more", variable.More))
		}
		_, _ = fmt.Fprintf(columns, "%s\t%s %s\n", variable.Name, variable.Directive, strings.Join(items, ", ")) // into memory
	}
	_ = columns.Flush() // into memory
	return text.String()
}

// Variable is one of the source's, with its present value.
type Variable struct {
	Name string
	// Directive is db, dw, dd or dq, and Unit the size of such an element.
	Directive string
	Unit      int
	Items     []Item
	// More counts the elements past those.
	More int
}

// Item is a number, a string or a DUP. A number with its top bit set is given both ways.
type Item struct {
	Text  string
	Bytes cpu.Span
}

// Variables lists them by address.
func (s *Symbols) Variables() (variables []Variable) {
	for _, region := range s.symbols.Variables() {
		variables = append(variables, s.declare(region))
	}
	return variables
}

func (s *Symbols) declare(region disasm.Region) Variable {
	const mostItems, longestRead = 64, 0xFFF0
	v := Variable{Name: region.Name, Unit: region.Unit}
	if v.Directive = map[int]string{2: "dw", 4: "dd", 8: "dq"}[v.Unit]; v.Directive == "" || region.Size%v.Unit != 0 {
		v.Directive, v.Unit = "db", 1
	}
	start := addressOf(s.linear(region.Address))
	data := s.Read(cpu.Span{Address: start, Size: min(region.Size, longestRead)})
	isText, offset := v.Unit == 1 && looksLikeText(data), 0
	for offset < len(data) && len(v.Items) < mostItems {
		text, length := firstItem(data[offset:], v.Unit, isText)
		v.Items = append(v.Items, Item{text, cpu.Span{Address: start.Plus(offset), Size: length}})
		offset += length
	}
	v.More = (region.Size - offset) / v.Unit
	return v
}

func isPrintable(char byte) bool { return char >= ' ' && char <= '~' }

// looksLikeText wants a word or a final $, since small numbers are printable too.
func looksLikeText(data []byte) bool {
	const shortestWord = 3
	letters := 0
	for _, char := range data {
		if letters++; char < 'a' || char > 'z' {
			letters = 0
		}
		if letters == shortestWord {
			return true
		}
	}
	return len(data) > 1 && data[len(data)-1] == '$'
}

// firstItem is a string, a DUP or a number, and how many bytes it stands for.
func firstItem(data []byte, unit int, isText bool) (item string, length int) {
	const shortestDUP, longestString = 5, 200
	for length < len(data) && slices.Equal(data[length:length+unit], data[:unit]) {
		length += unit
	}
	var padded [8]byte
	copy(padded[:], data[:unit])
	n, spare := binary.LittleEndian.Uint64(padded[:]), 64-8*unit
	item = fmt.Sprint(n)
	if signed := int64(n<<spare) >> spare; signed < 0 {
		item += fmt.Sprintf(" (%d)", signed)
	}
	switch {
	case length >= shortestDUP*unit:
		return fmt.Sprintf("%d dup(%s)", length/unit, item), length
	case isText && isPrintable(data[0]):
		for length = 1; length < min(len(data), longestString) && isPrintable(data[length]); {
			length++
		}
		return scenario.Quote(string(data[:length])), length
	}
	return item, unit
}

// Readings gives up to eight bytes as a number, in each way that it might be meant.
func Readings(bytes []byte) (hexadecimal, others string) {
	var padded [8]byte
	copy(padded[:], bytes)
	unsigned := binary.LittleEndian.Uint64(padded[:])
	others = fmt.Sprint(unsigned)
	if signed := signExtend(int64(unsigned), 8*len(bytes)); signed < 0 {
		others += fmt.Sprint(", ", signed)
	}
	if len(bytes) == 1 && isPrintable(bytes[0]) {
		others += fmt.Sprintf(", '%c'", bytes[0])
	}
	return fmt.Sprintf("%0*X", 2*len(bytes), unsigned), others
}
