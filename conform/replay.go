package conform

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"com86/emu"
	"com86/scenario"
)

// Replayer is a second machine with the program loaded: a *dosbox.Session.
type Replayer interface {
	// Replay plays each path on a fresh start of the program. It calls visit after
	// the start, with event -1, and after each event.
	Replay(paths [][]scenario.Event, visit func(path, event int, o *scenario.Observation) error) error
	Close() error
}

// Launcher starts a [Replayer] for a program, on a machine like the interpreter's.
// Package conformtest has one for DOSBox.
type Launcher func(ctx context.Context, image []byte, machine emu.Options) (Replayer, error)

// Replay is what DOSBox has confirmed.
type Replay struct {
	Paths  int `json:"paths"`
	Frames int `json:"frames"`
	// Inputs counts keys, clicks and waits, as a report's own count does.
	Inputs int `json:"inputs"`
	// Seconds leaves out DOSBox's start-up.
	Seconds float64 `json:"seconds"`
}

// replayedWalks is how many of the random walks are replayed.
const replayedWalks = 12

func (v *verifier[S]) replayPaths() ([][]scenario.Event, error) {
	var paths [][]scenario.Event
	for _, steps := range v.firstRuns {
		path, err := v.searched.players[0].follow(steps)
		if err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	return slices.Concat(paths, v.walks[:replayedWalks], v.options.ReplayAlso), nil
}

var errMismatch = errors.New("mismatch")

// replay plays paths in DOSBox and in the interpreter, and compares every frame.
func (v *verifier[S]) replay(ctx context.Context) error {
	paths, err := v.replayPaths()
	if err != nil {
		return err
	}
	machine, err := emu.New(ctx, v.program.Image, v.options.machine(v.program))
	if err != nil {
		return err
	}
	loaded := machine.Snapshot()
	result := &v.result
	result.Replay = &Replay{Paths: len(paths)}
	visit := func(path, index int, got *scenario.Observation) error {
		event := scenario.Resume()
		if index < 0 {
			machine.Restore(loaded)
			v.status(fmt.Sprintf("DOSBox, path %d of %d", path+1, len(paths)))
		} else {
			event = paths[path][index]
		}
		if err := machine.Send(event); err != nil {
			return err
		}
		if event.IsInput() {
			result.Replay.Inputs++
		}
		result.Replay.Frames++
		result.Failure = v.disagreement(paths[path][:index+1], machine.Observe(), got)
		if result.Failure != nil {
			return errMismatch
		}
		return nil
	}

	v.status("starting DOSBox")
	session, err := v.options.Replay(ctx, v.program.Image, v.options.machine(v.program))
	if err == nil {
		start := time.Now()
		err = session.Replay(paths, visit)
		result.Replay.Seconds = time.Since(start).Round(time.Millisecond).Seconds()
		err = errors.Join(err, session.Close())
	}
	if result.Failure == nil && err != nil { // a DOSBox that hangs or dies has confirmed nothing
		result.Failure = &Failure{Reason: err.Error(), InReplay: true}
	}
	return ctx.Err()
}

func (v *verifier[S]) disagreement(events []scenario.Event, want, got *scenario.Observation) *Failure {
	difference := scenario.Compare(want, got)
	if difference == nil {
		return nil
	}
	f := &Failure{
		Reason: "DOSBox differs from the interpreter: " + difference.Summary,
		Events: events, Want: want.Frame, Got: got.Frame, InReplay: true, expectation: difference.Expectation,
	}
	f.writeScript(v.program.Name, v.options.Options)
	return f
}
