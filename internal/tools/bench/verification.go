package main

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os/exec"

	"com86/internal/result"
)

// verification compares the rate of `com86 verify` with that of its own DOSBox replay.
func (b bench) verification(ctx context.Context) error {
	ours, theirs := work{seconds: math.Inf(1)}, work{seconds: math.Inf(1)}
	for range rounds {
		explored, replayed, err := b.verifyOnce(ctx)
		if err != nil {
			return fmt.Errorf("verify --dosbox: %w", err)
		}
		ours, theirs = ours.orQuicker(explored), theirs.orQuicker(replayed)
	}
	fmt.Printf("verify: %d inputs in %.1f s, %.0f a second; DOSBox replay %.0f a second: %.0fx\n",
		ours.inputs, ours.seconds, ours.rate(), theirs.rate(), ours.rate()/theirs.rate())
	return nil
}

type work struct {
	inputs  int
	seconds float64
}

func (w work) rate() float64 { return float64(w.inputs) / w.seconds }

func (w work) orQuicker(other work) work {
	if other.seconds < w.seconds {
		return other
	}
	return w
}

func (b bench) verifyOnce(ctx context.Context) (explored, replayed work, err error) {
	output, err := exec.CommandContext(ctx, b.com86, "verify", "--dosbox", "--json").Output()
	if err != nil {
		return explored, replayed, err
	}
	var reports []struct {
		result.Proof
		Seconds float64
	}
	err = json.Unmarshal(output, &reports)
	for _, r := range reports {
		explored = work{explored.inputs + r.Inputs, explored.seconds + r.Seconds}
		replayed = work{replayed.inputs + r.Replay.Inputs, replayed.seconds + r.Replay.Seconds}
	}
	return explored, replayed, err
}
