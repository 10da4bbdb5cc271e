// Command bench measures com86 against DOSBox, side by side, and prints the
// figures of docs/performance.md. It needs NASM and DOSBox.
//
//	go run ./internal/bench build/com86
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Args[1:])
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string) (err error) {
	if len(args) != 1 {
		return errors.New("usage: bench COM86")
	}
	b := bench{}
	if b.com86, err = filepath.Abs(args[0]); err != nil {
		return err
	}
	if b.dir, err = os.MkdirTemp("", "com86-bench-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.dir)) }()
	if err := b.interpreter(ctx); err != nil {
		return err
	}
	return b.verification(ctx)
}

type bench struct{ com86, dir string }

// rounds is how often each thing is measured. The best time counts, since noise only adds.
const rounds = 5
