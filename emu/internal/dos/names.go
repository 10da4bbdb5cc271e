package dos

import (
	"bytes"
	"strings"

	"com86/emu/cpu"
)

const (
	baseSize, extensionSize = 8, 3

	wildcards  = "*?"
	separators = ":.;,=+"
	blanks     = " \t"
)

func isNameChar(char byte) bool {
	return char > ' ' && strings.IndexByte(separators+`/\"[]<>|`, char) < 0
}

// upper leaves the upper half of the code page alone, which the standard library would take for UTF-8.
func upper(char byte) byte {
	if char >= 'a' && char <= 'z' {
		return char - 'a' + 'A'
	}
	return char
}

// allowsInPath is [isNameChar] as the machine has it. DOSBox takes a plus, but few of the upper half of the code page.
func (d *DOS) allowsInPath(char byte) bool {
	switch {
	case char == '.' || char == ' ':
		return true
	case d.config.IBM:
		return isNameChar(char)
	}
	return char < rubOut && isNameChar(char) || bytes.IndexByte([]byte("+\xA0\xBD\xE5\xF6\xFF"), char) >= 0
}

// shortName cuts a name to 8.3 characters, in capitals. It allows wildcards. The error is that for the end of a path.
// DOSBox would take a bare extension, but saved on the host that could be a folder such as .git.
func (d *DOS) shortName(text string) (string, error) {
	chars := []byte(text)
	for i, char := range chars {
		if !d.allowsInPath(char) {
			return "", d.either(errPathNotFound, errFileNotFound)
		}
		chars[i] = upper(char)
	}
	base, extension, _ := strings.Cut(string(chars), ".")
	if base == "" || base[0] == ' ' || strings.Contains(extension, ".") {
		return "", errFileNotFound
	}
	return joinName(base[:min(len(base), baseSize)], extension[:min(len(extension), extensionSize)]), nil
}

func joinName(base, extension string) string {
	return strings.TrimSuffix(strings.TrimRight(base, " ")+"."+strings.TrimRight(extension, " "), ".")
}

// either picks the error of DOSBox or of MS-DOS.
func (d *DOS) either(inDOSBox, inMSDOS errorCode) errorCode {
	if d.config.IBM {
		return inMSDOS
	}
	return inDOSBox
}

// fcbName is how a file control block starts: a drive, counted from 1 or else 0,
// and a name and an extension that are filled up with spaces.
type fcbName [1 + baseSize + extensionSize]byte

func (f *fcbName) base() []byte      { return f[1 : 1+baseSize] }
func (f *fcbName) extension() []byte { return f[1+baseSize:] }

// The options of function 29h.
const (
	skipsSeparator = 1 << iota
	keepsDrive
	keepsBase
	keepsExtension
)

// parse reads a name from the start of some text, and returns the rest.
func (f *fcbName) parse(text string, options byte) (rest string) {
	if options&keepsDrive == 0 {
		f[0] = 0
	}
	if options&keepsBase == 0 {
		fillField(f.base(), "")
	}
	if options&keepsExtension == 0 {
		fillField(f.extension(), "")
	}
	text = strings.TrimLeft(text, blanks)
	if options&skipsSeparator != 0 && text != "" && text[0] != '.' && strings.IndexByte(separators, text[0]) >= 0 {
		text = strings.TrimLeft(text[1:], blanks)
	}
	if len(text) >= 2 && text[1] == ':' && isNameChar(text[0]) {
		f[0] = upper(text[0]) - 'A' + 1
		text = text[2:]
	}
	if text != "" && isNameChar(text[0]) {
		text = fillField(f.base(), text)
	}
	if extension, found := strings.CutPrefix(text, "."); found {
		text = fillField(f.extension(), extension)
	}
	return text
}

// fillField takes a word from some text, and returns the rest.
func fillField(field []byte, text string) (rest string) {
	length := 0
	for length < len(text) && isNameChar(text[length]) {
		length++
	}
	pad(field, text[:length])
	return text[length:]
}

// pad fills a field with a word and spaces. A star becomes question marks.
func pad(field []byte, word string) {
	word, _, starred := strings.Cut(word, "*")
	for i := range field {
		switch {
		case i < len(word):
			field[i] = upper(word[i])
		case starred:
			field[i] = '?'
		default:
			field[i] = ' '
		}
	}
}

// fcbNameOf takes a name that is already short. Those of a folder itself and its parent become blank.
func fcbNameOf(name string) (f fcbName) {
	base, extension, _ := strings.Cut(strings.TrimLeft(name, "."), ".")
	pad(f.base(), base)
	pad(f.extension(), extension)
	return f
}

// matches compares a name with a pattern, in which a question mark is any character or none.
func (f *fcbName) matches(name string) bool {
	other := fcbNameOf(name)
	for i := 1; i < len(f); i++ {
		if f[i] != '?' && f[i] != other[i] {
			return false
		}
	}
	return true
}

// defaultFCBs are the first two arguments, as the shell leaves them in a PSP.
func defaultFCBs(tail []byte) (first, second fcbName) {
	rest := first.parse(string(tail), skipsSeparator)
	if next := strings.IndexAny(rest, blanks+";,=/"); next >= 0 {
		second.parse(rest[next:], skipsSeparator)
	} else {
		second.parse("", 0)
	}
	return first, second
}

// parseName is function 29h.
func (d *DOS) parseName() error {
	const longest = 256
	c := d.CPU
	from, to := d.Pointer(cpu.DS, cpu.SI), d.Pointer(cpu.ES, cpu.DI)
	var text [longest]byte
	var name fcbName
	c.Read(from.Linear(), text[:])
	c.Read(to.Linear(), name[:])
	used := longest - len(name.parse(string(text[:]), c.Reg8(cpu.AL)))
	d.Reads(cpu.Span{Address: from, Size: used})
	d.Store(to, name[:]...)
	c.SetReg(cpu.SI, from.Plus(used).Offset)
	parsed := strings.TrimLeft(string(text[:used]), blanks+separators)
	c.SetReg8(cpu.AL, bit(strings.ContainsAny(parsed, wildcards)))
	if strings.Contains(parsed, ":") && !isOurDrive(name[0]) {
		c.SetReg8(cpu.AL, 0xFF)
	}
	return nil
}
