package scenario

// Operands are those of an event that reaches inside the program. Only the interpreter takes such events.
type Operands struct {
	// Text is the event as a script has it, and Label the name of a place in the code.
	Text, Label     string
	Segment, Offset uint16
	Far             bool
	Register        Register
	Value           uint16
	Data            []byte
}

// SetMemory writes bytes at once. The program does not run.
func SetMemory(segment, offset uint16, data []byte) Event {
	return Event{Kind: SetMemoryEvent, Operands: &Operands{Text: "set memory", Segment: segment, Offset: offset, Data: data}}
}

// SetRegister changes a general register, DS, ES or a flag at once. The program does not run.
func SetRegister(register Register, value uint16) Event {
	return Event{Kind: SetRegisterEvent, Operands: &Operands{Text: "set register", Register: register, Value: value}}
}

// PrepareCall sets the program aside, wherever it is, and makes the registers ready for a [Call]: DS is at a segment, as is ES unless
// the program has set that, and the stack has room. If nothing has, [Push] and [Call] do this with the segment of the program's data.
func PrepareCall(data uint16) Event {
	return Event{Kind: PrepareCallEvent, Operands: &Operands{Text: "call", Segment: data}}
}

// Push puts an argument on the stack for the next [Call].
func Push(value uint16) Event {
	return Event{Kind: PushEvent, Operands: &Operands{Text: "push", Value: value}}
}

// Call runs a procedure, which may take input meanwhile. When it returns the machine is
// [Paused], until [Resume] or [Until] goes on with the program where that was set aside.
func Call(label string, segment, offset uint16, far bool) Event {
	return Event{Kind: CallEvent, Operands: &Operands{Text: "call " + label, Label: label, Segment: segment, Offset: offset, Far: far}}
}

// Until runs the program, which may take input meanwhile. Just before an instruction the machine is then [Paused].
func Until(label string, segment, offset uint16) Event {
	return Event{Kind: UntilEvent, Operands: &Operands{Text: "until " + label, Label: label, Segment: segment, Offset: offset}}
}
