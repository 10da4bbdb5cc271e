package debugger

import "context"

// runToPoint is a run with a trap and no other observer. Where all points are
// addresses, it runs at full speed until one is reached, and then repeats only
// the last stretch with the trap.
func (j *move) runToPoint(ctx context.Context, points *trap) Reason {
	t, c := j.timeline, j.machine.CPU()
	watched := j.withTrap(j.runOptions, points)
	var wires []uint32
	for _, p := range j.points {
		for _, at := range p.At {
			wires = append(wires, at.Linear())
		}
	}
	if len(wires) == 0 || len(points.watches) > 0 || points.hasServices {
		return t.run(ctx, watched)
	}

	// The breakpoint that is being left would trip at once, and the next is often near.
	nearby := watched
	nearby.until = j.machine.Position() + t.spacing/256 + 1
	if reason := t.run(ctx, nearby); reason != Arrived || j.triggered != nil {
		return reason
	}
	t.restore(t.now())
	c.SetTripwires(wires)
	reason := t.run(ctx, j.runOptions)
	tripped := c.Tripped()
	c.SetTripwires(nil)
	if !tripped {
		return reason
	}
	t.restore(t.lastSaved)
	return t.run(ctx, watched)
}
