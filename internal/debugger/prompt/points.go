package prompt

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"

	"com86/internal/debugger"
	"com86/internal/result"
)

func (s *Session) addBreak(_ context.Context, words []string) error {
	if len(words) == 0 {
		s.listPoints()
		return nil
	}
	words, condition, err := s.cutCondition(words)
	point := debugger.Point{Condition: condition}
	switch {
	case err != nil:
	case strings.EqualFold(words[0], "int") && len(words) <= 3:
		point.Service, err = service(words[1:])
	case len(words) > 1:
		err = errUsage
	default:
		point.At, err = s.debugger.Code(words[0])
	}
	if err != nil {
		return err
	}
	point.Name = words[0]
	if point.Service != nil {
		point.Name = point.Service.String()
	}
	s.showPoint(s.debugger.Add(point))
	if point.Service == nil && s.debugger.UnitOf(point.Name) > 0 {
		s.printf("  this is data, which may never run; `watch %s` stops when it changes", point.Name)
	}
	return nil
}

func (s *Session) addWatch(_ context.Context, words []string) error {
	if len(words) == 0 {
		s.listPoints()
		return nil
	}
	words, condition, err := s.cutCondition(words)
	if err != nil {
		return err
	}
	var point debugger.Point
	_, isRegister := s.debugger.Register(words[0])
	switch {
	case s.isPlace(words):
		point, err = s.watchOfPlace(words)
	case isRegister:
		err = errors.New("a register cannot be watched, but `who` finds what wrote it; the memory that SI points at is [si]")
	default:
		var m memory
		m, err = s.parseMemory(words)
		point.Name, point.Watched = m.name, m.value()
	}
	if err != nil {
		return err
	}
	point.Condition = condition
	s.showPoint(s.debugger.Add(point))
	return nil
}

// cutCondition takes `if CONDITION` off some words, of which the first always stays.
func (s *Session) cutCondition(words []string) (rest []string, condition *debugger.Condition, err error) {
	at := 1 + slices.IndexFunc(words[1:], func(word string) bool { return strings.EqualFold(word, "if") })
	if at == 0 {
		return words, nil, nil
	}
	condition, err = s.debugger.ParseCondition(strings.Join(words[at+1:], " "))
	return words[:at], condition, err
}

func (s *Session) watchOfPlace(words []string) (debugger.Point, error) {
	where, err := place(words)
	if err != nil {
		return debugger.Point{}, err
	}
	point, err := s.debugger.WatchOf(where)
	point.Name = strings.Join(words, " ")
	return point, err
}

func (s *Session) listPoints() {
	points := s.debugger.Points()
	if len(points) == 0 {
		s.printf("there are no breakpoints or watches")
	}
	for _, point := range points {
		s.showPoint(point)
	}
}

func (s *Session) showPoint(p *debugger.Point) {
	switch {
	case p.Service != nil:
		s.printf("breakpoint %d at %s", p.Number, p.Name)
	case p.Pixel != nil:
		s.printf("watch %d on %s, now %s", p.Number, p.Name, briefValue(s.debugger.AppendValue(nil, p)))
	case p.IsWatch():
		s.printf("watch %d on %s at %v, now %s", p.Number, p.Name, p.Watched.Address, briefValue(s.debugger.Read(p.Watched)))
	case len(p.At) > 1:
		s.printf("breakpoint %d at %d places, the first %v", p.Number, len(p.At), s.debugger.Describe(p.At[0]))
	default:
		s.printf("breakpoint %d at %v", p.Number, s.debugger.Describe(p.At[0]))
	}
	if p.Condition != nil {
		s.printf("  if %v", p.Condition)
	}
}

func (s *Session) deletePoints(_ context.Context, words []string) error {
	if len(words) == 1 && !strings.EqualFold(words[0], "all") {
		which, err := number(words[0], "the breakpoint or watch", 1, math.MaxInt32)
		if err != nil {
			return err
		}
		return s.debugger.Delete(int(which))
	}
	s.debugger.DeleteAll()
	return nil
}

func (s *Session) who(ctx context.Context, words []string) error {
	if s.isPlace(words) {
		return s.whoDrew(ctx, words)
	}
	if len(words) == 1 {
		if register, found := s.debugger.Register(words[0]); found {
			writer, err := s.debugger.WhoSet(ctx, register)
			return s.showWriter(register.Name, writer, err)
		}
	}
	m, err := s.parseMemory(words)
	if err != nil {
		return err
	}
	writer, err := s.debugger.WhoWrote(ctx, m.value())
	return s.showWriter(m.name, writer, err)
}

func (s *Session) showWriter(what string, writer *result.Writer, err error) error {
	if err == nil {
		s.printf("%s", writer.Report(what))
	}
	return err
}

func (s *Session) whoDrew(ctx context.Context, words []string) error {
	where, err := place(words)
	if err != nil {
		return err
	}
	drawing, err := s.debugger.WhoDrew(ctx, where)
	if err == nil {
		s.printf("%s", drawing.Report(debugger.PlaceText(where)))
	}
	return err
}
