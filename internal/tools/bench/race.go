package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
)

// rounds is how often each race is run. The median counts.
const rounds = 3

func command(ctx context.Context, dir, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = dir
	return cmd
}

// onOneCore is a command for [race].
func onOneCore(ctx context.Context, dir, program string, args ...string) *exec.Cmd {
	return command(ctx, dir, "taskset", slices.Concat([]string{"--cpu-list", "0", program}, args)...)
}

// race runs commands at once, and gives the CPU time of each in seconds. On one
// core they take turns every few milliseconds, and so meet the same noise.
func race(commands ...*exec.Cmd) (seconds []float64, err error) {
	for _, cmd := range commands {
		err = errors.Join(err, cmd.Start())
	}
	for _, cmd := range commands {
		if failure := cmd.Wait(); failure != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", cmd, failure))
			continue
		}
		seconds = append(seconds, cpuSeconds(cmd.ProcessState))
	}
	return seconds, err
}

func cpuSeconds(process *os.ProcessState) float64 {
	return (process.UserTime() + process.SystemTime()).Seconds()
}

// medianRace has the times of the round whose ratio of the first two is the median.
func medianRace(count int, round func() ([]float64, error)) ([]float64, error) {
	results := make([][]float64, count)
	for i := range results {
		var err error
		results[i], err = round()
		if err != nil {
			return nil, err
		}
	}
	slices.SortFunc(results, func(a, b []float64) int { return cmp.Compare(a[0]/a[1], b[0]/b[1]) })
	return results[count/2], nil
}
