package scenario

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
)

// Key is what INT 16h returns in AX: a scan code above a character.
type Key uint16

// Some keys by name. [ParseKey] knows all.
const (
	Enter     Key = 0x1C0D
	Esc       Key = 0x011B
	Backspace Key = 0x0E08
	Tab       Key = 0x0F09
)

// Char is the character, or 0 for an extended key.
func (k Key) Char() byte { return byte(k) }

// Scan is the scan code.
func (k Key) Scan() byte { return byte(k >> 8) }

// The US keyboard: each character stands at the index of its scan code.
const (
	plainKeys   = "\x00\x1b1234567890-=\b\tqwertyuiop[]\r\x00asdfghjkl;'`\x00\\zxcvbnm,./\x00\x00\x00 "
	shiftedKeys = "\x00\x00!@#$%^&*()_+\x00\x00QWERTYUIOP{}\x00\x00ASDFGHJKL:\"~\x00|ZXCVBNM<>?"
)

// KeyFor is the key that types a byte on a US keyboard. LF is Enter. A byte with
// no key has no scan code, as when typed on the keypad with Alt.
func KeyFor(char byte) Key {
	switch char {
	case 0:
		return 0x0300 // Ctrl+2
	case '\n':
		return Enter
	}
	scan := max(strings.IndexByte(plainKeys, char), strings.IndexByte(shiftedKeys, char), 0)
	if scan == 0 && char <= 26 {
		scan = strings.IndexByte(plainKeys, 'a'+char-1)
	}
	return Key(scan)<<8 | Key(char)
}

var keysByName = sync.OnceValue(func() map[string]Key {
	keys := map[string]Key{
		"Enter": Enter, "Esc": Esc, "Backspace": Backspace, "Tab": Tab, "Space": KeyFor(' '),
		"Shift+Tab": 0x0F00, "Ctrl+Enter": 0x1C0A, "Ctrl+Backspace": 0x0E7F,
		"Home": 0x4700, "Up": 0x4800, "PgUp": 0x4900, "Left": 0x4B00, "Right": 0x4D00,
		"End": 0x4F00, "Down": 0x5000, "PgDn": 0x5100, "Ins": 0x5200, "Del": 0x5300,
		"Ctrl+Left": 0x7300, "Ctrl+Right": 0x7400, "Ctrl+End": 0x7500, "Ctrl+PgDn": 0x7600,
		"Ctrl+Home": 0x7700, "Ctrl+PgUp": 0x8400,
	}
	for i, modifier := range []string{"", "Shift+", "Ctrl+", "Alt+"} {
		for n := range 10 {
			keys[fmt.Sprint(modifier, "F", n+1)] = Key([]int{0x3B, 0x54, 0x5E, 0x68}[i]+n) << 8
		}
		keys[modifier+"F11"], keys[modifier+"F12"] = Key(0x85+2*i)<<8, Key(0x86+2*i)<<8
	}
	for letter := byte('A'); letter <= 'Z'; letter++ {
		scan := KeyFor(letter) &^ 0xFF
		keys["Ctrl+"+string(letter)], keys["Alt+"+string(letter)] = scan|Key(letter-'A'+1), scan
	}
	for i, digit := range "1234567890" {
		keys["Alt+"+string(digit)] = Key(0x78+i) << 8
	}
	return keys
})

var keyAliases = strings.NewReplacer("escape", "esc", "return", "enter", "pageup", "pgup", "pagedown", "pgdn",
	"insert", "ins", "delete", "del", "control", "ctrl", "-", "+")

// ParseKey reads a key's name in any letter case (Enter, F1, Ctrl+C), a single
// character, or the value of AX as 0x4800.
func ParseKey(name string) (Key, error) {
	if r, size := utf8.DecodeRuneInString(name); size == len(name) {
		if char, ok := Encode(r); ok {
			return KeyFor(char), nil
		}
	}
	wanted := keyAliases.Replace(strings.ToLower(name))
	if digits, ok := strings.CutPrefix(wanted, "0x"); ok && len(digits) == 4 {
		if code, err := strconv.ParseUint(digits, 16, 16); err == nil {
			return Key(code), nil
		}
	}
	for known, key := range keysByName() {
		if strings.EqualFold(known, wanted) {
			return key, nil
		}
	}
	return 0, fmt.Errorf("unknown key %q: use one character, or a name such as Enter, Esc, Up, F1 or Ctrl+C", name)
}

var keyNames = sync.OnceValue(func() map[Key]string {
	names := map[Key]string{}
	for _, name := range slices.Sorted(maps.Keys(keysByName())) {
		names[keysByName()[name]] = name
	}
	return names
})

// String is the key as a script writes it.
func (k Key) String() string {
	if name, ok := keyNames()[k]; ok {
		return name
	}
	switch char := k.Char(); {
	case k != KeyFor(char) || char <= ' ' || char == 0xFF:
		return fmt.Sprintf("0x%04X", uint16(k))
	case char == '#' || char == '"':
		return Quote(string(char))
	default:
		return string(Glyph(char))
	}
}
