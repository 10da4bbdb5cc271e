package games_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"com86/conform"
	"com86/internal/games"
)

func BenchmarkVerify(b *testing.B) {
	for _, game := range games.All() {
		b.Run(game.Name, func(b *testing.B) {
			program, err := games.Program(game.Name)
			require.NoError(b, err)
			for b.Loop() {
				result, err := game.Verify(b.Context(), program, conform.VerifyOptions{})
				require.NoError(b, err)
				require.Nil(b, result.Failure)
			}
		})
	}
}
