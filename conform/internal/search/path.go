package search

import (
	"slices"

	"com86/conform/internal/template"
	"com86/scenario"
)

// step is a few events that are tried as one.
//
// So that the past does not multiply the states, it is followed by parking the
// pointer and by setting the clock to zero, unless noReset is set.
type step struct {
	events  []scenario.Event
	noReset bool
	// filling is set if the events type a template's text.
	filling template.Filling
}

func stepOf(events ...scenario.Event) step { return step{events: events} }

// path is a way from the loaded program to a state. The root has no parent.
type path struct {
	parent *path
	step   step
	depth  int
	saved  *saved // if the cache holds the state
}

func (t *path) then(s step) *path { return &path{parent: t, step: s, depth: t.depth + 1} }

// since lists the steps from an ancestor.
func (t *path) since(ancestor *path) []step {
	var steps []step
	for ; t != ancestor; t = t.parent {
		steps = append(steps, t.step)
	}
	slices.Reverse(steps)
	return steps
}

// cache keeps the latest states that were started from, within a limit on
// memory. Any other state is reached by replaying from an ancestor.
type cache struct {
	paths []*path // oldest first
	bytes int
}

const cacheBytes = 96 << 20

func (c *cache) add(t *path, state *saved) {
	if t.saved != nil {
		return
	}
	t.saved = state
	c.paths = append(c.paths, t)
	c.bytes += state.bytes
	c.shrinkTo(cacheBytes)
}

func (c *cache) clear() { c.shrinkTo(0) }

func (c *cache) shrinkTo(bytes int) {
	for c.bytes > bytes {
		oldest := c.paths[0]
		c.paths = c.paths[1:]
		c.bytes -= oldest.saved.bytes
		oldest.saved = nil
	}
}
