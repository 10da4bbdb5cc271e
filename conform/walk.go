package conform

import (
	"cmp"
	"context"
	"math/rand/v2"
)

// Walks describe a sample of a state space.
type Walks struct {
	Seed          uint64
	Count, Length int
}

// Walk checks a program along random paths, mostly of moves. It serves where
// [Explore] would take too long or never end. Unlike Explore, it leaves the
// pointer where each click put it. The report's Tour holds the paths; it counts
// no states, positions or moves.
func Walk[S comparable](ctx context.Context, program Program, model Model[S], walks Walks, options Options) (*Report[S], error) {
	p, err := newPlayer(ctx, program, model, options)
	if err != nil {
		return nil, err
	}
	report := &Report[S]{}
	random := rand.New(rand.NewPCG(walks.Seed, 0))
	for range walks.Count {
		steps := randomSteps(model, random, walks.Length)
		path, failure, err := p.replay(steps, tidyClock)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		if report.Inputs = p.inputs; failure != nil {
			failure.Events, report.Failure = path, failure
			failure.writeScript(program.Name, p.options.Setup)
			break
		}
		report.Tour = append(report.Tour, path)
	}
	report.Coverage = p.coverage.Hits
	return report, nil
}

// randomSteps takes a move three times in four, and ends with an exit if it can.
func randomSteps[S comparable](model Model[S], random *rand.Rand, length int) (path []*Step[S]) {
	for state := model.Start(); len(path) < length; state = path[len(path)-1].Next {
		var moves, others, exits []*Step[S]
		steps := model.Steps(state)
		for i := range steps {
			switch step := &steps[i]; {
			case step.Leaf:
			case step.Exits:
				exits = append(exits, step)
			case step.Move != 0:
				moves = append(moves, step)
			default:
				others = append(others, step)
			}
		}
		choices := others
		if len(exits) > 0 && (len(path) == length-1 || len(moves)+len(others) == 0) {
			return append(path, exits[random.IntN(len(exits))])
		} else if len(others) == 0 || len(moves) > 0 && random.IntN(4) > 0 {
			choices = moves
		}
		if len(choices) == 0 {
			break
		}
		path = append(path, choices[random.IntN(len(choices))])
	}
	return path
}
