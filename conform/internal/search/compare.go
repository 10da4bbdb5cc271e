package search

import (
	"fmt"
	"slices"
	"strings"

	"com86/internal/display"
	"com86/internal/result"
	"com86/internal/script"
	"com86/scenario"
)

// compare is the difference, if any, that two programs show after an event. The
// old program says what is wanted.
func (r *harness) compare(after scenario.Event) *fault {
	var f *fault
	if len(r.sides) == 2 {
		f = r.difference(r.sides[0], r.sides[1], after)
	}
	for _, s := range r.sides {
		s.printed = s.machine.Output().Len()
		s.judgedDrive = s.machine.DriveHash()
	}
	return f
}

func (r *harness) difference(older, newer *side, after scenario.Event) *fault {
	wanted, wantedErr := older.machine.Output().Since(older.printed)
	found, foundErr := newer.machine.Output().Since(newer.printed)
	if wantedErr != nil || foundErr != nil {
		return &fault{kind: gap, place: "output", reason: "after some input more text is printed than can be compared"}
	}
	if r.judge == JudgeNumbers {
		return compareNumbers(older, newer, wanted, found)
	}
	if (older.exited() || newer.exited()) && older.status() != newer.status() {
		reason := fmt.Sprintf("%s %s, where %s %s", newer.label, newer.status(), older.label, older.status())
		return differs(reason, script.ExpectState(older.machine.Observe()))
	}
	if r.judge == JudgeAll {
		want, got := older.machine.Observe(), newer.machine.Observe()
		if d := script.Compare(want, got); d != nil {
			return differs(d.Summary, append([]script.Check{d.Check}, strangeRows(&want.Frame, &got.Frame)...)...)
		}
		if f := compareTweaks(older, newer); f != nil {
			return f
		}
		if f := compareDelays(older, newer, after); f != nil {
			return f
		}
	}
	if older.skew != newer.skew || !slices.Equal(wanted, found) {
		if f := compareText(older, newer); f != nil {
			return f
		}
	}
	return compareFiles(older, newer)
}

func differs(reason string, checks ...script.Check) *fault {
	return &fault{kind: result.Difference, reason: reason, checks: checks}
}

// strangeRows are checks that, unlike most, give a running program no time to put things right.
func strangeRows(want, got *scenario.Frame) (checks []script.Check) {
	for row := range scenario.Rows {
		if text := strings.TrimSpace(got.Row(row)); text != "" && got.Row(row) != want.Row(row) {
			checks = append(checks, script.Expect("not %s", scenario.Quote(text)))
		}
	}
	return checks[:min(len(checks), 2)]
}

// compareTweaks finds a difference that a player would notice, but that no screen holds.
func compareTweaks(older, newer *side) *fault {
	if older.machine.SameTweaks(newer.machine) {
		return nil
	}
	untweaked := script.Expect("untweaked")
	for _, pair := range [][2]*side{{newer, older}, {older, newer}} {
		one, other := pair[0], pair[1]
		for _, tweak := range one.machine.Tweaks() {
			if !slices.Contains(other.machine.Tweaks(), tweak) {
				return differs(fmt.Sprintf("%s has %s, and %s has not", one.label, tweak, other.label), untweaked)
			}
		}
	}
	return differs(fmt.Sprintf("%s shows text in other colours than %s", newer.label, older.label), untweaked)
}

// compareDelays finds a pause that only one program makes. It overlooks the time
// spent computing, so that a program may be made faster, and small differences.
func compareDelays(older, newer *side, after scenario.Event) *fault {
	const second = 18
	if after.Kind == scenario.WaitEvent {
		return nil
	}
	shorter, longer := min(older.delay, newer.delay), max(older.delay, newer.delay)
	if longer-shorter < second/2+shorter/4 {
		return nil
	}
	want, got := older.machine.Observe().Elapsed, newer.machine.Observe().Elapsed
	reason := fmt.Sprintf("%s pauses for %s, where %s pauses for %d", newer.label, display.Count(newer.delay, "tick"), older.label, older.delay)
	halfway := (want + got) / 2
	if got > want {
		return differs(reason, script.Expect("elapsed %d", halfway))
	}
	return differs(reason, script.Expect("elapsed %d to %d", halfway+1, 2*want))
}

func commonPrefix[T comparable](a, b []T) (length int) {
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}
