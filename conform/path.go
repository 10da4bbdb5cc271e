package conform

import "slices"

// path is a way from the loaded program to a state. The root has no parent, and its step has only a Next.
type path[S comparable] struct {
	parent *path[S]
	step   Step[S]
	depth  int
	saved  *saved // if the state is at hand
}

func (t *path[S]) then(step *Step[S]) *path[S] {
	return &path[S]{parent: t, step: *step, depth: t.depth + 1}
}

func (t *path[S]) along(steps []Step[S]) *path[S] {
	for i := range steps {
		t = t.then(&steps[i])
	}
	return t
}

// state is the model's.
func (t *path[S]) state() S { return t.step.last().Next }

// since lists the steps from an ancestor, or for nil from the root.
func (t *path[S]) since(ancestor *path[S]) []Step[S] {
	var steps []Step[S]
	for ; t != ancestor && t.parent != nil; t = t.parent {
		steps = append(steps, t.step)
	}
	slices.Reverse(steps)
	return steps
}

// chainFrom makes one step of those from the nearest ancestor that suits, or else from the root.
func (t *path[S]) chainFrom(suits func(*path[S]) bool) (from *path[S], chain Step[S]) {
	for from, chain = t.parent, t.step; from.parent != nil && !suits(from); from = from.parent {
		chain = chained(from.step, chain)
	}
	return from, chain
}

// chained copies a chain, with a step more at its end.
func chained[S comparable](first, then Step[S]) Step[S] {
	if first.Then != nil {
		then = chained(*first.Then, then)
	}
	first.Then, first.Leaf = &then, first.Leaf || then.Leaf
	return first
}

// cache keeps the latest states that were started from, within a limit on
// memory. Any other state is reached by replaying from an ancestor.
type cache[S comparable] struct {
	paths []*path[S] // oldest first
	bytes int
}

const cacheBytes = 96 << 20

func (c *cache[S]) add(t *path[S], state *saved) {
	if t.saved != nil {
		return
	}
	t.saved = state
	c.paths = append(c.paths, t)
	c.bytes += state.bytes
	c.shrinkTo(cacheBytes)
}

func (c *cache[S]) shrinkTo(bytes int) {
	for c.bytes > bytes {
		oldest := c.paths[0]
		c.paths = c.paths[1:]
		c.bytes -= oldest.saved.bytes
		oldest.saved = nil
	}
}
