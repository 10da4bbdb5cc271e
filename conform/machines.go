package conform

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"com86/conform/internal/graph"
	"com86/emu"
	"com86/internal/script"
	"com86/scenario"
)

// OtherMachines are a machine with no mouse driver, with a null mouse vector, as
// a CGA with junk all over it, and with IBM's BIOS and MS-DOS.
func OtherMachines(usual scenario.Setup) []scenario.Setup {
	noMouse, nullMouse, junk, ibm := usual, usual, usual, usual
	noMouse.Mouse = scenario.NoMouse
	nullMouse.Mouse = scenario.NullMouse
	junk.Junk, junk.CGA = true, true
	ibm.IBM = true
	return slices.DeleteFunc([]scenario.Setup{noMouse, nullMouse, junk, ibm}, func(s scenario.Setup) bool { return s == usual })
}

// machineName is the lines with which a script asks for a machine.
func machineName(setup scenario.Setup) string {
	setup.Sanitize = false
	return cmp.Or(strings.Join(script.SetupLines(setup), " with "), "the default")
}

var sampleWalks = Walks{Seed: 1, Count: 100, Length: 40}

// machineCheck is the check of one machine.
type machineCheck struct {
	setup    scenario.Setup
	searched bool // in every state
	inputs   int
	hits     []emu.Hit
	walks    [][]scenario.Event
	failure  *Finding
}

// checkMachines walks the usual machine, without the resets that the search makes,
// and checks the others.
func (v *verifier[S]) checkMachines(ctx context.Context) error {
	v.status("other machines")
	v.plannedWalks = map[bool]func() [][]Step[S]{}
	for _, mouse := range []scenario.Mouse{scenario.MouseDriver, scenario.NoMouse} {
		model := v.model.on(scenario.Setup{Mouse: mouse})
		v.plannedWalks[model.noMouse] = sync.OnceValue(func() [][]Step[S] { return slices.Collect(randomWalks(model, sampleWalks)) })
	}
	checks := []machineCheck{{setup: v.options.Setup}}
	for _, setup := range v.options.Machines {
		checks = append(checks, machineCheck{setup: setup})
	}
	_, err := graph.Each(ctx, workerCount(v.options.Options), len(checks), func(_, i int) (bool, error) {
		err := v.checkMachine(ctx, &checks[i], i == 0)
		return checks[i].failure != nil, err
	})
	if err != nil {
		return err
	}
	for _, check := range checks {
		v.result.Inputs += check.inputs
		if check.failure != nil {
			v.result.Failure = check.failure
			v.forgetSearch()
			return nil //nolint:nilerr // a finding is the search's result, not its error
		}
		emu.MergeHits(v.hits, check.hits)
	}
	v.walks, v.others = checks[0].walks, checks[1:]
	return nil
}

func (v *verifier[S]) checkMachine(ctx context.Context, check *machineCheck, usual bool) error {
	subject, model, options := v.subject, v.model.on(check.setup), v.options.Options
	subject.Setup, options.Progress, options.Workers = check.setup, nil, 1
	if usual || !v.small {
		report, err := walk(ctx, subject, model, slices.Values(v.plannedWalks[model.noMouse]()), options)
		if err != nil {
			return err
		}
		check.inputs = report.Inputs
		check.hits = report.Coverage
		check.walks = report.Tour
		check.failure = report.Failure
		if usual || check.failure != nil {
			return nil
		}
		if err := v.retrace(ctx, subject, model, options, check); err != nil || check.failure != nil || !v.hasNewCode(check.hits) {
			return err
		}
	}
	x, err := explore(ctx, subject, model, options)
	if err != nil {
		return err
	}
	defer x.close()
	check.searched = true
	check.inputs += x.report.Inputs
	check.hits = x.hits()
	check.failure = x.report.Failure
	return nil
}

// retrace takes, on another machine, the paths that first ran some code.
func (v *verifier[S]) retrace(ctx context.Context, subject Subject, model *extendedModel[S], options Options, check *machineCheck) error {
	p, err := newPlayer(ctx, subject, model, options)
	if err != nil {
		return err
	}
	defer p.machine.Recycle()
	for _, steps := range v.firstRuns {
		if model.noMouse && slices.ContainsFunc(steps, func(s Step[S]) bool { return s.clicks() }) {
			continue
		}
		_, failure, err := p.replay(steps, resetAll)
		if failure != nil {
			check.failure, err = p.counterexample(steps, failure)
		}
		if failure != nil || err != nil {
			return err
		}
	}
	check.inputs += p.inputs
	emu.MergeHits(check.hits, p.coverage.Hits)
	return nil
}

// hasNewCode reports whether a machine has run an instruction that the usual one
// never did. What that leads to may depend on the position.
func (v *verifier[S]) hasNewCode(hits []emu.Hit) bool {
	for i, hit := range hits {
		if hit.Executed != 0 && v.hits[i].Executed == 0 {
			return true
		}
	}
	return false
}
