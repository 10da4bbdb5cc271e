// Command bench measures com86 against DOSBox and against an earlier com86, side
// by side, and prints the figures of docs/performance.md. It needs DOSBox and taskset,
// and NASM if the earlier com86 does.
//
//	go run ./internal/tools/bench COM86 BASELINE [baseline|dosbox...]
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Args[1:])
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

type bench struct{ com86, baseline, dir string }

var parts = map[string]func(bench, context.Context) error{
	"baseline": bench.againstBaseline,
	"dosbox":   bench.interpreter,
}

func run(ctx context.Context, args []string) (err error) {
	if len(args) == 2 {
		args = append(args, "baseline", "dosbox")
	}
	if len(args) < 2 || slices.ContainsFunc(args[2:], func(name string) bool { return parts[name] == nil }) {
		return errors.New("usage: bench COM86 BASELINE [baseline|dosbox...]")
	}
	var b bench
	if b.com86, err = filepath.Abs(args[0]); err == nil {
		b.baseline, err = filepath.Abs(args[1])
	}
	if err != nil {
		return err
	}
	b.dir, err = os.MkdirTemp("", "com86-bench-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.dir)) }()
	for _, name := range args[2:] {
		if err := parts[name](b, ctx); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}
