package dos

// DOSBox's console knows the common sequences of ANSI.SYS: ESC, [, numbers with
// semicolons between them, and a letter. It drops any other at the first unexpected character.

// sequence is an escape sequence that is partly written.
type sequence struct {
	phase  byte
	later  bool // a semicolon has passed
	first  byte
	number byte // the latest
	pen    pen  // as the numbers so far would leave it
}

const (
	outsideSequence = iota
	afterEscape
	inNumbers
)

// pen is the colour to write in. The zero value keeps the colours of the screen.
type pen struct {
	chosen    bool
	attribute byte
}

func (p pen) colour() byte {
	if p.chosen {
		return p.attribute
	}
	return grey
}

// with applies one number of the sequence that ends in m.
func (p pen) with(number byte) pen {
	const plain, bright, blinking, reversed, firstInk, firstPaper = 0, 1, 5, 7, 30, 40
	onPC := [8]byte{0, 4, 2, 6, 1, 5, 3, 7} // ANSI counts red first, and the PC blue
	attribute := p.colour()
	switch {
	case number == plain:
		return pen{}
	case number == bright:
		attribute |= 0x08
	case number == blinking:
		attribute |= 0x80
	case number == reversed:
		attribute = 0x70
	case number >= firstInk && number < firstInk+8:
		attribute = attribute&^0x07 | onPC[number-firstInk]
	case number >= firstPaper && number < firstPaper+8:
		attribute = attribute&^0x70 | onPC[number-firstPaper]<<4
	}
	return pen{true, attribute}
}

// showAsDOSBox also treats a lone LF as CR LF. MS-DOS does not, but programs rely on it.
func (d *DOS) showAsDOSBox(char byte) {
	con := &d.console
	switch s := &con.sequence; {
	case s.phase == inNumbers:
		d.continueSequence(s, char)
	case s.phase == afterEscape && char == '[':
		*s = sequence{phase: inNumbers, pen: con.pen}
	case s.phase == afterEscape:
		s.phase = outsideSequence
	case char == escape:
		s.phase = afterEscape
	default:
		if char == '\n' && !con.afterCR {
			d.bios.Teletype('\r')
		}
		con.afterCR = char == '\r'
		if con.pen.chosen {
			d.bios.TeletypeIn(con.pen.attribute, char)
		} else {
			d.bios.Teletype(char)
		}
	}
}

func (d *DOS) continueSequence(s *sequence, char byte) {
	switch {
	case char >= '0' && char <= '9':
		s.number = 10*s.number + char - '0'
		if !s.later {
			s.first = s.number
		}
	case char == ';':
		s.pen = s.pen.with(s.number)
		s.number = 0
		s.later = true
	default:
		d.performSequence(s, char)
		*s = sequence{}
	}
}

func (d *DOS) performSequence(s *sequence, letter byte) {
	b, con := d.bios, &d.console
	col, row := b.Cursor()
	count := max(1, int(s.first))
	switch letter {
	case 'm':
		con.pen = s.pen.with(s.number)
	case 'H', 'f':
		col = 0
		if s.later {
			col = int(s.number) - 1
		}
		b.PlaceCursor(col, count-1)
	case 'A':
		b.PlaceCursor(col, row-count)
	case 'B':
		b.PlaceCursor(col, row+count)
	case 'C':
		b.PlaceCursor(col+count, row)
	case 'D':
		b.PlaceCursor(col-count, row)
	case 'J':
		b.DeleteRows(0, 0, con.pen.colour())
		b.PlaceCursor(0, 0)
	case 'K':
		b.ClearRestOfRow(con.pen.colour())
	case 'M':
		b.DeleteRows(row, count, con.pen.colour())
	case 's':
		con.savedCol, con.savedRow = byte(col), byte(row)
	case 'u':
		b.PlaceCursor(int(con.savedCol), int(con.savedRow))
	}
}
