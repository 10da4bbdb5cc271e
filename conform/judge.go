package conform

import (
	"errors"
	"fmt"

	"com86/emu"
	"com86/internal/result"
	"com86/internal/script"
	"com86/scenario"
)

// judge compares what a step has led to with what it should have. Sent is the
// error of its events. One that is not the program's fault, such as a cancelled
// context, is passed on.
func (p *player[S]) judge(step *Step[S], sent error) (*mismatch, error) {
	got := p.machine.Observe()
	p.wantAfter(step, got)
	stop, stopped := errors.AsType[*emu.Stop](sent)
	if sent != nil && !stopped && got.State != scenario.Exited {
		return nil, sent
	}
	reason, check := p.fault(step, got, sent)
	if reason == "" {
		return nil, nil
	}
	failure := &mismatch{Finding: Finding{Kind: result.Counterexample, Reason: reason, Want: new(p.want.Frame), Got: new(got.Frame), Stop: stop}, check: check}
	if p.options.strictness.on {
		failure.slow = got.Elapsed > p.mayTake(step)
		failure.mayTake = p.mayTake(step)
	}
	return failure, nil
}

func (p *player[S]) judgeEither(step *Step[S], sent error) (*mismatch, error) {
	failure, err := p.judge(step, sent)
	if failure == nil || step.orElse == nil {
		return failure, err
	}
	if other, err := p.judge(step.orElse, sent); other == nil {
		return nil, err
	}
	return failure, nil
}

// fault says what is wrong, if anything, and gives a script line that would notice.
func (p *player[S]) fault(step *Step[S], got *scenario.Observation, sent error) (reason string, check script.Check) {
	if stop, stopped := errors.AsType[*emu.Stop](sent); stopped {
		return stop.Error(), script.ExpectState(&p.want)
	}
	if got.State == scenario.Busy || got.State == scenario.Polling {
		return "the program does not come to rest: it is still " + got.State.String(), script.ExpectState(&p.want)
	}
	if difference := script.Compare(&p.want, got); difference != nil {
		return difference.Summary, difference.Check
	}
	if tweak := p.tweak(); tweak != "" {
		return "the program has " + tweak, script.Expect("untweaked")
	}
	if path := p.writtenFile(); path != "" {
		return "the program has written the file " + path, script.Expect("file %s missing", scenario.Quote(path))
	}
	if sent != nil {
		return sent.Error(), script.Expect("running")
	}
	if p.options.strictness.on && got.Elapsed > p.mayTake(step) {
		return fmt.Sprintf("the reply took %d ticks, where %d are allowed", got.Elapsed, p.mayTake(step)), script.ExpectState(&p.want)
	}
	return "", check
}

func (p *player[S]) tweak() string {
	if !p.options.strictness.tweaks {
		return ""
	}
	return p.machine.Tweak()
}

// writtenFile is the path of one that should not be there, or empty.
func (p *player[S]) writtenFile() string {
	if !p.options.strictness.files || p.machine.DriveHash() == p.firstDrive {
		return ""
	}
	for _, file := range p.machine.ChangedFiles() {
		if !file.Folder {
			return file.Path
		}
	}
	return ""
}

// mayTake is how many ticks may pass from the start of a step's last event.
func (p *player[S]) mayTake(step *Step[S]) int {
	ticks := max(step.Ticks, p.options.strictness.replyTicks)
	if len(step.Events) > 0 && step.input().Kind == scenario.WaitEvent {
		ticks += int(step.input().Ticks)
	}
	return ticks
}

// wantAfter sets p.want. What is not judged is taken from what was observed.
func (p *player[S]) wantAfter(step *Step[S], got *scenario.Observation) {
	want := &p.want
	p.wantFrame(step.Next, got)
	want.State = scenario.Waiting
	want.Tones = step.Tones
	want.Pointer = p.wantedPointer(got)
	want.Bells = got.Bells
	if p.options.strictness.on {
		want.Bells = step.Bells
	}
	if step.Exits {
		want.State = scenario.Exited
		want.ExitCode = step.ExitCode
		want.Pointer = got.Pointer
	}
}

func (p *player[S]) wantFrame(state S, got *scenario.Observation) {
	if !p.hasDrawn || p.drawn != state {
		p.drawn, p.hasDrawn, p.want.Frame = state, true, blank
		p.model.Screen(state, &p.want.Frame)
	}
	p.want.Frame.NoBlink = got.Frame.NoBlink // the check on tweaks judges that
	if !p.options.strictness.on {
		p.want.Frame.Border = got.Frame.Border
	}
}

// wantedPointer is free to go anywhere, and is where the player has left it.
func (p *player[S]) wantedPointer(got *scenario.Observation) scenario.Pointer {
	if !p.options.strictness.pointer || p.subject.Setup.Mouse != scenario.MouseDriver {
		return got.Pointer
	}
	const width, height = scenario.Cols * scenario.CellPixels, scenario.Rows * scenario.CellPixels
	pointer := scenario.Pointer{X: width / 2, Y: height / 2, Right: width - 1, Bottom: height - 1}
	if p.click != (scenario.Event{}) {
		pointer.X = min(int(p.click.X)*scenario.Cols/got.Frame.Width(), pointer.Right)
		pointer.Y = min(int(p.click.Y), pointer.Bottom)
	}
	return pointer
}
