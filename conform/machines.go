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
type machineCheck[S comparable] struct {
	Report[S]
	setup    scenario.Setup
	searched bool // in every state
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
	checks := []machineCheck[S]{{setup: v.options.Setup}}
	for _, setup := range v.options.Machines {
		checks = append(checks, machineCheck[S]{setup: setup})
	}
	_, err := graph.Each(ctx, workerCount(v.options.Options), len(checks), func(_, i int) (bool, error) {
		err := v.checkMachine(ctx, &checks[i], i == 0)
		return checks[i].Failure != nil, err
	})
	if err != nil {
		return err
	}
	for _, check := range checks {
		v.result.Inputs += check.Inputs
		if check.Failure != nil {
			v.result.Failure = check.Failure
			v.forgetSearch()
			return nil //nolint:nilerr // a finding is the search's result, not its error
		}
		emu.MergeHits(v.hits, check.Coverage)
	}
	v.walks, v.others = checks[0].Tour, checks[1:]
	return nil
}

func (v *verifier[S]) checkMachine(ctx context.Context, check *machineCheck[S], usual bool) error {
	subject, model, options := v.subject, v.model.on(check.setup), v.options.Options
	subject.Setup, options.Progress, options.Workers = check.setup, nil, 1
	if usual || !v.small {
		report, err := walk(ctx, subject, model, slices.Values(v.plannedWalks[model.noMouse]()), options)
		if err != nil {
			return err
		}
		if check.Report = *report; usual || check.Failure != nil {
			return nil
		}
		if err := v.retrace(ctx, subject, model, options, check); err != nil || check.Failure != nil || !v.hasNewCode(check.Coverage) {
			return err
		}
	}
	x, err := explore(ctx, subject, model, options)
	if err != nil {
		return err
	}
	defer x.close()
	check.searched, check.Coverage, check.Failure = true, x.hits(), x.report.Failure
	check.Inputs += x.report.Inputs
	return nil
}

// retrace takes, on another machine, the paths that first ran some code.
func (v *verifier[S]) retrace(ctx context.Context, subject Subject, model *extendedModel[S], options Options, check *machineCheck[S]) error {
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
			check.Failure, err = p.counterexample(steps, failure)
		}
		if failure != nil || err != nil {
			return err
		}
	}
	check.Inputs += p.inputs
	emu.MergeHits(check.Coverage, p.coverage.Hits)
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
