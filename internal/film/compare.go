package film

import (
	"slices"

	"com86/emu"
)

// Kind is how two films compare.
type Kind uint8

// The kinds, from the mildest.
const (
	Same Kind = iota
	// Behind is a film that has yet to show what the other has.
	Behind
	// OtherOrder is the same changes at each place, made in another order by programs that do not wait between them.
	OtherOrder
	// OtherPause is the same pictures, of which one film waits for longer.
	OtherPause
	OtherPicture
)

// Comparison is the result of [Compare].
type Comparison struct {
	Kind Kind
	// Lagging is the film that is behind, or that waits longer.
	Lagging int
	// Pictures counts those that are the same.
	Pictures int
	// Moments are where each film shows what differs.
	Moments [2]Moment
}

const (
	tick       = emu.ClocksPerTick
	halfSecond = 9 * tick
)

// PausesLonger reports whether one run waits noticeably longer than another takes in all.
// Time spent computing is no pause, so that a program may be made faster.
func PausesLonger(one, other emu.Pace) bool {
	return one.Waited >= other.Elapsed+other.Elapsed/4+halfSecond
}

// Compare wants each film to pass through all that could be seen in the other, in the same order:
//
//   - each whole picture at which the other waits;
//   - at each place, each look that was in such a picture or in one that was held, that lasted
//     for half a second, or that is part of an animation which never waits.
func Compare(films [2]*Film) Comparison {
	var seen [2][]bool
	var waited aligner
	for i, f := range films {
		f.look(false)
		seen[i] = f.seenShots()
		for number, s := range f.shots {
			waited.lists[i] = append(waited.lists[i], entry{s.sum + s.cursor, int32(number), s.waits})
		}
	}
	whole, byPlace := waited.align(), comparePlaces(films, seen)
	c, at := Comparison{Pictures: max(whole.matches, byPlace.commonChanges-1)}, whole
	switch {
	case whole.differs:
		c.Kind, c.Pictures = OtherPicture, whole.matches
	case byPlace.differs:
		c.Kind, c.Pictures, at = OtherPicture, min(c.Pictures, max(byPlace.matches, whole.matches)), byPlace.alignment
	case c.comparePauses(films, whole.matched):
		return c
	case byPlace.reordered:
		c.Kind = OtherOrder
	case whole.lacking >= 0:
		c.Kind, c.Lagging = Behind, whole.lacking
	case byPlace.lacking >= 0:
		c.Kind, c.Lagging, at = Behind, byPlace.lacking, byPlace.alignment
	}
	for i, f := range films {
		c.Moments[i] = f.shots[at.next[i]].Moment
	}
	if c.Kind == Behind {
		f := films[c.Lagging]
		c.Moments[c.Lagging], c.Pictures = f.shots[len(f.shots)-1].Moment, max(c.Pictures, at.matches)
	}
	return c
}

// isHeld reports whether a program waits on a shot, or leaves it for long enough to be seen.
func (f *Film) isHeld(shot int) bool {
	return f.shots[shot].waits || f.lasted(shot, shot+1).Elapsed >= tick/2
}

// seenShots are those that are held, and those at the ticks of a long time in which it holds none.
func (f *Film) seenShots() []bool {
	seen, moving := make([]bool, len(f.shots)), 0
	for i := 0; i <= len(f.shots); i++ {
		if i < len(f.shots) && !f.isHeld(i) {
			continue
		}
		for j := moving; j < i && f.lasted(moving, i).Elapsed >= halfSecond; j++ {
			seen[j] = f.shots[j].atTick
		}
		if moving = i + 1; i < len(f.shots) {
			seen[i] = true
		}
	}
	return seen
}

// comparePauses looks at the time up to two shots that match, and at that of each picture before them.
func (c *Comparison) comparePauses(films [2]*Film, upTo [2]int32) (differ bool) {
	var totals [2]map[look]emu.Pace
	for i, f := range films {
		totals[i] = map[look]emu.Pace{}
		for number, s := range f.shots[:upTo[i]] {
			sum, more := totals[i][s.sum], f.lasted(number, number+1)
			totals[i][s.sum] = emu.Pace{Elapsed: sum.Elapsed + more.Elapsed, Waited: sum.Waited + more.Waited}
		}
	}
	for i, f := range films {
		other := films[1-i]
		last, othersLast := f.shots[upTo[i]], other.shots[upTo[1-i]]
		for number, s := range f.shots[:upTo[i]+1] {
			here, there := totals[i][s.sum], totals[1-i][s.sum]
			// However short a pause is, it matters if it is what lets a picture be seen.
			reveals := here.Waited >= 2*tick && there.Elapsed < tick/2 && s.sum != f.shots[0].sum && s.sum != last.sum
			if reveals || PausesLonger(here, there) && s.sum != last.sum || number == int(upTo[i]) && PausesLonger(last.Pace, othersLast.Pace) {
				c.Kind, c.Lagging = OtherPause, i
				c.Moments[i], c.Moments[1-i] = f.shots[min(number+1, int(upTo[i]))].Moment, othersLast.Moment
				if at := slices.IndexFunc(other.shots[:upTo[1-i]], func(o shot) bool { return o.sum == s.sum }); at >= 0 && number < int(upTo[i]) {
					c.Moments[1-i] = other.shots[at+1].Moment
				}
				return true
			}
		}
	}
	return false
}
