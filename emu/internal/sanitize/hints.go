package sanitize

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"golang.org/x/arch/x86/x86asm"

	"com86/emu/cpu"
)

// The suspicions in this file come from what students ask in public. Each is
// also something that a sound program may do, and so none is a finding.

// watchText notices that a string is being executed, where no map says what is code and what is data.
func (t *Tutor) watchText(step *cpu.Step) {
	const sample, leastLetters = 6, 4
	if t.sanitizer.roleAt(step.At.Linear()) != unknown {
		return
	}
	letters := 0
	for i := range sample {
		switch char := t.cpu.Peek(step.At.Plus(i)); {
		case !isPrintable(char):
			return
		case char >= 'a' && char <= 'z':
			letters++
		}
	}
	_, wasPrinted := t.printed[step.At]
	if wasPrinted || letters >= leastLetters && t.sanitizer.isText(step.At) {
		t.arriveInText(t.programInstruction(1), step.At)
	}
}

func (t *Tutor) arriveInText(from, text cpu.Address) {
	t.confirmBadReturn()
	t.add(Note{At: from, Kind: ExecutedData, Text: t.describeArrival(from, text), Certain: true})
}

// Refused tells the tutor that this CPU model lacks the instruction at CS:IP.
func (t *Tutor) Refused() {
	at := t.here()
	_, wasPrinted := t.printed[at]
	if role := t.sanitizer.roleAt(at.Linear()); role == data || role == unknown && (wasPrinted || t.sanitizer.isText(at)) {
		t.arriveInText(cmp.Or(t.programInstruction(0), at), at)
	}
}

// watchSegments notes an .EXE that uses parts of its PSP that no program has a use for.
func (t *Tutor) watchSegments(step *cpu.Step) {
	for _, used := range [...]cpu.Span{step.Write, step.Reads[0]} {
		register := t.sanitizer.segmentAtPSP(step, used)
		isField := used.Offset == pspMemoryTop || used.Offset == pspParent || used.Offset == pspEnvironment
		isArgument := used.Offset >= pspArguments && used.Offset < pspSize
		unpacks := used.Offset >= pspSize && step.Write.Size > 0 && step.Reads[0].Size > 0
		if register != "" && !isField && !isArgument && !unpacks {
			finding := Finding{Kind: SegmentAtPSP, Memory: used.Address, Detail: register}
			t.add(Note{At: step.At, Kind: SegmentAtPSP, Text: finding.Describe(t.names.Data)})
		}
	}
}

func (t *Tutor) watchLoop(step *cpu.Step, f *flow) {
	if f.op != x86asm.LOOP {
		return
	}
	switch t.cpu.Reg(cpu.CX) {
	case 0xFFFF:
		t.loops[step.At] = t.served
	case 0xFFFE:
		// A loop that calls neither INT 21h nor INT 10h is taken for a deliberate delay.
		if served, wrapped := t.loops[step.At]; wrapped && t.served > served {
			t.add(Note{At: step.At, Text: "this LOOP is reached with CX = 0, and so goes round 65,536 times; set CX, do not change it inside the loop, or guard with JCXZ"})
			t.overrun = true
		}
	}
}

// ObserveService watches a service that is about to be performed.
func (t *Tutor) ObserveService(vector byte) error {
	const terminate, printChar, readLine, closeFCB = 0x00, 0x02, 0x0A, 0x10
	if vector == vectorTimer || vector == vectorKeyPress {
		return nil
	}
	if vector == vectorDOS || vector == vectorVideo {
		t.served++
	}
	s := t.sanitizer
	t.Found(s.checkService(vector))
	function, buffer := t.cpu.Reg8(cpu.AH), s.pointer(cpu.DS, cpu.DX)
	t.watchVector(vector, function)
	switch (service{vector, function}) {
	case service{vectorDOS, terminate}:
		t.suspect("AH is 0" + t.setBy(byteOf(cpu.AH)) + ", so this INT 21h ends the program; put the function's number in AH just before it")
	case service{vectorDOS, closeFCB}:
		t.suspect("AH is 10h, which is sixteen; the function that reads a line is ten, or 0Ah")
	case service{vectorVideo, printString}:
		if _, printed := t.printed[buffer]; !printed && s.isText(buffer) {
			t.suspect("INT 10h function 09h writes the character in AL; the string at DX is printed by INT 21h")
		}
	case service{vectorDOS, printString}:
		t.watchString(buffer)
	case service{vectorDOS, printChar}:
		if char := t.cpu.Reg8(cpu.DL); char > 0 && char < '\a' {
			t.suspect(fmt.Sprintf("this prints the character with code %d; to print the digit, add '0' (30h) to it first", char))
		}
	case service{vectorDOS, readLine}:
		if s.config.IsEXE && s.inPSPFields(buffer) {
			t.Found(&Finding{Kind: SegmentAtPSP, Memory: buffer, Detail: "DS"})
		} else if t.cpu.Peek(buffer) == 0 {
			t.suspect("the first byte of the buffer for INT 21h function 0Ah must be its size; it is 0, so nothing is read")
		}
	}
	return nil
}

// watchVector notices a wrong interrupt number: one that lacks its h, or Linux's 80h.
func (t *Tutor) watchVector(vector, function byte) {
	const decimal10, decimal21, linux = 10, 21, 0x80
	usualOfDOS := slices.Contains([]byte{0x01, 0x02, 0x06, 0x07, 0x08, 0x09, 0x0A, 0x4C}, function)
	switch {
	case vector == decimal10, vector == decimal21 && usualOfDOS:
		t.suspect(fmt.Sprintf("this is INT %[1]d in decimal; the service is INT %[1]dh, with an h", vector))
	case vector == linux:
		t.suspect("INT 80h calls Linux; DOS is called by INT 21h")
	}
}

func (t *Tutor) suspect(text string) { t.add(Note{At: t.programInstruction(0), Text: text}) }

func (t *Tutor) watchString(text cpu.Address) {
	const mostStrings = 4096
	s := t.sanitizer
	if _, known := t.printed[text]; known || len(t.printed) == mostStrings {
		return
	}
	t.printed[text] = t.programInstruction(0)
	isString := s.isText(text) || t.cpu.Peek(text) == '$' || s.roleAt(text.Linear()) == data
	if !isString && !s.config.IsEXE && s.isText(text.Plus(pspSize)) {
		t.suspect((&Finding{Kind: WrongStringAddress, Memory: text, Detail: s.whyNoString(text)}).Describe(t.names.Data))
	}
}

// noteStrings notes a string that runs on into another that is printed by itself.
func (t *Tutor) noteStrings() {
	byAddress := func(a, b cpu.Address) int { return cmp.Compare(a.Linear(), b.Linear()) }
	starts := slices.SortedFunc(maps.Keys(t.printed), byAddress)
	for i := 1; i < len(starts); i++ {
		first, second := starts[i-1], starts[i]
		between := make([]byte, min(second.Linear()-first.Linear(), 0x10000))
		t.cpu.Read(first.Linear(), between)
		// Strings that share a line break, and a buffer printed from its first digit, overlap on purpose.
		if !slices.Contains(between, '$') && t.isMessage(first) && t.isMessage(second) {
			t.add(Note{At: t.printed[first], Kind: MissingDollar, Text: fmt.Sprintf(
				"no $ ends the string at %s, so the one at %s is printed with it", t.names.Data(first), t.names.Data(second))})
		}
	}
}

// isMessage reports whether a string has more than white space, and is as it was loaded.
func (t *Tutor) isMessage(text cpu.Address) bool {
	s := t.sanitizer
	for at := text; s.config.Loaded.Has(at.Linear()) && at != text.Plus(-1); at = at.Plus(1) {
		char := t.cpu.Peek(at)
		if char == '$' || char != s.image[at.Linear()-s.config.Loaded.Start] {
			return false
		}
		if char > ' ' {
			return true
		}
	}
	return false
}
