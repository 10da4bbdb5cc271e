package conform

import (
	"cmp"
	"slices"

	"com86/emu/access"
	"com86/scenario"
)

// This file has the probes (see probe.go) of a search without a model.

// probeAll tries the steps that were first to run some code, or to read some source, in unusual ways. Those may run more code.
func (h *hunter) probeAll() (err error) {
	probed := map[*first[none]]bool{}
	for err == nil && !h.isOver() {
		var fresh []*first[none]
		for _, f := range slices.Concat(h.firsts, h.readers) {
			if !probed[f] && f.path.step.Then == nil && len(f.path.step.Events) == 1 && len(fresh) < h.batchSize(h.costliest) {
				probed[f], fresh = true, append(fresh, f)
			}
		}
		if len(fresh) == 0 {
			break
		}
		var b *batch[none]
		b, err = h.runBatch(len(fresh), func(j *job[none], index int) error {
			step := fresh[index].path.step
			begun, err := j.begin(fresh[index].path.parent)
			for _, step.Events = range h.unusual(fresh[index]) {
				// What a tick does to two programs is judged at once, since they cannot be interrupted alike.
				if step.Leaf = fresh[index].path.step.Leaf || h.comparing() && isTick(step.Events[0]); begun && err == nil {
					_, err = j.try(&step)
				}
			}
			return err
		})
		if h.cut = err == nil && b.cut; err == nil {
			err = cmp.Or(h.expandAll(), h.sweepAll())
		}
	}
	return err
}

// unusual lists other ways in which a step's one input can come.
func (h *hunter) unusual(f *first[none]) (ways [][]scenario.Event) {
	input := f.path.step.input()
	for _, position := range h.interruptions(f) {
		ways = append(ways, []scenario.Event{scenario.TickIn(position), input})
	}
	if f.used.Has(access.Clock) && !f.path.step.given.sources.Has(access.Clock) {
		ways = append(ways, []scenario.Event{scenario.SetClock(scenario.TicksPerDay - 1), scenario.Wait(1), input})
	}
	switch others := h.firstInputs(input.Kind); input.Kind {
	case scenario.KeyEvent:
		for count := 2; count < mostKeys && f.polled; count++ {
			for _, ahead := range appendOnce([]scenario.Event{input}, others[0]) {
				ways = append(ways, append(slices.Repeat([]scenario.Event{queued(ahead)}, count), input))
			}
		}
		if h.used.Has(access.ScanCodes) {
			ways = append(ways, chords(input, others)...)
		}
	case scenario.ResumeEvent:
		for _, key := range h.firstInputs(scenario.KeyEvent) {
			ways = append(ways, []scenario.Event{scenario.Stuff(key.Key), input})
		}
	case scenario.ClickEvent:
		ways = append(ways, drags(input, others)...)
	}
	return ways
}

// firstInputs are a few keys, or clicks, that were first to run some code or to read some source.
func (h *hunter) firstInputs(kind scenario.EventKind) (inputs []scenario.Event) {
	const most = 12
	for _, f := range slices.Concat(h.firsts, h.readers) {
		if f.path.step.is(kind) && len(inputs) < most {
			inputs = appendOnce(inputs, f.path.step.input())
		}
	}
	return inputs
}

// chords hold a key until it repeats, alone and with others, and hold it with each two others.
func chords(press scenario.Event, others []scenario.Event) (ways [][]scenario.Event) {
	keys := []scenario.Key{press.Key}
	for _, other := range others {
		keys = append(keys, other.Key)
	}
	keys = holdable(keys)
	for i := 0; i < len(keys) && keys[0] == press.Key; i++ {
		ways = append(ways, slices.Insert(holding(press.Key, keys[i]).Events, 1, press))
		for _, third := range keys[min(1, i):i] {
			ways = append(ways, holding(press.Key, third, keys[i]).Events)
		}
	}
	return ways
}

// drags lead to a click's place and from it, and have both buttons down there.
func drags(click scenario.Event, others []scenario.Event) (ways [][]scenario.Event) {
	other := click
	other.Right = !click.Right
	ways = append(ways, []scenario.Event{scenario.HoldClick(click), other, scenario.ReleaseClick(click)})
	for _, by := range [][2]int{{scenario.CellPixels, 0}, {0, scenario.CellPixels}, {screenWidth / 2, screenHeight / 2}} {
		others = append(others, scenario.ClickPixel((int(click.X)+by[0])%screenWidth, (int(click.Y)+by[1])%screenHeight))
	}
	for _, other := range others {
		other.Right = click.Right
		ways = append(ways, []scenario.Event{scenario.HoldClick(click), scenario.ReleaseClick(other)}, []scenario.Event{scenario.HoldClick(other), scenario.ReleaseClick(click)})
	}
	return ways
}

// tryElsewhere takes the ways that first ran some code on other machines. One that shows a fault stays the subjects'.
func (h *hunter) tryElsewhere() error {
	usual := slices.Clone(h.subjects)
	for _, noMouse := range []bool{false, true} {
		if !noMouse && !h.comparing() { // the sanitizer sees the use of memory that was never set
			continue
		}
		for i := range h.subjects {
			if h.subjects[i].Setup.Dirty, h.where = !noMouse, "after other programs have run, "; noMouse {
				h.subjects[i].Setup.Mouse, h.where = scenario.NoMouse, "without a mouse driver, "
			}
		}
		f, err := h.firstFault(noMouse)
		if err == nil && f.fault != nil && h.comparing() {
			f, err = h.lookCloser(f)
		}
		if err != nil {
			return err
		}
		if f.fault != nil && f.kind != gap {
			h.count(f)
			return nil
		}
		copy(h.subjects, usual)
	}
	h.where = ""
	return nil
}

// firstFault is on the ways that first ran some code. A program says nothing of a machine on which it
// goes wrong if it is the old one, or for which it has no code of its own if that is needed.
func (h *hunter) firstFault(needsCode bool) (first found[none], err error) {
	first.config = config{sanitize: h.config.sanitize && !h.comparing(), stepLimit: h.config.stepLimit}
	err = h.playAnew(first.config, nil, func(p *player[none], _ *fault) error {
		for i := 0; i < len(h.firsts) && first.fault == nil && p.work().steps < lastStepLimit; i++ {
			steps := h.firsts[i].path.since(nil)
			taken, f, err := p.playFrom(p.loaded, none{}, steps)
			if err != nil {
				return err
			}
			counts := f != nil && f.kind != gap && f.place != byBreak && !f.inOld && !f.suspect && !slices.Contains(h.options.Allow, f.kind)
			if counts && (!needsCode || hasNewCode(p.sides[0].coverage.Hits, h.hits[0])) {
				first.fault, first.path = f, h.root.along(steps[:taken])
			}
		}
		return nil
	})
	return first, err
}
