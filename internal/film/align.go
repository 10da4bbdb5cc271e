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

// match is an index into each list, of entries that look the same.
type match struct {
	at [2]int
	// tried counts the ways on from here that have been, and matches is as in an alignment.
	tried, matches int
}

// aligner keeps its memory from one alignment to the next.
type aligner struct {
	lists    [2][]entry
	path     []match
	deadEnds [][2]int
}

// align matches each required entry of either list with one of the other, in order. Their first entries count as matched.
// A look may come again, as when a sprite is erased and redrawn, so a match that leads nowhere is taken back.
func (g *aligner) align() alignment {
	const mostDeadEnds = 64
	g.path, g.deadEnds = append(g.path[:0], match{}), g.deadEnds[:0]
	var furthest match
	for len(g.path) > 0 && len(g.deadEnds) < mostDeadEnds {
		here := &g.path[len(g.path)-1]
		required := g.requiredAfter(here.at)
		next, found := g.nextMatch(here, required)
		switch {
		case found:
			g.path = append(g.path, next)
		case required[0] == len(g.lists[0]) || required[1] == len(g.lists[1]):
			return g.alignmentAt(*here)
		default:
			if here.at[0]+here.at[1] > furthest.at[0]+furthest.at[1] {
				furthest = *here
			}
			g.deadEnds, g.path = append(g.deadEnds, here.at), g.path[:len(g.path)-1]
		}
	}
	return g.alignmentAt(furthest)
}

// requiredAfter gives a list's length if it has no more.
func (g *aligner) requiredAfter(at [2]int) [2]int {
	for i, list := range g.lists {
		for at[i]++; at[i] < len(list) && !list[at[i]].required; {
			at[i]++
		}
	}
	return at
}

// nextMatch first matches the two required entries with each other, and then each with the earliest that it can.
func (g *aligner) nextMatch(from *match, required [2]int) (match, bool) {
	for ; from.tried < 3; from.tried++ {
		i, to := max(from.tried-1, 0), required
		if required[i] == len(g.lists[i]) {
			continue
		}
		other, start := g.lists[1-i], from.at[1-i]
		if from.tried == 0 {
			start = required[1]
		}
		found := slices.IndexFunc(other[start:min(required[1-i]+1, len(other))], func(e entry) bool { return e.look == g.lists[i][required[i]].look })
		if to[1-i] = start + found; found >= 0 && !slices.Contains(g.deadEnds, to) {
			return match{at: to, matches: from.matches + min(to[1-i]-from.at[1-i], 1)}, true
		}
	}
	return match{}, false
}

func (g *aligner) alignmentAt(last match) alignment {
	a, required := alignment{matches: last.matches, lacking: -1}, g.requiredAfter(last.at)
	for i, list := range g.lists {
		a.matched[i], a.next[i] = list[last.at[i]].shot, list[min(required[i], len(list)-1)].shot
		if required[i] < len(list) {
			a.differs, a.lacking = a.lacking >= 0, 1-i
		}
	}
	if a.differs {
		a.lacking = -1
	}
	return a
}
