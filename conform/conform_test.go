package conform_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "com86/asm"
	"com86/conform"
	"com86/emu"
	"com86/emu/emutest"
	"com86/internal/result"
	"com86/internal/testkit"
	"com86/scenario"
)

// adder models a program that shows, as one character, the sum of the keys 1 to 3 modulo 64.
type adder struct{}

func (adder) Start() int { return 0 }

func (adder) Screen(sum int, f *scenario.Frame) { f.Set(0, 0, byte(sum), 0x07) }

func (adder) Steps(sum int) (steps []conform.Step[int]) {
	for n := 1; n <= 3; n++ {
		steps = append(steps, conform.Step[int]{Events: []scenario.Event{scenario.Press(scenario.KeyFor(byte('0' + n)))}, Next: (sum + n) % 64, Move: n})
	}
	return steps
}

// adderProgram runs bug when the sum, in BL, reaches 20.
func adderProgram(bug func(a *Assembler)) conform.Program {
	a := New()
	a.Mov(BX, 0)
	a.Mov(AX, 0xB800)
	a.Mov(ES, AX)
	a.Label("show")
	a.Mov(Mem(ES, 0), BL)
	a.Xor(AX, AX)
	a.Int(0x16)
	a.Sub(AL, '0')
	a.Add(BL, AL)
	a.And(BL, 63)
	a.Cmp(BL, 20)
	a.Jne("show")
	bug(a)
	a.Jmp("show")
	program, err := a.Assemble()
	if err != nil {
		panic(err)
	}
	return conform.Program{Name: "ADDER.COM", Image: program.Image}
}

func TestShortestCounterexampleOnAnyNumberOfWorkers(t *testing.T) {
	for want, bug := range map[string]func(a *Assembler){
		`wanted "¶", found "§"`:         func(a *Assembler) { a.Inc(BX) },
		"wanted color 07, found 08":     func(a *Assembler) { a.Inc(Byte(ES, 1)) },
		"exited with code 0":            func(a *Assembler) { a.Ret() },
		"uninitialised memory":          func(a *Assembler) { a.Mov(AL, Mem(0x4000)) },
		"does not come to rest":         func(a *Assembler) { a.Label("x"); a.Hlt(); a.Nop(); a.Jmp("x") },
		"budget of 1000000 is spent":    func(a *Assembler) { a.Label("x"); a.Nop(); a.Jmp("x") },
		"wanted tones none, heard 904/": func(a *Assembler) { a.Mov(AL, 3); a.Out(0x61, AL) },
	} {
		program := adderProgram(bug)
		var first *conform.Report[int]
		for _, workers := range []int{1, 2, 7} {
			report, err := conform.Explore(t.Context(), program, adder{}, conform.Options{Workers: workers, MaxSteps: 1e6})
			require.NoError(t, err)
			require.NotNil(t, report.Failure, want)
			if first == nil {
				first = report
			}
			assert.Equal(t, first, report)
		}
		assert.Contains(t, first.Failure.Reason, want)
		assert.Len(t, first.Failure.Events, 7, "20 takes seven keys")

		if stop := first.Failure.Stop; stop == nil || stop.Cause != emu.BudgetSpent {
			script := testkit.WriteFile(t, t.TempDir(), "again.scn", []byte(first.Failure.Script.String()))
			var failure *result.Finding
			require.ErrorAs(t, emutest.RunScript(t.Context(), script, program.Image), &failure, first.Failure.Script)
		}
	}
}

func TestHiddenStateIsNotMergedAway(t *testing.T) {
	// The third time round differs only in a register that nothing shows, until it does.
	program := adderProgram(func(a *Assembler) {
		a.Inc(SI)
		a.Cmp(SI, Origin+3)
		a.Jne("show")
		a.Inc(BX)
	})
	report, err := conform.Explore(t.Context(), program, adder{}, conform.Options{})
	require.NoError(t, err)
	require.NotNil(t, report.Failure)
	assert.Len(t, report.Failure.Events, 7+22+22)
}

func TestStateBudgetFails(t *testing.T) {
	report, err := conform.Explore(t.Context(), adderProgram(func(a *Assembler) { a.Inc(SI) }), adder{}, conform.Options{MaxStates: 500})
	require.NoError(t, err)
	require.NotNil(t, report.Failure)
	assert.Contains(t, report.Failure.Error(), "does not close")
}

func TestWalkFindsABugToo(t *testing.T) {
	walks := conform.Walks{Seed: 1, Count: 10, Length: 30}
	report, err := conform.Walk(t.Context(), adderProgram(func(*Assembler) {}), adder{}, walks, conform.Options{})
	require.NoError(t, err)
	assert.Nil(t, report.Failure)
	assert.Equal(t, 300, report.Inputs)
	report, err = conform.Walk(t.Context(), adderProgram(func(a *Assembler) { a.Inc(BX) }), adder{}, walks, conform.Options{})
	require.NoError(t, err)
	assert.NotNil(t, report.Failure)
}

func TestCancelledIsNoPass(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := conform.Explore(ctx, adderProgram(func(*Assembler) {}), adder{}, conform.Options{})
	assert.ErrorIs(t, err, context.Canceled)
}

func ExampleExplore() {
	report, err := conform.Explore(context.Background(), adderProgram(func(*Assembler) {}), adder{}, conform.Options{})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(report.Positions, "positions,", len(report.Moves), "moves, failure:", report.Failure)
	// Output: 64 positions, 192 moves, failure: <nil>
}
