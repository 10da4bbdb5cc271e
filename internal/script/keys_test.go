package script_test

import (
	"fmt"
	"strings"
	"testing"

	"com86/internal/script"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func FuzzParseKeys(f *testing.F) {
	for _, list := range []string{"1-9 n Esc", "9-1", "--- ~-\xFF", "Ctrl+Shift+", " "} {
		f.Add(list)
	}
	f.Fuzz(func(t *testing.T, list string) {
		keys, err := script.ParseKeys(list)
		if err != nil {
			assert.Empty(t, keys)
			return
		}
		assert.NotEmpty(t, keys)
		assert.GreaterOrEqual(t, len(keys), len(strings.Fields(list)), "no word is skipped")
	})
}

func TestParseKeys(t *testing.T) {
	keys, err := script.ParseKeys(" 1-3 - esc Ctrl+C é ")
	require.NoError(t, err)
	assert.Equal(t, "[1 2 3 - Esc Ctrl+C é]", fmt.Sprint(keys))
	for _, list := range []string{" ", "3-1", "1-\xFF", "1-10"} {
		_, err := script.ParseKeys(list)
		assert.Error(t, err, list)
	}
}
