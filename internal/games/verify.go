package games

import (
	"context"
	"fmt"

	"golang.org/x/sync/errgroup"

	"com86/conform"
	"com86/emu"
	"com86/scenario"
)

// Options adjust a verification.
type Options struct {
	Workers int
	// Quick leaves out the sweeps of every key and every place.
	Quick    bool
	Progress func(states, inputs int)
}

// Result is what a verification has found.
type Result struct {
	Positions, Moves, States, Inputs int
	// Games has the totals of complete games, where there are finitely many.
	Games []Totals
	// ShortestWin is a shortest list of cells, from 1, that beats the machine.
	ShortestWin []int
	// Everywhere and Sampled say in words what was tried.
	Everywhere, Sampled []string
	Coverage            []emu.Hit
	// Tour is what DOSBox should replay.
	Tour    [][]scenario.Event
	Failure *conform.Failure
}

// stepBudget is many times what any input takes a sound game.
const stepBudget = 200_000

// rules is a game's reference engine and screen, with G a position.
type rules[G comparable] struct {
	first     G
	layout    layout
	draw      func(G, *scenario.Frame)
	drawFault func(string, *scenario.Frame)
	// play lists what choosing a cell can lead to: one outcome for each reply.
	play func(g G, cell int, pick sampler) []outcome[G]
	// restart is what N does.
	restart func(G) G
	// extra may add steps that only this game has.
	extra func(g G, steps []conform.Step[state[G]]) []conform.Step[state[G]]
	// timed may say that the game is measuring time in a position.
	timed func(G) bool
	// restartKeys start a new game besides N.
	restartKeys string
	// maxStates is several times what a sound program needs.
	maxStates int
	// small games get at every position what the others get as a sample.
	small bool
	// summarise adds what is counted on the explored graph.
	summarise func([]conform.Move[state[G]], *Result)
}

// outcome is one result of choosing a cell.
type outcome[G comparable] struct {
	next  G
	clock uint32 // that brings it about
	tones []scenario.Tone
}

// state is a position, or the end of the program.
type state[G comparable] struct {
	game G
	quit bool
	// fault is a message that an injected fault has put on the screen.
	fault string
}

// machines are where a game must behave the same. The first is the usual one.
var machines = []scenario.Setup{{}, {Mouse: scenario.NoMouse}, {Mouse: scenario.NullMouse}, {Junk: true, CGA: true}}

var (
	sampleWalks = conform.Walks{Seed: 1, Count: 100, Length: 40}
	tourWalks   = 12 // of those, for DOSBox
)

func (r *rules[G]) verify(ctx context.Context, program conform.Program, options Options) (*Result, error) {
	settings := conform.Options{MaxSteps: stepBudget, MaxStates: r.maxStates, Workers: options.Workers, Progress: options.Progress}
	report, err := conform.Explore(ctx, program, model[G]{rules: r, sweeps: !options.Quick}, settings)
	if err != nil {
		return nil, err
	}
	result := &Result{
		Positions: report.Positions, Moves: len(report.Moves), States: report.States, Inputs: report.Inputs,
		Coverage: report.Coverage, Tour: report.Tour, Failure: report.Failure,
	}
	if result.Failure != nil {
		return result, nil
	}
	r.describe(result)
	r.summarise(report.Moves, result)

	reports, err := r.checkMachines(ctx, program, settings)
	if err != nil {
		return nil, err
	}
	for _, report := range reports {
		result.Inputs += report.Inputs
		if result.Failure = report.Failure; result.Failure != nil {
			return result, nil
		}
		for i, hit := range report.Coverage {
			result.Coverage[i] = result.Coverage[i].Merge(hit)
		}
	}
	result.Tour = append(result.Tour, reports[0].Tour[:tourWalks]...)
	return result, nil
}

// checkMachines gives a report for each of the machines, in their order.
func (r *rules[G]) checkMachines(ctx context.Context, program conform.Program, settings conform.Options) ([]*conform.Report[state[G]], error) {
	reports := make([]*conform.Report[state[G]], len(machines))
	var group errgroup.Group
	if settings.Workers > 0 {
		group.SetLimit(settings.Workers)
	}
	for i, setup := range machines {
		group.Go(func() (err error) {
			settings := settings
			settings.Setup, settings.Progress = setup, nil
			m := model[G]{rules: r, noMouse: setup.Mouse != scenario.MouseDriver}
			if r.small && i > 0 {
				reports[i], err = conform.Explore(ctx, program, m, settings)
			} else {
				reports[i], err = conform.Walk(ctx, program, m, sampleWalks, settings)
			}
			return err
		})
	}
	return reports, group.Wait()
}

func (r *rules[G]) describe(result *Result) {
	const others = "no mouse driver, a null mouse vector, and a CGA with another load segment and junk in memory, screen and registers"
	result.Everywhere = []string{
		"all 9 cells, taken ones too, by key with every possible reply, and by click",
		"new game by key and by button, Esc, keys typed ahead",
		"an ignored key, an extended key, a right click, and clicks on a grid line and outside",
	}
	sweep := "every character and extended key, a click on every character, Esc with the speaker on"
	walks := fmt.Sprintf("%d random walks of %d inputs", sampleWalks.Count, sampleWalks.Length)
	if r.small {
		result.Everywhere = append(result.Everywhere, sweep, others)
		result.Sampled = []string{walks + " without resetting the pointer"}
	} else {
		result.Sampled = []string{
			"which ignored keys and clicks: they rotate from position to position",
			"at the first position of a game: " + sweep,
			walks + " each: without resetting the pointer, and with " + others,
		}
	}
}
