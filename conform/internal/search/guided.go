package search

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"com86/scenario"
)

// The limits of the guided search.
const (
	mostSeeds = 4096
	deepest   = 5000 // steps from the start
)

// seed is a state that is worth going on from.
type seed struct {
	path *path
	// rank is zero for new code. For a new value it is how many its byte has had,
	// so that a variable that counts progress comes before one that holds any key.
	rank int
}

// guided is the search that goes deep. Half of its jobs try every key in the
// best seeds, and the others walk at random.
type guided struct {
	*searcher
	known   features
	waiting []seed  // the best last
	swept   []*path // where walks start
	telling []step
	told    map[scenario.Event]bool
}

// prospect is what a job has found that may be new.
type prospect struct {
	seen       features
	candidates []candidate
	telling    []step
}

type candidate struct {
	path     *path
	features []feature
}

func (s *searcher) searchGuided() error {
	if s.states == 0 && s.asked.Clock == 0 && s.unclosed == "" {
		return nil // the program has only one run
	}
	g := &guided{searcher: s, known: features{}, swept: []*path{s.root}, told: map[scenario.Event]bool{}}
	if s.deepest != nil {
		g.plant([]*path{s.deepest})
	}
	g.plant(s.tour)
	// After a proof, a few walks try what its inputs leave out, such as a clock that runs on.
	const afterProof = 20_000
	end := s.spent.plus(work{afterProof, afterProof * 500})
	count := 2 // a sweep and a walk
	for !s.settled() && (s.unclosed != "" || !s.spent.exceeds(end)) {
		before := s.spent.inputs
		b, err := g.round(count)
		if err != nil {
			return err
		}
		count = s.nextBatchSize(b)
		if b.cut && len(b.jobs) == 1 || s.spent.inputs == before && len(g.waiting) == 0 && !b.restart {
			break
		}
		if b.restart && s.unclosed == "" {
			return s.pass() // the proof rests on the config
		}
	}
	return nil
}

// plant adds paths that have reached new code, the first to be swept first.
func (g *guided) plant(paths []*path) {
	for _, t := range slices.Backward(paths) {
		g.waiting = append(g.waiting, seed{path: t})
	}
}

func (g *guided) round(count int) (*batch, error) {
	rest := max(len(g.waiting)-(count+1)/2, 0)
	seeds := slices.Clone(g.waiting[rest:])
	g.waiting = g.waiting[:rest]
	prospects := make([]prospect, count)
	b, err := g.runBatch(count, func(j *job, index int) error {
		prospects[index].seen = features{}
		if index < len(seeds) {
			return g.sweep(j, seeds[index].path, &prospects[index])
		}
		return g.walk(j, &prospects[index])
	})
	if err != nil {
		return nil, err
	}
	for i := range prospects {
		g.learn(&prospects[i])
	}
	for i, s := range seeds {
		if b.jobs[i].from != nil {
			g.swept = append(g.swept, s.path)
		}
	}
	g.swept = g.swept[max(len(g.swept)-mostSeeds, 0):]
	g.plant(b.covering)
	slices.SortStableFunc(g.waiting, func(a, b seed) int { return cmp.Compare(b.rank, a.rank) })
	g.waiting = slices.Delete(g.waiting, 0, max(len(g.waiting)-mostSeeds, 0))
	return b, nil
}

func (g *guided) learn(p *prospect) {
	const nothingNew = 257
	for _, c := range p.candidates {
		rank := nothingNew
		for _, f := range c.features {
			if g.known.lacks(f) {
				rank = min(rank, g.known.add(f))
			}
		}
		if rank != nothingNew && c.path.depth < deepest {
			g.waiting = append(g.waiting, seed{c.path, rank})
		}
	}
	for _, s := range p.telling {
		if !g.told[s.events[0]] {
			g.told[s.events[0]] = true
			g.telling = append(g.telling, s)
		}
	}
}

// look notes what is new in the state of a job's harness.
func (g *guided) look(j *job, t *path, p *prospect) {
	var fresh []feature
	j.harness.features(j.origin, func(f feature) {
		if g.known.lacks(f) && p.seen.lacks(f) {
			p.seen.add(f)
			fresh = append(fresh, f)
		}
	})
	if len(fresh) > 0 {
		p.candidates = append(p.candidates, candidate{t, fresh})
	}
}

func (g *guided) sweep(j *job, from *path, p *prospect) error {
	const clicks = 400
	if begun, err := j.begin(from); !begun {
		return err
	}
	w := sweep{job: j, reached: func(t *path, _ key) { g.look(j, t, p) }}
	random := j.random()
	for range min(clicks, len(g.alphabet.clicks)) {
		w.clicks = append(w.clicks, pick(random, g.alphabet.clicks))
	}
	err := w.run()
	p.telling = w.telling
	return err
}

// walk takes a few random walks from one state.
func (g *guided) walk(j *job, p *prospect) error {
	const steps = 600
	random := j.random()
	from := pick(random, g.swept)
	if begun, err := j.begin(from); !begun {
		return err
	}
	for len(j.trials) < steps && !j.stopping() {
		style := g.newStyle(random)
		j.harness.restore(j.origin)
		t := from
		for n := 0; n < style.length && t != nil; n++ {
			var err error
			t, err = j.try(t, g.draw(random, style, t))
			if err != nil {
				return err
			}
			if t != nil {
				g.look(j, t, p)
			}
		}
	}
	return nil
}

// style is how one walk chooses. A walk that keeps to a few inputs gets much
// further than one in which they undo each other.
type style struct {
	favourites []step
	length     int
	noReset    bool
	// rarity is how many steps there are to one that is no favourite.
	rarity int
}

func (g *guided) newStyle(random *rand.Rand) style {
	s := style{length: 10 + random.IntN(70), noReset: random.IntN(2) == 0, rarity: 3 + random.IntN(30)}
	if random.IntN(8) == 0 {
		s.length, s.rarity = 300, 300 // enough to fill a line, or to wrap a byte
	}
	pool := g.telling
	if len(pool) == 0 {
		pool = g.alphabet.keys
	}
	for range 1 << random.IntN(5) {
		s.favourites = append(s.favourites, pick(random, pool))
	}
	return s
}

func (g *guided) draw(random *rand.Rand, style style, from *path) step {
	s := pick(random, style.favourites)
	switch {
	case from.depth == 0:
		s = stepOf(scenario.Resume()).at(random.Uint32N(scenario.TicksPerDay))
	case random.IntN(style.rarity) == 0:
		s = g.drawUnusual(random, s)
	}
	s.noReset = style.noReset
	return s
}

func (g *guided) drawUnusual(random *rand.Rand, usual step) step {
	wait := scenario.Wait(1 + random.Uint32N(40))
	key := pick(random, g.alphabet.keys)
	held := usual.events[0].Key
	_, canBeHeld := held.Stroke()
	switch kind := random.IntN(8); {
	case kind == 0:
		return stepOf(wait)
	case kind == 1 && g.asked.Clock > 0:
		return usual.at(random.Uint32N(scenario.TicksPerDay))
	case kind == 2 && g.asked.Mouse > 0 && !g.NoClicks:
		return stepOf(scenario.ClickPixel(random.IntN(scenario.Cols*scenario.CellPixels), random.IntN(scenario.Rows*scenario.CellPixels)))
	case kind == 3:
		return ahead(usual, key)
	case kind == 4 && canBeHeld && !isClick(usual.events[0]):
		return stepOf(scenario.Hold(held), wait, scenario.Release(held))
	case kind == 5 && len(g.telling) > 0:
		return pick(random, g.telling)
	}
	return key
}

func pick[T step | *path](random *rand.Rand, list []T) T { return list[random.IntN(len(list))] }
