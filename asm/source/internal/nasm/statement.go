package nasm

import (
	"maps"
	"slices"

	"com86/asm/internal/x86"
	"com86/asm/source/internal/object"
	"com86/asm/source/internal/scan"
)

// The sizes of the elements that directives declare or reserve.
var (
	declared = map[string]int{"db": 1, "dw": 2, "dd": 4, "dq": 8, "dt": 10}
	reserved = map[string]int{"resb": 1, "resw": 2, "resd": 4, "resq": 8, "rest": 10}
)

// aliases are NASM's other names for instructions.
var aliases = map[string]string{
	"pushaw": "pusha", "popaw": "popa", "pushfw": "pushf", "popfw": "popf", "iretw": "iret",
	"retw": "ret", "retnw": "ret", "retfw": "retf", "int03": "int3",
}

func isMnemonic(word string) bool { return x86.Knows(word) && word != "esc" || aliases[word] != "" }

// startsStatement recognises a word that is a label only with a colon.
func startsStatement(word string) bool {
	return isMnemonic(word) || declared[word] > 0 || reserved[word] > 0 || directives[word] != nil || object.IsLater(word) && word != "pause" ||
		word == "times" || word == "equ" || word == "incbin" || new(object.Instruction).AddPrefix(word)
}

// statement assembles a line that the preprocessor has done with.
func (n *assembler) statement(tokens []scan.Token) {
	c := &scan.Cursor{Rest: tokens}
	if c.Take("[") {
		n.bracketed(c)
		return
	}
	if first, second := c.Peek(), c.Ahead(1); first.Kind == scan.Name && (second.Key == ":" || second.Key == "equ" || isLabel(first, second)) {
		if _, isRegister := object.Register(first.Key); isRegister {
			n.Failf(first.Span, "%s is a register, and cannot be a label; an instruction must come first", first.Text)
		}
		c.Next()
		hasColon := c.Take(":")
		if c.Take("equ") {
			n.equate(c, first)
			return
		}
		if !hasColon {
			n.checkBareLabel(first, second)
		}
		n.defineLabel(first)
	}
	if directive := directives[c.Peek().Key]; directive != nil {
		c.Next()
		directive(n, c)
	} else if !c.Done() {
		n.repeated(c)
	}
}

// isLabel allows a variable to have the name of an instruction that com86 lacks, such as STR.
func isLabel(first, second scan.Token) bool {
	return !startsStatement(first.Key) || object.IsLater(first.Key) && declared[second.Key]+reserved[second.Key] > 0
}

// checkBareLabel tells a label with no colon from a misspelt instruction.
func (n *assembler) checkBareLabel(first, second scan.Token) {
	_, isRegister := object.Register(second.Key)
	switch {
	case second.Kind == scan.End:
		if advice := n.Suggest(first.Key, x86.Mnemonics()); advice != "" {
			n.Warnf(first.Span, "%s is taken for a label, though it has no colon%s", first.Text, advice)
		}
	case second.Kind != scan.Name || isRegister || !startsStatement(second.Key):
		if second.Kind == scan.Name && !isRegister && n.Suggest(first.Key, n.statementWords) == "" && n.Suggest(second.Key, n.statementWords) != "" {
			n.defineLabel(first)
			first = second
		}
		n.UnknownInstruction(first, n.statementWords)
	}
}

func (n *assembler) statementWords(yield func(string) bool) {
	words := slices.Concat(slices.Collect(x86.Mnemonics()), slices.Collect(maps.Keys(declared)), slices.Collect(maps.Keys(reserved)),
		slices.Collect(maps.Keys(directives)), slices.Collect(maps.Keys(n.macros.exact)), []string{"times", "equ", "incbin"})
	slices.Values(words)(yield)
}

func (n *assembler) equate(c *scan.Cursor, name scan.Token) {
	v := value{unknown: true}
	defer func() { n.defineValue(name, v) }() // even after an error, or each use would be one
	v = n.constant(c)
	n.ExpectEnd(c)
}

// repeated assembles data or an instruction, with any TIMES before it.
func (n *assembler) repeated(c *scan.Cursor) {
	count := int64(1)
	if c.Take("times") {
		first := c.Peek()
		if count = n.constant(c).n; count < 0 {
			n.Failf(c.Since(first), "this count is %d; if it pads the program to a size, the program is %d bytes too long", count, -count)
		}
	}
	n.emit(c, count)
}

func (n *assembler) emit(c *scan.Cursor, count int64) {
	n.CheckSize(count)
	word := c.Peek()
	var d object.Data
	switch {
	case reserved[word.Key] > 0:
		c.Next()
		n.Declare(reserved[word.Key])
		size := n.constant(c).n
		if n.ExpectEnd(c); size < 0 {
			n.Failf(word.Span, "this reserves %d elements, which is less than none", size)
		}
		n.CheckSize(size)
		n.Reserve(count * size * int64(reserved[word.Key]))
		return
	case declared[word.Key] > 0:
		c.Next()
		n.Declare(declared[word.Key])
		d.OnlyNumbers = true
		n.data(c, &d, declared[word.Key])
	case c.Take("incbin"):
		d.Bytes = n.binaryFile(c)
	default:
		in := n.instruction(c)
		for i := range count {
			if n.Instruction(in); i > 0 {
				n.Expand(0)
			}
		}
		return
	}
	n.ExpectEnd(c)
	if count != 1 {
		n.Repeat(&d, 0, count)
	}
	if n.Section.Unloaded && slices.ContainsFunc(d.Bytes, func(b byte) bool { return b != 0 }) {
		n.Warnf(word.Span, "this section is not in the file, so the values are lost; move the line to .data")
	}
	n.Emit(&d)
}

// data reads a list, which may end in a comma.
func (n *assembler) data(c *scan.Cursor, d *object.Data, size int) {
	for !c.Done() {
		if n.datum(c, d, size); !c.Take(",") {
			return
		}
	}
}

func (n *assembler) datum(c *scan.Cursor, d *object.Data, size int) {
	first, second := c.Peek(), c.Ahead(1)
	switch {
	case first.Kind == scan.String && (second.Kind == scan.End || second.Key == "," || second.Key == ")"):
		d.Text(n.bytesOf(c.Next()), size)
		return
	case c.Take("?"):
		d.Number(0, size)
		d.OnlyNumbers = false
		return
	case n.Float(c, d, size):
		return
	}
	v := n.constant(c)
	if !c.Take("dup") {
		n.CheckDatum(c.Since(first), v.n, size)
		d.Number(v.n, size)
		d.HasAddress = n.noteAddress(v) || d.HasAddress
		return
	}
	n.Enter()
	defer n.Leave()
	from := len(d.Bytes)
	if c.Take("(") {
		n.data(c, d, size)
		n.Expect(c, ")")
	} else {
		n.datum(c, d, size)
	}
	n.Repeat(d, from, v.n)
}

// noteAddress reports whether a value depends on the origin.
func (n *assembler) noteAddress(v value) bool {
	if v.weight != 0 && n.usesAddress == nil {
		n.usesAddress = n.Line
	}
	return v.weight != 0
}

func (n *assembler) fileName(c *scan.Cursor) (name string, at scan.Span) {
	if c.Peek().Kind != scan.String {
		n.Unexpected(c.Peek(), "a file's name in quotes")
	}
	return unquote(c.Next()), c.Last.Span
}

func (n *assembler) binaryFile(c *scan.Cursor) []byte {
	name, at := n.fileName(c)
	path, err := n.Files.Find(name, n.Line.File.Path)
	var data []byte
	if n.Work(len(path)); err == nil {
		data, err = n.Files.Read(path)
	}
	if err != nil {
		n.Failf(at, "%v", err)
	}
	within := func(count int64) int64 { return int64(min(uint64(count), uint64(len(data)))) }
	if c.Take(",") {
		data = data[within(n.constant(c).n):]
	}
	if c.Take(",") {
		data = data[:within(n.constant(c).n)]
	}
	return slices.Clip(data)
}
