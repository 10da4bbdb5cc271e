package scan

// Conditions are the IFs that are open in a file or a macro. The zero value has none.
type Conditions struct{ open []condition }

type condition struct {
	line *Line
	// active is for the branch that is being read. Once one has been, the condition is decided.
	active, decided, hadElse bool
}

// Skipping reports whether the current line is in a branch that is not taken.
func (c *Conditions) Skipping() bool { return len(c.open) > 0 && !c.open[len(c.open)-1].active }

// If opens a condition. It tests it only if it is not being skipped itself.
func (l *Log) If(c *Conditions, holds func() bool) {
	c.open = append(c.open, condition{line: l.Line, decided: c.Skipping()})
	l.Else(c, holds)
}

// Else starts the next branch. With no test it is the last.
func (l *Log) Else(c *Conditions, holds func() bool) {
	if len(c.open) == 0 || c.open[len(c.open)-1].hadElse {
		l.Errorf(Span{}, "this ELSE has no IF")
		return
	}
	last := &c.open[len(c.open)-1]
	last.active, last.hadElse = !last.decided, holds == nil
	if last.active && holds != nil && !l.Statement(func() { last.active = holds() }) {
		last.active, last.decided = false, true // neither branch can be trusted
	}
	last.decided = last.decided || last.active
}

// EndIf closes a condition.
func (l *Log) EndIf(c *Conditions) {
	if len(c.open) == 0 {
		l.Errorf(Span{}, "this ENDIF has no IF")
		return
	}
	c.open = c.open[:len(c.open)-1]
}

// Close ends the assembly if a condition lacks its closing word, since any line may then have been lost.
func (l *Log) Close(c *Conditions, word string) {
	if len(c.open) > 0 {
		l.Line = c.open[len(c.open)-1].line
		l.Fatalf(Span{}, "this has no %s", word)
	}
}
