package run

import (
	"bytes"
	"compress/zlib"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/internal/result"
	"com86/internal/script"
	"com86/internal/testkit"
)

func playLines(t *testing.T, source, lines string, options PlayOptions) *Played {
	t.Helper()
	parsed, err := script.Parse("a.scn", lines)
	require.NoError(t, err)
	played, err := Spec{Program: Program{Image: testkit.COM(t, source)}}.Play(t.Context(), parsed, options)
	require.NoError(t, err)
	return played
}

func unpack(t *testing.T, blob *result.Blob) string {
	t.Helper()
	reader, err := zlib.NewReader(bytes.NewReader(blob.Packed))
	require.NoError(t, err)
	data, err := io.ReadAll(reader)
	require.NoError(t, err)
	return string(data)
}

func TestStepsHaveTheChangesAndShareEqualScreens(t *testing.T) {
	const echo = "again: mov ah, 1\nint 21h\njmp again"
	const lines = "type \"a\"\nexpect \"a\"\ntype \"bc\"\nexpect at 0 0 \"aXX\"\ntype \"d\"\n"
	options := PlayOptions{Screens: new(result.Store)}
	played := playLines(t, echo, lines, options)
	require.Len(t, played.Steps, 3)
	assert.Equal(t, []int{1, 3, 4}, []int{played.Steps[0].Line, played.Steps[1].Line, played.Steps[2].Line})
	assert.NotEqual(t, played.Steps[0].Screen.Key, played.Steps[1].Screen.Key)
	assert.Equal(t, "abc", unpack(t, played.Output))
	assert.Same(t, played.Steps[0].Screen, playLines(t, echo, lines, options).Steps[0].Screen)
}

func TestLongOutputIsCutAndSaysSo(t *testing.T) {
	played := playLines(t, "mov cx, 16384+5\nagain: mov al, 'x'\nint 29h\nloop again\nret", "expect exit 1\n", PlayOptions{Screens: new(result.Store)})
	assert.True(t, strings.HasSuffix(unpack(t, played.Output), "[and 5 more bytes]"))
	assert.Equal(t, "ended with exit code 0", played.Steps[0].State)
}

func TestAnUpdateGoesOnUntilTheScriptPassesWithIt(t *testing.T) {
	// It counts ticks for ever, and shows the last digit. So a screen comes far sooner than the minute after which an update takes it.
	const counts = "again: hlt\nmov ah, 1\nint 16h\nmov ah, 0\nint 1Ah\nand dl, 7\nxchg ax, dx\nadd al, '0'\nint 29h\nmov al, 13\nint 29h\njmp again"
	const lines = "expect screen a.txt\nwait 3\nexpect screen b.txt now\n"
	played := playLines(t, counts, lines, PlayOptions{Update: true})
	require.Equal(t, result.Passed, played.Status)

	written, err := script.Open(result.Script{Lines: played.Script.Lines, Golden: played.Golden})
	require.NoError(t, err)
	again, err := played.spec.Play(t.Context(), written, PlayOptions{})
	require.NoError(t, err)
	assert.Empty(t, again.Findings)

	played = playLines(t, counts, lines+"expect steps 1\n", PlayOptions{Update: true})
	assert.Equal(t, result.Failed, played.Status)
}
