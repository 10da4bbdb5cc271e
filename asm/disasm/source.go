package disasm

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"com86/internal/exe"
)

// WriteSource disassembles a whole file into NASM source that assembles back to the
// same bytes, whatever the file holds. Data, and instructions that NASM would
// encode another way, become db lines. Symbols may be nil.
func WriteSource(out io.Writer, file []byte, symbols *Map) error {
	if _, isEXE := exe.Read(file); isEXE {
		symbols = nil // the map of an .EXE counts from its module, not from the file
	}
	an := analyse(file, symbols)
	w := &sourceWriter{analysis: an, labels: map[int]string{}, taken: map[string]bool{}, out: bufio.NewWriter(out)}
	w.nameAddresses(symbols)

	w.write("        cpu 8086\n        org 0x100\n")
	end := origin + len(file)
	for address := origin; address < end && w.err == nil; {
		if label := w.labels[address]; label != "" {
			if !strings.Contains(label, ".") {
				w.write("\n")
			}
			w.write(label + ":\n")
		}
		if in := an.code[address]; in != nil {
			w.writeInstruction(in)
			address = in.end()
		} else {
			address += w.writeData(address)
		}
	}
	if len(w.unplaced) > 0 {
		w.write("\n")
	}
	for _, address := range w.unplaced {
		w.write(w.labels[address] + " equ $$+" + hex(address-origin) + "\n")
	}
	return w.out.Flush()
}

type sourceWriter struct {
	*analysis
	labels   map[int]string
	taken    map[string]bool
	unplaced []int // labelled addresses at which no line starts
	out      *bufio.Writer
	err      error // of the latest write; out keeps failing once it has failed
}

func (w *sourceWriter) write(text string) { _, w.err = w.out.WriteString(text) }

var (
	usableName = pattern(`^[A-Za-z_][\w.]{0,200}$`)
	// A name with a dot or an inner underscore is never one of NASM's own words.
	// Others are written with its $ escape if they are short or end like one.
	mayBeKeyword = pattern(`(?i)^([a-z]{1,3}|[a-z]{1,4}\d+[a-z]?|__.*|.?word|[er].[pi]l|res.|rep.*|.*struc|.*align.?|` +
		`byte|short|near|long|strict|nosplit|times|incbin|lock|wait|nobnd|xacquire|xrelease|bits|section|segment|` +
		`absolute|default|global|extern|common|static|required|float|iend)$`)
)

func (w *sourceWriter) nameAddresses(symbols *Map) {
	if symbols != nil {
		for _, symbol := range symbols.Symbols {
			w.name(symbol.Address, symbol.Name)
		}
	}
	for address := origin; address < origin+len(w.claimed); address++ {
		in := w.code[address]
		if in == nil {
			continue
		}
		if target, ok := in.target(); ok && w.inFile(target) {
			w.name(target, jumpLabel(target))
		}
		if mem, ok := in.memory(); ok && mem.Base == 0 && w.inFile(in.displacement(mem)) {
			w.name(in.displacement(mem), fmt.Sprintf("data_%04X", in.displacement(mem)))
		}
	}
	slices.Sort(w.unplaced)
}

func jumpLabel(address int) string { return fmt.Sprintf("loc_%04X", address) }

func (w *sourceWriter) labelAt(address int) string { return w.labels[address] }

// labelForNumber leaves out the labels inside a routine, whose addresses
// programs seldom take.
func (w *sourceWriter) labelForNumber(n int) string {
	label := w.labels[n]
	isLocal := label == jumpLabel(n) || strings.Contains(label, ".")
	if isLocal && w.code[n] != nil {
		return ""
	}
	return label
}

func (w *sourceWriter) name(address int, name string) {
	// NASM never shortens a label to a byte, so those that would fit stay numbers.
	if address < origin || fitsByte(address) || address > 0xFFFF ||
		w.labels[address] != "" || w.taken[name] || !usableName().MatchString(name) {
		return
	}
	w.taken[name] = true
	if mayBeKeyword().MatchString(name) {
		name = "$" + name
	}
	w.labels[address] = name
	if !w.inFile(address) || w.claimed[address-origin] && w.code[address] == nil {
		w.unplaced = append(w.unplaced, address)
	}
}

func (w *sourceWriter) writeLine(address int, text, remark string) {
	line := fmt.Sprintf("        %-39s ; %04X  %s", text, address, remark)
	w.write(strings.TrimRight(line, " ") + "\n")
}

func (w *sourceWriter) writeInstruction(in *instruction) {
	text := in.text(names{address: w.labelAt, number: w.labelForNumber})
	if in.canonical() {
		w.writeLine(in.address, text, fmt.Sprintf("%X", in.bytes))
	} else {
		w.writeLine(in.address, "db "+byteList(in.bytes), text)
	}
}

// writeData writes one line of data and returns how many bytes it holds.
func (w *sourceWriter) writeData(address int) int {
	const shortestRun, shortestText, longestText, bytesInLine = 16, 4, 60, 6
	free := func(i int) bool { // byte i may join this line
		at := address + i
		if at > 0xFFFF { // where there is neither code nor label
			return at < origin+len(w.file)
		}
		return at < origin+len(w.file) && w.code[at] == nil && w.labels[at] == ""
	}
	data := w.file[address-origin:]
	run := 1
	for free(run) && data[run] == data[0] {
		run++
	}
	if run >= shortestRun {
		w.writeLine(address, fmt.Sprintf("times %d db %s", run, byteList(data[:1])), "")
		return run
	}
	size := 1
	for size < longestText && free(size) {
		size++
	}
	data = data[:size]
	if n := textLength(data); n >= shortestText {
		w.writeLine(address, `db "`+string(data[:n])+`"`, "")
		return n
	}
	n := 1
	for n < min(size, bytesInLine) && textLength(data[n:]) < shortestText {
		n++
	}
	w.writeLine(address, "db "+byteList(data[:n]), "")
	return n
}

func byteList(bytes []byte) string {
	return "0x" + strings.ReplaceAll(fmt.Sprintf("% X", bytes), " ", ", 0x")
}
