package games

import (
	"fmt"
	"hash/fnv"
	"slices"
	"strings"

	"com86/engine"
	"com86/scenario"
)

// sampler is a small pseudo-random sequence.
type sampler uint64

// rotation seeds a sampler with a position.
func rotation[G comparable](position G) sampler {
	hash := fnv.New64a()
	_, _ = fmt.Fprint(hash, position) // a hash takes every write
	return sampler(hash.Sum64())
}

func (s *sampler) below(n int) int {
	*s = *s*6364136223846793005 + 1442695040888963407
	return int(uint64(*s>>33) % uint64(n))
}

func (s *sampler) ignoredChar(restartKeys string) byte {
	for {
		if char := byte(s.below(256)); strings.IndexByte("123456789nN\x1b"+restartKeys, char) < 0 {
			return char
		}
	}
}

// clockFor has, for each number from 0 to 8, a clock whose first draw is that number.
var clockFor = func() (clocks [9]uint32) {
	for n := range clocks {
		for engine.RandomDraw(clocks[n], func(int) bool { return true }) != n {
			clocks[n]++
		}
	}
	return clocks
}()

// everyReply lists the outcomes of a legal move against a machine that may draw
// at random. The nine clocks of clockFor bring about all that there are. Where
// it can, it takes other clocks, from all over the day, that give the same.
func everyReply[G comparable](pick sampler, play func(clock uint32) G) []outcome[G] {
	const variedTries = 8
	var outcomes []outcome[G]
	indexOf := func(next G) int {
		return slices.IndexFunc(outcomes, func(o outcome[G]) bool { return o.next == next })
	}
	for _, clock := range clockFor {
		if next := play(clock); indexOf(next) < 0 {
			outcomes = append(outcomes, outcome[G]{next: next, clock: clock})
		}
	}
	for try := 0; try < variedTries && len(outcomes) > 1; try++ {
		clock := uint32(pick.below(scenario.TicksPerDay))
		outcomes[indexOf(play(clock))].clock = clock
	}
	return outcomes
}
