package film

import "slices"

// entry is a picture, or the look of one place, that a film has shown.
type entry struct {
	look look
	shot int32
	// required says that it could be seen, so that the other film must have it too.
	required bool
}

// alignment is how far two lists of entries agree.
type alignment struct {
	matches int
	// matched are the shots of the latest match, and next those of the entries that have none.
	matched, next [2]int32
	// differs says that both go on, with different things. Otherwise lacking is the list that has run out first, or -1.
	differs bool
	lacking int
}

// align matches each required entry of either list with one of the other, in order. Their first entries count as matched.
func align(lists [2][]entry) alignment {
	a := alignment{lacking: -1}
	var at, required [2]int // the latest match, and the first required entry after it
	for {
		for i, list := range lists {
			for required[i] = max(required[i], at[i]+1); required[i] < len(list) && !list[required[i]].required; {
				required[i]++
			}
			a.matched[i], a.next[i] = list[at[i]].shot, list[min(required[i], len(list)-1)].shot
		}
		pending := [...]bool{required[0] < len(lists[0]), required[1] < len(lists[1])}
		matched := false
		for i := 0; i < len(lists) && !matched; i++ {
			if !pending[i] {
				continue
			}
			other, wanted := lists[1-i], lists[i][required[i]].look
			window := other[at[1-i]:min(required[1-i]+1, len(other))]
			if found := slices.IndexFunc(window, func(e entry) bool { return e.look == wanted }); found >= 0 {
				at[i], at[1-i], matched = required[i], at[1-i]+found, true
				a.matches += min(found, 1)
			}
		}
		switch {
		case matched:
			continue
		case pending[0] && pending[1]:
			a.differs = true
		case pending[0]:
			a.lacking = 1
		case pending[1]:
			a.lacking = 0
		}
		return a
	}
}
