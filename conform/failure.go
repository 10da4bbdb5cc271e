package conform

import (
	"errors"
	"fmt"
	"strings"

	"com86/emu"
	"com86/scenario"
)

// Failure is a counterexample.
type Failure struct {
	// Reason says what went wrong.
	Reason string
	// Events lead there from the start.
	Events []scenario.Event
	// Script is a .scn file that fails in the same way.
	Script string
	// Want and Got are the screens.
	Want, Got scenario.Frame
	// Stop is set if the machine stopped the program.
	Stop *emu.Stop

	// Unclosed is set if no mismatch was found, but the state budget was spent.
	Unclosed bool

	expectation string
}

// String is the whole report: the reason, the script and both screens.
func (f *Failure) String() string {
	if f.Unclosed {
		return fmt.Sprintf("%s\n\n%s", f.Reason, f.Script)
	}
	text := fmt.Sprintf("%s\n\nThis script reproduces it:\n\n%s\nwanted:\n%sgot:\n", f.Reason, f.Script, f.Want.Boxed())
	if f.Stop != nil {
		return text + f.Stop.Details()
	}
	return text + f.Got.Boxed()
}

// judge compares what a step has led to with what it should have. An error that
// is not the program's fault, such as a cancelled context, is passed on.
func judge(want, got *scenario.Observation, err error) (*Failure, error) {
	var reason, expectation string
	stop, stopped := errors.AsType[*emu.Stop](err)
	switch {
	case stopped:
		reason, expectation = stop.Error(), "expect waiting"
		if want.State == scenario.Exited {
			expectation = fmt.Sprint("expect exit ", want.ExitCode)
		}
	case err != nil && got.State != scenario.Exited:
		return nil, err
	case got.State == scenario.Busy || got.State == scenario.Polling:
		reason, expectation = "the program does not come to rest: it is still "+got.State.String(), "expect waiting"
	default:
		difference := scenario.Compare(want, got)
		switch {
		case difference != nil:
			reason, expectation = difference.Summary, difference.Expectation
		case err != nil:
			reason, expectation = err.Error(), "expect running"
		default:
			return nil, nil
		}
	}
	return &Failure{Reason: reason, Want: want.Frame, Got: got.Frame, Stop: stop, expectation: expectation}, nil
}

func (f *Failure) writeScript(program string, setup scenario.Setup) {
	lines := scenario.Header(program, nil, setup)
	for _, event := range f.Events {
		lines = append(lines, event.String())
	}
	f.Script = strings.Join(append(lines, f.expectation), "\n") + "\n"
}
