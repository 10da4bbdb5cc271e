package debugger

import (
	"context"

	"com86/emu/cpu"
	"com86/internal/result"
)

// deepestCall bounds what a program that never returns can cost. Deeper calls replace the innermost.
const deepestCall = 1 << 15

// call is one in progress. It never changes, so that checkpoints can share it.
type call struct {
	at      cpu.Address // of the instruction that called, or was interrupted
	slot    cpu.Address // where its return address lies
	back    uint16      // the offset in that slot
	service *Service    // nil unless it is an interrupt
	unasked bool        // no instruction has made it
	outer   *call
	depth   int
}

// isOver reports whether the stack has shrunk past the return address. An SP of zero is the top.
func (c *call) isOver(stack cpu.Address) bool {
	return c.slot.Segment == stack.Segment && c.slot.Offset <= stack.Offset-1
}

// callStack is followed by watching calls and returns, since what lies on an
// 8086's stack does not say which words are return addresses.
type callStack struct{ top *call }

// unwind drops the calls that are over, with any that they made on other stacks.
func (s *callStack) unwind(stack cpu.Address) {
	const mostForeign = 64 // calls on other stacks to look past
	foreign := 0
	for c := s.top; c != nil && foreign < mostForeign; c = c.outer {
		switch {
		case c.isOver(stack):
			s.top = c.outer
		case c.slot.Segment == stack.Segment:
			return
		default:
			foreign++
		}
	}
}

// follow takes note of a step, and reports whether its instruction can matter.
func (s *callStack) follow(c *cpu.CPU, step *cpu.Step) (matters bool) {
	kind := cpu.Interrupts
	if step.Length > 0 {
		kind = c.OpcodeAt(step.At).Flow()
	}
	switch {
	case kind == cpu.Returns || kind == cpu.MayReturn:
		s.unwind(c.Pointer(cpu.SS, cpu.SP))
	case kind != cpu.GoesOn && c.Pointer(cpu.SS, cpu.SP) != step.Stack: // INTO may do nothing
		s.unwind(step.Stack)
		s.push(c, step, kind)
	}
	return kind != cpu.GoesOn
}

func (s *callStack) push(c *cpu.CPU, step *cpu.Step, kind cpu.Flow) {
	if s.top != nil && s.top.depth == deepestCall {
		s.top = s.top.outer
	}
	slot := c.Pointer(cpu.SS, cpu.SP)
	made := &call{at: step.At, slot: slot, back: c.PeekWord(slot), unasked: step.Length == 0, outer: s.top}
	if s.top != nil {
		made.depth = s.top.depth + 1
	}
	if kind == cpu.Interrupts {
		service, _ := serviceEntered(c, step)
		made.service = &service
	}
	s.top = made
}

// inProgress lists the program's calls, innermost first. It leaves out one whose
// return address has been thrown away.
func (s callStack) inProgress(c *cpu.CPU) (calls []*call) {
	s.unwind(c.Pointer(cpu.SS, cpu.SP))
	for each := s.top; each != nil; each = each.outer {
		if !inROM(each.at) && c.PeekWord(each.slot) == each.back {
			calls = append(calls, each)
		}
	}
	return calls
}

// Stack lists where the program is and then its callers, innermost first. The
// first call after a long run has to play all of it again.
func (d *Debugger) Stack(ctx context.Context) ([]result.Location, error) {
	defer d.timeline.restore(d.here)
	here := d.Here()
	callers, err := d.callers(ctx)
	if err != nil {
		return nil, err
	}
	return append([]result.Location{here}, d.describeCalls(callers)...), nil
}

// callers are the calls that have led to [Debugger.Here]. It moves the machine.
func (d *Debugger) callers(ctx context.Context) ([]*call, error) {
	t, c := d.timeline, d.machine.CPU()
	here := d.Here()
	seek := t.seek
	if d.isAtStep {
		seek = t.seekStep
	}
	if !seek(ctx, d.here.position, true) {
		return nil, ctx.Err()
	}
	calls := t.calls.inProgress(c)
	if len(calls) > 0 && !d.isAtStep && calls[0].at == here.At {
		return calls[1:], nil // the program is inside this call
	}
	return calls, nil
}

func (d *Debugger) describeCalls(calls []*call) []result.Location {
	locations := make([]result.Location, len(calls))
	for i, c := range calls {
		locations[i] = d.Describe(c.at)
		if c.unasked {
			locations[i].Service = "interrupted by " + c.service.String()
		} else if c.service != nil {
			locations[i].Service = c.service.String()
		}
	}
	return locations
}
