package search

import (
	"cmp"
	"maps"
	"slices"

	"com86/conform/internal/graph"
	"com86/emu"
	"com86/internal/result"
)

// batch is jobs that run side by side.
type batch struct {
	jobs []job
	// covering are the paths that have reached new code.
	covering []*path
	// costliest is the most that a job has cost.
	costliest work
	cut       bool
	// restart is set if the batch ran with the wrong sanitizer mode, step limit or state key.
	restart bool
}

func (s *searcher) newBatch(count int) *batch {
	b := &batch{jobs: make([]job, count)}
	for i := range b.jobs {
		b.jobs[i] = job{searcher: s, number: s.jobs + i, quota: s.left().over(count)}
	}
	s.jobs += count
	return b
}

// run does one of the jobs on a worker's harness.
func (b *batch) run(worker, index int, task func(*job) error) error {
	j := &b.jobs[index]
	j.harness = j.harnesses[worker]
	j.start = j.harness.work()
	before := j.harness.asked()
	err := task(j)
	j.done = j.harness.work().minus(j.start)
	j.asked = j.harness.asked().Minus(before)
	return err
}

// runBatch has a task done as each of so many jobs, and merges what they find.
func (s *searcher) runBatch(count int, task func(j *job, index int) error) (*batch, error) {
	b := s.newBatch(count)
	_, err := graph.Each(s.ctx, s.Workers, count, func(worker, index int) (bool, error) {
		return false, b.run(worker, index, func(j *job) error { return task(j, index) })
	})
	if err != nil {
		return nil, err
	}
	return b, s.merge(b)
}

// merge adds a batch to the search, job by job.
func (s *searcher) merge(b *batch) error {
	var faults []*fault
	forgotKeyFlags := s.asked.KeyFlags == 0 && s.Template == nil
	for i := range b.jobs {
		j := &b.jobs[i]
		s.spent = s.spent.plus(j.done)
		s.asked = s.asked.Plus(j.asked)
		b.costliest = b.costliest.atLeast(j.done)
		s.ended = s.ended || j.ended
		b.cut = b.cut || j.cut
		faults = append(faults, j.faults...)
		if j.origin != nil {
			s.cache.add(j.from, j.origin)
		}
	}
	b.restart = forgotKeyFlags && s.asked.KeyFlags > 0
	s.mergeCoverage(b)
	if s.Progress != nil {
		s.Progress(s.states, s.spent.inputs)
	}
	for _, f := range faults {
		if better, err := s.admit(f); err != nil {
			return err
		} else if better != s.config {
			b.restart = true
			return s.reconfigure(better)
		}
	}
	return nil
}

// admit notes a fault, unless it only shows that another config is needed.
func (s *searcher) admit(f *fault) (config, error) {
	if s.comparing() && f.kind == result.Sanitizer {
		return config{stepLimit: s.config.stepLimit}, nil
	}
	if s.settled() || f.isAmong(s.faults) || f.isAmong(s.gaps) || f.isAmong(s.duplicates) {
		return s.config, nil
	}
	if !s.comparing() && f.kind != gap {
		known, err := s.hasKnownCause(f)
		if known || err != nil {
			s.duplicates = append(s.duplicates, f)
			return s.config, err
		}
	}
	if f.suspect {
		stepLimit, err := s.confirm(f)
		if stepLimit != 0 || err != nil {
			return config{s.config.sanitize, stepLimit}, err
		}
	}
	if f.kind == gap {
		s.gaps = append(s.gaps, f)
	} else {
		s.faults = append(s.faults, f)
	}
	return s.config, nil
}

// mergeCoverage finds the trials that were first to run each instruction, and each way of a branch.
func (s *searcher) mergeCoverage(b *batch) {
	first := b.jobs[0].number
	covering := map[graph.Edge]bool{}
	for side := range s.hits {
		if s.hits[side] == nil {
			s.hits[side] = make([]emu.Hit, len(s.replayer.sides[side].coverage.Hits))
		}
		for offset, known := range s.hits[side] {
			hit := known
			for _, r := range s.harnesses {
				hit = hit.Merge(r.sides[side].coverage.Hits[offset])
			}
			if hit == known {
				continue
			}
			s.hits[side][offset] = hit
			for _, stamp := range [...]uint64{hit.Executed, hit.Taken, hit.FellThrough} {
				covering[graph.Edge(stamp)] = true
			}
		}
	}
	for _, edge := range slices.SortedFunc(maps.Keys(covering), cmp.Compare) {
		if edge.Node() >= first {
			b.covering = append(b.covering, b.jobs[edge.Node()-first].trials[edge.Step()])
		}
	}
	s.tour = append(s.tour, b.covering...)
}
