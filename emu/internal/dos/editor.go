package dos

import "com86/emu/cpu"

// The buffer of function 0Ah is its capacity, then a length, and the text with a CR after it.
const lineLength, lineText = 1, 2

// line is what an editor remembers while it waits for a key.
type line struct {
	length byte
	// The rest is for MS-DOS's editor.
	started, inserting bool
	startColumn        byte
	copied             byte // how far the template has been used
	expects            expectation
}

// lineEditor reads a line into a buffer. It returns whenever it has to wait, and
// is made anew when the service is called again.
type lineEditor struct {
	*DOS
	in, out  *openFile
	buffer   cpu.Address
	capacity byte
	enough   byte // if not zero, so many characters end the line without Enter
	store    func(at cpu.Address, data ...byte)
}

func (e *lineEditor) run() error {
	if e.capacity == 0 {
		return nil
	}
	e.Echoed = true
	edit := e.editPlainly
	if e.config.IBM {
		edit = e.editWithTemplate
	}
	for done := false; !done; {
		char, err := e.takeCookedChar(e.in)
		if err != nil {
			return err
		}
		done = edit(&e.console.line, char) || e.hasEnough(e.console.line.length)
	}
	e.store(e.buffer.Plus(lineLength), e.console.line.length)
	e.console.line = line{}
	return nil
}

func (e *lineEditor) hasEnough(length byte) bool { return e.enough != 0 && length >= e.enough }

func (e *lineEditor) isFull(l *line) bool { return l.length >= e.capacity-1 }

func (e *lineEditor) rubOutColumns(count byte) {
	for range count {
		e.print(e.out, '\b', ' ', '\b')
	}
}

// editPlainly knows only Backspace, as DOSBox does.
func (e *lineEditor) editPlainly(l *line, char byte) (done bool) {
	end := e.buffer.Plus(lineText + int(l.length))
	switch {
	case char == '\r':
		e.store(end, char)
		e.print(e.out, char)
		return true
	case char == 0:
		e.console.pendingScan = 0
	case char == '\b' && l.length > 0:
		l.length--
		e.rubOutColumns(1)
	case (char != '\b' || e.enough == 1) && char != '\n' && !e.isFull(l):
		e.store(end, char)
		e.print(e.out, char)
		l.length++
	}
	return false
}
