package debugger

import (
	"math"
	"slices"
	"sort"
)

const (
	// checkpointSpacing is about a hundredth of a second.
	checkpointSpacing = 4 << 20
	// mostCheckpoints bounds the memory: at worst each has its own copy of all 640 KiB.
	mostCheckpoints = 80
)

// checkpoints are in order of position, and the first is the start of the run.
// They lie close together near the latest one added, and ever further apart away
// from it. So a short way back is quick, and a long way is slow only once.
type checkpoints []*moment

// before is the last checkpoint before a position, or else the start.
func (c checkpoints) before(position uint64, mustKnowCalls bool) *moment {
	for _, m := range slices.Backward(c) {
		if m.position < position && (m.knowsCalls || !mustKnowCalls) {
			return m
		}
	}
	return c[0]
}

// add puts a checkpoint in the place of those that the run has passed since a position.
func (c *checkpoints) add(m *moment, since uint64) {
	*c = slices.DeleteFunc(*c, func(old *moment) bool {
		passed := old.position > since && old.position <= m.position
		return passed && (m.knowsCalls || !old.knowsCalls)
	})
	*c = slices.Insert(*c, sort.Search(len(*c), func(i int) bool { return (*c)[i].position > m.position }), m)
	if len(*c) > mostCheckpoints {
		i := c.leastMissed(m.position)
		*c = slices.Delete(*c, i, i+1)
	}
}

// leastMissed is the one whose loss leaves the smallest gap for its distance from a position.
func (c checkpoints) leastMissed(position uint64) (index int) {
	least := math.Inf(1)
	for i := 1; i < len(c)-1; i++ {
		gap := float64(c[i+1].position - c[i-1].position)
		distance := math.Abs(float64(c[i].position) - float64(position))
		if loss := gap / (distance + 1); loss < least {
			least = loss
			index = i
		}
	}
	return index
}

// dropAfter forgets a future that new input is about to change.
func (c *checkpoints) dropAfter(m *moment) {
	rest := slices.DeleteFunc((*c)[1:], func(old *moment) bool { return old.position >= m.position })
	*c = (*c)[:1+len(rest)]
}
