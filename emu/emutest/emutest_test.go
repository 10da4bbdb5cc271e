package emutest_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/emu/emutest"
	"com86/internal/testkit"
)

var echoForEver = []byte{0xB4, 0x01, 0xCD, 0x21, 0xEB, 0xFA}

// TestChild is the test that a user would write. The others run it in a process of its own, to see it fail.
func TestChild(t *testing.T) {
	params := emutest.Params{Dir: os.Getenv("SCRIPTS"), Image: echoForEver, Update: os.Getenv("UPDATE") != ""}
	if params.Dir == "" {
		params.Dir = t.TempDir()
		testkit.WriteFile(t, params.Dir, "a.scn", []byte("key x\nexpect line \"x\""))
	}
	emutest.Run(t, params)
}

func goTest(t *testing.T, env ...string) (output string, passed bool) {
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestChild$", "-test.v")
	child.Env = append(os.Environ(), env...)
	text, err := child.CombinedOutput()
	return string(text), err == nil
}

func TestEachScriptIsASubtest(t *testing.T) {
	dir := t.TempDir()
	output, passed := goTest(t, "SCRIPTS="+dir)
	require.False(t, passed)
	assert.Contains(t, output, "no .scn files")

	testkit.WriteFile(t, dir, "good.scn", []byte("key x\nexpect \"x\""))
	testkit.WriteFile(t, dir, "more/golden.scn", []byte("key y\nexpect screen y.txt"))
	output, passed = goTest(t, "SCRIPTS="+dir)
	require.False(t, passed)
	assert.Contains(t, output, "--- PASS: TestChild/good ")
	assert.Contains(t, output, "--- FAIL: TestChild/more/golden ")

	output, passed = goTest(t, "SCRIPTS="+dir, "UPDATE=1")
	require.True(t, passed, output)
	golden, err := os.ReadFile(filepath.Join(dir, "more", "y.txt"))
	require.NoError(t, err)
	assert.Equal(t, "y\n", string(golden))

	testkit.WriteFile(t, dir, "rival.scn", []byte("key z\nexpect screen more/y.txt"))
	testkit.WriteFile(t, dir, "owner.scn", []byte("program plain\nexpect running"))
	testkit.WriteFile(t, dir, "plain", []byte("precious"))
	testkit.WriteFile(t, dir, "clumsy.scn", []byte("expect screen plain"))
	output, passed = goTest(t, "SCRIPTS="+dir, "UPDATE=1")
	require.False(t, passed)
	assert.Contains(t, output, "plain: it is an input of this run")
	assert.Contains(t, output, "want different things")
}
