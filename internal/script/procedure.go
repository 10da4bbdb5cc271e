package script

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"com86/internal/display"
	"com86/scenario"
)

// insideCommands give a program the script's own data, and run a part of it.
var insideCommands = map[string]func(*Script, *arguments) action{"set": parseSet, "push": parsePush, "call": parseCall, "until": parseUntil}

// lookAhead tells each `set` whether it belongs to a call, since DS and the stack must then be the call's.
func (s *Script) lookAhead() error {
	isBeforeCall := false
	for i, c := range slices.Backward(s.commands) {
		switch {
		case c.verb == "push" && !isBeforeCall:
			return fmt.Errorf("%s:%d: push gives a procedure its argument, so only set and push may stand between it and a call", display.Name(s.Name), c.Number)
		case c.verb == "set":
			s.commands[i].preparesCall = isBeforeCall
		case c.verb != "push" && !c.isSetting:
			isBeforeCall = c.verb == "call"
		}
	}
	return nil
}

// sendInside waits for the last call, and lets the event speak in the script's own words.
func (p *player) sendInside(event func() (scenario.Event, error)) error {
	if err := p.arrive(); err != nil {
		return err
	}
	send := func(e scenario.Event) error {
		e.Operands.Text = p.command.Text
		return p.send(e)
	}
	if p.command.preparesCall {
		if err := send(scenario.PrepareCall(p.dataSegment)); err != nil {
			return err
		}
	}
	e, err := event()
	if err != nil {
		return err
	}
	return send(e)
}

// findData gives the program's data segment, unless all the variables among some labels lie elsewhere. Then it is the first one's.
func (p *player) findData(labels []string) uint16 {
	if p.Symbols == nil || p.Symbols.Segments == nil {
		return p.machine.BaseSegment()
	}
	var paragraphs []int
	for _, label := range labels {
		if symbol, found := p.Symbols.Find(label); found && p.Symbols.NamesData(symbol) {
			paragraph, _ := p.Symbols.Split(symbol.Address)
			paragraphs = append(paragraphs, paragraph)
		}
	}
	if paragraphs == nil || slices.Contains(paragraphs, p.Symbols.Data) {
		return p.machine.BaseSegment() + uint16(p.Symbols.Data)
	}
	return p.machine.BaseSegment() + uint16(paragraphs[0])
}

// arrive fails unless the last `call` has returned, or the last `until` has been reached.
func (p *player) arrive() error {
	if p.goalLine == 0 {
		return nil
	}
	err := p.eventually(func(o *scenario.Observation) error { return unless(o.State == scenario.Paused, "not there") })
	if isMismatch(err) {
		inspection, inspectErr := p.machine.Inspect()
		return cmp.Or(inspectErr, inspection.Unfinished, err)
	}
	return err
}

func parseSet(_ *Script, a *arguments) action {
	kinds := []string{"memory", "bytes", "words", "register", "flag"}
	switch kind := a.choice(kinds...); kinds[kind] {
	case "register":
		return parseSetRegister(a, a.register())
	case "flag":
		return parseSetRegister(a, a.flag())
	default:
		at := parseAddress(a)
		data := parseValues(a, kind).bytes
		return func(p *player) error {
			return p.sendInside(func() (scenario.Event, error) {
				l, err := p.locate(at)
				return scenario.SetMemory(l.segment, l.offset, data), cmp.Or(err, p.checkRoom(l, int(at.offset)+len(data)))
			})
		}
	}
}

func (p *player) checkRoom(l location, needed int) error {
	if l.symbol.Name == "" {
		return nil
	}
	if room, known := p.Symbols.Room(l.symbol); known && needed > room {
		return fmt.Errorf("%s has room for %s, at %s, but this data needs %d; nothing was written",
			l.symbol.Name, display.Count(room, "byte"), p.Symbols.Place(l.symbol.Address), needed)
	}
	return nil
}

func parseSetRegister(a *arguments, register scenario.Register) action {
	if slices.Contains([]string{"CS", "IP", "SS", "SP"}, register.Name) {
		a.fail(fmt.Errorf("%s cannot be set; use call, until or push", register.Name))
	}
	find := parseValue(a, register.Bits())
	return func(p *player) error {
		return p.sendInside(func() (scenario.Event, error) {
			n, err := find(p)
			return scenario.SetRegister(register, n), err
		})
	}
}

func parsePush(_ *Script, a *arguments) action {
	find := parseValue(a, 16)
	return func(p *player) error {
		p.command.preparesCall = true
		return p.sendInside(func() (scenario.Event, error) {
			n, err := find(p)
			return scenario.Push(n), err
		})
	}
}

func parseCall(s *Script, a *arguments) action {
	isFar := len(a.words) > 1 && a.keyword("far")
	label, at := parseCodeAddress(a)
	s.hasCall = true
	return func(p *player) error {
		p.command.preparesCall = true
		return p.sendInside(func() (e scenario.Event, err error) {
			if p.beforeCall, err = p.machine.Registers(); err != nil {
				return e, err
			}
			l, err := p.locate(at)
			return scenario.Call(label, l.segment, l.offset, isFar || l.symbol.Name != "" && p.Symbols.IsFar(l.symbol)), err
		})
	}
}

func parseUntil(_ *Script, a *arguments) action {
	label, at := parseCodeAddress(a)
	return func(p *player) error {
		return p.sendInside(func() (scenario.Event, error) {
			l, err := p.locate(at)
			return scenario.Until(label, l.segment, l.offset), err
		})
	}
}

func parseCodeAddress(a *arguments) (label string, at address) {
	if len(a.words) > 0 {
		label = a.words[0].text
	}
	return label, parseAddress(a)
}

// afterCall is a check of the registers that the last call has returned with.
func afterCall(s *Script, a *arguments, c func(before, after scenario.Registers) error) action {
	if !s.hasCall {
		a.fail(errors.New("this is about the last call, and no call comes before it"))
	}
	return func(p *player) error {
		if err := p.arrive(); err != nil {
			return err
		}
		if !p.hasJustCalled {
			return errors.New("the program has gone on since the last call; put this check right after that")
		}
		after, err := p.machine.Registers()
		return cmp.Or(err, c(p.beforeCall, after))
	}
}

func parseKept(s *Script, a *arguments) action {
	var kept []scenario.Register
	for len(kept) == 0 || a.more() {
		name := a.next("a register's name").text
		register, found := scenario.FindRegister(name)
		if kept = append(kept, register); !found || register.Name == "IP" || register.Name == "CS" {
			a.fail(fmt.Errorf("%.40q is not a register or a flag that a procedure could keep, such as BX, SI, ES or DF", name))
		}
	}
	return afterCall(s, a, func(before, after scenario.Registers) error {
		var changes []string
		for _, r := range kept {
			if r.In(before) != r.In(after) {
				changes = append(changes, fmt.Sprintf("%s before the call, and %s after it", r.Text(r.In(before)), r.Text(r.In(after))))
			}
		}
		return unless(changes == nil, "not kept: "+strings.Join(changes, "\nnot kept: "))
	})
}

func parsePopped(s *Script, a *arguments) action {
	want := a.number("the number of bytes", math.MaxUint16)
	return afterCall(s, a, func(before, after scenario.Registers) error {
		popped := int(after.SP - before.SP)
		return unless(popped == want, fmt.Sprintf("wanted the procedure to remove %d bytes of arguments, as with RET %d, but it has removed %d", want, want, popped))
	})
}
