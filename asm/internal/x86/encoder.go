package x86

import (
	"fmt"
	"math"
	"strings"
)

// Cause is the kind of an [Error], so that each syntax can add its own advice.
type Cause uint8

// The causes of an [Error]. With the last two, the instruction still has all its bytes.
const (
	// BadOperands has for its text what the instruction takes.
	BadOperands Cause = iota + 1
	BadCount
	UnknownSize
	SizeMismatch
	LoadsCS
	TwoOverrides
	OutOfRange
	// TooFar has for its text the distance and the limit.
	TooFar
)

// Error is an instruction that cannot be encoded.
type Error struct {
	Cause Cause
	Text  string
	// Operand is the one at fault, or nil.
	Operand *Operand
	// Room is what a value that is out of range had to fit, whether signed or not.
	Room Width
}

func (e *Error) Error() string { return e.Text }

type encoder struct {
	*Instruction
	out []byte
	err *Error
}

// Encode gives the instruction's bytes, in buffer's memory. A value that is out of range
// is an error but still takes its room, because addresses may not be final yet.
func (in *Instruction) Encode(buffer []byte) ([]byte, *Error) {
	e := encoder{Instruction: in, out: buffer[:0]}
	form := forms[in.Mnemonic]
	if count := len(in.Operands); count < form.least || count > form.most {
		return e.out, &Error{Cause: BadCount, Text: form.countText()}
	}
	in.Needs186 = false
	e.emitPrefixes()
	form.encode(&e)
	return e.out, e.err
}

// emitPrefixes keeps NASM's order: repeat, LOCK, segment.
func (e *encoder) emitPrefixes() {
	if strings.HasPrefix(e.Prefixes.Repeat, "repn") {
		e.emit(0xF2)
	} else if e.Prefixes.Repeat != "" {
		e.emit(0xF3)
	}
	if e.Prefixes.Lock {
		e.emit(0xF0)
	}
	override := e.Prefixes.Override
	for i := range e.Operands {
		if o := &e.Operands[i]; o.Override.Set {
			if e.Prefixes.Override.Set {
				e.fail(TwoOverrides, o, "an instruction takes one segment override")
			}
			override = o.Override
		}
	}
	if override.Set {
		e.emit(0x26 | override.Register<<3)
	}
}

func (e *encoder) emit(bytes ...byte) { e.out = append(e.out, bytes...) }

// fail keeps the first error, unless that is only about a value.
func (e *encoder) fail(cause Cause, o *Operand, text string) {
	if e.err == nil || e.err.Cause >= OutOfRange && cause < OutOfRange {
		e.err = &Error{Cause: cause, Text: text, Operand: o}
	}
}

// reject reports operands for which the instruction has no form.
func (e *encoder) reject(takes string) { e.fail(BadOperands, nil, takes) }

func (e *encoder) one() *Operand { return &e.Operands[0] }

func (e *encoder) two() (dst, src *Operand) { return &e.Operands[0], &e.Operands[1] }

// width is the size on which the operands agree.
func (e *encoder) width(operands ...*Operand) (agreed Width) {
	for _, o := range operands {
		switch {
		case o.Width == 0:
		case agreed == 0:
			agreed = o.Width
		case agreed != o.Width:
			e.fail(SizeMismatch, o, fmt.Sprintf("mismatched operand sizes: a %v and a %v", agreed, o.Width))
		}
	}
	switch {
	case agreed == 0:
		e.fail(UnknownSize, operands[0], "unknown operand size")
		return Byte
	case agreed > Word:
		e.fail(SizeMismatch, operands[0], fmt.Sprintf("mismatched operand size: a %v, where an 8086 takes a byte or a word", agreed))
		return Word
	}
	return agreed
}

func (e *encoder) needWord(o *Operand) {
	if o.Width != 0 && o.Width != Word {
		e.fail(SizeMismatch, o, fmt.Sprintf("mismatched operand size: a %v where a word is needed", o.Width))
	}
}

// Range gives the numbers that fit a byte or a word, signed or not.
func (w Width) Range() (low, high int) {
	if w == Byte {
		return math.MinInt8, math.MaxUint8
	}
	return math.MinInt16, math.MaxUint16
}

func (e *encoder) checkRange(what string, o *Operand, w Width) {
	if low, high := w.Range(); e.err == nil && (o.Value < low || o.Value > high) {
		e.err = &Error{OutOfRange, fmt.Sprintf("%s %d is out of range for a %v (%d to %d)", what, o.Value, w, low, high), o, w}
	}
}

func (e *encoder) number(n int, w Width) {
	e.emit(byte(n))
	if w == Word {
		e.emit(byte(n >> 8))
	}
}

func (e *encoder) store(o *Operand, w Width) {
	o.At = len(e.out)
	e.number(o.Value, w)
}

func (e *encoder) immediate(o *Operand, w Width) {
	if !o.isImmediate() {
		e.reject("a number")
	}
	e.checkRange("immediate", o, w)
	e.store(o, w)
}

// shortest chooses the room for a word that may be stored sign-extended.
func (e *encoder) shortest(what string, o *Operand) Width {
	o.Stored = max(o.Floor, Byte)
	if !o.Exact && !FitsByte(int(int16(o.Value))) {
		o.Stored = Word
	}
	if o.Exact && o.Stored == Byte && !FitsByte(int(int16(o.Value))) {
		e.fail(OutOfRange, o, fmt.Sprintf("%s %d is out of range for a signed byte (-128 to 127)", what, o.Value))
	}
	e.checkRange(what, o, Word)
	return o.Stored
}

// modRM emits an opcode, its ModRM byte and any displacement.
func (e *encoder) modRM(opcode, reg byte, rm *Operand) {
	const directMode = 6 // with no displacement this would mean [bp]
	e.emit(opcode)
	mode := modes[rm.Base]
	switch {
	case !rm.isMemory():
		e.emit(0xC0 | reg<<3 | rm.Register)
	case rm.isDirect():
		e.emit(reg<<3 | directMode)
		e.directAddress(rm)
	case rm.Value == 0 && rm.Floor == 0 && mode != directMode:
		e.emit(reg<<3 | mode)
	default:
		w := e.shortest("displacement", rm)
		mod := byte(w) // 1 for a displacement of a byte, 2 for one of a word
		e.emit(mod<<6 | reg<<3 | mode)
		e.store(rm, w)
	}
}

func (e *encoder) directAddress(o *Operand) {
	e.checkRange("address", o, Word)
	e.store(o, Word)
}
