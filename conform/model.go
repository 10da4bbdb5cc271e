// Package conform proves that a DOS program behaves as a Go model says.
//
// [Verify] plays every step that the model offers in every reachable state, on
// the unchanged binary, and judges it from outside, by all that a player can see
// or hear. It adds the inputs that a model leaves out, other machines, coverage,
// a replay in DOSBox and a mutation score. [Explore] and [Walk] play the model's
// own steps alone. docs/conformance.md walks through an example.
//
// [Compare] is the same search with an older program in place of a model, and [Hunt] with neither.
package conform

import (
	"cmp"

	"com86/emu"
	"com86/internal/hostfs"
	"com86/internal/result"
	"com86/internal/run"
	"com86/scenario"
)

// Program is what is checked. Its Name is how a counterexample's script refers to it, and
// what it is called on drive C; its Image is the .COM or .EXE; its Symbols may be nil.
type Program = run.Program

// Subject is a Program with the machine on which it runs: a [scenario.Setup], Args and Env.
type Subject = run.Spec

// Finding is something wrong with a program, and prints as the commands print it. It has a
// Kind, a Reason, the Events that lead there, a Script that fails in the same way, the
// screens Want and Got, and the [emu.Stop] if the machine stopped the program.
type Finding = result.Finding

// Model says how a program should behave, in terms of a state of type S.
// Its methods are called concurrently, and must depend on their arguments only.
type Model[S comparable] interface {
	// Start is the state in which the program first waits for input.
	Start() S
	// Screen draws what a state looks like, over a [scenario.Blank] frame.
	Screen(state S, frame *scenario.Frame)
	// Steps lists the inputs to try in a state, with what each should lead to.
	Steps(state S) []Step[S]
}

// Starter is a [Model] whose first state depends on what the program reads as it starts, such as the date.
type Starter[S comparable] interface {
	// StartFor is Start at any values of the sources.
	StartFor(Sources) S
}

// Options adjust a check. The zero value is fine.
type Options struct {
	// Setup is the machine. The sanitizer is always on, and the CPU is a strict 8086 unless one is named.
	Setup scenario.Setup
	// Args become the command tail.
	Args []string
	// Env adds NAME=VALUE strings to the environment.
	Env []string
	// Drive, if set, is the folder that drive C starts as.
	Drive string
	// MaxStates fails an exploration that does not close. The default is 200,000.
	MaxStates int
	// MaxSteps is the budget of one [Step]. The default is ten million.
	MaxSteps uint64
	// Workers defaults to one for each core. It does not affect the result.
	Workers int
	// Progress, if set, is called from time to time by the caller's goroutine.
	Progress func(states, inputs int)
	// Skip is for [Explore] and [Walk]. [VerifyOptions] has its own.
	Skip Skip
}

// subject reads the drive, once for all the machines of a check.
func (o *Options) subject(program Program) (s Subject, err error) {
	s = Subject{Program: program, Setup: o.Setup, Args: o.Args, Env: o.Env}
	s.Setup.CPU = cmp.Or(s.Setup.CPU, "8086")
	if o.Drive != "" {
		s.DriveFolder = hostfs.PathFrom("", o.Drive)
		s.Drive, _, err = new(hostfs.Host).ReadDrive(o.Drive) // a file that DOS cannot name is not the program's concern
	}
	return s, err
}

// Move is an edge of the graph that the program was seen to have.
type Move[S comparable] struct {
	From, To S
	Move     int
}

// Report is the result of a check.
type Report[S comparable] struct {
	// States counts the distinct pairs of a machine and a model state.
	States int
	// Inputs counts the keys, clicks and waits that were delivered.
	Inputs int
	// Positions counts the model states that have a move.
	Positions int
	// Moves are in the order found, and so nearest the start first.
	Moves []Move[S]
	// Coverage is indexed by offset in the program's segment.
	Coverage []emu.Hit
	// Tour is a set of paths from the start that together execute every
	// instruction that the check did.
	Tour [][]scenario.Event
	// Failure is nil if the program conforms.
	Failure *Finding
}
