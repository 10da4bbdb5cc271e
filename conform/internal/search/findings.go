package search

import (
	"cmp"
	"fmt"

	"com86/emu"
	"com86/internal/result"
	"com86/internal/run"
	"com86/internal/script"
	"com86/scenario"
)

func (s *searcher) findings() ([]*result.Finding, error) {
	var findings []*result.Finding
	faults := s.faults
	if s.comparing() && len(faults) > 0 {
		faults = faults[len(faults)-1:] // any before it is by Ctrl+C
	}
	for _, f := range faults {
		name := s.ScriptName
		if !s.comparing() {
			name = fmt.Sprintf("%s-%s-%d", s.ScriptName, f.kind, len(findings)+1)
		}
		finding, err := s.describe(name, f)
		if err != nil {
			return nil, err
		}
		told, err := s.followsFromSanitizerFinding(f, finding.Events)
		if err != nil {
			return nil, err
		}
		if !told {
			findings = append(findings, &finding)
		}
	}
	return findings, nil
}

// followsFromSanitizerFinding reports whether a fault of the second pass comes after
// the same input as a finding of the first, which then says more about its cause.
func (s *searcher) followsFromSanitizerFinding(f *fault, events []scenario.Event) (follows bool, err error) {
	if whole := (step{events: events, noReset: true}); !s.comparing() && !f.config.sanitize {
		err = s.playAnew(config{sanitize: true, stepLimit: f.config.stepLimit}, []step{whole}, func(r *harness, earlier *fault) {
			follows = earlier != nil && earlier.isAmong(s.faults) && r.inputs == whole.inputs()
		})
	}
	return follows, err
}

// describe shrinks a fault, and plays it once more from the start for the details.
func (s *searcher) describe(name string, f *fault) (result.Finding, error) {
	r, err := s.newHarness(config{sanitize: f.kind == result.Sanitizer, stepLimit: f.config.stepLimit})
	if err != nil {
		return result.Finding{}, err
	}
	defer r.recycle()
	shrunk, err := s.shrink(r, f)
	if err != nil {
		return result.Finding{}, err
	}
	r.recording = true
	var finding result.Finding
	// What is left of a hang may be a mere long computation. Its script then shows that.
	for _, steps := range [][]step{shrunk, f.path.since(s.root)} {
		var shows bool
		finding, shows, err = s.replay(name, r, steps, f)
		if shows || err != nil || !f.suspect {
			break
		}
	}
	if err == nil {
		finding.Diagnoses, err = s.diagnose(finding.Events, r.config)
	}
	return finding, err
}

func (s *searcher) replay(name string, r *harness, steps []step, known *fault) (finding result.Finding, shows bool, err error) {
	_, f, err := r.play(r.loaded, steps)
	if err != nil {
		return finding, false, err
	}
	f = cmp.Or(f, known)
	finding = result.Finding{Kind: f.kind, Reason: f.reason, Stop: f.stop, Events: r.record}
	finding.Got = new(r.sides[len(r.sides)-1].machine.Observe().Frame)
	if s.comparing() {
		finding.Want = new(r.sides[0].machine.Observe().Frame)
	}
	if f.kind == result.Sanitizer { // expect what the program goes on to do, so that the script passes once it is mended
		err = s.playAnew(s.plain(), steps, func(r *harness, later *fault) {
			if later == nil {
				f.checks = []script.Check{script.ExpectState(r.sides[0].machine.Observe())}
			}
		})
	}
	if err == nil {
		shows, err = s.addScript(&finding, name, f.checks)
	}
	return finding, shows, err
}

func (s *searcher) newWriter(name string, sanitize bool) *script.Writer {
	settings := s.newest().Settings()
	settings.Setup.Sanitize, settings.Setup.Lenient = sanitize, true
	return script.NewWriter(name, settings)
}

// addScript ends a finding's script with the first of some checks that shows it:
// that fails on the newest subject, and passes on any other. It reports whether one does.
func (s *searcher) addScript(f *result.Finding, name string, checks []script.Check) (bool, error) {
	write := func(c script.Check) {
		w := s.newWriter(name, f.Kind == result.Sanitizer)
		w.Events(f.Events...)
		w.Add(c)
		f.Script = w.Script()
		f.Line = len(f.Script.Lines)
	}
	for _, c := range checks {
		if write(c); c.Extension != "" {
			return true, nil // its golden file holds the very bytes that differ
		}
		passes, err := s.passes(f.Script)
		switch {
		case err != nil:
			return false, err
		case !passes[len(passes)-1] && (len(passes) == 1 || passes[0]):
			return true, nil
		case len(passes) == 2 && !passes[0] && passes[1]:
			f.Script.Lines = append(f.Script.Lines, "# It is the old program that goes wrong: this fails on it, and passes on the new one.")
			return true, nil
		}
	}
	write(checks[0])
	f.Script.Lines = append(f.Script.Lines, "# These inputs lead to it, but no check of a script tells it for certain.")
	return false, nil
}

// passes plays a script on each subject, as `com86 test` would.
func (s *searcher) passes(written result.Script) ([]bool, error) {
	passes := make([]bool, len(s.subjects))
	parsed, err := script.Open(written)
	if err != nil {
		return passes, nil //nolint:nilerr // such as a check for text that a script cannot hold; another may serve
	}
	for i, subject := range s.subjects {
		subject.Setup.Sanitize = parsed.Setup.Sanitize
		played, err := subject.Play(s.ctx, parsed, run.PlayOptions{Machine: emu.Options{MaxSteps: lastStepLimit}})
		if err != nil {
			return nil, err
		}
		passes[i] = played.Status == result.Passed
	}
	return passes, nil
}
