package main

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/internal/testkit"
)

// followClue runs the debug command that a report gives.
func followClue(t *testing.T, report, commands string) string {
	t.Helper()
	match := regexp.MustCompile(`(?m)^to go on: com86 (.*)$`).FindStringSubmatch(report)
	require.NotNil(t, match, report)
	got := com86(t, commands, strings.Fields(match[1])...)
	require.Zero(t, got.code, got.stderr)
	return got.stdout
}

func TestFailuresOpenInTheDebugger(t *testing.T) {
	t.Chdir(t.TempDir())
	const draws = "mov ax, 0B800h|mov es, ax|mov ah, 0|int 16h|mov byte [es:4], '%'|ret"
	program(t, ".", "old.com", strings.Replace(draws, "%", "a", 1))
	program(t, ".", "new.com", strings.Replace(draws, "%", "b", 1))
	testkit.WriteFile(t, ".", "s.scn", []byte("program old.com\nkey x\nexpect at 2 0 \"a\""))
	for _, args := range []string{"test --env A=1 --program new.com s.scn", "compare --keys x old.com new.com", "compare --keys x --scripts found old.com new.com"} {
		report := com86(t, "", strings.Fields(args)...).stdout
		const writer = "cell 2 0 was last written by\n  0192:0109: mov "
		assert.Contains(t, report, writer, args)
		session := followClue(t, report, "continue\nwho cell 2 0\n")
		assert.Contains(t, session, "the script fails at", args)
		assert.Contains(t, session, writer, args)
	}

	var results []testJSON
	require.NoError(t, json.Unmarshal([]byte(com86(t, "", "test", "--json", "--env=A=1", "--program=new.com", "s.scn").stdout), &results))
	assert.Equal(t, "0192:0109", results[0].Clue.Writer.Address)
	assert.Equal(t, "com86 debug --env=A=1 --program=new.com s.scn", results[0].Clue.Command)

	report := com86(t, "", "verify", "tictac", "--com", "new.com").stdout
	assert.Contains(t, followClue(t, report, "continue\n"), "the script fails at")
}

func TestDebugShowsGoSource(t *testing.T) {
	t.Chdir("../..")
	got := com86(t, "break new_game\ncontinue\nlist\n", "debug", "tictac")
	assert.Regexp(t, `new_game \(tictac/tictac.go:\d+\): \S.*  => `, got.stdout)
	assert.Regexp(t, `(?m)^=> +\d+  \t`, got.stdout)
}

func TestDebugRefusesBadUsage(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("s.scn", []byte("expect running"), 0o666))
	for args, want := range map[string]string{
		"": "needs a program", "s.scn": "no program line", "s.scn x": "flags go before", "--program x tictac": "needs a file and a script",
		"--max-steps 0 tictac": "more than 0", "none.com": "none.com",
	} {
		got := com86(t, "", strings.Fields("debug "+args)...)
		assert.Equal(t, exitBadInput, got.code, args)
		assert.Contains(t, got.stderr, want, args)
	}
}
