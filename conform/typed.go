package conform

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math/rand/v2"

	"com86/conform/internal/template"
	"com86/emu/access"
	"com86/internal/display"
	"com86/scenario"
)

// fillingsInJob is enough that a job costs much more than handing it out.
const fillingsInJob = 16

// templateSearch tries a template: its boundary values, and then all fillings if the
// budget may allow it, or else random ones.
type templateSearch struct {
	*hunter
	started    *path[none]
	boundaries []template.Filling
	exhaustive bool
	covering   []template.Filling // those that have reached new code
}

func (h *hunter) typeFillings() error {
	h.fillings, h.restart, h.cursors = 0, false, cursors{}
	t := &templateSearch{hunter: h, started: h.root.then(&Step[none]{Events: []scenario.Event{scenario.Resume()}, keeps: access.Sources})}
	var takesInput bool
	opened, err := h.runBatch(1, func(j *job[none], _ int) (err error) {
		if takesInput, err = j.begin(h.root); takesInput {
			takesInput, err = j.try(&t.started.step)
		}
		return err
	})
	if err == nil && opened.cut {
		h.unclosed = "the budget is spent"
	}
	if err == nil && takesInput && !h.restart {
		err = t.typeAll()
	}
	return cmp.Or(err, h.sweepAll())
}

func (t *templateSearch) typeAll() error {
	t.boundaries = t.template.Boundaries()
	t.covering = []template.Filling{t.boundaries[0]}
	shortest := int64(max(len(t.template.Text(t.boundaries[0])), 1))
	t.exhaustive = t.template.Size() <= int64(t.left().inputs)/shortest
	total := int64(len(t.boundaries)) + t.template.Size()
	next := int64(0)
	count := 1
	for !t.settled && (next < total || !t.exhaustive) {
		b, err := t.runBatch(count, func(j *job[none], index int) error {
			first := next + int64(index)*fillingsInJob
			return t.typeSome(j, first, first+fillingsInJob)
		})
		if err != nil || t.restart {
			return err
		}
		t.learn(b)
		if b.cut {
			t.unclosed = "the template has more values than fit in " + t.allowed.String()
			t.exhaustive = false
		}
		if b.cut && count == 1 {
			break
		}
		next += int64(count) * fillingsInJob
		count = t.nextBatchSize(b)
	}
	return nil
}

func (t *templateSearch) learn(b *batch[none]) {
	for i := range b.jobs {
		t.fillings, t.awaitsMore = t.fillings+b.jobs[i].tried, t.awaitsMore || b.jobs[i].wentOn
	}
	for _, covering := range b.covering {
		if covering.step.filling != nil {
			t.covering = append(t.covering, covering.step.filling)
		}
	}
}

func (t *templateSearch) typeSome(j *job[none], first, end int64) error {
	if begun, err := j.begin(t.started); !begun {
		return err
	}
	random := j.random()
	for n := first; n < end; n++ {
		filling := t.choose(n, random)
		if filling == nil {
			break
		}
		goesOn, err := j.try(new(t.typing(filling)))
		if err != nil {
			return err
		}
		j.wentOn = j.wentOn || goesOn
	}
	return nil
}

// choose returns the nth filling to try, or nil if there are no more.
func (t *templateSearch) choose(n int64, random *rand.Rand) template.Filling {
	beyond := n - int64(len(t.boundaries))
	switch {
	case beyond < 0:
		return t.boundaries[n]
	case t.exhaustive && beyond < t.template.Size():
		return t.template.Nth(beyond)
	case t.exhaustive:
		return nil
	case random.IntN(2) == 0:
		return t.template.Random(random, t.hint(random))
	}
	// The later of two draws favours the fillings that have got furthest.
	index := max(random.IntN(len(t.covering)), random.IntN(len(t.covering)))
	return t.template.Vary(random, t.covering[index], t.hint(random))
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
func (h *hunter) typing(filling template.Filling) Step[none] {
	typed := Step[none]{keeps: access.Sources, filling: filling}
	for _, char := range []byte(h.template.Text(filling)) {
		typed.Events = append(typed.Events, scenario.Press(scenario.KeyFor(char)))
	}
	return typed
}

func (h *hunter) triedFillings() []string {
	switch {
	case h.fillings == 0:
		return []string{"no text: the run ends before it takes any"}
	case h.unclosed == "" && !h.settled:
		return []string{fmt.Sprintf("every value of the template (%s), typed from the start at midnight", display.Number(int(h.template.Size())))}
	}
	return []string{fmt.Sprintf("%s of the template, the boundary values first", display.Count(h.fillings, "value"))}
}
