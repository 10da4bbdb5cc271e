// Command mutate is `make mutate`. It lists the surviving mutants of each game,
// and fails if fewer than 95% of TICTAC.COM's are caught.
package main

import (
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"os/signal"

	"com86/conform"
	"com86/internal/games"
	"com86/internal/result"
)

// A survivor costs a whole verification, so the larger games get smaller samples.
var samples = map[string]int{"tictac": math.MaxInt, "casual": 600, "duel": 200, "slide": 100}

const target = 95.0

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Args[1:])
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "mutate:", err)
		os.Exit(1)
	}
}

// run takes no names to mean all the games.
func run(ctx context.Context, names []string) (missed error) {
	if len(names) == 0 {
		for _, game := range games.All() {
			names = append(names, game.Name)
		}
	}
	for _, name := range names {
		game, err := games.Find(name)
		if err != nil {
			return err
		}
		mutation, err := measure(ctx, os.Stdout, game, samples[game.Name])
		if err != nil {
			return err
		}
		if game.Name == "tictac" && mutation.Percent() < target {
			missed = fmt.Errorf("fewer than %.0f%% of TICTAC.COM's mutants were caught", target)
		}
	}
	return missed
}

func measure(ctx context.Context, out io.Writer, game games.Game, mutants int) (*result.Mutation, error) {
	program, err := games.Program(game.Name)
	if err != nil {
		return nil, err
	}
	proof, err := game.Verify(ctx, program, conform.VerifyOptions{Mutants: mutants})
	if err != nil {
		return nil, err
	}
	if proof.Failure != nil {
		return nil, fmt.Errorf("%s fails as it is: %s", game.Name, proof.Failure.Reason)
	}
	text := fmt.Sprintf("%s: %v\n", game.Name, proof.Mutation)
	for _, survivor := range proof.Mutation.Survivors {
		text += fmt.Sprintf("  %v\n", survivor)
	}
	_, err = io.WriteString(out, text)
	return proof.Mutation, err
}
