package scenario

import (
	"errors"
	"fmt"
	"os"
)

// PlayOptions adjust [Script.Play].
type PlayOptions struct {
	// Update writes golden screens instead of comparing them.
	Update bool
	// WriteFile saves golden screens and screenshots. It defaults to os.WriteFile.
	WriteFile func(path string, data []byte) error
}

// Failure is a line of a script that did not hold.
type Failure struct {
	Path string
	Line int
	Text string // of the line
	// Cause is what was wanted and found, or why the machine stopped.
	Cause error
	Frame Frame
}

// Summary is the failure without the screen.
func (f *Failure) Summary() string {
	return Printable(fmt.Sprintf("%s:%d: %s\n  %v", f.Path, f.Line, f.Text, f.Cause))
}

func (f *Failure) Error() string {
	var detailed interface{ Details() string }
	if errors.As(f.Cause, &detailed) {
		return f.Summary() + "\n" + detailed.Details()
	}
	return f.Summary() + "\n" + f.Frame.Boxed()
}

func (f *Failure) Unwrap() error { return f.Cause }

// Play runs the script on a machine that has its program loaded and not yet
// started. The error, if any, is a [*Failure].
func (s *Script) Play(machine Machine, options PlayOptions) error {
	if options.WriteFile == nil {
		options.WriteFile = func(path string, data []byte) error { return os.WriteFile(path, data, 0o666) }
	}
	p := &player{machine: machine, options: options}
	for _, c := range s.commands {
		if err := c.run(p); err != nil {
			return &Failure{s.Path, c.line, c.text, err, machine.Observe().Frame}
		}
	}
	return nil
}

type player struct {
	machine Machine
	options PlayOptions
	settled bool // the program has run since it was loaded or last changed from outside
}

func (p *player) send(event Event) error {
	switch event.Kind {
	case ClockEvent, ParkEvent:
	case QueueEvent, PokeEvent, BuzzEvent:
		p.settled = false
	default:
		p.settled = true
	}
	return p.machine.Send(event)
}

// expect applies a check. A program that is not waiting may yet make it hold by
// itself, and is given about as many ticks as patience says.
func (p *player) expect(patience int, c check) error {
	if !p.settled {
		if err := p.send(Resume()); err != nil {
			return err
		}
	}
	for {
		o := p.machine.Observe()
		problem := c(o)
		if problem == nil || patience <= 0 || o.State == Waiting || o.State == Exited {
			return problem
		}
		patience--
		if err := p.send(Glance()); err != nil {
			return err
		}
	}
}

func (p *player) screenshot(path string) error {
	return p.expect(0, func(o *Observation) error {
		image, err := o.Frame.PNG()
		if err != nil {
			return err
		}
		return p.options.WriteFile(path, image)
	})
}
