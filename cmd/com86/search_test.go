package main

import (
	"encoding/json"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/internal/testkit"
)

const storedTictac = "testdata/stored/3763a89/TICTAC.COM"

func TestCompareProvesTheReleasedGameTheSame(t *testing.T) {
	got := com86(t, "", "compare", storedTictac, "tictac", "--keys", "1-9 n Esc", "--no-clicks")
	assert.Equal(t, 0, got.code, got.stdout)
	assert.Contains(t, got.stdout, "ok   tictac: proved the same")
	assert.Contains(t, got.stdout, "the keys 1 2 3 4 5 6 7 8 9 n Esc")
}

func TestCompareFindsAWrongReplyInTheLastEntry(t *testing.T) {
	dir := t.TempDir()
	image := read(t, storedTictac)
	const reply = 4 // from the end: the reply, the link, and the end of the list
	image[len(image)-reply] = 0
	wrong := testkit.WriteFile(t, dir, "WRONG.COM", image)
	scripts := filepath.Join(dir, "found")

	got := com86(t, "", "compare", storedTictac, wrong, "--no-clicks", "--scripts", scripts)
	assert.Equal(t, exitFailed, got.code)
	assert.Regexp(t, `(?s)type "\d{4}".*old:\n┌.*new:\n┌`, got.stdout)
	assert.Equal(t, exitFailed, com86(t, "", "test", scripts).code)
	assert.Equal(t, 0, com86(t, "", "test", scripts, "--program", storedTictac).code)
}

func TestCompareJudgesEachProgram(t *testing.T) {
	dir := t.TempDir()
	tail := program(t, dir, "TAIL.COM", "mov al, [80h]|mov ah, 4Ch|int 21h")
	three := program(t, dir, "THREE.COM", "mov ax, 4C03h|int 21h")
	four := program(t, dir, "FOUR.COM", "mov ax, 4C04h|int 21h")
	got := com86(t, "", "compare", "--json", tail, four, filepath.Join(dir, "GONE.COM"), three, "--", "ab")
	assert.Equal(t, exitBadInput, got.code)

	var results []searchJSON
	require.NoError(t, json.Unmarshal([]byte(got.stdout), &results))
	require.Len(t, results, 3)
	assert.EqualValues(t, "found", results[0].Verdict)
	assert.Contains(t, results[0].Findings[0].Script, " ab\nexpect exit 3")
	assert.Contains(t, results[1].Error, "GONE.COM")
	assert.EqualValues(t, "proved", results[2].Verdict)
}

func TestCompareWithItselfOnAnIBM(t *testing.T) {
	dir := t.TempDir()
	lineFeed := program(t, dir, "LF.COM", "mov ah, 9|mov dx, text|int 21h|ret|text: db 'a', 10, 'b$'")
	got := com86(t, "", "compare", "--machine", "ibm", lineFeed)
	assert.Equal(t, exitFailed, got.code)
	assert.Contains(t, got.stdout, "machine ibm\nexpect at 0 1")

	// MS-DOS ends this one at Ctrl+C, but there is more to tell.
	late := program(t, dir, "LATE.COM", "mov ah, 8|int 21h|int 21h|cmp al, 'x'|jne done|mov ah, 9|mov dx, text|int 21h|done: ret|text: db 'a', 10, 'b$'")
	assert.Contains(t, com86(t, "", "compare", "--machine", "ibm", late).stdout, "expect at 0 1")
	assert.Contains(t, com86(t, "", "compare", "--machine", "ibm", late, "--keys", "a Ctrl+C").stdout, "key Ctrl+C")

	sound := program(t, dir, "CRLF.COM", "mov ah, 9|mov dx, text|int 21h|ret|text: db 'a', 13, 10, 'b$'")
	assert.Equal(t, 0, com86(t, "", "compare", "--machine", "ibm", sound).code)
}

func TestASearchThatDoesNotCloseIsNoPass(t *testing.T) {
	counter := program(t, t.TempDir(), "COUNT.COM", "ask: xor ax, ax|int 16h|inc si|jmp ask")
	args := []string{"explore", counter, "--max-inputs", "5000"}
	got := com86(t, "", args...)
	assert.Equal(t, exitUndecided, got.code)
	assert.Contains(t, got.stdout, "no proof")
	assert.Contains(t, got.stdout, "the register SI")
	assert.Equal(t, 0, com86(t, "", append(args, "--sample")...).code)
}

func TestASearchSaysLittleUnlessAsked(t *testing.T) {
	dice := program(t, t.TempDir(), "DICE.COM", "xor ax, ax|int 16h|mov ah, 2Ah|int 21h|xchg ax, dx|int 29h|ret")
	for _, args := range [][]string{{"verify", "tictac"}, {"explore", dice}, {"compare", dice, dice}} {
		brief, verbose := com86(t, "", args...), com86(t, "", append(args, "--verbose")...)
		assert.Zero(t, brief.code+verbose.code, brief.stdout)
		assert.Regexp(t, `\Aok .*\.COM.*\n +sampled .*\n\z`, brief.stdout)
		assert.Contains(t, verbose.stdout, "an empty drive")
	}
}

func TestExploreAllowsWhatIsIntended(t *testing.T) {
	parks := program(t, t.TempDir(), "PARK.COM", "xor ax, ax|int 16h|jmp $")
	assert.Equal(t, exitFailed, com86(t, "", "explore", parks, "--allow", "crash").code)
	got := com86(t, "", "explore", parks, "--allow", "sanitizer", "--allow", "hang")
	assert.Equal(t, 0, got.code)
	assert.Contains(t, got.stdout, "proved free of crashes (")
}

func TestExploreWritesASuiteThatPasses(t *testing.T) {
	scripts := filepath.Join(t.TempDir(), "suite")
	got := com86(t, "", "explore", storedTictac, "--no-clicks", "--scripts", scripts)
	require.Equal(t, 0, got.code, got.stdout)
	assert.Contains(t, got.stdout, "not run: from")
	got = com86(t, "", "test", scripts)
	assert.Equal(t, 0, got.code, got.stdout)
	assert.Equal(t, exitFailed, com86(t, "", "test", scripts, "--program", "casual").code)
}

func TestBadSearchesExitWithTwo(t *testing.T) {
	for want, args := range map[string][]string{
		"compare needs two programs":            {"compare", "tictac"},
		"explore needs one program":             {"explore", "tictac", "duel"},
		`bad template: "{1-9}" is no hole`:      {"explore", "tictac", "--input", "{1-9}"},
		"--input needs a value":                 {"explore", "tictac", "--input", ""},
		`--keys: unknown key "Escap"`:           {"explore", "tictac", "--keys", "a Escap"},
		"choose crash, hang or sanitizer":       {"explore", "tictac", "--allow", "loop"},
		"nothing to look for":                   {"explore", "tictac", "--allow", "hang", "--allow", "crash", "--allow", "sanitizer"},
		"is no range":                           {"explore", "tictac", "--keys", "9-1"},
		"must be more than 0":                   {"explore", "tictac", "--max-inputs", "0"},
		"choose all, screen, output or numbers": {"compare", "tictac", "duel", "--judge", "text"},
		"GONE.COM":                              {"compare", "tictac", "GONE.COM"},
	} {
		got := com86(t, "", args...)
		assert.Equal(t, exitBadInput, got.code, want)
		assert.Contains(t, got.stderr, want)
	}
}
