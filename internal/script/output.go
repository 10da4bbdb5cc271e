package script

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"com86/scenario"
)

// output is what a program has printed, as lines of text. A backspace and a CR step
// back, and what follows overwrites, as on the screen. Tabs stay, long lines are not
// wrapped, and the bell leaves nothing. It is built up piece by piece.
type output struct {
	text   []byte         // in UTF-8; lines that have ended lack their trailing blanks
	echoed []bool         // for each byte of text
	blanks map[int]string // those trailing blanks, by the offset of the line's end
	final  int            // the length of the text that nothing can overwrite
	read   int            // how many characters have been added

	row      []scenario.Char // the rest, a cell for each column
	col      int
	returned bool // the latest character was a CR

	lastMatch int
	absent    map[string]int // how much text is known to lack each pattern
}

// OutputText is printed characters as `expect output` reads them, with any blanks at the ends of the lines left out.
func OutputText(printed []scenario.Char) string {
	var o output
	o.add(printed)
	return string(o.text)
}

const tabWidth = 8

func (o *output) add(printed []scenario.Char) {
	o.read += len(printed)
	o.text, o.echoed = o.text[:o.final], o.echoed[:o.final]
	for _, char := range printed {
		if char.Moved { // what follows is somewhere else on the screen
			o.leaveRow()
		}
		switch char.Code {
		case '\a':
		case '\b':
			o.col = max(o.col-1, 0)
		case '\r':
			o.col, o.returned = 0, true
		case '\n':
			o.leaveRow()
			o.endLine(0)
			o.returned = false
		default:
			o.put(char)
			for char.Code == '\t' && o.col%tabWidth != 0 {
				o.put(char)
			}
		}
	}
	o.final = len(o.text)
	o.writeRow()
	if o.returned && o.inLine() { // a last CR ends its line, until something follows
		o.endLine(o.final)
	}
}

func (o *output) inLine() bool { return len(o.text) > 0 && o.text[len(o.text)-1] != '\n' }

func (o *output) put(char scenario.Char) {
	if o.returned && len(o.row) == 0 && o.inLine() {
		o.endLine(0)
	}
	o.returned = false
	if o.col == len(o.row) {
		o.row = append(o.row, scenario.Char{})
	}
	if o.row[o.col].Code == '\t' && char.Code != '\t' { // what is left of the tab becomes spaces
		for i := o.col - o.col%tabWidth; i <= o.col|(tabWidth-1); i++ {
			if o.row[i].Code == '\t' {
				o.row[i].Code = ' '
			}
		}
	}
	o.row[o.col] = char
	if o.col++; o.col == scenario.Cols {
		o.leaveRow()
	}
}

func (o *output) leaveRow() {
	o.writeRow()
	o.row, o.col = o.row[:0], 0
}

func (o *output) writeRow() {
	for col, char := range o.row {
		if char.Code != '\t' {
			o.write(scenario.Glyph(char.Code), char.Echo)
		} else if col%tabWidth == tabWidth-1 {
			o.write('\t', char.Echo)
		}
	}
}

func (o *output) write(r rune, echoed bool) {
	for o.text = utf8.AppendRune(o.text, r); len(o.echoed) < len(o.text); {
		o.echoed = append(o.echoed, echoed)
	}
}

// endLine takes the blanks off the line's end, but no further back than an offset.
func (o *output) endLine(limit int) {
	end := max(len(bytes.TrimRight(o.text, " \t")), limit)
	delete(o.blanks, end)
	if end < len(o.text) {
		put(&o.blanks, end, string(o.text[end:]))
	}
	o.text, o.echoed = o.text[:end], o.echoed[:end]
	o.write('\n', false)
}

// lastLines lists those of the last few lines that have text, and no typed input.
func (o *output) lastLines(count int) (lines []string) {
	for end := len(o.text); end > 0 && count > 0; count-- {
		start := bytes.LastIndexByte(o.text[:end], '\n') + 1
		if line := trimLine(string(o.text[start:end])); line != "" && !slices.Contains(o.echoed[start:end], true) {
			lines = append(lines, line)
		}
		end = start - 1
	}
	return lines
}
