package prompt

import (
	"context"
	"fmt"
	"strings"

	"com86/internal/debugger"
	"com86/internal/result"
	"com86/internal/script"
	"com86/scenario"
)

// counted makes the command for a move that takes an optional number of steps.
func counted(move func(*debugger.Debugger, context.Context, uint64) *debugger.Stop) func(*Session, context.Context, []string) error {
	return func(s *Session, ctx context.Context, words []string) error {
		steps, err := count(words)
		if err != nil {
			return err
		}
		return s.show(move(s.debugger, ctx, steps), nil)
	}
}

func (s *Session) back(ctx context.Context, words []string) error {
	steps, err := count(words)
	if err != nil {
		return err
	}
	return s.show(s.debugger.Back(ctx, steps))
}

func (s *Session) finish(ctx context.Context, _ []string) error {
	return s.show(s.debugger.Finish(ctx))
}

func (s *Session) resume(ctx context.Context, _ []string) error {
	return s.show(s.debugger.Continue(ctx), nil)
}

func (s *Session) rewind(ctx context.Context, _ []string) error {
	return s.show(s.debugger.Rewind(ctx))
}

func (s *Session) set(ctx context.Context, words []string) error {
	if len(words) < 2 {
		return errUsage
	}
	return s.show(s.debugger.Set(ctx, strings.Join(words, " ")))
}

func (s *Session) input(ctx context.Context, line string) error {
	events, err := script.ParseEvents(line)
	if err != nil {
		return err
	}
	return s.show(s.debugger.Send(ctx, events))
}

// show prints a stop: what has changed, why it has stopped, and where.
func (s *Session) show(stop *debugger.Stop, err error) error {
	if err != nil {
		return err
	}
	if stop.ReplacedInput {
		s.printf("this input takes the place of what the script, or you, had given from here on")
	}
	if stop.DroppedEdits {
		s.printf("the values that you had set further on are forgotten")
	}
	s.showChanges(stop.Changes)
	for _, hit := range stop.Hits {
		if hit.IsWatch() {
			s.printf("watch %d, %s: %s -> %s", hit.Number, hit.Name, briefValue(hit.Old), briefValue(hit.New))
		} else {
			s.printf("breakpoint %d, %s", hit.Number, hit.Name)
		}
	}
	if reason := s.reason(stop); reason != "" {
		s.printf("%s", reason)
	}
	s.printf("%v", stop.At)
	return nil
}

func (s *Session) reason(stop *debugger.Stop) string {
	machine := s.debugger.Machine()
	switch stop.Reason {
	case debugger.AtStart:
		return "at the start of the run"
	case debugger.NeedsInput:
		return "the program is " + machine.State().String()
	case debugger.Exited:
		return fmt.Sprint("the program has exited with code ", machine.Observe().ExitCode)
	case debugger.ScriptEnded:
		if s.debugger.IsEdited() {
			return "with the values that you have set, " + verdict(stop.Failure)
		}
		return verdict(stop.Failure)
	case debugger.Faulted:
		return fmt.Sprintf("stopped%s: %v", during(stop.Line), stop.Err)
	case debugger.Refused:
		return fmt.Sprint("the input was not given: ", stop.Err)
	case debugger.Interrupted:
		return "interrupted" + during(stop.Line)
	case debugger.BudgetSpent:
		return "still running" + during(stop.Line) + " when the step budget was spent; `continue` grants another"
	default:
		return ""
	}
}

func during(line script.Line) string {
	if line.Number == 0 {
		return ""
	}
	return fmt.Sprintf(" in line %d of the script (%.60s)", line.Number, line.Text)
}

func verdict(failure *result.Finding) string {
	if failure == nil {
		return "the script has passed"
	}
	text := "the script fails at " + failure.Summary()
	if len(failure.Places) > 0 {
		text += fmt.Sprintf("\n  `who %s` finds what wrote there", debugger.PlaceText(failure.Places[0]))
	}
	return text
}

func (s *Session) showChanges(c debugger.Changes) {
	const mostPrinted = 240 // bytes
	var parts []string
	for _, r := range scenario.WordRegisters {
		if r.Name != "IP" && r.Name != "FLAGS" && r.In(c.Before) != r.In(c.After) {
			parts = append(parts, fmt.Sprintf("%s=%04X", r.Name, r.In(c.After)))
		}
	}
	for _, flag := range scenario.Flags {
		if flag.In(c.Before) != flag.In(c.After) {
			parts = append(parts, fmt.Sprintf("%s=%d", flag.Name, flag.In(c.After)))
		}
	}
	for _, change := range c.Memory {
		parts = append(parts, fmt.Sprintf("[%s]=%s", s.name(change.At), briefElements(change.New, change.Unit)))
	}
	if c.MoreMemory {
		parts = append(parts, "and more memory")
	}
	if c.Screen {
		parts = append(parts, "the screen")
	}
	if len(parts) > 0 {
		s.printf("  changed: %s", strings.Join(parts, " "))
	}
	if cut := len(c.Printed) - mostPrinted; cut > 0 {
		s.printf("  printed: %d bytes, then %s", cut, quote(c.Printed[cut:], c.CodePage))
	} else if len(c.Printed) > 0 {
		s.printf("  printed: %s", quote(c.Printed, c.CodePage))
	}
}
