package x86

import (
	"fmt"
	"iter"
	"maps"
)

// form is all that is known of a mnemonic.
type form struct {
	encode      func(*encoder)
	least, most int  // operands
	shortJump   byte // the opcode of a relative jump's short form
}

func (f form) countText() string {
	counts := [...]string{"no operand", "one operand", "two operands", "three operands"}
	if f.least == f.most || f.most == 2 { // nobody means a far pointer by two operands
		return counts[f.least]
	}
	return fmt.Sprint("at most ", counts[f.most])
}

// Knows reports whether a word in lower case is a mnemonic of the 8086 or the 186.
func Knows(mnemonic string) bool { return forms[mnemonic].encode != nil }

// Mnemonics lists those that [Knows] knows.
func Mnemonics() iter.Seq[string] { return maps.Keys(forms) }

var forms = make(map[string]form, 160)

func define(least, most int, encoders map[string]func(*encoder)) {
	for mnemonic, encode := range encoders {
		forms[mnemonic] = form{encode: encode, least: least, most: most}
	}
}

func init() {
	for mnemonic, opcode := range map[string]byte{
		"daa": 0x27, "das": 0x2F, "aaa": 0x37, "aas": 0x3F, "nop": 0x90, "cbw": 0x98, "cwd": 0x99, "wait": 0x9B, "fwait": 0x9B,
		"pushf": 0x9C, "popf": 0x9D, "sahf": 0x9E, "lahf": 0x9F, "movsb": 0xA4, "movsw": 0xA5, "cmpsb": 0xA6, "cmpsw": 0xA7,
		"stosb": 0xAA, "stosw": 0xAB, "lodsb": 0xAC, "lodsw": 0xAD, "scasb": 0xAE, "scasw": 0xAF, "int3": 0xCC, "into": 0xCE,
		"iret": 0xCF, "salc": 0xD6, "xlat": 0xD7, "xlatb": 0xD7, "hlt": 0xF4, "cmc": 0xF5, "clc": 0xF8, "stc": 0xF9,
		"cli": 0xFA, "sti": 0xFB, "cld": 0xFC, "std": 0xFD,
	} {
		forms[mnemonic] = form{encode: fixed(opcode)}
	}
	for mnemonic, opcode := range map[string]byte{
		"pusha": 0x60, "popa": 0x61, "insb": 0x6C, "insw": 0x6D, "outsb": 0x6E, "outsw": 0x6F, "leave": 0xC9,
	} {
		forms[mnemonic] = form{encode: on186(fixed(opcode))}
	}
	define(0, 1, map[string]func(*encoder){
		"ret": withOptional(0xC2, Word, 0xC3), "retn": withOptional(0xC2, Word, 0xC3), "retf": withOptional(0xCA, Word, 0xCB),
		"aam": withOptional(0xD4, Byte, 0xD4, 10), "aad": withOptional(0xD5, Byte, 0xD5, 10),
	})
	define(1, 1, map[string]func(*encoder){
		"inc": incOrDec(0), "dec": incOrDec(1), "not": unary(0xF6, 2), "neg": unary(0xF6, 3),
		"mul": unary(0xF6, 4), "div": unary(0xF6, 6), "idiv": unary(0xF6, 7),
		"push": encodePush, "pop": encodePop, "int": withImmediate(0xCD, Byte),
		"call far": farThroughMemory(3), "jmp far": farThroughMemory(5),
	})
	define(2, 2, map[string]func(*encoder){
		"add": arithmetic(0), "or": arithmetic(1), "adc": arithmetic(2), "sbb": arithmetic(3),
		"and": arithmetic(4), "sub": arithmetic(5), "xor": arithmetic(6), "cmp": arithmetic(7),
		"rol": shift(0), "ror": shift(1), "rcl": shift(2), "rcr": shift(3), "shl": shift(4), "sal": shift(4), "shr": shift(5), "sar": shift(7),
		"mov": encodeMov, "test": encodeTest, "xchg": encodeXchg, "in": encodeIn, "out": encodeOut, "esc": encodeEsc,
		"lea": loadAddress(0x8D), "les": loadAddress(0xC4), "lds": loadAddress(0xC5),
		"bound": on186(loadAddress(0x62)), "enter": on186(encodeEnter),
	})
	forms["imul"] = form{encode: encodeImul, least: 1, most: 3}
	forms["call"] = form{encode: transfer(func(e *encoder) { e.near(opcodeCall) }, 0x9A, 2), least: 1, most: 2}
	forms["jmp"] = form{transfer(relative(opcodeShortJump), 0xEA, 4), 1, 2, opcodeShortJump}

	jumps := map[string]byte{"loopne": 0xE0, "loopnz": 0xE0, "loope": 0xE1, "loopz": 0xE1, "loop": 0xE2, "jcxz": 0xE3}
	for code, names := range Conditions {
		for _, name := range names {
			jumps["j"+name] = 0x70 | byte(code)
		}
	}
	for mnemonic, opcode := range jumps {
		forms[mnemonic] = form{relative(opcode), 1, 1, opcode}
	}
}

// IsShift reports whether a mnemonic is a shift or a rotation.
func IsShift(mnemonic string) bool {
	switch mnemonic {
	case "rol", "ror", "rcl", "rcr", "shl", "sal", "shr", "sar":
		return true
	}
	return false
}
