package games

import (
	"flag"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/conform"
	"com86/internal/testkit"
)

var allMutants = flag.Bool("all-mutants", false, "try the mutants of docs/conformance.md, not a small sample")

// TestMutantsAreCaught is also `make mutate`, which shows what it logs.
func TestMutantsAreCaught(t *testing.T) {
	// A survivor costs a whole verification, so the larger games get smaller samples.
	samples := map[string]int{"tictac": math.MaxInt, "casual": 600, "duel": 200, "slide": 100}
	if !*allMutants {
		testkit.Slow(t)
		samples = map[string]int{"tictac": 300}
	}
	for _, game := range All() {
		if samples[game.Name] == 0 {
			continue
		}
		t.Run(game.Name, func(t *testing.T) {
			program, err := Program(game.Name)
			require.NoError(t, err)
			proof, err := game.Verify(t.Context(), program, conform.VerifyOptions{Mutants: samples[game.Name]})
			require.NoError(t, err)
			require.Nil(t, proof.Failure)
			t.Log(proof.Mutation)
			for _, survivor := range proof.Mutation.Survivors {
				t.Log(survivor)
			}
			assert.Equal(t, min(samples[game.Name], 8*len(program.Image)), proof.Mutation.Tried)
			assert.GreaterOrEqual(t, proof.Mutation.Percent(), 95.0)
			assert.NotEmpty(t, proof.Mutation.Survivors, "some bits are harmless, so a check that fails everything is broken")
		})
	}
}
