package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/internal/games"
	"com86/internal/testkit"
)

func TestSampleIsCaught(t *testing.T) {
	testkit.Slow(t)
	var out strings.Builder
	mutation, err := measure(t.Context(), &out, games.All()[0], 300)
	require.NoError(t, err)
	assert.Equal(t, 300, mutation.Tried)
	assert.GreaterOrEqual(t, mutation.Percent(), target, out.String())
	require.NotEmpty(t, mutation.Survivors, "some bits are harmless, so a check that fails everything is broken")
	assert.Contains(t, out.String(), mutation.Survivors[0].String())
}

func TestAnUnknownGameIsAnError(t *testing.T) {
	assert.ErrorContains(t, run(t.Context(), []string{"chess"}), "unknown game")
}
