package conform

import (
	"fmt"
	"math"
	"slices"

	"com86/emu"
	"com86/internal/display"
	"com86/internal/film"
	"com86/internal/script"
	"com86/scenario"
)

// This file compares when two programs do things.

// comparePauses finds a pause in a reply that only one program makes.
func (j *compareJudge) comparePauses(event scenario.Event) *fault {
	older, newer := j.older, j.newer
	if event.Kind == scenario.WaitEvent || !film.PausesLonger(older.pace, newer.pace) && !film.PausesLonger(newer.pace, older.pace) {
		return nil
	}
	want, got := older.machine.Observe().Elapsed, newer.machine.Observe().Elapsed
	reason := fmt.Sprintf("%s pauses for %s, where %s pauses for %d",
		newer.label, display.Count(int(newer.pace.Waited/emu.ClocksPerTick), "tick"), older.label, older.pace.Waited/emu.ClocksPerTick)
	halfway := (want + got) / 2
	if got > want {
		return differs(reason, script.Expect("elapsed %d", halfway))
	}
	return differs(reason, script.Expect("elapsed %d to %d", halfway+1, 2*want))
}

// compareRhythm follows a comparison of the tones, which knows only their lengths in ticks.
func (j *compareJudge) compareRhythm() *fault {
	if j.level != JudgeAll {
		return nil
	}
	c := film.CompareSounds(j.older.sounds, j.newer.sounds)
	if c.Kind != film.OtherPause {
		if c.Kind != film.Same && j.all((*side).atRest) {
			j.caveat = "a sound is much shorter in one program, by less than a script can check or by the speed of computing"
		}
		return nil
	}
	f := differs(fmt.Sprintf("a sound comes at tick %d of the reply in %s, and at tick %d in %s", c.Moments[1].Ticks, j.newer.label, c.Moments[0].Ticks, j.older.label))
	events := slices.Clone(j.log)
	_ = j.aside(func() error { // a replay that fails gives no draft
		for i := 0; i < len(c.Moments) && j.explains; i++ {
			for _, attempt := range [][]scenario.Event{cutShort(events, c.Moments[i].Ticks+1), frozen(c.Moments[i].Position+1, events)} {
				if attempt != nil && j.replay(attempt) == nil {
					want := j.older.machine.Observe()
					f.drafts = append(f.drafts, draft{attempt, []script.Check{script.ExpectTones(want.Tones), script.Expect("bells %d", want.Bells)}})
				}
			}
		}
		return nil
	})
	return f
}

// compareClocks finds a handler of the timer that no longer lets the BIOS count.
func (j *compareJudge) compareClocks(event scenario.Event) *fault {
	const slack = 2
	older, newer := j.older, j.newer
	if j.level != JudgeAll || event.Kind != scenario.WaitEvent || !j.any((*side).hooksTimer) || max(older.lostTicks-newer.lostTicks, newer.lostTicks-older.lostTicks) <= slack {
		return nil
	}
	return differs(fmt.Sprintf("the PC's clock loses %d ticks with %s, and %d with %s", newer.lostTicks, newer.label, older.lostTicks, older.label),
		script.Expect("memory 40:6C %02X %02X", byte(older.machine.Clock()), byte(older.machine.Clock()>>8)))
}

// standStill reports whether the screens of two programs at rest stay as they are. An animation that
// comes round to an earlier state counts as at rest too, at whichever picture that is noticed.
func (j *compareJudge) standStill() (still bool, err error) {
	if j.all((*side).exited) {
		return true, nil
	}
	err = j.aside(func() error {
		watches := [...]pictureWatch{{machine: j.older.machine}, {machine: j.newer.machine}}
		watches[0].start()
		watches[1].start()
		err := j.send(scenario.Wait(shortWatch))
		still = watches[0].count+watches[1].count == 0
		return err
	})
	return still, err
}

// noteTiming reports whether input has reached two programs in real time at different moments, so that their pictures may well differ.
func (j *compareJudge) noteTiming(event scenario.Event) (mistimed bool) {
	older, newer := j.older, j.newer
	mistimed = newer.mistimed || newer.outOfStep && event.IsInput() && event.Kind != scenario.WaitEvent
	apart := max(older.pace.Waited, newer.pace.Waited)-min(older.pace.Waited, newer.pace.Waited) >= emu.ClocksPerTick && event.Kind != scenario.WaitEvent
	runsOn := !j.all((*side).atRest)
	newer.outOfStep, newer.mistimed = runsOn && (newer.outOfStep || apart || older.atRest() != newer.atRest()), runsOn && mistimed
	return mistimed
}

// checkInterruption follows a difference after a tick in mid-reply, which finds two programs at different points of their
// work. It is none if the old program does the same for a tick at another point, and certain if it is indifferent to them.
func (j *compareJudge) checkInterruption(f *fault) (*fault, error) {
	const nearby = 8 // up to which each distance is tried
	outcome := func(s *side) string {
		return fmt.Sprint(s.machine.ScreenHash(), s.machine.DriveSum(), s.output(), s.status(), s.machine.Effects(), s.machine.Observe().Tones, s.stop == nil)
	}
	events, wanted, found := slices.Clone(j.log), outcome(j.older), outcome(j.newer)
	tick := &events[slices.IndexFunc(events, isTick)]
	err := j.aside(func() error {
		for position, distance := int(tick.Ticks), 1; distance < 2*math.MaxUint16; distance += 1 + distance/nearby {
			for _, other := range []int{position - distance, position + distance} {
				*tick = scenario.TickIn(uint16(min(max(other, 0), math.MaxUint16)))
				if err := j.replay(events); err != nil {
					return err
				}
				switch outcome(j.older) {
				case wanted:
				case found:
					f = nil
					return nil
				default:
					f = &fault{kind: gap, place: "tick", reason: "what the old program does depends on when a tick interrupts it, and the new one differs in that"}
				}
			}
		}
		return nil
	})
	return f, err
}

func isTick(event scenario.Event) bool { return event.Kind == scenario.TickEvent }
