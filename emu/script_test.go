package emu_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"com86/emu"
	"com86/internal/testkit"
)

var echoForEver = []byte{0xB4, 0x01, 0xCD, 0x21, 0xEB, 0xFA}

func TestRunScriptFindsItsProgramInAnyCase(t *testing.T) {
	dir := t.TempDir()
	testkit.WriteFile(t, dir, "echo.com", echoForEver)
	require.NoError(t, emu.RunScript(t.Context(), testkit.WriteFile(t, dir, "a.scn", []byte("program ECHO.COM\nkey x\nexpect \"x\"")), nil))
	require.ErrorContains(t, emu.RunScript(t.Context(), testkit.WriteFile(t, dir, "b.scn", []byte("expect running")), nil), "no program line")
}

func BenchmarkScript(b *testing.B) {
	for _, events := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(events), func(b *testing.B) {
			path := testkit.WriteFile(b, b.TempDir(), "long.scn", []byte(strings.Repeat("key x\nexpect \"x\"\n", events)))
			for b.Loop() {
				require.NoError(b, emu.RunScript(b.Context(), path, echoForEver))
			}
		})
	}
}
