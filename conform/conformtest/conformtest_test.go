package conformtest_test

import (
	"fmt"
	"path/filepath"
	"runtime"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "com86/asm"
	"com86/asm/asmfile"
	"com86/conform"
	"com86/conform/conformtest"
	"com86/internal/testkit"
	"com86/scenario"
)

// build makes a program that ends at Esc, with code 7.
func build() (*Program, error) {
	a := New()
	a.Label("wait")
	a.Xor(AX, AX)
	a.Int(0x16)
	a.Cmp(AL, 0x1B)
	a.Jne("wait")
	a.Mov(AX, 0x4C07)
	a.Int(0x21)
	return a.Assemble()
}

type exitsWith int

func (exitsWith) Start() bool                  { return false }
func (exitsWith) Screen(bool, *scenario.Frame) {}

func (code exitsWith) Steps(bool) []conform.Step[bool] {
	return []conform.Step[bool]{conform.OnKey(scenario.Esc, true).Exiting(int(code))}
}

var oneMachine = conform.VerifyOptions{Machines: []scenario.Setup{}}

// failing catches what a test would print as it fails.
type failing struct {
	testing.TB
	message string
}

func (f *failing) Fatalf(format string, args ...any) {
	f.message = fmt.Sprintf(format, args...)
	runtime.Goexit()
}

func TestAFailurePrintsTheCounterexample(t *testing.T) {
	test := &failing{TB: t}
	program := conformtest.Build(t, "WAIT.COM", build)
	var running sync.WaitGroup
	running.Go(func() { conformtest.Verify(test, program, exitsWith(8), oneMachine) })
	running.Wait()
	assert.Contains(t, test.message, "program WAIT.COM\ncpu 8086\nkey Esc\nexpect exit 8\n")
}

func TestAFileWithItsMapInDOSBox(t *testing.T) {
	testkit.Need(t, "dosbox")
	built, err := build()
	require.NoError(t, err)
	stem := filepath.Join(t.TempDir(), "WAIT")
	require.NoError(t, asmfile.Write(stem, built))
	options := oneMachine
	options.Replay = conformtest.DOSBox
	result := conformtest.Verify(t, conformtest.Read(t, stem+".COM"), exitsWith(7), options)
	assert.Equal(t, "6 of 6 instructions, 2 of 2 branch directions", result.Coverage.String())
	assert.Positive(t, result.Replay.Frames)
}
