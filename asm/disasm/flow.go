package disasm

import (
	"bytes"
	"maps"
	"slices"

	"com86/internal/exe"

	"golang.org/x/arch/x86/x86asm"
)

// origin is the offset at which DOS loads a .COM.
const origin = 0x100

const paragraph, dosTerminate = exe.Paragraph, 0x4C

// Origin is the address that a [Map] gives to a file's first byte. For an .EXE it is negative.
func Origin(file []byte) int {
	if header, isEXE := exe.Read(file); isEXE {
		return -header.ModuleStart()
	}
	return origin
}

// CodeOffsets lists, in order, where in a file the instructions start that can
// be found by following its jumps and calls.
func CodeOffsets(file []byte) []int {
	offsets := slices.Sorted(maps.Keys(analyse(file, nil).code))
	for i := range offsets {
		offsets[i] -= origin
	}
	return offsets
}

// analysis tells a file's code from its data.
type analysis struct {
	file    []byte
	code    map[int]*instruction // by address
	claimed []bool               // by position in the file: part of an instruction
}

// newAnalysis knows no code yet. It will look only at what fits in one segment.
func newAnalysis(file []byte) *analysis {
	return &analysis{file: file, code: map[int]*instruction{}, claimed: make([]bool, min(len(file), 0x10000-origin))}
}

func analyse(file []byte, symbols *Map) *analysis {
	an := newAnalysis(file)
	if symbols != nil && len(symbols.Lines) > 0 {
		an.takeFromMap(symbols)
	} else {
		an.follow(entryPoint(file))
		an.guessUnreached()
	}
	return an
}

func entryPoint(file []byte) int {
	if header, isEXE := exe.Read(file); isEXE {
		return origin + header.ModuleStart() + header.Entry()
	}
	return origin
}

func (an *analysis) inFile(address int) bool {
	return address >= origin && address < origin+len(an.claimed)
}

// decodeFree decodes at an address if that overlaps no earlier instruction.
func (an *analysis) decodeFree(address int) *instruction {
	start := address - origin
	if start < 0 {
		return nil
	}
	end := start
	for end < len(an.claimed) && end < start+longestInstruction && !an.claimed[end] {
		end++
	}
	if end == start {
		return nil
	}
	if in := decode(an.file[start:end], address); len(in.body) > 0 {
		return in
	}
	return nil
}

func (an *analysis) claim(in *instruction) {
	an.code[in.address] = in
	for i := range in.bytes {
		an.claimed[in.address-origin+i] = true
	}
}

func (an *analysis) takeFromMap(symbols *Map) {
	for _, line := range symbols.Lines {
		if line.Kind != Code {
			continue
		}
		for at := line.Address; at < line.Address+line.Size; {
			in := an.decodeFree(at)
			if in == nil {
				break
			}
			an.claim(in)
			at = in.end()
		}
	}
}

// follow claims whatever direct jumps and calls can reach from an address.
func (an *analysis) follow(entry int) {
	for pending := []int{entry}; len(pending) > 0; pending = pending[1:] {
		exits := false // AH holds DOS's terminate function
		for in := an.decodeFree(pending[0]); in != nil; in = an.decodeFree(in.end()) {
			an.claim(in)
			if target, ok := in.target(); ok {
				pending = append(pending, target)
			}
			if in.endsFlow() || exits && in.Op == x86asm.INT && in.Args[0] == x86asm.Imm(0x21) {
				break
			}
			switch in.Args[0] {
			case x86asm.AH, x86asm.AX:
				lastByte := in.body[len(in.body)-1] // is what goes to AH
				exits = in.loadsNumber() && lastByte == dosTerminate
			}
		}
	}
}

// guessUnreached finds the code that only indirect jumps and interrupts reach:
// it starts where other code stops, and looks like a routine.
func (an *analysis) guessUnreached() {
	for i := 1; i < len(an.claimed); i++ {
		if an.claimed[i-1] && !an.claimed[i] && an.looksLikeRoutine(origin+i) {
			an.follow(origin + i)
		}
	}
}

func (an *analysis) looksLikeRoutine(address int) bool {
	const surelyText = 8
	rest := an.file[address-origin:]
	if len(rest) >= surelyText && textLength(rest[:surelyText]) == surelyText {
		return false
	}
	for in := an.decodeFree(address); in != nil && in.canonical(); in = an.decodeFree(in.end()) {
		if in.endsFlow() || in.Op == x86asm.INT {
			return true
		}
		if bytes.Equal(in.bytes, []byte{0, 0}) {
			break
		}
	}
	return false
}

// textLength counts the leading bytes that can stand between double quotes.
func textLength(data []byte) int {
	for i, b := range data {
		if b < ' ' || b > '~' || b == '"' {
			return i
		}
	}
	return len(data)
}
