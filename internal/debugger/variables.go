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
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, variable := range s.symbols.Variables() {
		directive, value := s.declare(variable)
		_, _ = fmt.Fprintf(columns, "%s\t%s %s\n", variable.Name, directive, value) // into memory
	}
	_ = columns.Flush() // into memory
	return text.String()
}

// declare writes a variable's present value as a source would declare it. A number with its top bit set is given both ways.
func (s *Symbols) declare(variable disasm.Region) (directive, value string) {
	const mostItems, longestRead = 64, 0xFFF0
	unit := variable.Unit
	if directive = map[int]string{2: "dw", 4: "dd", 8: "dq"}[unit]; directive == "" || variable.Size%unit != 0 {
		directive, unit = "db", 1
	}
	data := s.Read(cpu.Span{Address: addressOf(s.linear(variable.Address)), Size: min(variable.Size, longestRead)})
	var items []string
	isText, size := unit == 1 && looksLikeText(data), len(data)
	for len(data) > 0 && len(items) < mostItems {
		item, length := firstItem(data, unit, isText)
		items, data = append(items, item), data[length:]
	}
	if rest := len(data) + variable.Size - size; rest > 0 {
		items = append(items, fmt.Sprintf("and %d more", rest/unit))
	}
	return directive, strings.Join(items, ", ")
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
