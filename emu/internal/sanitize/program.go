package sanitize

import (
	"encoding/binary"

	"golang.org/x/arch/x86/x86asm"

	"com86/emu/cpu"
)

// The checks in this file know how DOS lays a program out. They name mistakes
// that every beginner makes, and only the lenient sanitizer has them: the strict
// one judges a program by what it does.

// Offsets in the PSP.
const (
	pspExitCall    = 0x00 // INT 20h
	pspMemoryTop   = 0x02
	pspParent      = 0x16
	pspHandles     = 0x18
	pspHandlesEnd  = 0x1D // of the five standard ones
	pspEnvironment = 0x2C
	pspArguments   = 0x5C // from here on, the memory is the program's to use
	pspSize        = 0x100
)

func pspField(offset uint16) string {
	switch {
	case offset < pspMemoryTop:
		return "the INT 20h by which a RET ends the program"
	case offset >= pspHandles && offset < pspEnvironment:
		return "the program's handles, through which all its output goes"
	}
	return "its own data"
}

func (s *Sanitizer) inPSP(from, to uint32) cpu.Range {
	return cpu.Range{Start: s.config.Loaded.Start + from, End: s.config.Loaded.Start + to}
}

// pspAddress is the address of an offset in the PSP's segment.
func (s *Sanitizer) pspAddress(offset uint16) cpu.Address {
	return cpu.Address{Segment: uint16(s.config.Loaded.Start >> 4), Offset: offset}
}

// inPSPFields reports whether an address is in DOS's own part of the PSP, and unwritten by the program.
func (s *Sanitizer) inPSPFields(at cpu.Address) bool {
	offset := at.Linear() - s.config.Loaded.Start
	return offset < pspArguments && s.cpu.Peek(at) == s.image[offset]
}

func (s *Sanitizer) checkLayout(step *cpu.Step) *Finding {
	if step.Length == 0 {
		return nil
	}
	if step.Pushed > 0 && step.Stack == s.firstStack && s.lacksStack() {
		return &Finding{Kind: NoStackSegment}
	}
	if step.Popped > 0 {
		return s.checkReturn(step)
	}
	if step.Write.Size > 0 {
		return s.checkPSPWrite(step)
	}
	return nil
}

// lacksStack reports whether the header leaves SS:SP at 0:0, as a linker does that finds no stack.
func (s *Sanitizer) lacksStack() bool {
	return s.config.IsEXE && s.firstStack.Offset == 0 && s.firstStack.Linear() == s.config.Loaded.Start+pspSize
}

func (s *Sanitizer) checkPSPWrite(step *cpu.Step) *Finding {
	var offset uint16
	switch {
	case step.Write.Touches(s.inPSP(pspHandles, pspHandlesEnd)) && s.losesHandles():
		offset = pspHandles
	case step.Write.Touches(s.inPSP(pspExitCall, pspMemoryTop)) && s.config.IsEXE:
		offset = pspExitCall
	default:
		return nil
	}
	if name := s.segmentAtPSP(step, step.Write); name != "" {
		return &Finding{Kind: SegmentAtPSP, Memory: step.Write.Address, Detail: name}
	}
	return &Finding{Kind: OverwrittenPSP, Memory: s.pspAddress(offset)}
}

// losesHandles tells damage to standard input and output from a deliberate
// redirection, which puts the number of an open file there.
func (s *Sanitizer) losesHandles() bool {
	const mostFiles, closed = 20, 0xFF
	for handle := range 3 {
		if file := s.cpu.Peek(s.pspAddress(pspHandles).Plus(handle)); file >= mostFiles && file != closed {
			return true
		}
	}
	return s.cpu.Peek(s.pspAddress(pspHandles+1)) == 0 // AUX
}

// segmentAtPSP names the register through which an .EXE has used its PSP.
func (s *Sanitizer) segmentAtPSP(step *cpu.Step, used cpu.Span) string {
	psp := s.pspAddress(0).Segment
	if !s.config.IsEXE || used.Size == 0 || used.Segment != psp || step.At.Segment == psp {
		return ""
	}
	f := s.latest(step)
	readsSource := f.from.place == inMemory && f.to.place == inMemory && used != step.Write
	switch {
	case (f.op == x86asm.CMPSB || f.op == x86asm.CMPSW) && used.Segment != s.cpu.Reg(cpu.DS):
		return "ES"
	case f.segment == cpu.DS || readsSource:
		return "DS"
	case f.segment == cpu.ES:
		return "ES"
	}
	return ""
}

// checkReturn finds a RET that leaves the program while a return address lies
// just above what it took, or that has nothing to return to.
func (s *Sanitizer) checkReturn(step *cpu.Step) *Finding {
	target := s.cpu.Here()
	if target == step.At.Plus(int(step.Length)) || s.config.ROM.Has(step.At.Linear()) || s.machine.IsCallsReturn(target) || s.returnsToDOS(step) {
		return nil
	}
	nothingPushed := s.config.IsEXE && step.Stack == s.firstStack && s.asLoaded(step.Stack)
	if !nothingPushed && (s.mayBeCode(target) || !s.returnAddressAbove(step)) {
		return nil
	}
	if op := s.latest(step).op; op != x86asm.RET && op != x86asm.LRET {
		return nil
	}
	return &Finding{Kind: BadReturn, Memory: target}
}

// asLoaded reports whether the program has yet to change a word.
func (s *Sanitizer) asLoaded(word cpu.Address) bool {
	linear, loaded := word.Linear(), s.config.Loaded
	if !loaded.Holds(cpu.Range{Start: linear, End: linear + 2}) {
		return !s.isSet(linear, 2)
	}
	return s.cpu.PeekWord(word) == binary.LittleEndian.Uint16(s.image[linear-loaded.Start:])
}

func (s *Sanitizer) mayBeCode(at cpu.Address) bool {
	linear := at.Linear()
	return s.isSet(linear, 1) && s.roleAt(linear) != data && !s.inPSP(0, pspArguments).Has(linear)
}

// returnsToDOS is for a far return to the INT 20h at the start of the PSP, by which an .EXE may end.
func (s *Sanitizer) returnsToDOS(step *cpu.Step) bool {
	return step.Popped >= 4 && s.cpu.Here() == s.pspAddress(pspExitCall)
}

func (s *Sanitizer) returnAddressAbove(step *cpu.Step) bool {
	const mostPushes, opcodeCall, callLength = 8, 0xE8, 3
	for slot := int(step.Stack.Offset) + 2; slot <= min(int(step.Stack.Offset)+2*mostPushes, 0xFFFE); slot += 2 {
		word := s.cpu.PeekWord(cpu.Address{Segment: step.Stack.Segment, Offset: uint16(slot)})
		call := cpu.Address{Segment: step.At.Segment, Offset: word - callLength}
		if s.config.Loaded.Has(call.Linear()) && s.cpu.Peek(call) == opcodeCall {
			return true
		}
	}
	return false
}
