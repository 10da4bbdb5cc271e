package conform

import (
	"fmt"

	"com86/internal/display"
)

// work is what a search spends. It counts no time, which differs from run to run.
type work struct {
	inputs int
	steps  int64
}

// allowance also limits the steps, or a slow program would take for ever.
func allowance(inputs int) work {
	const stepsPerInput, leastSteps = 1000, 400_000_000
	return work{inputs, max(min(int64(inputs), 1<<50)*stepsPerInput, leastSteps)}
}

func (w work) plus(v work) work    { return work{w.inputs + v.inputs, w.steps + v.steps} }
func (w work) minus(v work) work   { return work{w.inputs - v.inputs, w.steps - v.steps} }
func (w work) over(n int) work     { return work{w.inputs / n, w.steps / int64(n)} }
func (w work) atLeast(v work) work { return work{max(w.inputs, v.inputs), max(w.steps, v.steps)} }
func (w work) exceeds(v work) bool { return w.inputs > v.inputs || w.steps > v.steps }

// holds is how many times another amount fits.
func (w work) holds(v work) int {
	return int(min(int64(w.inputs/max(v.inputs, 1)), w.steps/max(v.steps, 1)))
}

// left is what the present pass may still spend.
func (s *search[S]) left() work { return s.allowed.minus(s.reserved).minus(s.spent) }

// batchSize is how many jobs to hand out, if none costs much more than the costliest so far.
func (s *search[S]) batchSize(costliest work) int {
	return min(max(s.left().holds(costliest)/2, 1), s.mostJobs)
}

// nextBatchSize follows a batch that was cut short with a single job, which has all that is left.
func (s *search[S]) nextBatchSize(last *batch[S]) int {
	if last.cut {
		return 1
	}
	return s.batchSize(last.costliest)
}

func (w work) String() string {
	return fmt.Sprintf("the budget of %s inputs and %s million instructions", display.Number(w.inputs), display.Number(int(w.steps/1e6)))
}
