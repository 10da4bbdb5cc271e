package conform

import (
	"cmp"
	"slices"
	"strings"

	"com86/emu"
	"com86/emu/access"
	"com86/internal/film"
	"com86/internal/hostfs"
	"com86/internal/result"
	"com86/internal/run"
	"com86/internal/script"
	"com86/scenario"
)

func scriptName(subject Subject) string {
	return strings.ToLower(hostfs.Stem(cmp.Or(subject.Program.Name, "program")))
}

// shrinker makes the input of a fault as short and as simple as it can.
type shrinker[S comparable] struct {
	player *player[S]
	start  S
	target *fault
	steps  []Step[S]
	end    work // the player's, at which it gives up
	err    error
}

func (k *shrinker[S]) exhausted() bool { return k.err != nil || k.player.work().exceeds(k.end) }

// adopt takes other steps if they lead to the same fault.
func (k *shrinker[S]) adopt(steps []Step[S]) bool {
	if k.exhausted() {
		return false
	}
	var taken int
	var f *fault
	if taken, f, k.err = k.player.playFrom(k.player.loaded, k.start, steps); f == nil || !k.isTarget(f) {
		return false
	}
	k.steps = steps[:taken]
	return true
}

// isTarget takes any difference for the one that was found, but for a hang that may be none.
func (k *shrinker[S]) isTarget(f *fault) bool {
	if f.kind == result.Counterexample {
		return f.place == k.target.place && *f.want == *k.target.want
	}
	return f.kind == result.Difference && k.target.kind == result.Difference && !f.suspect && (f.place != byBreak || k.target.place == byBreak) || f.repeats(k.target)
}

// keeping copies steps, with no reset of some sources, but before a step whose result may depend on that.
func keeping[S comparable](steps []Step[S], sources access.Set) []Step[S] {
	steps = slices.Clone(steps)
	for i := range steps {
		if i+1 == len(steps) || steps[i+1].NextFor == nil {
			steps[i].keeps |= sources
		}
	}
	return steps
}

// describe shrinks a fault, writes its script and plays that. It reports whether the script shows the fault.
func (s *search[S]) describe(name string, f found[S]) (finding *Finding, shows bool, err error) {
	steps := f.path.since(nil)
	err = s.playAnew(f.config, nil, func(p *player[S], _ *fault) error {
		k := &shrinker[S]{player: p, start: s.root.state(), target: f.fault, steps: steps}
		if f.isFinal() { // a run from the start judges the screen before all else
			_, again, err := p.playFrom(p.loaded, k.start, steps)
			k.target, k.err = cmp.Or(again, k.target), err
		}
		k.end = p.work().plus(work{inputs: 2_000_000, steps: 400_000_000}.over(len(s.faults) + 1))
		if f.config.watchesLong { // each try would take seconds
			k.end = work{steps: -1}
		}
		if s.strategy.shrink(k); k.err != nil {
			return k.err
		}
		// What is left may be a mere long computation, or be over too soon for any check.
		for _, steps := range [][]Step[S]{k.steps, steps} {
			if finding, shows, err = s.explain(name, p, steps, f.fault); shows || err != nil {
				break
			}
		}
		return err
	})
	return finding, shows, err
}

// explain plays steps for all that a finding needs.
func (s *search[S]) explain(name string, p *player[S], steps []Step[S], known *fault) (finding *Finding, shows bool, err error) {
	p.explains = true
	_, f, err := p.playFrom(p.loaded, s.root.state(), steps)
	if err != nil {
		return nil, false, err
	}
	f = cmp.Or(f, known)
	finding = &Finding{Kind: f.kind, Reason: f.reason, Stop: f.stop, InOld: f.inOld, Details: f.details, Args: p.args, Events: p.scripted(p.log), Want: f.want}
	finding.Got = cmp.Or(f.got, new(p.newest().machine.Observe().Frame))
	if len(p.sides) == 2 {
		finding.Want = cmp.Or(f.want, new(p.sides[0].machine.Observe().Frame))
	}
	for i, side := range p.sides {
		finding.Steps = max(finding.Steps, side.machine.Steps()-side.stepsAtMark)
		if len(p.sides) == 2 && f.want == nil {
			finding.Pictures[i] = film.Draw(side.machine)
		}
	}
	if f.kind == result.Sanitizer { // expect what the program goes on to do, so that the script passes once it is mended
		err = s.playAnew(config{stepLimit: s.config.stepLimit}, steps, func(plain *player[S], later *fault) error {
			if later == nil {
				f.checks = []script.Check{script.ExpectState(plain.newest().machine.Observe())}
			}
			return nil
		})
	}
	for _, golden := range []bool{false, true} { // a script that needs no other file is handier
		for _, d := range slices.Concat([]draft{{p.log, f.checks}}, f.drafts) {
			for _, check := range d.checks {
				if !shows && err == nil && golden == (check.Extension != "") {
					finding.Events = p.scripted(d.events)
					s.write(finding, name, check)
					shows, err = s.reproduces(finding)
				}
			}
		}
	}
	if !shows && err == nil {
		finding.Events = p.scripted(p.log)
		s.write(finding, name, append(f.checks, script.Expect("running"))[0])
		finding.Script.Lines = append(finding.Script.Lines, "# These inputs lead to it, but no check of a script tells it for certain.")
	}
	return finding, shows, err
}

func (s *search[S]) newWriter(name string, args []string, setup func(*scenario.Setup)) *script.Writer {
	settings := s.newest().Settings()
	if setup(&settings.Setup); args != nil {
		settings.Args = args
	}
	return script.NewWriter(name, settings)
}

// write gives a finding the script of its events and a check.
func (s *search[S]) write(f *Finding, name string, check script.Check) {
	w := s.newWriter(name, f.Args, func(setup *scenario.Setup) {
		bySanitizer := f.Stop != nil && f.Stop.Cause == emu.Finding
		setup.Sanitize, setup.Lenient = bySanitizer, setup.Lenient || !bySanitizer
	})
	w.Events(f.Events...)
	w.Add(check)
	f.Script = w.Script()
	f.Line = len(f.Script.Lines)
}

// reproduces plays a finding's script as `com86 test` would. It must fail on the faulty program, and pass on any other.
func (s *search[S]) reproduces(f *Finding) (bool, error) {
	parsed, err := script.Open(f.Script)
	if err != nil {
		return false, nil //nolint:nilerr // such as a check for text that a script cannot hold; another may serve
	}
	for i, subject := range s.subjects {
		subject.Setup.Sanitize, subject.Args = parsed.Setup.Sanitize, parsed.Args
		played, err := subject.Play(s.ctx, parsed, run.PlayOptions{Machine: emu.Options{MaxSteps: min(f.Steps+lastStepLimit, run.ScriptMaxSteps)}})
		if err != nil {
			return false, err
		}
		isFaulty := (i == len(s.subjects)-1) != f.InOld
		if isFaulty != (played.Status == result.Failed) {
			return false, nil
		}
		if isFaulty {
			f.Line = played.Findings[0].Line
		}
	}
	if f.InOld {
		f.Script.Lines = append(f.Script.Lines, "# It is the old program that goes wrong: this fails on it, and passes on the new one.")
	}
	return true, nil
}
