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
	model      Model[S]
	subject    Subject
	options    Options
	machine    *emu.Machine
	loaded     *emu.Snapshot // before the first instruction
	firstDrive emu.Fingerprint
	coverage   emu.Coverage
	inputs     int

	state     S                // that the model is in
	click     scenario.Event   // the latest since the pointer was parked, if any
	path      []scenario.Event // sent since the start, while recording
	recording bool

	steps []Step[S] // of the latest state that it was asked for

	want     scenario.Observation
	drawn    S // the state whose screen is in want
	hasDrawn bool
}

var blank = scenario.Blank()

func newPlayer[S comparable](ctx context.Context, subject Subject, model Model[S], options Options) (*player[S], error) {
	subject.Setup.Sanitize, subject.Setup.Lenient = true, false
	options.MaxSteps = cmp.Or(options.MaxSteps, 10_000_000)
	p := &player[S]{model: model, subject: subject, options: options}
	var err error
	p.machine, err = subject.Start(ctx, emu.Options{Coverage: &p.coverage})
	if err != nil {
		return nil, err
	}
	p.loaded = p.machine.Snapshot()
	p.firstDrive = p.machine.DriveHash()
	return p, nil
}

// opening is the step that starts the program.
func opening[S comparable](model Model[S]) Step[S] {
	return Step[S]{Events: []scenario.Event{scenario.Resume()}, Next: model.Start()}
}

// stepsFrom lists a state's steps, which last until the next call.
func (p *player[S]) stepsFrom(state S) []Step[S] {
	if model, ok := p.model.(*extendedModel[S]); ok {
		p.steps = model.stepsIn(p.steps, state)
		return p.steps
	}
	return p.model.Steps(state)
}

// restore goes back to a machine that has been reset.
func (p *player[S]) restore(snapshot *emu.Snapshot, state S) {
	p.machine.Restore(snapshot)
	p.state = state
	p.click = scenario.Event{}
}

func (p *player[S]) send(event scenario.Event) error {
	p.note(event)
	return p.machine.Send(event)
}

func (p *player[S]) note(event scenario.Event) {
	if p.recording {
		p.path = append(p.path, event)
	}
	if event.IsInput() {
		p.inputs++
	}
	switch event.Kind {
	case scenario.ClickEvent, scenario.QueueClickEvent:
		p.click = event
	case scenario.ParkEvent:
		p.click = scenario.Event{}
	}
}

// play sends the events of one link of a chain.
func (p *player[S]) play(step *Step[S]) error {
	budget := p.options.MaxSteps
	if step.origin.typesAhead() {
		budget *= uint64(len(step.Events))
	}
	p.machine.SetBudget(budget)
	p.state = step.Next
	p.setClock(step)
	for _, event := range step.Events {
		if err := p.send(event); err != nil {
			return err
		}
	}
	return p.letFinish(step)
}

// letFinish gives a reply the time that it may take. The machine pauses a program
// that has polled in several ticks, as one does that works through keys typed ahead.
func (p *player[S]) letFinish(step *Step[S]) (err error) {
	for resumes := 0; p.options.strictness.on && err == nil && p.machine.State() == scenario.Polling; resumes++ {
		if max(resumes, p.machine.Observe().Elapsed) > p.mayTake(step) {
			break
		}
		err = p.send(scenario.Resume())
	}
	return err
}

func (p *player[S]) setClock(step *Step[S]) {
	if step.clockUse != clockUnset {
		p.adjust(scenario.SetClock(step.clock))
	}
}

// adjust sends an event that runs no code, and so cannot fail.
func (p *player[S]) adjust(event scenario.Event) { _ = p.send(event) }

// take plays a step, and returns a failure that lacks only its path.
func (p *player[S]) take(step *Step[S]) (failure *mismatch, err error) {
	for ; step != nil && failure == nil && err == nil; step = step.Then {
		if p.isSteadyWait(step) {
			failure, err = p.watch(step)
		} else {
			failure, err = p.judgeEither(step, p.play(step))
		}
	}
	return failure, err
}

// isSteadyWait reports whether a step is a wait in which nothing should happen.
func (p *player[S]) isSteadyWait(step *Step[S]) bool {
	return p.options.strictness.on && len(step.Events) == 1 && step.Events[0].Kind == scenario.WaitEvent && step.Events[0].Ticks > 1 &&
		step.Next == p.state && !step.Exits && len(step.Tones)+step.Bells == 0
}

// watch judges a steady wait at every tick, so that nothing comes and goes unseen.
func (p *player[S]) watch(step *Step[S]) (failure *mismatch, err error) {
	tick := *step
	tick.Events = []scenario.Event{scenario.Wait(1)}
	p.setClock(step)
	p.note(step.Events[0])
	for waited := range step.Events[0].Ticks {
		p.machine.SetBudget(p.options.MaxSteps)
		failure, err = p.judge(&tick, p.machine.Send(tick.Events[0]))
		if failure != nil && p.recording {
			p.path[len(p.path)-1] = scenario.Wait(waited + 1)
			failure.mayTake += int(waited)
		}
		if failure != nil || err != nil {
			break
		}
	}
	return failure, err
}

// advance is [player.take] and [player.reset] for the search. It returns where the
// step has led, or false if it has gone wrong in any way.
//
// What is on the screen follows from the machine, so it is compared only for a
// pair of machine and state that is not known to have been judged.
func (p *player[S]) advance(step *Step[S], judged func(key[S]) bool) (reached key[S], ok bool) {
	if !step.goesOn() || step.Then != nil || p.isSteadyWait(step) {
		if failure, err := p.take(step); failure != nil || err != nil {
			return reached, false
		}
		if step.goesOn() {
			reached = p.settle(step)
		}
		return reached, true
	}
	if p.play(step) != nil || !p.effectsAreRight(step, p.machine.Observe()) {
		return reached, false
	}
	reached = p.settle(step)
	if judged(reached) {
		return reached, true
	}
	got := p.machine.Observe()
	p.wantFrame(step.Next, got)
	return reached, p.want.Frame == got.Frame && p.tweak() == "" && p.writtenFile() == ""
}

// effectsAreRight is a quick and narrow form of [player.judge], without the
// screen, for a step that leaves the program running.
func (p *player[S]) effectsAreRight(step *Step[S], got *scenario.Observation) bool {
	if got.State != scenario.Waiting || !slices.Equal(step.Tones, got.Tones) {
		return false
	}
	return !p.options.strictness.on || got.Bells == step.Bells && got.Elapsed <= p.mayTake(step) && got.Pointer == p.wantedPointer(got)
}

func (p *player[S]) settle(step *Step[S]) key[S] {
	p.reset(step, resetAll)
	return key[S]{p.machine.Fingerprint(), p.state}
}

// resetLevel says what is reset after a step.
type resetLevel uint8

const (
	resetNothing resetLevel = iota
	resetClock
	resetAll // the clock and the pointer
)

// reset erases what a step leaves outside the program.
func (p *player[S]) reset(step *Step[S], level resetLevel) {
	if level == resetAll && p.click != (scenario.Event{}) {
		p.adjust(scenario.Park())
	}
	if level >= resetClock && !step.last().KeepsClock && p.machine.Clock() != 0 {
		p.adjust(scenario.SetClock(0))
	}
	if p.options.strictness.on {
		p.machine.ForgetScratch() // no program can tell, so no script need do it
	}
}

// replay plays steps, of which the first opens the program, as far as the first
// failure. It returns the events that it sent.
func (p *player[S]) replay(steps []Step[S], level resetLevel) (path []scenario.Event, failure *mismatch, err error) {
	p.restore(p.loaded, p.model.Start())
	p.path, p.recording = nil, true
	start := p.machine.Steps()
	for i := range steps {
		failure, err = p.take(&steps[i])
		if failure != nil || err != nil {
			break
		}
		if !steps[i].last().Exits {
			p.reset(&steps[i], level)
		}
	}
	p.recording = false
	if failure != nil && failure.Stop != nil && failure.Stop.Cause == emu.BudgetSpent {
		// A script has a larger budget. The margin allows for how it counts a wait.
		failure.mostSteps = p.machine.Steps() - start - p.options.MaxSteps/100 - 1
	}
	return withoutNeedlessStart(p.path), failure, err
}

// withoutNeedlessStart drops the event that starts the program, unless the next
// one would then come before the start.
func withoutNeedlessStart(path []scenario.Event) []scenario.Event {
	if path[0] == scenario.Resume() && (len(path) == 1 || path[1].AwaitsProgram()) {
		return path[1:]
	}
	return path
}
