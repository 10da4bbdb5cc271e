package conform

import "context"

// Closure is what the breadth-first search alone comes to.
type Closure struct {
	Closed, Faulty bool
	States         int
}

// Close runs that search, without the walks that follow it and might hide a hole in it. With a limit of
// zero a state leaves nothing out. With any other, it leaves out ever more while the states are too many.
func Close(ctx context.Context, options SearchOptions, limit int, subjects ...Subject) (c Closure, err error) {
	h, err := newHunter(ctx, options, subjects)
	if err != nil {
		return c, err
	}
	defer h.close()
	if limit == 0 {
		h.omitted = omissions{}
	} else {
		h.maxStates = limit
	}
	for again := true; again && err == nil; again = h.restart && !h.settled {
		err = h.closeStates()
	}
	return Closure{h.unclosed == "", len(h.faults) > 0, h.mostStates}, err
}
