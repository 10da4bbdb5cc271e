package conform

import (
	"cmp"
	"slices"

	"com86/emu/access"
	"com86/internal/result"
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
				if begun && err == nil {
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

// compareElsewhere takes the ways that first ran some code on two more machines. One that shows a difference stays the subjects'.
func (h *hunter) compareElsewhere() error {
	usual := slices.Clone(h.subjects)
	for _, noMouse := range []bool{false, true} {
		for i := range h.subjects {
			if h.subjects[i].Setup.Dirty, h.where = !noMouse, "after other programs have run, "; noMouse {
				h.subjects[i].Setup.Mouse, h.where = scenario.NoMouse, "without a mouse driver, "
			}
		}
		different := found[none]{config: h.plain()}
		err := h.playAnew(h.plain(), nil, func(p *player[none], _ *fault) error {
			for _, way := range h.firsts {
				steps := way.path.since(nil)
				taken, f, err := p.playFrom(p.loaded, none{}, steps)
				if err != nil || p.work().steps > lastStepLimit {
					return err
				}
				// The old program says nothing of a machine on which it goes wrong, or for which it has no code.
				if f != nil && f.settles() && !f.inOld && !f.suspect && (!noMouse || hasNewCode(p.sides[0].coverage.Hits, h.hits[0])) {
					different.fault, different.path = f, h.root.along(steps[:taken])
					break
				}
			}
			return nil
		})
		if err == nil && different.fault != nil {
			different, err = h.lookCloser(different)
		}
		if err != nil {
			return err
		}
		if different.fault != nil && different.kind == result.Difference {
			h.count(different)
			return nil
		}
		copy(h.subjects, usual)
	}
	h.where = ""
	return nil
}
