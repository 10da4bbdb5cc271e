// Package conform proves that a DOS program behaves as a Go model says.
//
// [Verify] plays every step that the model offers in every reachable state, on
// the unchanged binary, and judges it from outside, by all that a player can see
// or hear. It adds the inputs that a model leaves out, other machines, coverage,
// a replay in DOSBox and a mutation score. [Explore] and [Walk] play the model's
// own steps alone. docs/conformance.md walks through an example.
package conform

import (
	"path/filepath"

	"com86/asm/disasm"
	"com86/emu"
	"com86/scenario"
)

// Program is what is checked.
type Program struct {
	// Name is how a counterexample's script refers to it.
	Name  string
	Image []byte
	// Symbols may be nil.
	Symbols *disasm.Map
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

// Options adjust a check. The zero value is fine.
type Options struct {
	// Setup is the machine. The sanitizer is always on.
	Setup scenario.Setup
	// Args become the command tail.
	Args []string
	// Env adds NAME=VALUE strings to the environment.
	Env []string
	// Drive, if set, is the folder that drive C starts as; see [scenario.ReadDrive].
	Drive string
	// MaxStates fails an exploration that does not close. The default is 200,000.
	MaxStates int
	// MaxSteps is the budget of one [Step]. The default is ten million.
	MaxSteps uint64
	// Workers defaults to one for each core. It does not affect the result.
	Workers int
	// Progress, if set, is called from time to time by the caller's goroutine.
	Progress func(states, inputs int)

	strictness strictness
	files      []scenario.File // of Drive
}

// readDrive reads the folder once for all the machines of a check.
func (o *Options) readDrive() (err error) {
	if o.Drive == "" {
		return nil
	}
	// A counterexample's script must find it from wherever it is saved.
	o.Drive, err = filepath.Abs(o.Drive)
	if err != nil {
		return err
	}
	o.files, _, err = scenario.ReadDrive(o.Drive) // a file that DOS cannot name is not the program's concern
	return err
}

func (o *Options) machine(program Program) emu.Options {
	return emu.Options{Setup: o.Setup, Args: o.Args, Env: o.Env, Drive: o.files, Symbols: program.Symbols}
}

// strictness is what [Verify] judges beyond the screen, the tones and the exit code.
type strictness struct {
	on         bool // the border, the bell, the time that a reply takes, and each tick of a wait
	pointer    bool // its place and range
	tweaks     bool // see [emu.Machine.Tweak]
	files      bool // that none is written
	replyTicks int  // that any step may take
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
