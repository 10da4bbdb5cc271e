// Package filter runs a DOS program as a Unix filter.
package filter

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"com86/emu"
	"com86/internal/display"
	"com86/internal/run"
	"com86/scenario"
)

// Streams are the filter's ends.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
	// Raw passes bytes as they are, both ways, where otherwise text is UTF-8.
	Raw bool
}

// Filter is a loaded program.
type Filter struct {
	machine    *emu.Machine
	redirected bool // so the input is a file, and there is no keyboard
	input      *input
	out        *bufio.Writer
	flushed    time.Time
}

// New loads a program. It sets the options that concern input and output.
func New(ctx context.Context, spec run.Spec, options emu.Options, streams Streams) (*Filter, error) {
	f := &Filter{redirected: options.Redirect, out: bufio.NewWriter(streams.Out), flushed: time.Now()}
	f.input = &input{ctx: ctx, stream: streams.In, raw: streams.Raw, page: spec.Setup.CodePage, beforeWait: f.out.Flush}
	options.Stdin = f.input
	options.Stdout = f.out
	options.Stderr = afterFlush{f.out, streams.Err}
	if !streams.Raw {
		options.Stdout = &textWriter{to: options.Stdout, page: spec.Setup.CodePage}
		options.Stderr = &textWriter{to: options.Stderr, page: spec.Setup.CodePage}
	}
	options.OnTick = f.flushNowAndThen
	var err error
	f.machine, err = spec.Start(ctx, options)
	return f, err
}

// Machine is the one that runs the program.
func (f *Filter) Machine() *emu.Machine { return f.machine }

func (f *Filter) flushNowAndThen() error {
	if f.out.Buffered() == 0 || time.Since(f.flushed) < 50*time.Millisecond {
		return nil
	}
	f.flushed = time.Now()
	return f.out.Flush()
}

// Run runs the program to its end, and returns the last thing seen of it.
func (f *Filter) Run() (*scenario.Observation, error) {
	err := cmp.Or(f.run(), f.out.Flush())
	return f.machine.Observe(), err
}

// inputDelay is how long a program that is busy polling is held up, once, for
// input that may be on its way.
const inputDelay = 200 * time.Millisecond

func (f *Filter) run() error {
	grace, expired := time.After(inputDelay), make(chan time.Time)
	close(expired)
	m := f.machine
	for m.State() != scenario.Exited {
		event := scenario.Resume()
		switch m.State() {
		case scenario.Waiting:
			if f.redirected || m.Parked() || !f.input.fill(nil) {
				return f.inputEnded()
			}
			event = scenario.Press(f.input.takeKey())
		case scenario.Polling:
			if f.redirected || m.Keys().Pending {
				break
			}
			if f.input.fill(grace) {
				event = scenario.Press(f.input.takeKey())
			} else {
				grace = expired
			}
		}
		if err := errors.Join(f.input.failure(), m.Send(event)); err != nil {
			return err
		}
	}
	return nil
}

// inputEnded gives the program a virtual minute to end by itself, as one with a
// time-out does. Otherwise it is reported as it was when its input ended.
func (f *Filter) inputEnded() error {
	if err := f.input.failure(); err != nil {
		return err
	}
	m := f.machine
	stop, before := m.NoMoreInput(), m.Snapshot()
	if m.Send(scenario.Wait(scenario.TicksPerMinute)) == nil && m.State() == scenario.Exited {
		return nil
	}
	m.Restore(before)
	return stop
}

// Hints say what has become of the input, where that may explain how a run has ended.
func (f *Filter) Hints(runErr error) (hints []string) {
	m := f.machine
	if f.input.replaced > 0 {
		hints = append(hints, fmt.Sprintf("the input had %s outside code page %v or not in UTF-8, which became ?; --raw passes bytes as they are",
			display.Count(f.input.replaced, "character"), f.input.page))
	}
	// Keys come only to a program that waits for them, so one that expects a file sees an empty one.
	if !f.redirected && m.State() == scenario.Exited && m.Misses().Input && f.input.fill(time.After(inputDelay)) {
		hints = append(hints, "the program was told that no key was waiting, and left input unread; --redirect gives it the input as a file")
	}
	if stop, stopped := errors.AsType[*emu.Stop](runErr); stopped && stop.Cause == emu.InputEnded && f.redirected {
		hints = append(hints, "with --redirect there is no keyboard, and standard input reaches only handle 0")
	}
	return hints
}
