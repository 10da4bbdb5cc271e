package web

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"com86/emu"
	"com86/emu/cpu"
	"com86/internal/debugger"
	"com86/internal/result"
	"com86/scenario"
)

// history is what takes a replay to learn. The page asks for it after it has shown the state.
type history struct {
	Calls     []location `json:"calls"`
	MoreCalls int        `json:"moreCalls"`
	Diagnoses []problem  `json:"diagnoses"`
}

func (s *session) history(ctx context.Context, _ none) (h history, err error) {
	const mostCalls = 100
	stack, err := s.Stack(ctx)
	if err != nil {
		return h, err
	}
	for _, call := range stack[:min(len(stack), mostCalls)] {
		h.Calls = append(h.Calls, s.locate(call))
	}
	h.MoreCalls = len(stack) - len(h.Calls)
	diagnoses, err := s.diagnose(ctx)
	if missed := s.Machine().Misses().File; missed != "" && s.script == nil && s.stop.Reason != debugger.Arrived {
		diagnoses = append(diagnoses, emu.Diagnosis{Text: "the program has looked for " + missed + " in vain. " +
			"Its drive has the files of its own folder, or of a script's drive, whose names have at most 8 characters and an extension of 3"})
	}
	h.Diagnoses = diagnosesOf(s.spec.Program.Name, diagnoses)
	return h, err
}

// diagnose explains a failure. Of a short run that has merely ended or been paused, it names only certain mistakes.
func (s *session) diagnose(ctx context.Context) (emu.Diagnoses, error) {
	const shortRun = 10_000_000 // positions
	switch stop := s.stop; {
	case stop.Failure != nil:
		return s.Diagnose(ctx, stop.Failure)
	case stop.Reason == debugger.Faulted:
		return s.Diagnose(ctx, stop.Err)
	case stop.Reason == debugger.BudgetSpent:
		gaveUp := s.Machine().Stuck("")
		gaveUp.Cause = emu.BudgetSpent
		return s.Diagnose(ctx, gaveUp)
	case (stop.Reason == debugger.Exited || stop.Reason == debugger.Interrupted) && s.Machine().Position() < shortRun:
		all, err := s.Diagnose(ctx, nil)
		return slices.DeleteFunc(all, func(d emu.Diagnosis) bool { return !d.Certain }), err
	}
	return nil, nil
}

// place is one of: a character of the output, counted from 1; a [value]; or else a point of the screen's picture.
type place struct {
	Printed int    `json:"printed"`
	Name    string `json:"name"`
	Target  string `json:"target"`
	Size    int    `json:"size"`
	X       int    `json:"x"`
	Y       int    `json:"y"`
}

func (s *session) wrongIn(failure *result.Finding) *place {
	switch wrong := failure.Wrong; {
	case len(failure.Places) > 0 && failure.Places[0].IsPixel:
		return &place{X: failure.Places[0].X, Y: failure.Places[0].Y}
	case len(failure.Places) > 0:
		frame := &s.Machine().Observe().Frame
		return &place{X: failure.Places[0].Col * frame.Size().X / frame.Width(), Y: failure.Places[0].Row * frame.CellHeight()}
	case wrong.Printed > 0:
		return &place{Printed: wrong.Printed}
	case wrong.Memory.Size > 0:
		v := s.inMemory(wrong.Memory, 1)
		if label := s.Label(wrong.Memory.Address); label != "" {
			v.Name = label
		}
		return &place{Name: v.Name, Target: v.Target, Size: v.Size}
	case wrong.Register.Name != "":
		return &place{Name: wrong.Register.Name, Target: wrong.Register.Name}
	}
	return nil
}

// writer is who last wrote a place.
type writer struct {
	// Summary is a sentence, which Calls go on from if an instruction wrote: that one, and then its callers.
	Summary string     `json:"summary"`
	Calls   []location `json:"calls"`
	// Ago is for the move of that name.
	Ago uint64 `json:"ago"`
	// Colour is the instruction that wrote a character's attribute, if that was another.
	Colour *location `json:"colour,omitempty"`
}

func (s *session) who(ctx context.Context, p place) (w writer, err error) {
	const mostCallers = 12
	what, drawing, err := s.findWriter(ctx, p)
	found := drawing.Writer
	switch {
	case err != nil:
		return w, err
	case found == nil:
		w.Summary = what + " has not been written since the program was loaded"
	case found.Input != "":
		w.Summary = fmt.Sprintf("%s was last written by `%s`", what, found.Input)
	default:
		w.Summary, w.Ago, w.Calls = what+" was last written by", found.Ago, []location{s.locate(found.Location)}
		for _, caller := range found.Callers[:min(len(found.Callers), mostCallers)] {
			w.Calls = append(w.Calls, s.locate(caller))
		}
	}
	if drawing.Colour != nil && drawing.Colour.Input == "" {
		w.Colour = new(s.locate(drawing.Colour.Location))
	}
	return w, nil
}

func (s *session) findWriter(ctx context.Context, p place) (what string, found result.Drawing, err error) {
	if p.Printed > 0 {
		var text string
		found.Writer, text, err = s.WhoPrinted(ctx, p.Printed)
		return "The wrong output, " + scenario.Quote(text) + ",", found, err
	}
	if r, isRegister := s.Register(p.Target); isRegister {
		found.Writer, err = s.WhoSet(ctx, r)
		return r.Name, found, err
	}
	if p.Target != "" {
		span, err := s.Data(p.Target)
		if err == nil {
			found.Writer, err = s.WhoWrote(ctx, cpu.Span{Address: span.Address, Size: min(max(p.Size, 1), 1<<16)})
		}
		return p.Name, found, err
	}
	frame := &s.Machine().Observe().Frame
	if size := frame.Size(); p.X < 0 || p.Y < 0 || p.X >= size.X || p.Y >= size.Y {
		return "", found, errors.New("that is outside the screen")
	}
	at := frame.PlaceOf(p.X, p.Y)
	if what = fmt.Sprintf("The pixel at %d, %d", at.X, at.Y); frame.Kind() == scenario.TextFrame {
		at.IsPixel = false
		what = fmt.Sprintf("The %q at column %d, row %d", []rune(frame.Row(at.Row))[at.Col], at.Col, at.Row)
	}
	found, err = s.WhoDrew(ctx, at)
	return what, found, err
}
