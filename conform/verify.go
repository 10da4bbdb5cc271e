package conform

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"com86/emu"
	"com86/internal/coverage"
	"com86/internal/result"
	"com86/scenario"
)

// VerifyOptions adjust [Verify]. The zero value is fine.
type VerifyOptions struct {
	Options
	// ReplyTicks is how long the start and any reply may take, where [Step.Ticks]
	// allows no more. A tick is 55 ms, or 65,536 instructions.
	ReplyTicks int
	// Machines are where else the program must behave the same. Nil stands for
	// [OtherMachines]; an empty list for none.
	Machines []scenario.Setup
	Skip     Skip
	// Replay, if set, starts DOSBox for a second opinion. Package conformtest has a value for it.
	Replay func(context.Context, Subject) (Replayer, error)
	// ReplayAlso are paths to replay besides those that Verify chooses.
	ReplayAlso [][]scenario.Event
	// Mutants is how many copies of the program to verify with one bit flipped, to
	// measure how much the check notices.
	Mutants int
	// Status, if set, is told what is going on once the search is over. It may be
	// called by any goroutine, but by one at a time.
	Status func(text string)
}

// Skip leaves out checks that a program is not meant to pass. A [Proof] names them.
type Skip struct {
	// OtherInputs: keys and clicks that the model does not list change nothing.
	OtherInputs bool
	// Time: waiting changes nothing, and nor does the time of day, but as the model says.
	Time bool
	// TypeAhead: keys typed ahead are all taken, in order.
	TypeAhead bool
	// DoubleClicks: of several clicks in one poll, the latest counts, once.
	DoubleClicks bool
	// Pointer: the program neither moves the mouse pointer nor confines it.
	Pointer bool
	// Tweaks: the program does nothing that [emu.Machine.Tweak] names, such as
	// switching blinking off.
	Tweaks bool
	// Files: the program writes no file. With a Drive this is never checked.
	Files bool
}

// Proof is what [Verify] has found, and prints as the command prints it. Its Failure is nil if
// the program conforms. It counts the Positions, Moves, States and Inputs, says in words what was
// tried Everywhere, Sampled or Unchecked, and has the Coverage and any Replay and Mutation.
type Proof = result.Proof

// Verification is the result of [Verify].
type Verification[S comparable] struct {
	Proof
	// Graph has the moves that the program was seen to make, nearest the start first.
	Graph []Move[S]
}

// Verify is the whole check of a program against a model.
//
// It searches as [Explore] does, and also judges the border, the bell, the mouse
// pointer's place and range, and the time that each reply takes. It takes the
// model to be complete: whatever a state's steps do not list, be it a key, a click
// or time passing, must change nothing. It varies the time of day, types keys
// ahead and clicks twice in one poll. Then it turns to other machines, to the
// replay and to the mutants.
//
// What the program does wrong is the result's Failure. The error is for a program
// that cannot be loaded, a model that cannot be used, or a context that has ended.
func Verify[S comparable](ctx context.Context, program Program, model Model[S], options VerifyOptions) (*Verification[S], error) {
	start := time.Now()
	subject, err := options.subject(program)
	if err != nil {
		return nil, err
	}
	v := newVerifier(subject, model, options)
	defer v.forgetSearch()
	if err := v.check(ctx); err != nil {
		return nil, err
	}
	proof := &v.result
	if v.searched != nil && proof.Failure != nil && proof.Failure.Kind == result.Unclosed {
		if err := v.waitOut(v.searched); err != nil {
			return nil, err
		}
		proof.Failure = v.searched.report.Failure
	}
	proof.Size, proof.Took = len(program.Image), time.Since(start)
	if proof.Failure != nil {
		return proof, nil
	}
	proof.Coverage = coverage.Measure(program.Image, program.Symbols, v.hits)
	v.describe()
	if options.Replay != nil {
		if err := v.replay(ctx); err != nil {
			return nil, err
		}
	}
	if options.Mutants > 0 && proof.Failure == nil {
		return proof, v.mutate(ctx)
	}
	return proof, nil
}

// verifier holds one run of [Verify].
type verifier[S comparable] struct {
	subject Subject
	model   *extendedModel[S]
	options VerifyOptions
	result  Verification[S]

	searched *explorer[S] // the latest search
	hits     []emu.Hit
	// plannedWalks are shared by the machines without a mouse, and by those with one.
	plannedWalks map[bool]func() [][]Step[S]
	// What has been done, for the description and the replay.
	small         bool
	asked         emu.Asked
	swept, probed int
	unfollowed    []condition // those for which no round was left
	firstRuns     [][]Step[S] // the paths to the steps that first ran some code
	walks         [][]scenario.Event
	others        []machineCheck[S]
}

func newVerifier[S comparable](subject Subject, model Model[S], options VerifyOptions) *verifier[S] {
	options.strictness = strictness{
		on: true, pointer: !options.Skip.Pointer, tweaks: !options.Skip.Tweaks,
		files: !options.Skip.Files && options.Drive == "", replyTicks: options.ReplyTicks,
	}
	if options.Machines == nil {
		options.Machines = OtherMachines(options.Setup)
	}
	return &verifier[S]{subject: subject, model: extend(model, &options).on(options.Setup), options: options}
}

const (
	// Up to this many states, every input is tried in every state. Above it, they are sampled.
	smallStates = 200
	// Each extra condition adds as much work as the first search was.
	mostConditions, mostRounds = 12, 5
)

var errNoSteps = errors.New("the model lists no step in its first state, so there is nothing to verify")

// check reaches the verdict of the interpreter.
func (v *verifier[S]) check(ctx context.Context) error {
	if len(v.model.own.Steps(v.model.Start())) == 0 {
		return errNoSteps
	}
	for round := 1; ; round++ {
		extraConditions, err := v.searchAndProbe(ctx)
		if err != nil || v.result.Failure != nil {
			return err
		}
		v.unfollowed = slices.DeleteFunc(extraConditions, func(c condition) bool { return slices.Contains(v.model.extraConditions, c) })
		followed := min(len(v.unfollowed), mostConditions-len(v.model.extraConditions))
		if followed == 0 || round == mostRounds {
			return v.checkMachines(ctx)
		}
		v.model.extraConditions = append(v.model.extraConditions, v.unfollowed[:followed]...)
	}
}

func (v *verifier[S]) searchAndProbe(ctx context.Context) ([]condition, error) {
	v.forgetSearch()
	x, err := explore(ctx, v.subject, v.model, v.options.Options)
	if err != nil {
		return nil, err
	}
	defer v.note(x)
	if x.report.Failure != nil {
		return nil, nil
	}
	hits := x.hits()
	v.firstRuns, v.small = x.waysTo(hits), x.report.States <= smallStates
	pr := newProber(x, v.model)
	if err := pr.plan(ctx, hits, v.small); err != nil {
		return nil, err
	}
	v.status(fmt.Sprintf("probing %d steps", len(v.firstRuns)))
	v.swept, v.probed = pr.swept, len(v.firstRuns)
	if err := pr.run(ctx); err != nil || x.report.Failure != nil {
		return nil, err
	}
	return pr.extraConditions(), nil
}

// note makes a search the result.
func (v *verifier[S]) note(x *explorer[S]) {
	v.searched, v.hits = x, x.hits()
	for _, p := range x.everyPlayer() {
		v.asked = v.asked.Plus(p.machine.Asked())
	}
	r, found := &v.result, &x.report
	r.Graph, r.Moves, r.Positions, r.States, r.Failure = found.Moves, len(found.Moves), found.Positions, found.States, found.Failure
	r.Inputs += found.Inputs
}

// forgetSearch frees the latest search's machines and states.
func (v *verifier[S]) forgetSearch() {
	if v.searched != nil {
		v.searched.close()
		v.searched = nil
	}
}

func (v *verifier[S]) status(text string) {
	if v.options.Status != nil {
		v.options.Status(text)
	}
}
