package asm

import (
	"fmt"
	"hash/crc32"
	"strings"
)

// Program is an assembled program.
type Program struct {
	// Image is the content of the .COM file.
	Image []byte
	items []*item
}

// Address is the offset of a label or a variable. A local label is named
// "procedure.label".
func (p *Program) Address(name string) (offset uint16, found bool) {
	for _, it := range p.items {
		if it.symbol != nil && it.symbol.name == name {
			return uint16(it.Address), true
		}
	}
	return 0, false
}

// Map is the text of the .MAP file: every symbol with its size and type, and the Go
// line behind every byte. docs/assembler.md gives the format.
func (p *Program) Map() string {
	var symbols, lines strings.Builder
	for i, it := range p.items {
		if it.symbol != nil {
			size, first := p.extent(i)
			fmt.Fprintf(&symbols, "symbol %04X %5d %-4s %s%s\n", it.Address, size, first.kind.inMap(), it.symbol.name, first.typeInMap())
		}
		if len(it.bytes) > 0 {
			fmt.Fprintf(&lines, "line   %04X %5d %-4s %v\n", it.Address, it.Size, it.kind.inMap(), it.source)
		}
	}
	return fmt.Sprintf("com86 map 2\nimage %d %08X\n\n;      addr  size kind\n%s\n%s",
		len(p.Image), crc32.ChecksumIEEE(p.Image), &symbols, &lines)
}

// extent measures from the symbol of an item to the next that is not local to it. It also
// gives the first item there that takes room, or else the label itself.
func (p *Program) extent(index int) (size int, first *item) {
	start := p.items[index]
	if first = start; start.kind == variableItem {
		return start.Size, first
	}
	for _, it := range p.items[index+1:] {
		if it.symbol != nil && (start.symbol.local || !it.symbol.local) {
			break
		}
		if size == 0 && it.Size > 0 {
			first = it
		}
		size += it.Size
	}
	if next := index + 1; size == 0 && next < len(p.items) && p.items[next].kind == labelItem { // a second name for one place
		_, first = p.extent(next)
	}
	return size, first
}

// typeInMap is the last field of a symbol that names data, with its space.
func (it *item) typeInMap() string {
	switch {
	case it.ofWords:
		return " dw"
	case it.kind == dataItem || it.kind == variableItem:
		return " db"
	}
	return ""
}

func (k itemKind) inMap() string {
	switch k {
	case dataItem:
		return "data"
	case variableItem:
		return "var"
	case alignItem:
		return "pad"
	}
	return "code"
}

// Listing is the text of the .LST file: address, bytes, instruction, comment
// and Go line.
func (p *Program) Listing() string {
	const bytesInRow = 6
	var out strings.Builder
	row := func(address int, bytes []byte, text, source string) {
		line := fmt.Sprintf("%04X  %-12X  %-71s %s", address, bytes, text, source)
		out.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	for i, it := range p.items {
		if p.startsParagraph(i) {
			out.WriteByte('\n')
		}
		for _, line := range it.lines() {
			bytes := it.bytes[line.from:line.to]
			if it.kind == commentItem {
				fmt.Fprintf(&out, "%20s%s\n", "", line.text)
				continue
			}
			row(it.Address+line.from, bytes[:min(len(bytes), bytesInRow)], line.text, it.source.String())
			for at := bytesInRow; at < len(bytes) && it.mnemonic != "times"; at += bytesInRow {
				row(it.Address+line.from+at, bytes[at:min(len(bytes), at+bytesInRow)], "", "")
			}
		}
	}
	return out.String()
}

// NASM is the text of the .ASM file, which `nasm -fbin` turns into the same image.
func (p *Program) NASM() string {
	var out strings.Builder
	out.WriteString("; Assemble with: nasm -fbin\n" + indent + "cpu 8086\n" + indent + "org 0x100\n\n")
	for i, it := range p.items {
		if p.startsParagraph(i) {
			out.WriteByte('\n')
		}
		if it.kind == variableItem && (i == 0 || p.items[i-1].kind != variableItem) {
			out.WriteString(indent + "absolute $\n")
		}
		for _, line := range it.lines() {
			out.WriteString(line.text + "\n")
		}
	}
	return out.String()
}

// startsParagraph puts a blank line before each procedure with its comments,
// and before the variables.
func (p *Program) startsParagraph(index int) bool {
	if index == 0 {
		return false
	}
	previous, it := p.items[index-1], p.items[index]
	if it.kind == variableItem {
		return previous.kind != variableItem
	}
	outerComment := it.kind == commentItem && it.scope == ""
	globalLabel := it.kind == labelItem && !it.symbol.local
	return (outerComment || globalLabel) && previous.kind != commentItem
}
