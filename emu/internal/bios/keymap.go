package bios

// This file is the US layout: what a key gives with the shift keys that are down.

// Each character stands at the index of its scan code.
const (
	plainChars = "\x00\x1b1234567890-=\b\tqwertyuiop[]\r\x00asdfghjkl;'`\x00\\zxcvbnm,./\x00*\x00 "
	shiftChars = "\x00\x1b!@#$%^&*()_+\b\x00QWERTYUIOP{}\r\x00ASDFGHJKL:\"~\x00|ZXCVBNM<>?\x00*\x00 "
	padChars   = "789-456+1230."
)

// Scan codes.
const (
	scanOne, scanEquals = 0x02, 0x0D
	scanTab             = 0x0F
	scanEnter           = 0x1C
	scanSlash           = 0x35
	scanStar            = 0x37
	scanSpace           = 0x39
	scanF1, scanF10     = 0x3B, 0x44
	scanHome, scanDel   = 0x47, 0x53
	scanCenter          = 0x4C
	scanIns             = 0x52
	scanF11, scanF12    = 0x57, 0x58
)

const (
	// greyMark comes before the codes of a grey key, and stands in its [Key] for
	// the character or for the scan code.
	greyMark = 0xE0
	// enhancedMark, as the character, marks a combination that the 83-key keyboard
	// lacked. INT 16h functions 00h and 01h skip such keys.
	enhancedMark = 0xF0
)

// level is the modifier that takes effect: Alt before Ctrl before Shift.
type level uint8

const (
	plain level = iota
	shifted
	withCtrl
	withAlt
)

func levelOf(shiftState byte) level {
	switch {
	case shiftState&altDown != 0:
		return withAlt
	case shiftState&ctrlDown != 0:
		return withCtrl
	case shiftState&(leftShiftDown|rightShiftDown) != 0:
		return shifted
	}
	return plain
}

// locked is the level under Caps Lock or Num Lock, which reverse the shift key.
func (l level) locked(on bool) level {
	if on && l <= shifted {
		return shifted - l
	}
	return l
}

func keyOf(scan, char byte) Key { return Key(scan)<<8 | Key(char) }

// translate gives 0 for a combination that has no code.
func translate(scan byte, grey bool, shiftState byte) Key {
	l := levelOf(shiftState)
	switch {
	case grey:
		return greyKey(scan, l)
	case int(scan) < len(plainChars):
		isLetter := plainChars[scan] >= 'a' && plainChars[scan] <= 'z'
		return characterKey(scan, l.locked(isLetter && shiftState&capsLockOn != 0))
	case scan >= scanF1 && scan <= scanF10:
		return keyOf([...]byte{0x3B, 0x54, 0x5E, 0x68}[l]+scan-scanF1, 0)
	case scan == scanF11 || scan == scanF12:
		return keyOf([...]byte{0x85, 0x87, 0x89, 0x8B}[l]+scan-scanF11, 0)
	case scan >= scanHome && scan <= scanDel:
		return padKey(scan, l.locked(shiftState&numLockOn != 0))
	}
	return 0
}

// ctrlKeys are all but the letters.
var ctrlKeys = map[byte]Key{
	0x01: 0x011B, 0x03: 0x0300, 0x07: 0x071E, 0x0C: 0x0C1F, 0x0E: 0x0E7F, 0x0F: 0x9400,
	0x1A: 0x1A1B, 0x1B: 0x1B1D, 0x1C: 0x1C0A, 0x2B: 0x2B1C, 0x37: 0x9600, 0x39: 0x3920,
	0x47: 0x7700, 0x48: 0x8D00, 0x49: 0x8400, 0x4A: 0x8E00, 0x4B: 0x7300, 0x4C: 0x8F00, 0x4D: 0x7400,
	0x4E: 0x9000, 0x4F: 0x7500, 0x50: 0x9100, 0x51: 0x7600, 0x52: 0x9200, 0x53: 0x9300,
}

func characterKey(scan byte, l level) Key {
	const altOne, altTab = 0x78, 0xA500
	char := plainChars[scan]
	isLetter := char >= 'a' && char <= 'z'
	switch {
	case char == 0:
		return 0
	case l == plain || scan == scanSpace:
		return keyOf(scan, char)
	case l == shifted:
		return keyOf(scan, shiftChars[scan])
	case l == withCtrl && isLetter:
		return keyOf(scan, char-'a'+1)
	case l == withCtrl:
		return ctrlKeys[scan]
	case isLetter:
		return keyOf(scan, 0)
	case scan >= scanOne && scan <= scanEquals:
		return keyOf(altOne+scan-scanOne, 0)
	case scan == scanTab:
		return altTab
	}
	return keyOf(scan, enhancedMark)
}

func padKey(scan byte, l level) Key {
	char := padChars[scan-scanHome]
	isSign := char == '-' || char == '+'
	switch {
	case l == withCtrl:
		return ctrlKeys[scan]
	case l == withAlt && isSign:
		return keyOf(scan, enhancedMark)
	case l == withAlt:
		return 0
	case l == shifted || isSign:
		return keyOf(scan, char)
	case scan == scanCenter:
		return keyOf(scan, enhancedMark)
	}
	return keyOf(scan, 0)
}

func greyKey(scan byte, l level) Key {
	const altOffset = 0x50
	switch {
	case scan == scanEnter:
		return [...]Key{0xE00D, 0xE00D, 0xE00A, 0xA600}[l]
	case scan == scanSlash:
		return [...]Key{0xE02F, 0xE02F, 0x9500, 0xA400}[l]
	case scan == scanStar && l == withCtrl: // Print Screen
		return 0x7200
	case scan < scanHome || scan > scanDel:
		return 0
	case l == withAlt:
		return keyOf(scan+altOffset, 0)
	case l == withCtrl:
		return ctrlKeys[scan] | greyMark
	}
	return keyOf(scan, greyMark)
}

// padDigit is the digit on a key of the keypad.
func padDigit(scan byte) (digit byte, ok bool) {
	if scan < scanHome || scan > scanDel {
		return 0, false
	}
	digit = padChars[scan-scanHome] - '0'
	return digit, digit <= 9
}
