// Package conform proves that a DOS program behaves as a Go model says.
//
// [Explore] plays every step that the model offers in every reachable state,
// on the unchanged binary, and judges it from outside: by the screen, the tones
// and the exit code. docs/conformance.md walks through an example.
package conform

import (
	"com86/emu"
	"com86/scenario"
)

// Program is what is checked.
type Program struct {
	// Name is how a counterexample's script refers to it.
	Name  string
	Image []byte
	// Symbols may be nil.
	Symbols *emu.Symbols
}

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

// Step is an input and its expected result.
//
// So that the past does not multiply the states, each step is followed by
// [scenario.Park] if it clicked, and by setting the clock to zero. A model
// whose program reads the clock sets it as the first event of a step.
type Step[S comparable] struct {
	Events []scenario.Event
	Next   S
	// Tones are what the last event should sound.
	Tones []scenario.Tone
	// Move, if not zero, counts the step as a move. Steps from one state that
	// agree in Move and Next are the same move.
	Move int
	// Exits says that the program should end, with the screen of Next.
	Exits    bool
	ExitCode int
	// KeepsClock leaves the clock alone, for a program that is timing something.
	KeepsClock bool
	// Leaf checks the step, but explores no further from it.
	Leaf bool
}

// Options adjust a check. The zero value is fine.
type Options struct {
	// Setup is the machine. The sanitizer is always on.
	Setup scenario.Setup
	// MaxStates fails an exploration that does not close. The default is 200,000.
	MaxStates int
	// MaxSteps is the budget of one [Step]. The default is ten million.
	MaxSteps uint64
	// Workers defaults to one for each core. It does not affect the result.
	Workers int
	// Progress, if set, is called from time to time by the caller's goroutine.
	Progress func(states, inputs int)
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
	Failure *Failure
}
