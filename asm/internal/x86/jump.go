package x86

import "fmt"

const (
	opcodeCall      = 0xE8
	opcodeNearJump  = 0xE9
	opcodeShortJump = 0xEB
)

// Conditions has the names of the sixteen conditions, as in Jcc, in the processor's order.
// The inverse of a condition differs in the lowest bit.
var Conditions = [16][]string{
	{"o"}, {"no"}, {"b", "c", "nae"}, {"ae", "nc", "nb"}, {"e", "z"}, {"ne", "nz"}, {"be", "na"}, {"a", "nbe"},
	{"s"}, {"ns"}, {"p", "pe"}, {"np", "po"}, {"l", "nge"}, {"ge", "nl"}, {"le", "ng"}, {"g", "nle"},
}

// Inverse is the conditional jump that is taken when another is not, or empty if there is none.
func Inverse(mnemonic string) string {
	if opcode := forms[mnemonic].shortJump; isConditional(opcode) {
		return "j" + Conditions[opcode&15^1][0]
	}
	return ""
}

func isConditional(opcode byte) bool { return opcode&0xF0 == 0x70 }

// Growth is how much longer a relative jump is if it is Long, and zero for any other instruction.
func (in *Instruction) Growth() int {
	switch opcode := forms[in.Mnemonic].shortJump; {
	case opcode == 0 || len(in.Operands) != 1 || !in.Operands[0].isImmediate():
		return 0
	case opcode == opcodeShortJump:
		return 1
	case !isConditional(opcode):
		return 5
	case in.Has386:
		return 2
	}
	return 3
}

// IsLoop reports whether a mnemonic is JCXZ or one of the LOOPs, which have no inverse.
func IsLoop(mnemonic string) bool { return forms[mnemonic].shortJump&0xFC == 0xE0 }

// IsBranch reports whether a mnemonic takes a place in the code for its operand.
func IsBranch(mnemonic string) bool { return mnemonic == "call" || forms[mnemonic].shortJump != 0 }

// distance measures to the target from the end of the instruction, of which remaining
// bytes are still to be emitted.
func (e *encoder) distance(remaining int) int {
	if !e.one().isImmediate() {
		e.reject("a label")
	}
	e.checkRange("target", e.one(), Word)
	return e.one().Value - (e.Address + len(e.out) + remaining)
}

func (e *encoder) near(opcode ...byte) {
	e.emit(opcode...)
	e.number(e.distance(2), Word)
}

func relative(opcode byte) func(*encoder) {
	return func(e *encoder) {
		switch {
		case !e.Long:
			distance := e.distance(2)
			if !FitsByte(distance) {
				e.fail(TooFar, e.one(), fmt.Sprintf("%d bytes; a short jump reaches -128 to 127", distance))
			}
			e.emit(opcode, byte(distance))
		case opcode == opcodeShortJump:
			e.near(opcodeNearJump)
		case !isConditional(opcode):
			e.near(opcode, 2, opcodeShortJump, 3, opcodeNearJump) // to the near jump, or else over it
		case e.Has386:
			e.near(0x0F, opcode+0x10)
		default:
			e.near(opcode^1, 3, opcodeNearJump) // the inverse condition, over the near jump
		}
	}
}

// transfer encodes JMP and CALL: to a label, to a segment and an offset, or through a word.
func transfer(direct func(*encoder), farOpcode, operation byte) func(*encoder) {
	return func(e *encoder) {
		switch target := e.one(); {
		case len(e.Operands) == 2:
			segment, offset := e.two()
			e.emit(farOpcode)
			e.immediate(offset, Word)
			e.immediate(segment, Word)
		case target.isImmediate():
			direct(e)
		case target.isRM():
			e.needWord(target)
			e.modRM(0xFF, operation, target)
		default:
			e.reject("a label, a general register or memory")
		}
	}
}

func farThroughMemory(operation byte) func(*encoder) {
	return func(e *encoder) {
		if !e.one().isMemory() {
			e.reject("a segment with an offset, or memory")
		}
		e.modRM(0xFF, operation, e.one())
	}
}
