package main

import (
	"encoding/json"
	"encoding/xml"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/internal/testkit"
)

func TestOneScriptForBothMachines(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "año 'with spaces'")
	testkit.WriteFile(t, dir, "greet.asm", read(t, "../../examples/greet/greet.asm"))
	testkit.WriteFile(t, dir, "greet.scn", append(read(t, "../../examples/greet/greet.scn"), "expect screen end.txt\n"...))
	assert.Equal(t, exitBadInput, com86(t, "", "test", dir).code, "the golden file is missing")
	assert.Zero(t, com86(t, "", "test", "--update", dir).code)
	assert.Equal(t, "Name? Ada\nHello, Ada\n", string(read(t, dir, "end.txt")))

	testkit.Need(t, "dosbox")
	for _, args := range [][]string{{"test"}, {"test", "--dosbox"}} {
		got := com86(t, "", append(args, dir, "../../internal/games/testdata")...)
		assert.Zero(t, got.code, got.stdout)
		assert.Contains(t, got.stdout, "5 passed, 0 failed")
	}
}

func TestOneBadSubmissionNeverStopsTheBatch(t *testing.T) {
	dir := t.TempDir()
	args := []string{"test", "--json", "--max-steps", "100000", "--junit", filepath.Join(dir, "out.xml"),
		testkit.WriteFile(t, dir, "hw.scn", []byte("screenshot seen.png\nexpect \"<\"\nexpect exit 0"))}
	for _, submission := range []string{
		program(t, dir, "loops.com", "jmp $"), testkit.WriteFile(t, dir, "empty.com", nil), filepath.Join(dir, "missing.com"),
		program(t, dir, "wrong & odd.com", "mov ax, 0E1Bh | int 10h | ret"), program(t, dir, "good.com", "mov ax, 0E3Ch | int 10h | ret"),
	} {
		args = append(args, "--program", submission)
	}
	got := com86(t, "", args...)
	assert.Equal(t, exitFailed, got.code)

	var results []testJSON
	require.NoError(t, json.Unmarshal([]byte(got.stdout), &results))
	var statuses []string
	for _, r := range results {
		statuses = append(statuses, r.Status)
	}
	assert.Equal(t, []string{"fail", "error", "error", "fail", "pass"}, statuses)
	assert.Equal(t, 2, results[3].Line)
	assert.Equal(t, "←\n", results[3].Screen)
	assert.FileExists(t, filepath.Join(dir, "seen.5-good.png"))

	var report struct {
		Tests    int `xml:"tests,attr"`
		Failures int `xml:"failures,attr"`
		Suites   []struct {
			Name string `xml:"name,attr"`
		} `xml:"testsuite"`
	}
	require.NoError(t, xml.Unmarshal(read(t, dir, "out.xml"), &report))
	assert.Equal(t, []int{5, 2}, []int{report.Tests, report.Failures})
	assert.Equal(t, results[3].Program, report.Suites[3].Name)
}
