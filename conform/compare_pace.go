package conform

import (
	"fmt"
	"slices"
	"strings"

	"com86/emu"
	"com86/emu/access"
	"com86/internal/display"
	"com86/internal/film"
	"com86/scenario"
)

// This file compares two programs that have not kept the same pace.

// How long a program is left to run without input, in ticks.
const (
	shortWatch = 20
	longWatch  = 1500
)

func outOfStep(pictures int) *fault {
	return &fault{kind: gap, place: byPace, reason: samePictures(pictures) + "the programs run at different speeds, so no input can reach both at the same moment"}
}

func samePictures(count int) string {
	switch count {
	case 0:
		return ""
	case 1:
		return "the first picture is the same; "
	}
	return fmt.Sprintf("the first %s pictures are the same; ", display.Number(count))
}

// compareFilms plays the latest event again and films it. Programs that have not come to rest are
// watched for a while longer. Apart says that the event has left them with different screens.
func (j *compareJudge) compareFilms(event scenario.Event, apart, settled bool) (f *fault, err error) {
	isEndless, events := j.all((*side).outOfSteps), slices.Clone(j.log)
	err = j.aside(func() error {
		if err := j.replay(events[:len(events)-1]); err != nil {
			return err
		}
		films := [...]*film.Film{film.Record(j.older.machine), film.Record(j.newer.machine)}
		if err := j.send(event); err != nil {
			return err
		}
		c, watched := film.Compare(films), 0
		if !settled && (apart || j.watchesLong || c.Kind == film.Behind) {
			if c, watched, err = j.watchOn(films, c); err != nil {
				return err
			}
		}
		j.newer.effort += films[0].Cost() + films[1].Cost()
		// A machine skips the rest of a tick for a program at rest, which is no pause of an animation that does not keep to ticks.
		used, rests := j.usage(), j.any(func(s *side) bool { return s.machine.Usage().Rested })
		switch {
		case c.Kind == film.OtherPause && !settled && rests && (used.Has(access.Beam) || !used.Has(access.Clock) && !j.any((*side).hooksTimer)):
			f = outOfStep(c.Pictures)
		case c.Kind == film.Behind && settled || j.isDecided(films, c):
			f, err = j.otherPictures(c, events, watched)
		case c.Kind == film.OtherOrder:
			f = &fault{kind: gap, place: "order", reason: "the programs make the same changes to the screen in another order, without a wait between; " +
				"whether that can be seen depends on the PC's speed"}
		case isEndless || j.watchesLong && j.all(isBusy):
			f = endless()
			f.reason = samePictures(c.Pictures) + f.reason
		case apart || c.Kind == film.Behind:
			f = outOfStep(c.Pictures)
		case j.watchesLong && !settled:
			j.caveat = strings.TrimSuffix(samePictures(c.Pictures), "; ")
		case films[0].Full() || films[1].Full():
			f = &fault{kind: gap, place: "film", reason: samePictures(c.Pictures) + "there are more than can be compared"}
		}
		return err
	})
	return f, err
}

// isDecided reports whether two films differ, which they also do if the one that is behind has ended, or has long stood still or waited.
func (j *compareJudge) isDecided(films [2]*film.Film, c film.Comparison) bool {
	lagging := films[c.Lagging]
	const long = longWatch / 2 * emu.ClocksPerTick
	return c.Kind >= film.OtherPause || c.Kind == film.Behind && !lagging.Full() &&
		(j.sides[c.Lagging].exited() || lagging.Still() > long || lagging.Pace().Waited > 2*films[1-c.Lagging].Pace().Elapsed+long)
}

// watchOn lets both programs run on for a while, and then the one that is behind for as long as it is.
func (j *compareJudge) watchOn(films [2]*film.Film, c film.Comparison) (_ film.Comparison, watched int, err error) {
	both := shortWatch
	if j.watchesLong {
		both = longWatch
	}
	lagging := -1
	for ticks := shortWatch; !j.isDecided(films, c) && watched < both+longWatch; ticks = min(2*ticks, longWatch/4) {
		canRun := func(i int) bool { return !films[i].Full() && (j.sides[i].stop == nil || j.sides[i].outOfSteps()) }
		if together := watched < both && canRun(0) && canRun(1); !together {
			if c.Kind != film.Behind || !canRun(c.Lagging) || lagging >= 0 && lagging != c.Lagging {
				break
			}
			lagging = c.Lagging
		}
		for i, s := range j.sides {
			if lagging >= 0 && lagging != i {
				continue
			}
			if err := s.send(scenario.Wait(uint32(ticks)), lastStepLimit); err != nil {
				return c, watched, err
			}
		}
		c, watched = film.Compare(films), watched+ticks
	}
	return c, watched, nil
}

// otherPictures is the fault for two films that differ. They are of some events, and of some ticks after.
func (j *compareJudge) otherPictures(c film.Comparison, events []scenario.Event, watched int) (*fault, error) {
	f := differs(fmt.Sprintf("picture %s differs", display.Number(c.Pictures+1)))
	if c.Kind == film.OtherPause {
		f.reason = fmt.Sprintf("%s shows a picture for longer than %s: until tick %d of the reply, and not %d",
			j.sides[c.Lagging].label, j.sides[1-c.Lagging].label, c.Moments[c.Lagging].Ticks, c.Moments[1-c.Lagging].Ticks)
	}
	if !j.explains {
		return f, nil
	}
	whole := events
	if watched > 0 {
		whole = append(slices.Clip(events), scenario.Wait(uint32(watched)))
	}
	j.limit = lastStepLimit
	var attempts [][]scenario.Event
	for _, at := range c.Moments {
		attempts = append(attempts, cutShort(events, at.Ticks+1), cutShort(events, at.Ticks))
	}
	attempts = append(attempts, cutShort(events, (c.Moments[0].Ticks+c.Moments[1].Ticks+1)/2), frozen(c.Moments[0].Position, whole), frozen(c.Moments[1].Position, whole))
	for _, attempt := range slices.DeleteFunc(attempts, func(events []scenario.Event) bool { return events == nil }) {
		if err := j.replay(attempt); err != nil {
			return nil, err
		}
		if seen := j.compareScreens(); seen != nil {
			f.drafts = append(f.drafts, draft{attempt, seen.checks})
		}
	}
	return f, j.showMoments(f, c, whole)
}

// showMoments gives a fault the screens at which the films part, and says what differs in them.
func (j *compareJudge) showMoments(f *fault, c film.Comparison, events []scenario.Event) error {
	if c.Kind == film.OtherPause && len(f.drafts) > 0 {
		err := j.replay(f.drafts[0].events)
		f.want, f.got = new(j.older.machine.Observe().Frame), new(j.newer.machine.Observe().Frame)
		return err
	}
	if err := j.replay(nil); err != nil {
		return err
	}
	for i, s := range j.sides {
		for _, event := range frozen(c.Moments[i].Position, events) {
			if err := s.send(event, lastStepLimit); err != nil {
				return err
			}
		}
	}
	f.want, f.got = new(j.older.machine.Observe().Frame), new(j.newer.machine.Observe().Frame)
	if seen := j.compareScreens(); seen != nil {
		f.reason += ": " + seen.reason
	}
	return nil
}

// catchesUp reports whether a program that has printed, sounded or ended less than the other does so if both run on.
func (j *compareJudge) catchesUp() (does bool, err error) {
	const mostSteps, mostTicks = 30_000_000, 500
	progress := func(s *side) []int {
		o := s.machine.Observe()
		counts := []int{s.machine.Output().Len(), len(o.Tones), o.Bells, int(o.State / scenario.Exited)}
		for _, count := range s.machine.Sent() {
			counts = append(counts, int(count))
		}
		return counts
	}
	before := [...][]int{progress(j.older), progress(j.newer)}
	// Programs that both keep to the clock are at the same moment.
	if slices.Equal(before[0], before[1]) || !j.any(func(s *side) bool {
		return s.pace.Computed() >= emu.ClocksPerTick/2 || !s.atRest() && j.usage().Has(access.Beam)
	}) {
		return false, nil
	}
	err = j.aside(func() error {
		j.limit = mostSteps
		for start, ticks := j.work().steps, 0; !does && !j.all((*side).atRest) && j.work().steps-start < mostSteps && ticks < mostTicks; ticks++ {
			if err := j.send(scenario.Glance()); err != nil {
				return err
			}
			does = true
			for i, s := range j.sides {
				for n, count := range progress(s) {
					does = does && count >= before[1-i][n]
				}
			}
		}
		if f, _ := j.compareState(); f != nil {
			does = false
		} else if f, lags := j.compareTheRest(scenario.Wait(1)); f != nil && (!lags || j.all((*side).atRest)) {
			does = false
		}
		return nil
	})
	return does, err
}
