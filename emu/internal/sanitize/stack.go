package sanitize

import "com86/emu/cpu"

// stackBounds is what the sanitizer knows of the current stack, in linear addresses.
type stackBounds struct {
	floor, top uint32
	// inImage marks a stack in space that the file reserves, which counts as
	// defined from the start.
	inImage   bool
	switching bool // SS has been loaded, and SP may be next
}

const (
	redZone   = 32   // bytes below SP that the next interrupt will overwrite
	leastFill = 16   // bytes that show a stack to be reserved
	nearStack = 4096 // how far from SP an address is taken to be part of the stack
)

func (s *Sanitizer) stackPointer() cpu.Address {
	return s.cpu.Pointer(cpu.SS, cpu.SP)
}

// stackTop is SS:SP, with an SP of zero at the end of its segment.
func (s *Sanitizer) stackTop() uint32 { return s.stackPointer().Plus(-1).Linear() + 1 }

// SwitchStack takes SS:SP for a new stack, and works out how far it may grow.
func (s *Sanitizer) SwitchStack() {
	loaded, top := s.config.Loaded, s.stackTop()
	s.stack = stackBounds{floor: cpu.Address{Segment: s.cpu.Reg(cpu.SS)}.Linear(), top: top}
	s.cpu.Trusted.Stack = cpu.Range{}
	var limit uint32
	switch {
	case top > max(loaded.End, s.config.VariablesEnd):
		limit = max(loaded.End, s.config.VariablesEnd)
	case top > loaded.End:
		limit = loaded.End
	case top > loaded.Start:
		s.stack.inImage = true
		fill := fillLength(s.image[:top-loaded.Start])
		// A stack that is not reserved lies on memory that the program has unpacked, or no longer needs.
		reserved := fill >= leastFill && s.cpu.Reg(cpu.SS) == s.firstStack.Segment
		if reserved || !s.config.Lenient {
			limit = top - uint32(fill)
		}
	}
	s.stack.floor = max(s.stack.floor, limit)
}

// BeginCall is for a test that gives a procedure a stack and registers of its own choice.
func (s *Sanitizer) BeginCall() {
	s.unset = unsetRegisters{}
	s.SwitchStack()
}

// fillLength measures the repeating pattern at the end of some bytes, which is
// how assemblers reserve a stack: zeros, or a word such as "stack".
func fillLength(data []byte) (longest int) {
	const longestPattern = 8
	for period := 1; period <= longestPattern; period++ {
		start := len(data) - period
		for start > 0 && data[start-1] == data[start-1+period] {
			start--
		}
		if length := len(data) - start; length >= 2*period {
			longest = max(longest, length)
		}
	}
	return longest
}

func (s *Sanitizer) checkStack(step *cpu.Step) *Finding {
	now := s.stackPointer()
	released := int(int16(now.Offset - step.Stack.Offset))
	if step.LoadsSP { // an assignment does not wrap, but an SP of zero is the segment's end
		released = int(now.Offset-1) - int(step.Stack.Offset-1)
	}
	unwinds := released >= 0 && (s.stackTop() <= s.stack.top || released <= nearStack && !s.stack.inImage)
	// Start-up code moves its stack up past live data.
	movesUp := s.config.Lenient && step.Popped == 0 && released > 0 && s.stackTop() > s.stack.top
	switch {
	case now.Segment != step.Stack.Segment:
		s.SwitchStack()
		s.stack.switching = true
	case s.stack.switching && step.Pushed == 0 && step.Popped == 0, step.LoadsSP && !unwinds, movesUp:
		s.SwitchStack()
	case released < 0:
		s.stack.switching = false
		return s.growStack(step, -released)
	default:
		s.releaseStack(step.Stack, released)
	}
	return nil
}

func (s *Sanitizer) growStack(step *cpu.Step, size int) *Finding {
	now := s.stackPointer()
	start := now.Linear()
	wrapped := step.Stack.Offset != 0 && now.Offset > step.Stack.Offset
	clash := start < s.stack.floor || wrapped
	// A byte already written here is taken for data. Run-time libraries pre-fill their stacks, so lenient mode skips this check.
	for i := 0; i < size && !clash && !s.stack.inImage && !s.config.Lenient; i++ {
		clash = s.cpu.Marked(start+uint32(i), 1)
	}
	if clash {
		return &Finding{Kind: StackOverflow, Memory: now}
	}
	return s.CheckWrite(step.PushedBytes())
}

// releaseStack zeroes the bytes that SP has moved past. A correct program cannot
// notice, and states that differed only in dead stack become equal.
func (s *Sanitizer) releaseStack(from cpu.Address, size int) {
	s.machine.Charge(uint64(size / 8))
	s.cpu.Mark(from.Linear(), size, false)
	s.stack.top = max(s.stack.top, s.stackTop())
	if s.keepsStack {
		return
	}
	for i := 0; i+1 < size; i += 2 {
		s.cpu.PokeWord(from.Plus(i), 0)
	}
	if size%2 == 1 {
		s.cpu.Poke(from.Plus(size-1), 0)
	}
}
