package scenario

import (
	"slices"
	"strconv"
	"strings"
	"sync"
)

// The scan codes of the shift keys, and of the last key of the keyboard.
const (
	scanCtrl       = 0x1D
	scanShift      = 0x2A
	scanRightShift = 0x36
	scanAlt        = 0x38
	scanF12        = 0x58
)

// What the keyboard adds to a scan code.
const (
	breakBit   = 0x80 // the key has come up
	greyPrefix = 0xE0 // the key is a twin of one that the first PC had
)

// Stroke is how a [Key] is typed: one key of a US keyboard, and the shift keys
// that are down around it.
type Stroke struct {
	// Scan is the key's make code, as port 60h gives it.
	Scan byte
	// Grey keys send E0h before each code. They are the second set of cursor keys,
	// and the keypad's Enter and slash.
	Grey             bool
	Shift, Ctrl, Alt bool
}

// IsCursorKey reports whether the stroke is an arrow, Home, End, PgUp, PgDn, Ins or Del.
func (s Stroke) IsCursorKey() bool {
	const cursorKeys = "\x47\x48\x49\x4B\x4D\x4F\x50\x51\x52\x53"
	return !s.Shift && strings.IndexByte(cursorKeys, s.Scan) >= 0
}

// Stroke is how the key is typed. It reports false if no one key gives the
// value, as for é. The cursor keys are the keypad's, with Num Lock off.
func (k Key) Stroke() (Stroke, bool) {
	stroke, ok := strokes()[uint32(k)]
	return stroke, ok
}

// Codes are the bytes that the keyboard sends as the key goes down, and then as
// it comes up. A character that has no key is typed as its number, with Alt and
// the keypad. There are none for a value that no keyboard gives.
func (k Key) Codes() (down, up []byte) {
	if stroke, ok := k.Stroke(); ok {
		return stroke.Codes()
	}
	if k.Scan() != 0 || k.Char() == 0 {
		return nil, nil
	}
	const keypadDigits = "\x52\x4F\x50\x51\x4B\x4C\x4D\x47\x48\x49"
	down = []byte{scanAlt}
	for _, digit := range strconv.Itoa(int(k.Char())) {
		scan := keypadDigits[digit-'0']
		down = append(down, scan, scan|breakBit)
	}
	return append(down, scanAlt|breakBit), nil
}

// Codes are the make codes of the shift keys and the key, and their break codes
// in the opposite order.
func (s Stroke) Codes() (down, up []byte) {
	const longest = 5 // three shift keys, and a grey key
	room := make([]byte, 2*longest)
	down, up = room[:0:longest], room[longest:longest]
	if s.Ctrl {
		down = append(down, scanCtrl)
	}
	if s.Alt {
		down = append(down, scanAlt)
	}
	if s.Shift {
		down = append(down, scanShift)
	}
	shiftKeys := down
	if s.Grey {
		down = append(down, greyPrefix)
		up = append(up, greyPrefix)
	}
	down = append(down, s.Scan)
	up = append(up, s.Scan|breakBit)
	for _, scan := range slices.Backward(shiftKeys) {
		up = append(up, scan|breakBit)
	}
	return down, up
}

// keycap is one key, and what the BIOS makes of it alone and with each shift
// key. Zero means nothing.
type keycap struct {
	name                    string
	scan                    byte
	grey                    bool
	plain, shift, ctrl, alt Key
}

// namedKeycaps are the keys outside the rows of characters and of function keys.
var namedKeycaps = []keycap{
	{"Esc", 0x01, false, Esc, Esc, Esc, 0x0100},
	{"Backspace", 0x0E, false, Backspace, Backspace, 0x0E7F, 0x0E00},
	{"Tab", 0x0F, false, Tab, 0x0F00, 0x9400, 0xA500},
	{"Enter", 0x1C, false, Enter, Enter, 0x1C0A, 0x1C00},
	{"Space", 0x39, false, 0x3920, 0x3920, 0x3920, 0x3920},

	{"Home", 0x47, false, 0x4700, 0x4737, 0x7700, 0},
	{"Up", 0x48, false, 0x4800, 0x4838, 0x8D00, 0},
	{"PgUp", 0x49, false, 0x4900, 0x4939, 0x8400, 0},
	{"Left", 0x4B, false, 0x4B00, 0x4B34, 0x7300, 0},
	{"Center", 0x4C, false, 0x4C00, 0x4C35, 0x8F00, 0},
	{"Right", 0x4D, false, 0x4D00, 0x4D36, 0x7400, 0},
	{"End", 0x4F, false, 0x4F00, 0x4F31, 0x7500, 0},
	{"Down", 0x50, false, 0x5000, 0x5032, 0x9100, 0},
	{"PgDn", 0x51, false, 0x5100, 0x5133, 0x7600, 0},
	{"Ins", 0x52, false, 0x5200, 0x5230, 0x9200, 0},
	{"Del", 0x53, false, 0x5300, 0x532E, 0x9300, 0},
	{"PadStar", 0x37, false, 0x372A, 0x372A, 0x9600, 0x3700},
	{"PadMinus", 0x4A, false, 0x4A2D, 0x4A2D, 0x8E00, 0x4A00},
	{"PadPlus", 0x4E, false, 0x4E2B, 0x4E2B, 0x9000, 0x4E00},
	{"PadSlash", 0x35, true, 0xE02F, 0xE02F, 0x9500, 0xA400},
	{"PadEnter", 0x1C, true, 0xE00D, 0xE00D, 0xE00A, 0xA600},
	{"PrtSc", 0x37, true, 0, 0, 0x7200, 0},

	{name: "Shift", scan: scanShift, plain: Shift},
	{name: "RightShift", scan: scanRightShift, plain: RightShift},
	{name: "Ctrl", scan: scanCtrl, plain: Ctrl},
	{name: "Alt", scan: scanAlt, plain: Alt},
	{name: "CapsLock", scan: 0x3A, plain: CapsLock},
	{name: "NumLock", scan: 0x45, plain: NumLock},
	{name: "ScrollLock", scan: 0x46, plain: ScrollLock},
}

// keycaps is the whole keyboard.
var keycaps = sync.OnceValue(func() []keycap {
	caps := slices.Clone(namedKeycaps)
	for _, pad := range namedKeycaps {
		if (Stroke{Scan: pad.scan}).IsCursorKey() {
			caps = append(caps, greyTwin(pad))
		}
	}
	for n := range byte(12) {
		caps = append(caps, functionKeycap(n))
	}
	for scan := range byte(len(shiftedKeys)) {
		if plainKeys[scan] > ' ' {
			caps = append(caps, characterKeycap(scan))
		}
	}
	return caps
})

func keyOf(scan, char byte) Key { return Key(scan)<<8 | Key(char) }

// greyTwin is the separate cursor key for one of the keypad's.
func greyTwin(pad keycap) keycap {
	const altOffset = 0x50
	plain := pad.plain | greyPrefix
	return keycap{"Grey" + pad.name, pad.scan, true, plain, plain, pad.ctrl | greyPrefix, keyOf(pad.scan+altOffset, 0)}
}

// functionKeycap is F1 for 0. F11 and F12 came later, and have codes apart.
func functionKeycap(n byte) keycap {
	name := "F" + strconv.Itoa(int(n)+1)
	if n < 10 {
		return keycap{name, 0x3B + n, false, keyOf(0x3B+n, 0), keyOf(0x54+n, 0), keyOf(0x5E+n, 0), keyOf(0x68+n, 0)}
	}
	n -= 10
	return keycap{name, scanF12 - 1 + n, false, keyOf(0x85+n, 0), keyOf(0x87+n, 0), keyOf(0x89+n, 0), keyOf(0x8B+n, 0)}
}

func characterKeycap(scan byte) keycap {
	const lastOfTopRow, altTopRowOffset, controlBits = 0x0D, 0x76, 0x1F
	plain, shifted := plainKeys[scan], shiftedKeys[scan]
	key := keycap{name: string(plain), scan: scan, plain: keyOf(scan, plain), shift: keyOf(scan, shifted), alt: keyOf(scan, 0)}
	switch plain {
	case '2', '6', '-':
		key.ctrl = keyOf(scan, shifted&controlBits)
	case '[', '\\', ']':
		key.ctrl = keyOf(scan, plain&controlBits)
	}
	if plain >= 'a' && plain <= 'z' {
		key.name = string(shifted)
		key.ctrl = keyOf(scan, plain&controlBits)
	}
	if scan <= lastOfTopRow {
		key.alt = keyOf(scan+altTopRowOffset, 0)
	}
	return key
}

// combination is a way to type a key, with its name.
type combination struct {
	name   string
	key    Key
	stroke Stroke
}

// combinations lists all that the BIOS has a code for. Of two that give the
// same key, the simpler comes first.
var combinations = sync.OnceValue(func() []combination {
	var all []combination
	for _, c := range keycaps() {
		shiftName := "Shift+" + c.name
		if c.plain.Char() == 0 && c.shift.Char() != 0 {
			shiftName = "Pad" + string(c.shift.Char())
		}
		all = append(all,
			combination{c.name, c.plain, Stroke{Scan: c.scan, Grey: c.grey}},
			combination{shiftName, c.shift, Stroke{Scan: c.scan, Grey: c.grey, Shift: true}},
			combination{"Ctrl+" + c.name, c.ctrl, Stroke{Scan: c.scan, Grey: c.grey, Ctrl: true}},
			combination{"Alt+" + c.name, c.alt, Stroke{Scan: c.scan, Grey: c.grey, Alt: true}})
	}
	all = slices.DeleteFunc(all, func(c combination) bool { return c.key == 0 })
	return append(all, combination{"Ctrl+Break", 0, Stroke{Scan: ScrollLock.Scan(), Ctrl: true}})
})

// strokes are by their keys, widened to a size for which Go's maps are quicker.
var strokes = sync.OnceValue(func() map[uint32]Stroke {
	byKey := map[uint32]Stroke{}
	for _, c := range slices.Backward(combinations()) {
		byKey[uint32(c.key)] = c.stroke
	}
	return byKey
})
