package conform_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"com86/conform"
	"com86/internal/games"
)

// BenchmarkSearch gives the inputs a second that each machine gets from verify,
// compare and explore, all on tictac.
func BenchmarkSearch(b *testing.B) {
	game, err := games.Find("tictac")
	require.NoError(b, err)
	program, err := games.Program(game.Name)
	require.NoError(b, err)
	subject := conform.Subject{Program: program}

	measure := func(name string, machines int, run func() (inputs int)) {
		b.Run(name, func(b *testing.B) {
			inputs := 0
			for b.Loop() {
				inputs += run()
			}
			b.ReportMetric(float64(machines*inputs)/b.Elapsed().Seconds(), "inputs/s")
		})
	}
	measure("verify", 1, func() int {
		result, err := game.Verify(b.Context(), program, conform.VerifyOptions{})
		require.NoError(b, err)
		return result.Inputs
	})
	measure("compare", 2, func() int {
		report, err := conform.Compare(b.Context(), subject, subject, conform.SearchOptions{})
		require.NoError(b, err)
		return report.Inputs
	})
	measure("explore", 1, func() int {
		report, err := conform.Hunt(b.Context(), subject, conform.SearchOptions{})
		require.NoError(b, err)
		return report.Inputs
	})
}
