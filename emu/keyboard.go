package emu

import (
	"com86/emu/cpu"
	"com86/scenario"
)

// The keys that are typed ahead live in the BIOS data area's ring, as on a PC.

func nextSlot(slot uint16) uint16 {
	if slot += 2; slot >= bdaKeysEnd {
		return bdaKeys
	}
	return slot
}

func (m *Machine) clearKeys() {
	m.setBDAWord(bdaKeyHead, bdaKeys)
	m.setBDAWord(bdaKeyTail, bdaKeys)
}

func (m *Machine) pushKey(key scenario.Key) (fits bool) {
	tail := m.bdaWord(bdaKeyTail)
	if nextSlot(tail) == m.bdaWord(bdaKeyHead) {
		return false
	}
	m.setBDAWord(tail, uint16(key))
	m.setBDAWord(bdaKeyTail, nextSlot(tail))
	return true
}

func (m *Machine) peekKey() (key scenario.Key, ok bool) {
	head := m.bdaWord(bdaKeyHead)
	return scenario.Key(m.bdaWord(head)), head != m.bdaWord(bdaKeyTail)
}

// takeKey leaves no trace of the key, so that machines that got to the same
// point with different keys are the same.
func (m *Machine) takeKey() (key scenario.Key, ok bool) {
	if key, ok = m.peekKey(); !ok {
		return 0, false
	}
	head := m.bdaWord(bdaKeyHead)
	m.setBDAWord(head, 0)
	if m.setBDAWord(bdaKeyHead, nextSlot(head)); nextSlot(head) == m.bdaWord(bdaKeyTail) {
		m.clearKeys()
	}
	m.idle.tookInput()
	return key, true
}

// dropEnhancedKeys discards the keys that the PC's first keyboard lacked, such
// as F11, which only functions 10h and 11h report.
func (m *Machine) dropEnhancedKeys() {
	const lastOriginalScanCode = 0x84
	for range (bdaKeysEnd - bdaKeys) / 2 {
		if key, ok := m.peekKey(); !ok || key.Scan() <= lastOriginalScanCode {
			return
		}
		m.takeKey()
	}
}

// keyboardService is INT 16h.
func (m *Machine) keyboardService() {
	c := m.cpu
	function := c.Reg8(cpu.AH)
	if function <= 0x01 {
		m.dropEnhancedKeys()
	}
	switch function {
	case 0x00, 0x10:
		if key, ok := m.takeKey(); ok {
			c.SetReg(cpu.AX, uint16(key))
		} else {
			m.block()
		}
	case 0x01, 0x11:
		if m.pauseAtPoll() {
			return
		}
		key, ok := m.peekKey()
		if m.returnFlag(cpu.ZF, !ok); ok {
			c.SetReg(cpu.AX, uint16(key))
		}
	case 0x02:
		c.SetReg8(cpu.AL, m.bda(bdaShiftKeys))
	case 0x12:
		c.SetReg(cpu.AX, uint16(m.bda(bdaShiftKeys)))
	case 0x05:
		if c.SetReg8(cpu.AL, 0); !m.pushKey(scenario.Key(c.Reg(cpu.CX))) {
			c.SetReg8(cpu.AL, 1)
		}
	default:
		m.unsupportedFunction(vectorKeyboard)
	}
}

// KeyPending reports whether the program has yet to take a key that it was sent.
func (m *Machine) KeyPending() bool {
	_, pending := m.peekKey()
	return pending
}
