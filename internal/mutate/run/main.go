// Command run is `make mutate`. It lists the surviving mutants of each game, and
// fails if fewer than 95% of TICTAC.COM's are caught.
package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/signal"
	"slices"

	"com86/internal/games"
	"com86/internal/mutate"
)

// A survivor costs a whole verification, so the larger games get smaller samples.
var samples = map[string]int{"tictac": math.MaxInt, "casual": 600, "duel": 200, "slide": 100}

const seed, target = 1, 95.0

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Args[1:])
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "mutate:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, only []string) (missed error) {
	for _, game := range games.All() {
		if len(only) > 0 && !slices.Contains(only, game.Name) {
			continue
		}
		tried, survivors, err := mutate.Run(ctx, game, samples[game.Name], seed)
		if err != nil {
			return err
		}
		caught := 100 * float64(tried-len(survivors)) / float64(tried)
		fmt.Printf("%s: %d of %d mutants caught (%.1f%%)\n", game.Name, tried-len(survivors), tried, caught)
		for _, s := range survivors {
			if s.Unclosed {
				s.After += "  (state budget spent)"
			}
			fmt.Printf("  %04X.%d %-24s %s  ->  %s\n", s.Address, s.Bit, s.Label, s.Before, s.After)
		}
		if game.Name == "tictac" && caught < target {
			missed = errors.New("fewer than 95% of TICTAC.COM's mutants were caught")
		}
	}
	return missed
}
