package search

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"

	"com86/conform/internal/template"
	"com86/internal/display"
	"com86/scenario"
)

// fillingsInJob is enough that a job costs much more than handing it out.
const fillingsInJob = 16

// templateSearch tries a template: its boundary values, and then all fillings if the
// budget may allow it, or else random ones.
type templateSearch struct {
	*searcher
	started    *path
	boundaries []template.Filling
	exhaustive bool
	covering   []template.Filling // those that have reached new code
}

func (s *searcher) typeFillings() (restart bool, err error) {
	t := &templateSearch{searcher: s, started: s.root.then(step{events: []scenario.Event{scenario.Resume()}, noReset: true})}
	t.fillings, t.unclosed = 0, ""
	var takesInput bool
	opening, err := t.runBatch(1, func(j *job, _ int) error {
		j.harness.restore(j.harness.loaded)
		started, err := j.try(t.root, t.started.step)
		takesInput = started != nil
		return err
	})
	if err != nil || opening.restart {
		return err == nil, err
	}
	if opening.cut {
		t.unclosed = "the budget is spent"
	}
	if !takesInput {
		return false, nil
	}

	t.boundaries = t.Template.Boundaries()
	t.covering = []template.Filling{t.boundaries[0]}
	shortest := int64(max(len(t.Template.Text(t.boundaries[0])), 1))
	t.exhaustive = t.Template.Size() <= int64(t.left().inputs)/shortest
	total := int64(len(t.boundaries)) + t.Template.Size()
	next := int64(0)
	count := 1
	for !t.settled() && (next < total || !t.exhaustive) {
		b, err := t.runBatch(count, func(j *job, index int) error {
			first := next + int64(index)*fillingsInJob
			return t.typeSome(j, first, first+fillingsInJob)
		})
		if err != nil || b.restart {
			return err == nil, err
		}
		t.learn(b)
		if b.cut {
			t.unclosed = "the template has more values than fit in " + t.shortage(b.costliest)
			t.exhaustive = false
		}
		if b.cut && count == 1 {
			break
		}
		next += int64(count) * fillingsInJob
		count = t.nextBatchSize(b)
	}
	return false, nil
}

func (t *templateSearch) learn(b *batch) {
	for i := range b.jobs {
		t.fillings += max(len(b.jobs[i].trials)-1, 0) // the first is the way to the start
	}
	for _, covering := range b.covering {
		if covering.step.filling != nil {
			t.covering = append(t.covering, covering.step.filling)
		}
	}
}

func (t *templateSearch) typeSome(j *job, first, end int64) error {
	if begun, err := j.begin(t.started); !begun {
		return err
	}
	random := j.random()
	for n := first; n < end; n++ {
		filling := t.choose(n, random)
		if filling == nil {
			break
		}
		j.harness.restore(j.origin)
		if _, err := j.try(t.started, t.typing(filling)); err != nil {
			return err
		}
	}
	return nil
}

// choose returns the nth filling to try, or nil if there are no more.
func (t *templateSearch) choose(n int64, random *rand.Rand) template.Filling {
	beyond := n - int64(len(t.boundaries))
	switch {
	case beyond < 0:
		return t.boundaries[n]
	case t.exhaustive && beyond < t.Template.Size():
		return t.Template.Nth(beyond)
	case t.exhaustive:
		return nil
	case random.IntN(2) == 0:
		return t.Template.Random(random, t.hint(random))
	}
	// The later of two draws favours the fillings that have got furthest.
	index := max(random.IntN(len(t.covering)), random.IntN(len(t.covering)))
	return t.Template.Vary(random, t.covering[index], t.hint(random))
}

// hint is a word of a program's file, which may be a number that it compares with.
func (t *templateSearch) hint(random *rand.Rand) int64 {
	image := t.subjects[random.IntN(len(t.subjects))].Program.Image
	if len(image) < 2 {
		return 0
	}
	return int64(binary.LittleEndian.Uint16(image[random.IntN(len(image)-1):]))
}

// typing is the step that types a filling.
func (s *searcher) typing(filling template.Filling) step {
	typed := step{noReset: true, filling: filling}
	for _, char := range []byte(s.Template.Text(filling)) {
		typed.events = append(typed.events, scenario.Press(scenario.KeyFor(char)))
	}
	return typed
}

func (s *searcher) triedFillings() []string {
	switch {
	case s.fillings == 0:
		return []string{"no text: the run ends before it takes any"}
	case s.unclosed == "" && !s.settled():
		return []string{fmt.Sprintf("every value of the template (%s), typed from the start at midnight", display.Number(int(s.Template.Size())))}
	}
	return []string{fmt.Sprintf("%s of the template, the boundary values first", display.Count(s.fillings, "value"))}
}
