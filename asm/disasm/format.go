package disasm

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/arch/x86/x86asm"
)

// namer gives the label at an address, or nothing.
type namer func(address int) string

func (name namer) orNumber(address int) string {
	if label := name(address); label != "" {
		return label
	}
	return hex(address)
}

var (
	renamed     = map[x86asm.Op]string{x86asm.LRET: "retf", x86asm.LJMP: "jmp", x86asm.LCALL: "call", x86asm.FWAIT: "wait"}
	memorySizes = map[int]string{1: "byte ", 2: "word ", 4: "dword ", 8: "qword ", 10: "tword "}
)

func (in *instruction) text(name namer) string {
	if in.fallback != "" {
		return in.fallback
	}
	var words []string
	var segment string
	_, hasMemory := in.memory()
	for _, prefix := range in.prefixes {
		switch {
		case isSegmentPrefix(prefix) && hasMemory:
			segment = prefixNames[prefix] + ":"
		case prefix == 0xF3 && in.body[0]&0xF6 == 0xA6: // CMPS and SCAS
			words = append(words, "repe")
		default:
			words = append(words, prefixNames[prefix])
		}
	}
	mnemonic, ok := renamed[in.Op]
	if !ok {
		mnemonic = strings.ToLower(in.Op.String())
	}
	var operands []string
	for _, arg := range in.Args {
		if arg != nil && !in.isStringOrXlat() {
			operands = append(operands, in.operandText(arg, segment, name))
		}
	}
	switch in.body[0] {
	case 0xCC:
		mnemonic, operands = "int3", nil
	case 0x9A, 0xEA:
		operands = []string{strings.Join(operands, ":")}
	case 0x86, 0x87: // NASM puts the first operand in the reg field
		slices.Reverse(operands)
	}
	words = append(words, mnemonic, strings.Join(operands, ", "))
	return strings.TrimSpace(strings.Join(words, " "))
}

func (in *instruction) operandText(arg x86asm.Arg, segment string, name namer) string {
	switch arg := arg.(type) {
	case x86asm.Rel:
		target, _ := in.target()
		text := name.orNumber(target)
		if target < 0 || target > 0xFFFF {
			text = fmt.Sprintf("$%+d", target-in.address)
		}
		switch opcode := in.body[0]; {
		case opcode == 0xEB || opcode&0xF0 == 0x70:
			return "short " + text
		case opcode == 0xE9:
			return "near " + text
		}
		return text
	case x86asm.Imm:
		return in.immediateText(int(arg), name)
	case x86asm.Mem:
		return in.memorySize() + "[" + segment + addressText(arg, in.displacement(arg), name) + "]"
	}
	return strings.ToLower(arg.String())
}

// immediateText ignores x86asm's signs, which vary from opcode to opcode.
func (in *instruction) immediateText(n int, name namer) string {
	_, isByteRegister := byteRegister(in.Args[0])
	switch opcode := in.body[0]; {
	case opcode == 0x83 || opcode == 0x6A || opcode == 0x6B:
		return hex(int(int8(n)))
	case isByteRegister || in.MemBytes == 1 || opcode == 0xCD || opcode&0xFE == 0xD4 || opcode&0xFC == 0xE4:
		return hex(int(uint8(n)))
	case in.DataSize == 32:
		return hex(int(uint32(n)))
	case opcode&0xF8 == 0xB8:
		return name.orNumber(int(uint16(n)))
	}
	return hex(int(uint16(n)))
}

func byteRegister(arg x86asm.Arg) (x86asm.Reg, bool) {
	r, ok := arg.(x86asm.Reg)
	return r, ok && r >= x86asm.AL && r <= x86asm.BH
}

func (in *instruction) memorySize() string {
	_, registerFirst := in.Args[0].(x86asm.Reg)
	_, registerSecond := in.Args[1].(x86asm.Reg)
	switch {
	case in.Op == x86asm.LJMP || in.Op == x86asm.LCALL:
		return "far "
	case registerFirst || registerSecond && in.body[0]&0xFE != 0xD2: // a count in CL says nothing of the size
		return ""
	}
	return memorySizes[in.MemBytes]
}

// displacement is signed if it was stored as a byte.
func (in *instruction) displacement(mem x86asm.Mem) int {
	if mem.Base != 0 && len(in.body) > 1 && in.body[1]>>6 == 1 {
		return int(int8(mem.Disp))
	}
	return int(uint16(mem.Disp))
}

func addressText(mem x86asm.Mem, displacement int, name namer) string {
	var terms []string
	for _, r := range []x86asm.Reg{mem.Base, mem.Index} {
		if r != 0 {
			terms = append(terms, strings.ToLower(r.String()))
		}
	}
	if displacement != 0 || len(terms) == 0 {
		terms = append(terms, name.orNumber(displacement))
	}
	return strings.Replace(strings.Join(terms, "+"), "+-", "-", 1)
}

func hex(n int) string {
	switch {
	case n < 0:
		return "-" + hex(-n)
	case n < 10:
		return fmt.Sprint(n)
	}
	return fmt.Sprintf("0x%02X", n)
}
