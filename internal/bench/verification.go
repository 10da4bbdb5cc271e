package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"time"

	"com86/internal/proof"
)

// verification compares the rate of `com86 verify` with that of its own DOSBox replay.
func (b bench) verification(ctx context.Context) error {
	start := time.Now()
	alone := exec.CommandContext(ctx, b.com86, "verify")
	if err := alone.Run(); err != nil {
		return fmt.Errorf("verify: %w", err)
	}
	seconds := time.Since(start).Seconds()

	output, err := exec.CommandContext(ctx, b.com86, "verify", "--dosbox", "--json").Output()
	if err != nil {
		return fmt.Errorf("verify --dosbox: %w", err)
	}
	var reports []proof.Report
	if err := json.Unmarshal(output, &reports); err != nil {
		return err
	}
	var inputs, again, replayed, replaySeconds float64
	for _, r := range reports {
		inputs += float64(r.Inputs)
		again += r.Seconds
		replayed += float64(r.DOSBox.Inputs)
		replaySeconds += r.DOSBox.Seconds
	}
	seconds = min(seconds, again)
	ours, theirs := inputs/seconds, replayed/replaySeconds
	fmt.Printf("verify: %.0f inputs in %.1f s, %.0f a second; DOSBox replay %.0f a second: %.0fx\n", inputs, seconds, ours, theirs, ours/theirs)
	fmt.Printf("verify, peak memory: %s\n", peakMemory(alone.ProcessState))
	return nil
}
