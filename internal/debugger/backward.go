package debugger

import "context"

// end is the position before which all that has happened lies. An instruction that
// was refused has not moved the position, and yet is a step to go back over.
func (d *Debugger) end() uint64 {
	if d.here.fault != nil {
		return d.here.position + 1
	}
	return d.here.position
}

// Back undoes a number of steps. It heeds no points. If it is interrupted, it has not moved.
func (d *Debugger) Back(ctx context.Context, count uint64) (*Stop, error) {
	return d.goBack(ctx, d.end(), count, nil)
}

// Rewind goes back to the last breakpoint that was passed, or to just before the
// last change of a watch, or else to the start. If it is interrupted, it has not moved.
func (d *Debugger) Rewind(ctx context.Context) (*Stop, error) {
	t := d.timeline
	var last *trigger
	for from, to := range stretchesBefore(d.here.position) {
		if len(d.points) == 0 || !t.seek(ctx, from, false) {
			break
		}
		points := d.newTrap(func(s trigger) {
			if last != nil && last.position == s.position {
				last.merge(s.hits)
			} else {
				last = &s
			}
		})
		t.run(ctx, d.withTrap(runOptions{until: to}, points))
		if last != nil {
			return d.goBack(ctx, last.position, 1, last.hits)
		}
	}
	return d.goBack(ctx, 0, 1, nil)
}

func (d *Debugger) goBack(ctx context.Context, from, count uint64, hits []Hit) (*Stop, error) {
	t := d.timeline
	start, found, err := t.stepBefore(ctx, from, count)
	if err != nil || !t.seekStep(ctx, start, false) {
		t.restore(d.here)
		return nil, ctx.Err()
	}
	if !found {
		return d.arrive(AtStart, nil), nil
	}
	return d.arrive(Arrived, hits), nil
}
