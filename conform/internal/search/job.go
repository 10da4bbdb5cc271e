package search

import (
	"math/rand/v2"
	"slices"

	"com86/conform/internal/graph"
	"com86/emu"
	"com86/internal/result"
	"com86/scenario"
)

// job is one worker's share of a batch. What it does depends only on its number
// and on what was known before the batch.
type job struct {
	*searcher
	harness *harness
	number  int
	quota   work
	start   work // the harness's

	// from is the path at whose end the job has started, and origin the state there.
	from   *path
	origin *saved

	done   work
	asked  emu.Asked
	ended  bool    // a run has
	cut    bool    // by its quota
	trials []*path // indexed by the coverage's stamps
	faults []*fault
}

// begin brings the harness to the end of a path, and reports whether it can go on from there.
func (j *job) begin(from *path) (bool, error) {
	j.record(from)
	f, err := j.harness.follow(from)
	if f != nil || err != nil || j.harness.finished() {
		return false, err
	}
	j.from = from
	j.origin = j.harness.save()
	for i, s := range j.harness.sides {
		j.origin.bytes += s.weigh(j.harness.loaded.sides[i].snapshot)
	}
	return true, nil
}

func (j *job) record(t *path) {
	j.harness.stamp(uint64(graph.EdgeOf(j.number, len(j.trials))))
	j.trials = append(j.trials, t)
}

// stopping reports whether the job is to try no more.
func (j *job) stopping() bool {
	return j.cut || slices.ContainsFunc(j.faults, (*fault).settles)
}

// try takes a step from the harness's state, which is at the end of a path. It
// returns the longer path, or nil if there is no going on from there.
func (j *job) try(from *path, s step) (*path, error) {
	if j.stopping() {
		return nil, nil
	}
	j.cut = j.harness.work().minus(j.start).plus(work{inputs: s.inputs()}).exceeds(j.quota)
	if j.cut {
		return nil, nil
	}
	t := from.then(s)
	j.record(t)
	f, err := j.harness.take(s)
	j.ended = j.ended || j.harness.finished()
	if f != nil && f.kind == result.Difference && j.differsByBreak(t) {
		f.place = byBreak
	}
	if f != nil && !f.isAmong(j.faults) {
		f.path, f.config = t, j.harness.config
		j.faults = append(j.faults, f)
	}
	if f != nil || err != nil || j.harness.finished() {
		return nil, err
	}
	return t, nil
}

func (s step) inputs() (count int) {
	for _, event := range s.events {
		if event.IsInput() {
			count++
		}
	}
	return count
}

// random is the job's own source of chance.
func (j *job) random() *rand.Rand {
	const seed = 8086
	return rand.New(rand.NewPCG(seed, uint64(j.number)))
}

// differsByBreak reports whether a difference between MS-DOS and DOSBox comes of
// Ctrl+C or Ctrl+Break. MS-DOS ends nearly every program on them, so that is
// reported only if there is nothing else.
func (s *searcher) differsByBreak(t *path) bool {
	if s.subjects[0].Setup.IBM == s.subjects[1].Setup.IBM {
		return false
	}
	return slices.ContainsFunc(t.since(s.root), func(s step) bool { return slices.ContainsFunc(s.events, isBreak) })
}

func isBreak(event scenario.Event) bool {
	const ctrlC, ctrlBreak = 3, scenario.Key(0)
	const ctrl2 = scenario.Key(ctrlC << 8) // whose scan code DOS takes for a Ctrl+C
	isKey := event.Kind == scenario.KeyEvent || event.Kind == scenario.QueueEvent || event.Kind == scenario.HoldEvent
	return isKey && (event.Key.Char() == ctrlC || event.Key == ctrlBreak || event.Key == ctrl2)
}
