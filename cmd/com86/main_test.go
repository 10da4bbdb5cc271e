package main

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/internal/testkit"
)

// TestMain keeps the counterexamples that failures save out of the user's cache.
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "com86" { // see installCom86
		main()
	}
	cache, err := os.MkdirTemp("", "com86-cache-")
	if err == nil {
		err = os.Setenv("XDG_CACHE_HOME", cache)
	}
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(cache) }()
	m.Run()
}

type outcome struct {
	code           int
	stdout, stderr string
}

func com86(t *testing.T, stdin string, args ...string) outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	code := execute(t.Context(), args, strings.NewReader(stdin), &stdout, &stderr)
	return outcome{code, stdout.String(), stderr.String()}
}

// program assembles lines, separated by |, into a file in dir.
func program(t *testing.T, dir, name, lines string) string {
	return testkit.WriteFile(t, dir, name, testkit.COM(t, strings.ReplaceAll(lines, "|", "\n")))
}

func read(t *testing.T, path ...string) []byte {
	data, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return data
}

func TestBadInputExitsWithTwo(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("COM86_DOSBOX", "no-such-dosbox")
	file := func(name string, content []byte) string { return testkit.WriteFile(t, dir, name, content) }
	for want, args := range map[string][]string{
		"the games are tictac, casual, duel, slide":   {"verify", "chess"},
		"sudo apt install dosbox":                     {"verify", "tictac", "--dosbox"},
		"DOSBox was not found":                        {"play", "tictac", "--dosbox"},
		"exactly one game":                            {"verify", "--com", "x"},
		"unknown flag":                                {"build", "--fast"},
		"unknown command":                             {"bild"},
		"run needs a program":                         {"run"},
		`unknown CPU "386"`:                           {"run", "--cpu", "386", "tictac"},
		"play needs a terminal":                       {"play", "tictac"},
		"EMPTY.COM: the file is empty":                {"run", file("EMPTY.COM", nil)},
		"65281 bytes; the limit for a .COM is 65280":  {"verify", "duel", "--com", file("BIG.COM", make([]byte, 65281))},
		"CUT.COM: truncated .EXE":                     {"run", file("CUT.COM", []byte("MZ12"))},
		"is a folder":                                 {"run", dir},
		"GONE.COM: ":                                  {"disasm", filepath.Join(dir, "GONE.COM")},
		`\x1b[2J.COM`:                                 {"run", "\x1b[2J.COM"},
		"DOS allows 126":                              {"run", "tictac", strings.Repeat("x", 200)},
		"big.scn: is 4194305 bytes; the limit is 419": {"test", file("big.scn", make([]byte, 4<<20+1))},
		"lax.scn: the script checks nothing":          {"test", file("lax.scn", []byte("program duel"))},
		"NONE.COM: ":                                  {"test", file("lost.scn", []byte("program NONE.COM\nexpect exit 0"))},
		"has no .scn files":                           {"test", t.TempDir()},
	} {
		got := com86(t, "", args...)
		assert.Equal(t, exitBadInput, got.code, want)
		assert.Contains(t, got.stderr, want)
	}
}

func TestBuildAndDisasm(t *testing.T) {
	dir := t.TempDir()
	require.Contains(t, com86(t, "", "build", "-o", dir).stdout, "SLIDE.COM")
	source := com86(t, "", "disasm", filepath.Join(dir, "tictac.com")).stdout
	for _, name := range strings.Fields("oponente maquina _tablero ver_respuesta nivel_act estado") {
		for _, text := range []string{source, string(read(t, dir, "TICTAC.LST")), string(read(t, dir, "TICTAC.MAP"))} {
			assert.Contains(t, text, name)
		}
	}
	assert.Equal(t, read(t, dir, "TICTAC.COM"), testkit.NASM(t, source))
}

func TestFailedBuildWritesNothing(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(dir, "DUEL.MAP"), 0o755))
	assert.Equal(t, exitBadInput, com86(t, "", "build", "-o", dir).code)
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Len(t, entries, 1)
}

func TestInterruptedIsNoPass(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	var output bytes.Buffer
	for _, args := range [][]string{{"verify"}, {"test", "../../internal/games/testdata"}} {
		assert.Equal(t, exitInterrupted, execute(ctx, args, nil, &output, &output))
	}
	assert.NotContains(t, output.String(), "ok")
}
