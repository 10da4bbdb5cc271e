package bios

import (
	"com86/emu/access"
	"com86/emu/cpu"
)

// Key is what INT 16h returns in AX: a scan code above a character. The keys
// that are typed ahead live in the data area's ring, as on a PC.
type Key uint16

// Char is the character, or 0 for an extended key.
func (k Key) Char() byte { return byte(k) }

// Scan is the scan code.
func (k Key) Scan() byte { return byte(k >> 8) }

// A program may move the ring, by the bounds in the data area.
func (b *BIOS) nextSlot(slot uint16) uint16 {
	if slot+2 >= b.dataWord(dataKeysBounds+2) {
		return b.dataWord(dataKeysBounds)
	}
	return slot + 2
}

// ClearKeys empties the ring.
func (b *BIOS) ClearKeys() {
	b.setDataWord(dataKeyHead, b.dataWord(dataKeysBounds))
	b.setDataWord(dataKeyTail, b.dataWord(dataKeysBounds))
}

// EraseKeys also zeroes the slots of the usual ring.
func (b *BIOS) EraseKeys() {
	b.CPU.Write(inData(dataKeys).Linear(), make([]byte, dataKeysEnd-dataKeys))
	b.ClearKeys()
}

// RingTail is the slot for the next key, and says whether the ring has no room for one.
func (b *BIOS) RingTail() (tail uint16, full bool) {
	tail = b.dataWord(dataKeyTail)
	return tail, b.nextSlot(tail) == b.dataWord(dataKeyHead)
}

// PushKey adds a key to the ring.
func (b *BIOS) PushKey(key Key) (fits bool) {
	tail, full := b.RingTail()
	if !full {
		b.setDataWord(tail, uint16(key))
		b.setDataWord(dataKeyTail, b.nextSlot(tail))
	}
	return !full
}

// PeekKey gives the oldest key, and leaves it in the ring.
func (b *BIOS) PeekKey() (key Key, ok bool) {
	head := b.dataWord(dataKeyHead)
	return Key(b.dataWord(head)), head != b.dataWord(dataKeyTail)
}

// TakeKey removes the oldest key and zeroes its slot, so that states that
// differ only in past keys are equal.
func (b *BIOS) TakeKey() (key Key, ok bool) {
	key, ok = b.PeekKey()
	if !ok {
		return 0, false
	}
	head := b.dataWord(dataKeyHead)
	b.setDataWord(head, 0)
	b.setDataWord(dataKeyHead, b.nextSlot(head))
	if b.nextSlot(head) == b.dataWord(dataKeyTail) {
		b.ClearKeys()
	}
	b.TookInput()
	return key, true
}

// Original is the key as the 83-key keyboard reports it: a grey key becomes the key
// that it duplicates. It reports false for keys which that keyboard lacked, such as F11.
func (k Key) Original() (key Key, ok bool) {
	const lastOriginalScanCode = 0x84
	switch {
	case k.Scan() == 0:
		return k, true
	case k.Scan() == greyMark && k.Char() == '/':
		return keyOf(scanSlash, '/'), true
	case k.Scan() == greyMark:
		return keyOf(scanEnter, k.Char()), true
	case k.Scan() > lastOriginalScanCode || k.Char() == enhancedMark:
		return 0, false
	case k.Char() == greyMark:
		return keyOf(k.Scan(), 0), true
	}
	return k, true
}

// enhanced is the key as functions 10h and 11h report it.
func (k Key) enhanced() Key {
	if k.Scan() != 0 && k.Char() == enhancedMark {
		return keyOf(k.Scan(), 0)
	}
	return k
}

// ForDOS is the key as DOS's console reads it: by function 10h, but with no mark for a grey key.
func (k Key) ForDOS() Key {
	if k.Scan() != 0 && k.Char() == greyMark {
		return keyOf(k.Scan(), 0)
	}
	return k.enhanced()
}

// dropEnhancedKeys discards keys up to the first that has a [Key.Original].
func (b *BIOS) dropEnhancedKeys() {
	const longestRing = 1 << 15
	for range longestRing {
		key, waiting := b.PeekKey()
		if _, ok := key.Original(); ok || !waiting {
			return
		}
		b.Cost++
		b.TakeKey()
	}
}

var keyboardFunctions = functions{
	0x00: {(*BIOS).readOriginalKey, access.Keys},
	0x01: {(*BIOS).pollOriginalKey, access.Keys},
	0x02: {(*BIOS).getShiftKeys, access.ShiftState},
	0x03: {(*BIOS).setRepeat, access.Configures},
	0x05: {(*BIOS).storeKey, access.Keys},
	0x10: {(*BIOS).readKey, access.Keys},
	0x11: {(*BIOS).pollKey, access.Keys},
	0x12: {(*BIOS).getAllShiftKeys, access.ShiftState},
	// Probes for resident programs.
	0x55: {ignore, access.Nothing},
	0xFF: {ignore, access.Nothing},
}

// keyboardService is INT 16h.
func (b *BIOS) keyboardService() error { return b.dispatch(vectorKeyboard, &keyboardFunctions) }

func (b *BIOS) readOriginalKey() error {
	b.dropEnhancedKeys()
	key, waiting := b.TakeKey()
	original, _ := key.Original()
	return b.answerRead(original, waiting)
}

func (b *BIOS) readKey() error {
	key, waiting := b.TakeKey()
	return b.answerRead(key.enhanced(), waiting)
}

func (b *BIOS) answerRead(key Key, waiting bool) error {
	if !waiting {
		return ErrNoInput
	}
	b.CPU.SetReg(cpu.AX, uint16(key))
	return nil
}

func (b *BIOS) pollOriginalKey() error {
	b.dropEnhancedKeys()
	key, waiting := b.PeekKey()
	original, _ := key.Original()
	return b.answerPoll(original, waiting)
}

func (b *BIOS) pollKey() error {
	key, waiting := b.PeekKey()
	return b.answerPoll(key.enhanced(), waiting)
}

func (b *BIOS) answerPoll(key Key, waiting bool) error {
	if err := b.PollInput(); err != nil {
		return err
	}
	b.ReturnFlag(cpu.ZF, !waiting)
	b.ReturnFlag(cpu.IF, true)   // a BIOS returns its own flags here, not the caller's
	if waiting || b.config.IBM { // IBM's BIOS loads AX from the buffer, even if that is empty
		b.CPU.SetReg(cpu.AX, uint16(key))
	}
	return nil
}

func (b *BIOS) getShiftKeys() error {
	if err := b.PollInput(); err != nil {
		return err
	}
	b.CPU.SetReg8(cpu.AL, b.data(dataShiftKeys))
	return nil
}

func (b *BIOS) getAllShiftKeys() error {
	if err := b.getShiftKeys(); err != nil {
		return err
	}
	b.CPU.SetReg8(cpu.AH, b.data(dataKeysDown)&^insertOn)
	return nil
}

func (b *BIOS) storeKey() error {
	const full = 1
	b.CPU.SetReg8(cpu.AL, withBits(0, full, !b.PushKey(Key(b.CPU.Reg(cpu.CX)))))
	return nil
}

// setRepeat only notes the call: how often a key repeats is up to a script.
func (b *BIOS) setRepeat() error {
	const setsRate = 0x05
	if b.CPU.Reg8(cpu.AL) == setsRate {
		b.Settings.KeyRepeat = Setting(0, b.CPU.Reg(cpu.BX))
	}
	return nil
}

const lockKeys = capsLockOn | numLockOn | scrollLockOn

// SwitchedLocks are the lock keys that the program has switched, as bits of the shift state.
func (b *BIOS) SwitchedLocks() byte { return (b.ShiftState() ^ b.locks) & lockKeys }
