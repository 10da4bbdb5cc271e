package conform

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
	steps  []Step[none]
	covers []int // for each offset, three numbers: run, taken, fallen through
}

// suite writes few scripts that together cover all that a passing run was seen to.
func (h *hunter) suite() ([]result.Script, error) {
	routes, err := h.routes()
	if err != nil {
		return nil, err
	}
	routes = without(routes, nil)
	var scripts []result.Script
	for len(routes) > 0 {
		best := slices.MaxFunc(routes, func(a, b route) int { return len(a.covers) - len(b.covers) })
		written, err := h.passingScript(fmt.Sprintf("%s-pass-%d", h.name, len(scripts)+1), best.steps)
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
func (h *hunter) routes() ([]route, error) {
	var routes []route
	replaced := map[*path[none]]bool{}
	var tour []*path[none]
	for _, f := range h.firsts {
		tour = append(tour, f.path)
	}
	for ; len(tour) > 0; tour = tour[1:] {
		steps, parent, passing := tour[0].since(nil), tour[0].parent, len(routes)
		err := h.playAnew(h.plain(), steps, func(p *player[none], f *fault) error {
			if f == nil {
				routes = append(routes, route{steps, p.newest().covered()})
			}
			return nil
		})
		var others []*path[none]
		if err == nil && len(routes) == passing && parent != h.root && !replaced[parent] {
			replaced[parent] = true
			others, err = h.passingFrom(parent)
		}
		if tour = append(tour, others...); err != nil {
			return nil, err
		}
	}
	return routes, nil
}

// plain is the config without the sanitizer.
func (h *hunter) plain() config { return config{stepLimit: h.config.stepLimit} }

// passingFrom lists ways to go on from a path that pass, each of which covers something more.
func (h *hunter) passingFrom(from *path[none]) ([]*path[none], error) {
	scout, scoutErr := h.newPlayer(h.plain())
	follower, err := h.newPlayer(h.plain()) // which never meets a fault
	if err := cmp.Or(scoutErr, err); err != nil {
		return nil, err
	}
	defer scout.recycle()
	defer follower.recycle()
	if _, f, err := scout.playFrom(scout.loaded, none{}, from.since(nil)); f != nil || err != nil {
		return nil, err
	}
	start := scout.save()
	var paths []*path[none]
	covered := 0
	for _, next := range h.nextSteps() {
		_, f, err := scout.playFrom(start, none{}, []Step[none]{next})
		if f == nil && err == nil {
			_, _, err = follower.playFrom(start, none{}, []Step[none]{next})
		}
		if err != nil || scout.work().steps > lastStepLimit {
			return paths, err
		}
		if now := len(follower.sides[0].covered()); now > covered {
			covered = now
			paths = append(paths, from.then(&next))
		}
	}
	return paths, nil
}

func (h *hunter) nextSteps() (steps []Step[none]) {
	if h.template == nil {
		return h.alphabet.keys
	}
	for _, filling := range h.template.Boundaries() {
		steps = append(steps, h.typing(filling))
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
func (h *hunter) passingScript(name string, steps []Step[none]) (result.Script, error) {
	p, err := h.newPlayer(h.plain())
	if err != nil {
		return result.Script{}, err
	}
	defer p.recycle()
	if _, _, err := p.playFrom(p.loaded, none{}, steps); err != nil {
		return result.Script{}, err
	}
	program, w := p.newest(), h.newWriter(name, p.args, func(setup *scenario.Setup) { setup.Sanitize = false })
	scripted := p.scripted(p.log)
	w.Events(scripted[:len(scripted)-len(p.log)]...)
	p.restore(p.loaded)
	shown := scenario.Blank()
	for i := range steps {
		sent := len(p.log)
		if _, err := p.take(&steps[i]); err != nil {
			return result.Script{}, err
		}
		w.Events(p.log[sent:]...)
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
