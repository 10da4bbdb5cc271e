package conform

import (
	"cmp"
	"context"
	"slices"

	"com86/emu"
	"com86/scenario"
)

// player takes steps on one machine and judges them.
type player[S comparable] struct {
	model    Model[S]
	program  Program
	options  Options
	machine  *emu.Machine
	loaded   *emu.Snapshot // before the first instruction
	coverage emu.Coverage
	inputs   int

	want  scenario.Observation
	drawn *S // the state whose screen is in want
}

var blank = scenario.Blank()

func newPlayer[S comparable](ctx context.Context, program Program, model Model[S], options Options) (*player[S], error) {
	options.Setup.Sanitize = true
	options.MaxSteps = cmp.Or(options.MaxSteps, 10_000_000)
	p := &player[S]{model: model, program: program, options: options}
	var err error
	p.machine, err = emu.New(ctx, program.Image, emu.Options{Setup: options.Setup, Symbols: program.Symbols, Coverage: &p.coverage})
	if err != nil {
		return nil, err
	}
	p.loaded = p.machine.Snapshot()
	return p, nil
}

// opening is the step that starts the program.
func (p *player[S]) opening() *Step[S] {
	return &Step[S]{Events: []scenario.Event{scenario.Resume()}, Next: p.model.Start()}
}

// take plays a step, and returns a failure that lacks only its path.
func (p *player[S]) take(step *Step[S]) (*Failure, error) {
	p.machine.SetBudget(p.options.MaxSteps)
	var err error
	for _, event := range step.Events {
		if event.IsInput() {
			p.inputs++
		}
		if err = p.machine.Send(event); err != nil {
			break
		}
	}
	if p.drawn == nil || *p.drawn != step.Next {
		if p.drawn == nil {
			p.drawn = new(S)
		}
		*p.drawn, p.want.Frame = step.Next, blank
		p.model.Screen(step.Next, &p.want.Frame)
	}
	p.want.State, p.want.ExitCode, p.want.Tones = scenario.Waiting, step.ExitCode, step.Tones
	if step.Exits {
		p.want.State = scenario.Exited
	}
	return judge(&p.want, p.machine.Observe(), err)
}

// tidying says what is reset after a step.
type tidying uint8

const (
	tidyNothing tidying = iota
	tidyClock
	tidyAll // the clock and the pointer
)

// tidy erases what a step leaves outside the program, and appends the events
// that it took to path.
func (p *player[S]) tidy(step *Step[S], level tidying, path []scenario.Event) []scenario.Event {
	first := len(path)
	if level == tidyAll && slices.ContainsFunc(step.Events, func(e scenario.Event) bool { return e.Kind == scenario.ClickEvent }) {
		path = append(path, scenario.Park())
	}
	if level >= tidyClock && !step.KeepsClock && p.machine.Clock() != 0 {
		path = append(path, scenario.SetClock(0))
	}
	for _, event := range path[first:] {
		_ = p.machine.Send(event) // these run no code, and so cannot fail
	}
	return path
}

// replay plays steps from the start as far as the first failure, and returns
// the events that it sent.
func (p *player[S]) replay(steps []*Step[S], level tidying) (path []scenario.Event, failure *Failure, err error) {
	p.machine.Restore(p.loaded)
	if failure, err = p.take(p.opening()); failure != nil || err != nil {
		return nil, failure, err
	}
	if p.machine.Clock() != 0 && level != tidyNothing {
		path = p.tidy(p.opening(), level, []scenario.Event{scenario.Resume()})
	}
	for _, step := range steps {
		path = append(path, step.Events...)
		if failure, err = p.take(step); failure != nil || err != nil {
			return path, failure, err
		}
		if !step.Exits {
			path = p.tidy(step, level, path)
		}
	}
	return path, nil, nil
}

// counterexample replays steps that are known to fail. It leaves out the tidying
// events unless the failure depends on them.
func (p *player[S]) counterexample(steps []*Step[S], known *Failure) (*Failure, error) {
	for level := tidyNothing; level <= tidyAll; level++ {
		path, failure, err := p.replay(steps, level)
		if err != nil {
			return nil, err
		}
		if known.Events = path; failure != nil && failure.Reason == known.Reason && failure.Want == known.Want {
			failure.Events, known = path, failure // a run from the start has the fuller trail
			break
		}
	}
	known.writeScript(p.program.Name, p.options.Setup)
	return known, nil
}
