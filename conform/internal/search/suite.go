package search

import (
	"cmp"
	"fmt"
	"slices"

	"com86/internal/result"
	"com86/internal/script"
	"com86/scenario"
)

// route is a passing way through a program, and what it covers.
type route struct {
	steps  []step
	covers []int // for each offset, three numbers: run, taken, fallen through
}

// suite writes few scripts that together cover all that a passing run was seen to.
func (s *searcher) suite() ([]result.Script, error) {
	routes, err := s.routes()
	if err != nil {
		return nil, err
	}
	routes = without(routes, nil)
	var scripts []result.Script
	for len(routes) > 0 {
		best := slices.MaxFunc(routes, func(a, b route) int { return len(a.covers) - len(b.covers) })
		written, err := s.passingScript(fmt.Sprintf("%s-pass-%d", s.ScriptName, len(scripts)+1), best.steps)
		if err != nil {
			return nil, err
		}
		scripts = append(scripts, written)
		routes = without(routes, slices.Clone(best.covers))
	}
	return scripts, nil
}

// without drops what is covered from the routes, and the routes that then add nothing.
func without(routes []route, covered []int) []route {
	for i := range routes {
		routes[i].covers = slices.DeleteFunc(routes[i].covers, func(item int) bool {
			_, found := slices.BinarySearch(covered, item)
			return found
		})
	}
	return slices.DeleteFunc(routes, func(r route) bool { return len(r.covers) == 0 })
}

// routes plays the tour. A path that ends in a fault may have been first to
// reach sound code too, so others that part from it at its last step stand in.
func (s *searcher) routes() ([]route, error) {
	var routes []route
	replaced := map[*path]bool{}
	for tour := slices.Clone(s.tour); len(tour) > 0; tour = tour[1:] {
		steps, parent, passing := tour[0].since(s.root), tour[0].parent, len(routes)
		err := s.playAnew(s.plain(), steps, func(r *harness, f *fault) {
			if f == nil {
				routes = append(routes, route{steps, r.sides[0].covered()})
			}
		})
		var others []*path
		if err == nil && len(routes) == passing && parent != s.root && !replaced[parent] {
			replaced[parent] = true
			others, err = s.passingFrom(parent)
		}
		if tour = append(tour, others...); err != nil {
			return nil, err
		}
	}
	return routes, nil
}

// plain is the config without the sanitizer.
func (s *searcher) plain() config { return config{stepLimit: s.config.stepLimit} }

// passingFrom lists ways to go on from a path that pass, each of which covers something more.
func (s *searcher) passingFrom(from *path) ([]*path, error) {
	scout, scoutErr := s.newHarness(s.plain())
	follower, err := s.newHarness(s.plain()) // which never meets a fault
	if err := cmp.Or(scoutErr, err); err != nil {
		return nil, err
	}
	defer scout.recycle()
	defer follower.recycle()
	if _, f, err := scout.play(scout.loaded, from.since(s.root)); f != nil || err != nil {
		return nil, err
	}
	start := scout.save()
	var paths []*path
	covered := 0
	for _, next := range s.nextSteps() {
		_, f, err := scout.play(start, []step{next})
		if f == nil && err == nil {
			_, _, err = follower.play(start, []step{next})
		}
		if err != nil || scout.work().steps > lastStepLimit {
			return paths, err
		}
		if now := len(follower.sides[0].covered()); now > covered {
			covered = now
			paths = append(paths, from.then(next))
		}
	}
	return paths, nil
}

func (s *searcher) nextSteps() (steps []step) {
	if s.Template == nil {
		return s.alphabet.keys
	}
	for _, filling := range s.Template.Boundaries() {
		steps = append(steps, s.typing(filling))
	}
	return steps
}

func (s *side) covered() (items []int) {
	for offset, hit := range s.coverage.Hits {
		for i, stamp := range [...]uint64{hit.Executed, hit.Taken, hit.FellThrough} {
			if stamp != 0 {
				items = append(items, 3*offset+i)
			}
		}
	}
	return items
}

// passingScript checks, after each step, what has changed on the screen. The last screen is checked whole.
func (s *searcher) passingScript(name string, steps []step) (result.Script, error) {
	r, err := s.newHarness(s.plain())
	if err != nil {
		return result.Script{}, err
	}
	defer r.recycle()
	r.recording = true
	program := r.sides[0]
	w := s.newWriter(name, false)
	shown := scenario.Blank()
	for i, step := range steps {
		r.record = nil
		if _, err := r.take(step); err != nil {
			return result.Script{}, err
		}
		w.Events(r.record...)
		now := &program.machine.Observe().Frame
		switch {
		case i < len(steps)-1:
			w.Rows(&shown, now)
		case now.Kind() == scenario.GraphicsFrame:
			w.Add(script.Expect("image").WithGolden(".png", now.Picture().PNG()))
		default:
			w.Add(script.Expect("screen").WithGolden(".txt", []byte(now.Text())))
		}
		shown = *now
	}
	w.Add(program.resultChecks()...)
	return w.Script(), nil
}

// resultChecks hold what a program has come to: its state, its text and its files.
func (s *side) resultChecks() []script.Check {
	checks := []script.Check{script.ExpectState(s.machine.Observe())}
	if s.machine.State() == scenario.Polling {
		return checks // the others would let it run on
	}
	if len(s.output()) > 0 {
		checks = append(checks, s.outputCheck())
	}
	for _, file := range s.machine.ChangedFiles() {
		if !file.Folder {
			checks = append(checks, fileCheck(file))
		}
	}
	return checks
}
