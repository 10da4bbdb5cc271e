package dos

import "bytes"

// MS-DOS's line editor. The line that the buffer held before is the template,
// from which function keys copy.

// expectation is what the next character means.
type expectation byte

const (
	expectsText expectation = iota
	expectsScanCode
	expectsCopyTarget
	expectsSkipTarget
	expectsIgnored // the scan code of an extended key that was given as a target
)

// The scan codes of the editing keys.
const (
	keyF1, keyF2, keyF3, keyF4, keyF5, keyF6, keyF7 = 0x3B, 0x3C, 0x3D, 0x3E, 0x3F, 0x40, 0x41
	keyLeft, keyRight, keyInsert, keyDelete         = 0x4B, 0x4D, 0x52, 0x53
)

func (e *lineEditor) editWithTemplate(l *line, char byte) (done bool) {
	const controlF = 0x06
	if !l.started {
		*l = line{started: true, startColumn: e.console.column}
		if char == '\n' { // the end of a file's previous line
			return false
		}
	}
	expected := l.expects
	l.expects = expectsText
	switch {
	case expected == expectsScanCode:
		e.pressEditingKey(l, char)
	case expected != expectsText:
		e.seekInTemplate(l, expected, char)
	case char == 0:
		l.expects = expectsScanCode
	case char == '\r':
		e.keepLine(l)
		e.print(e.out, char)
		return true
	case char == '\n':
		e.print(e.out, '\r', '\n')
	case char == '\b' || char == rubOut:
		e.backspace(l)
	case char == escape:
		e.startAgain(l, '\\')
	case char != controlF:
		e.typeOver(l, char)
	}
	return false
}

func (e *lineEditor) pressEditingKey(l *line, scanCode byte) {
	switch scanCode {
	case keyF1, keyRight:
		e.copyTemplate(l, 1)
	case keyF2:
		l.expects = expectsCopyTarget
	case keyF3:
		e.copyTemplate(l, int(e.capacity))
	case keyF4:
		l.expects = expectsSkipTarget
	case keyF5:
		e.keepLine(l)
		e.startAgain(l, '@')
	case keyF6:
		e.typeOver(l, endOfFile)
	case keyF7:
		e.typeOver(l, 0)
	case keyLeft:
		e.backspace(l)
	case keyInsert:
		l.inserting = !l.inserting
	case keyDelete:
		e.passTemplate(l)
	}
}

// template is the part not yet copied or skipped. There is none unless a CR ends the buffer's text.
func (e *lineEditor) template(l *line) []byte {
	length := e.CPU.Peek(e.buffer.Plus(lineLength))
	if length >= e.capacity || e.CPU.Peek(e.buffer.Plus(lineText+int(length))) != '\r' {
		return nil
	}
	text := make([]byte, length)
	e.CPU.Read(e.buffer.Plus(lineText).Linear(), text)
	return text[min(l.copied, length):]
}

func (e *lineEditor) passTemplate(l *line) {
	if len(e.template(l)) > 0 {
		l.copied++
	}
}

func (e *lineEditor) copyTemplate(l *line, count int) {
	l.inserting = false
	rest := e.template(l)
	for _, char := range rest[:min(count, len(rest))] {
		if !e.isFull(l) {
			e.typeOver(l, char)
		}
	}
}

// seekInTemplate copies or skips up to the next place, after the current one, that has a character.
func (e *lineEditor) seekInTemplate(l *line, expected expectation, target byte) {
	rest := e.template(l)
	distance := 1 + bytes.IndexByte(rest[min(1, len(rest)):], target)
	switch {
	case expected == expectsIgnored:
	case target == 0:
		l.expects = expectsIgnored
	case distance == 0:
	case expected == expectsCopyTarget:
		e.copyTemplate(l, distance)
	default:
		l.copied += byte(distance)
	}
}

func (e *lineEditor) typed(l *line) []byte {
	text := make([]byte, l.length)
	e.CPU.Read(lineInEditing.Linear(), text)
	return text
}

// shown is how a character is echoed: most control codes as a caret and a letter.
func shown(char byte) []byte {
	const pilcrow, section = 0x14, 0x15
	if char >= ' ' || char == '\t' || char == pilcrow || char == section {
		return []byte{char}
	}
	return []byte{'^', char + '@'}
}

func (e *lineEditor) typeOver(l *line, char byte) {
	if e.isFull(l) {
		e.print(e.out, '\a')
		return
	}
	e.CPU.Poke(lineInEditing.Plus(int(l.length)), char)
	l.length++
	e.print(e.out, shown(char)...)
	if !l.inserting {
		e.passTemplate(l)
	}
}

func (e *lineEditor) backspace(l *line) {
	if l.length > 0 {
		end := e.endColumn(l)
		l.length--
		e.CPU.Poke(lineInEditing.Plus(int(l.length)), 0)
		e.rubOutColumns(end - e.endColumn(l))
	}
	if !l.inserting && l.copied > 0 {
		l.copied--
	}
}

func (e *lineEditor) endColumn(l *line) byte {
	column := l.startColumn
	for _, char := range e.typed(l) {
		if char == '\t' {
			column += tabWidth - column%tabWidth
		} else {
			column += byte(len(shown(char)))
		}
	}
	return column
}

// keepLine moves the line to the buffer.
func (e *lineEditor) keepLine(l *line) {
	e.store(e.buffer.Plus(lineLength), l.length)
	e.store(e.buffer.Plus(lineText), append(e.typed(l), '\r')...)
	e.CPU.Write(lineInEditing.Linear(), make([]byte, l.length))
}

// startAgain leaves a mark on the line, and goes on under its start.
func (e *lineEditor) startAgain(l *line, mark byte) {
	e.print(e.out, mark, '\r', '\n')
	e.print(e.out, bytes.Repeat([]byte{' '}, int(l.startColumn))...)
	e.CPU.Write(lineInEditing.Linear(), make([]byte, l.length))
	*l = line{started: true, startColumn: l.startColumn}
}
