package main

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"com86/internal/testkit"
)

func TestPlayChecksItsOutputsFirst(t *testing.T) {
	dir := t.TempDir()
	file := testkit.WriteFile(t, dir, "plain", []byte{0xC3})
	assert.Contains(t, com86(t, "", "play", "--record", file, file).stderr, "an input of this run")
	assert.Contains(t, com86(t, "", "play", "--record", testkit.WriteFile(t, dir, "OTHER.COM", []byte{0xC3}), file).stderr, "--force")
	assert.Contains(t, com86(t, "", "play", "--save", file, file).stderr, file)
}
