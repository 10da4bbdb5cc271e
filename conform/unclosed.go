package conform

import (
	"fmt"

	"com86/conform/internal/graph"
	"com86/conform/internal/search"
	"com86/emu"
	"com86/internal/result"
	"com86/internal/script"
	"com86/scenario"
)

func (x *explorer[S]) newestEdge() graph.Edge { return x.graph.Nodes[len(x.graph.Nodes)-1].From }

func (x *explorer[S]) failUnclosed() error {
	path, err := x.players[0].follow(x.stepsTo(x.newestEdge()))
	if err != nil {
		return err
	}
	changing, err := x.whatKeepsChanging()
	if err != nil {
		return err
	}
	reason := fmt.Sprintf("the state space does not close: the budget of %d states is spent. %s", x.options.MaxStates, changing)
	unclosed := mismatch{Finding: Finding{Kind: result.Unclosed, Reason: reason}, check: script.Expect("waiting # this passes, and only shows a way to one state too many")}
	x.report.Failure = unclosed.after(path, x.players[0].subject)
	return nil
}

// whatKeepsChanging compares the latest machines of the model state that has most.
func (x *explorer[S]) whatKeepsChanging() (string, error) {
	const sample = 48
	nodes := map[S][]int{}
	var most []int
	for i, node := range x.graph.Nodes {
		state := node.Key.state
		nodes[state] = append(nodes[state], i)
		if len(nodes[state]) > len(most) {
			most = nodes[state]
		}
	}
	if len(most) < 2 {
		return "The model itself has more states than that", nil
	}
	p := x.players[0]
	var machines []*emu.Snapshot
	for _, i := range most[max(0, len(most)-sample):] {
		machine, err := x.reach(p, i)
		if err != nil {
			return "", err
		}
		machines = append(machines, machine)
	}
	return search.Drift(p.machine, p.subject.Program.Symbols, machines), nil
}

// waitOut looks for a real counterexample where the states do not close because
// the program keeps track of time: it lets a whole day pass.
func (v *verifier[S]) waitOut(x *explorer[S]) error {
	p, steps := x.players[0], x.stepsTo(x.newestEdge())
	at := v.model.position(steps[len(steps)-1].last().Next)
	if at.timed || v.options.Skip.Time {
		return nil
	}
	if _, err := p.follow(steps); err != nil {
		return err
	}
	before, reads := p.machine.Fingerprint(), p.machine.Asked().Clock
	tick := at.unchangedBy(scenario.Wait(1))
	failure, err := p.take(&tick)
	if err != nil || failure == nil && p.settle(&tick).machine == before && p.machine.Asked().Clock == reads {
		return err // time is not the cause
	}
	day := at.unchangedBy(scenario.Wait(scenario.TicksPerDay))
	steps = append(steps, day)
	_, failure, err = p.replay(steps, resetAll)
	if failure != nil {
		x.report.Failure, err = p.counterexample(steps, failure)
	}
	return err
}
