package mutate_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/internal/games"
	"com86/internal/mutate"
)

func TestSampleIsCaught(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	tried, survivors, err := mutate.Run(t.Context(), games.All()[0], 300, 1)
	require.NoError(t, err)
	assert.Equal(t, 300, tried)
	assert.LessOrEqual(t, len(survivors), tried/20, "%v", survivors)
	assert.NotEmpty(t, survivors, "some bits are harmless, so a check that fails everything is broken")
}
