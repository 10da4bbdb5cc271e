package bios

import (
	"errors"
	"slices"

	"com86/emu/cpu"
)

// This file is INT 9, which turns the keyboard's codes into keys and the shift state.

// The shift state. The next byte of the data area has the same bits for the
// lock keys while they are down.
const (
	rightShiftDown = 1 << iota
	leftShiftDown
	ctrlDown
	altDown
	scrollLockOn
	numLockOn
	capsLockOn
	insertOn
)

// In dataKeysDown, and in dataKeyboardMode.
const (
	leftCtrlDown, leftAltDown      = 0x01, 0x02
	afterGreyMark, enhancedPresent = 0x02, 0x10
)

const (
	scanCtrl       = 0x1D
	scanLeftShift  = 0x2A
	scanRightShift = 0x36
	scanAlt        = 0x38
	scanCapsLock   = 0x3A
	scanNumLock    = 0x45
	scanScrollLock = 0x46

	// BreakBit is added to a scan code as its key comes up.
	BreakBit = 0x80
)

// keyRoutine is the handler of INT 9.
var keyRoutine = []byte{
	0x50,       // push ax
	0xE4, 0x60, // in al, 60h
	0xB4, 0x4F, // mov ah, 4Fh
	0xF9,                    // stc
	opcodeINT, vectorSystem, // a hook may change the code, or clear the carry to drop it
	opcodeHLT,  // keyInterrupt
	0x73, 0x02, // jnc past the INT
	opcodeINT, vectorBreak,
	0x58, // pop ax
	opcodeIRET,
}

// keyInterrupt takes the code in AL if the carry is set, and leaves the carry set for Ctrl+Break.
func (b *BIOS) keyInterrupt() error {
	b.chips.Interrupts.EndInterrupt()
	flags, code := b.CPU.Flags(), b.CPU.Reg8(cpu.AL)
	if flags&cpu.CF == 0 {
		return nil
	}
	if !b.isBreak(code) {
		b.CPU.SetFlags(flags &^ cpu.CF)
	}
	// The program has a handler of its own, and may never look at the ring.
	err := b.TakeCode(code)
	if errors.Is(err, ErrKeysFull) {
		return nil
	}
	return err
}

func (b *BIOS) isBreak(code byte) bool {
	return code == scanScrollLock && b.data(dataShiftKeys)&ctrlDown != 0
}

// RunsNoHook reports whether no code of the program's would run in INT 9,
// so that [BIOS.TakeCode] does all that the interrupt would.
func (b *BIOS) RunsNoHook(codes []byte) bool {
	mayBreak := slices.Contains(codes, scanScrollLock) && b.Hooked(vectorBreak)
	return !mayBreak && !b.Hooked(VectorKeyPress) && !b.Hooked(vectorSystem)
}

// ShiftState is the byte that INT 16h function 02h gives.
func (b *BIOS) ShiftState() byte { return b.data(dataShiftKeys) }

// NumLock reports whether the keypad types digits.
func (b *BIOS) NumLock() bool { return b.data(dataShiftKeys)&numLockOn != 0 }

// TakeCode handles one byte from the keyboard. It returns [ErrKeysFull] if a key is lost.
func (b *BIOS) TakeCode(code byte) error {
	grey := b.data(dataKeyboardMode)&afterGreyMark != 0
	b.setDataBits(dataKeyboardMode, afterGreyMark, code == greyMark)
	if b.isBreak(code) {
		const breakPressed = 0x80
		b.setData(dataBreak, breakPressed)
		b.ClearKeys()
		return b.TypeKey(0)
	}
	scan, down := code&^BreakBit, code&BreakBit == 0
	switch scan {
	case scanLeftShift:
		b.setDataBits(dataShiftKeys, leftShiftDown, down)
	case scanRightShift:
		b.setDataBits(dataShiftKeys, rightShiftDown, down)
	case scanCtrl:
		b.setDataBits(dataShiftKeys, ctrlDown, down)
		b.setDataBits(dataKeysDown, leftCtrlDown, down)
	case scanAlt:
		b.setDataBits(dataShiftKeys, altDown, down)
		b.setDataBits(dataKeysDown, leftAltDown, down)
		if !down {
			return b.endAltNumber()
		}
	case scanCapsLock:
		b.toggle(capsLockOn, down)
	case scanNumLock:
		b.toggle(numLockOn, down)
	case scanScrollLock:
		b.toggle(scrollLockOn, down)
	default:
		return b.takeOrdinaryKey(scan, grey, down)
	}
	return nil
}

// toggle flips a lock as its key goes down, but not as the key repeats.
func (b *BIOS) toggle(lock byte, down bool) {
	if down && b.data(dataKeysDown)&lock == 0 {
		b.setData(dataShiftKeys, b.data(dataShiftKeys)^lock)
		b.locks ^= lock &^ insertOn
	}
	b.setDataBits(dataKeysDown, lock, down)
}

func (b *BIOS) takeOrdinaryKey(scan byte, grey, down bool) error {
	const keypadIns = scanIns << 8
	shiftState := b.data(dataShiftKeys)
	key := translate(scan, grey, shiftState)
	// DOSBox toggles the insert state by the grey key only.
	if key == keypadIns|greyMark || key == keypadIns && b.config.IBM {
		b.toggle(insertOn, down)
	}
	if !down {
		return nil
	}
	if scan == scanDel && shiftState&ctrlDown != 0 && shiftState&altDown != 0 {
		return Unsupported("a restart by Ctrl+Alt+Del")
	}
	if digit, ok := padDigit(scan); ok && !grey && shiftState&altDown != 0 {
		b.setData(dataAltNumber, 10*b.data(dataAltNumber)+digit)
	}
	if key == 0 {
		return nil
	}
	return b.TypeKey(key)
}

// endAltNumber types the character whose number was entered on the keypad.
func (b *BIOS) endAltNumber() error {
	char := b.data(dataAltNumber)
	if char == 0 {
		return nil
	}
	b.setData(dataAltNumber, 0)
	return b.TypeKey(Key(char))
}

// ErrKeysFull is a key for which the ring has no room.
const ErrKeysFull = UnsupportedError("the keyboard buffer is full: the program is not taking its keys")

// TypeKey is [BIOS.PushKey] for a key from the keyboard.
func (b *BIOS) TypeKey(key Key) error {
	if !b.PushKey(key) {
		return ErrKeysFull
	}
	return nil
}
