package conform

import (
	"cmp"
	"slices"

	"com86/emu/access"
	"com86/scenario"
)

// Trying every key and every length of type-ahead with every step would never end. But a fault that needs
// one of them in some position has code that tests for the one and for the other, and coverage shows where:
//
//   - If it tests for the position first, some step is the first to get past that
//     test. So each step that first ran some code is probed: it is tried under
//     every condition.
//   - If it tests for the condition first, a probe or a sweep runs code that the search
//     did not, or a sampled step runs a branch that then never goes the other way.
//     The search is then done again with every step under it.

// probe tries one step from one state under many conditions.
type probe[S comparable] struct {
	from       *path[S]
	step       Step[S]
	conditions []condition
}

// planProbes also counts the states in which every input is tried, which may be all.
func (x *explorer[S]) planProbes(everywhere bool) (probes []probe[S], swept int) {
	isFirst := map[*path[S]]bool{}
	for _, f := range x.firsts {
		isFirst[f.path.parent] = true
	}
	for _, node := range x.graph.Nodes[1:] {
		// A step from the start that is no move begins another kind of game.
		t := node.Data
		startsGame := t.depth == 1 || t.depth == 2 && t.step.Move == 0 && t.step.origin.kind == asListed
		if x.model.skip.OtherInputs || !everywhere && !isFirst[t] && !startsGame {
			continue
		}
		var conditions []condition
		for _, event := range x.positionAt(t).everyInput() {
			conditions = append(conditions, condition{kind: otherInput, input: event})
		}
		probes, swept = append(probes, probe[S]{from: t, conditions: conditions}), swept+1
	}
	for _, f := range x.firsts {
		if f.path.depth == 1 {
			continue
		}
		conditions := earlyInputs()
		for _, position := range x.interruptions(f) {
			conditions = append(conditions, condition{kind: interrupted, count: int(position)})
		}
		if f.used.Has(access.Clock) && !x.model.skip.Time {
			for ticks := range min(x.positionAt(f.path.parent).steadyTicks(), scenario.TicksPerMinute) {
				conditions = append(conditions, condition{kind: afterWaiting, count: ticks + 1})
			}
			if from, step := x.variable(f.path, access.Clock); from.depth > 0 {
				probes = append(probes, probe[S]{from, step, []condition{{kind: afterMidnight}}})
			}
		}
		probes = append(probes, probe[S]{f.path.parent, f.path.step, conditions})
	}
	slices.SortStableFunc(probes, func(a, b probe[S]) int { return a.from.depth - b.from.depth })
	return probes, swept
}

func earlyInputs() []condition {
	const mostClicks = 4
	all := []condition{{kind: afterClick}, {kind: clickMeanwhile}}
	for count := 1; count < mostClicks; count++ {
		all = append(all, condition{kind: clicksBefore, count: count}, condition{kind: clickRepeated, count: count})
	}
	for count := 2; count <= mostKeys; count++ {
		for _, kind := range []conditionKind{movesBehind, keysBehind, keysBefore} {
			all = append(all, condition{kind: kind, count: count})
		}
	}
	return all
}

// runProbes takes them, and then searches on from any new states.
func (x *explorer[S]) runProbes(probes []probe[S]) error {
	_, err := x.runBatch(len(probes), func(j *job[S], index int) error {
		p := &probes[index]
		j.probes = true
		at := x.positionAt(p.from)
		begun, err := j.begin(p.from)
		for i := 0; i < len(p.conditions) && begun && err == nil; i++ {
			if step, possible := at.under(p.conditions[i], &p.step); possible {
				_, err = j.try(&step)
			}
		}
		return err
	})
	return cmp.Or(err, x.expandAll())
}

// hidingConditions lists those that may hide code.
func (x *explorer[S]) hidingConditions() (found []condition) {
	for _, f := range x.firsts {
		c := f.path.step.origin
		isEverywhere := c.kind == asListed || c.kind == otherInput && c.input == scenario.Wait(1) || c.given.sources.Has(access.Arguments)
		if !isEverywhere && (f.probes || c.typesAhead() || len(x.oneWayBranches(f, 0)) > 0) {
			found = appendOnce(found, c)
		}
	}
	for _, clock := range x.gatingClocks {
		found = appendOnce(found, condition{kind: withSources, given: atClock(clock)})
	}
	return found
}
