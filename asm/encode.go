package asm

import (
	"bytes"
	"errors"
	"fmt"

	"com86/asm/internal/x86"
)

// encode gives the item's bytes, with the addresses known so far. It may use buffer's memory.
func (it *item) encode(buffer []byte) ([]byte, error) {
	switch it.kind {
	case instructionItem:
		return it.encodeInstruction(buffer)
	case dataItem:
		return it.encodeData()
	case alignItem:
		return bytes.Repeat([]byte{0x90}, it.Size), nil
	}
	return nil, nil
}

func (it *item) encodeInstruction(buffer []byte) ([]byte, error) {
	in := x86.Instruction{Mnemonic: it.mnemonic, Prefixes: it.prefixes.Prefixes, Address: it.Address, Long: it.grown()}
	for _, o := range it.operands {
		o.Value = o.value.evaluate()
		in.Operands = append(in.Operands, o.Operand)
	}
	encoded, failure := in.Encode(buffer)
	for i, o := range in.Operands {
		it.operands[i].Stored = o.Stored
	}
	switch {
	case it.prefixes.Repeat != "" && !isStringInstruction(it.mnemonic):
		return encoded, fmt.Errorf("%s repeats only movs, cmps, scas, lods and stos", it.prefixes.Repeat)
	case it.prefixes.conflict:
		return encoded, errors.New("an instruction takes one repeat prefix and one segment override")
	case in.Needs186, x86.IsShift(it.mnemonic) && it.operands[1].value.symbolic():
		return encoded, fmt.Errorf("cannot take %s; pushing a number, or a count other than 1 or cl, needs an 80186", it.operandText())
	case failure != nil:
		return encoded, it.explain(failure)
	}
	return encoded, nil
}

// explain puts an error in terms of this package.
func (it *item) explain(failure *x86.Error) error {
	switch failure.Cause {
	case x86.BadOperands:
		return fmt.Errorf("cannot take %s; it takes %w", it.operandText(), failure)
	case x86.UnknownSize:
		return fmt.Errorf("%w: use Byte(...) or Word(...)", failure)
	case x86.LoadsCS:
		return fmt.Errorf("%w; use JmpFar", failure)
	case x86.TooFar:
		return fmt.Errorf("the distance to %s is %w", it.operandText(), failure)
	}
	return failure
}

func (it *item) encodeData() (encoded []byte, err error) {
	w := x86.Byte
	if it.mnemonic == "dw" {
		w = x86.Word
	}
	for _, o := range it.operands {
		n := o.value.evaluate()
		if low, high := w.Range(); err == nil && (n < low || n > high) {
			err = fmt.Errorf("immediate %d is out of range for a %v (%d to %d)", n, w, low, high)
		}
		encoded = append(encoded, []byte{byte(n), byte(n >> 8)}[:w]...)
	}
	return bytes.Repeat(encoded, it.count), err
}
