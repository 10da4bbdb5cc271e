// Package testkit gives tests their outside references: NASM, DOSBox and the
// hardware vectors.
package testkit

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// Missing skips a test that lacks an outside reference, or fails it where
// COM86_NO_SKIP forbids skipping.
func Missing(tb testing.TB, what string) {
	tb.Helper()
	if os.Getenv("COM86_NO_SKIP") != "" {
		tb.Fatalf("%s is missing, and COM86_NO_SKIP forbids skipping", what)
	}
	tb.Skipf("%s is missing", what)
}

// Need skips the test unless every tool is on PATH; see [Missing].
func Need(tb testing.TB, tools ...string) {
	tb.Helper()
	for _, tool := range tools {
		if _, err := exec.LookPath(tool); err != nil {
			Missing(tb, tool)
		}
	}
}

// NASM assembles source to a flat binary.
func NASM(tb testing.TB, source string) []byte {
	tb.Helper()
	Need(tb, "nasm")
	input := WriteFile(tb, tb.TempDir(), "in.asm", []byte(source))
	output := input + ".bin"
	messages, err := exec.CommandContext(tb.Context(), "nasm", "-fbin", "-o", output, input).CombinedOutput()
	require.NoError(tb, err, "%.2000s", messages)
	image, err := os.ReadFile(output)
	require.NoError(tb, err)
	return image
}

// COM assembles the body of an 8086 .COM program with NASM.
func COM(tb testing.TB, body string) []byte {
	tb.Helper()
	return NASM(tb, "cpu 8086\norg 100h\n"+body)
}

// WriteFile creates a file and returns its path.
func WriteFile(tb testing.TB, dir, name string, content []byte) string {
	tb.Helper()
	path := filepath.Join(dir, name)
	require.NoError(tb, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(tb, os.WriteFile(path, content, 0o644))
	return path
}
