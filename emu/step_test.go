package emu_test

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/emu"
	"com86/emu/access"
	"com86/emu/cpu"
	"com86/internal/testkit"
	"com86/scenario"
)

// overwritesItsREP fills its own REP MOVSB, and four INC CX after it, with NOPs.
const overwritesItsREP = `mov si, t-1 | mov di, t | mov cx, 6 | nop | t: rep movsb | times 4 inc cx | mov al, cl | mov ah, 4Ch | int 21h`

func TestStepRunsExactlyAsFarAsAsked(t *testing.T) {
	m := newMachine(t, com(t, "times 5 inc ax | mov cx, 4 | rep lodsb | mov ah, 4Ch | int 21h"), emu.Options{})
	step := func(count uint64) bool {
		done, err := m.Step(count)
		require.NoError(t, err)
		return done
	}
	assert.False(t, step(3))
	assert.EqualValues(t, 3, m.CPU().Reg(cpu.AX))
	third := m.Snapshot()
	assert.False(t, step(4))
	assert.EqualValues(t, 3, m.CPU().Reg(cpu.CX))
	assert.EqualValues(t, 7, m.Position())
	m.Restore(third)
	assert.EqualValues(t, 3, m.Position())
	assert.True(t, step(100))
	assert.EqualValues(t, 13, m.Position())
}

func TestCuttingARunChangesNothing(t *testing.T) {
	programs := []string{
		strings.ReplaceAll(overwritesItsREP, "|", "\n"),
		// A quick timer, whose handler notes where it has struck.
		`mov ax, 2508h
		mov dx, tick
		int 21h
		mov al, 34h
		out 43h, al
		mov al, 90
		out 40h, al
		mov al, 0
		out 40h, al
		again: mov cx, 300
		mov di, 2000h
		cli
		rep stosb
		sti
		mov cl, 200
		rep stosw
		mov ah, 1
		int 16h
		jz again
		ret
		tick: add [1000h], di
		mov al, 20h
		out 20h, al
		iret`,
	}
	cases := testkit.Cases(t, "waiting")
	for _, program := range programs {
		cases[program] = testkit.Case{Image: testkit.COM(t, program)}
	}
	events := []scenario.Event{scenario.Wait(2), scenario.Click(3, 4), scenario.Press('a'), scenario.Wait(1), scenario.Press(scenario.Enter)}
	for program, c := range cases {
		options := emu.Options{MaxSteps: 3_000_000}
		whole, cut := newMachine(t, c.Image, options), newMachine(t, c.Image, options)
		random := rand.New(rand.NewPCG(1, 2))
		for _, event := range events {
			if whole.Send(event) != nil {
				break
			}
			cut.Begin(event)
			for done := false; !done; {
				var err error
				done, err = cut.Step(1 << random.IntN(12))
				require.NoError(t, err, program)
				cut.Restore(cut.Snapshot())
			}
			require.Equal(t, whole.Position(), cut.Position(), program)
			require.Equal(t, whole.Fingerprint(), cut.Fingerprint(), program)
		}
	}
}

func TestWatchingChangesNothing(t *testing.T) {
	for _, options := range []emu.Options{{}, sanitized, {Trace: &bytes.Buffer{}}, {Coverage: &emu.Coverage{}}} {
		play(t, newMachine(t, com(t, overwritesItsREP), options), "expect exit 0")
	}
}

func TestAStopShowsWhatRan(t *testing.T) {
	var trace bytes.Buffer
	for _, options := range []emu.Options{{}, {Trace: &trace}} {
		stop := runToStop(t, newMachine(t, com(t, `p: mov al, 1 | mov word [p], 21CDh | mov cx, 2
			q: mov bl, 7 | inc byte [q+1] | loop q | r: mov byte [r], 90h | db 0Fh, 0FFh`), options))
		assert.Regexp(t, `(?s)mov al, 1.*mov bl, 7.*mov bl, 8.*mov byte`, stop.Details())
		assert.NotRegexp(t, `int 0x21|mov bl, 9|nop`, stop.Details())
	}
	assert.NotContains(t, trace.String(), "nop")
}

type counter struct {
	steps   int
	dismiss bool
}

func (c *counter) Observe(step *cpu.Step) error {
	c.steps++
	step.Dismiss = c.dismiss
	return nil
}

func TestObserversCompose(t *testing.T) {
	m, every := newMachine(t, com(t, "mov cx, 10 | x: loop x | mov al, [2000h]"), sanitized), &counter{}
	m.AddObserver(&counter{dismiss: true})
	_, err := m.Step(4) // after which the loop has been dismissed
	require.NoError(t, err)
	m.AddObserver(every)
	stop := runToStop(t, m)
	assert.Equal(t, emu.UninitialisedRead, stop.Mistake)
	assert.Equal(t, m.Address(0x2000), stop.Memory)
	assert.Equal(t, 7, every.steps)
}

func TestAnObserverCanBeRemoved(t *testing.T) {
	m, c := newMachine(t, com(t, "times 9 nop | ret"), emu.Options{}), &counter{}
	remove := m.AddObserver(c)
	_, err := m.Step(3)
	require.NoError(t, err)
	remove()
	play(t, m, "expect exit 0")
	assert.Equal(t, 3, c.steps)
}

func TestUsageHasEveryLookAtTheClock(t *testing.T) {
	const loop = "mov ax, 40h | mov es, ax | mov bx, 10h | x: mov ax, [es:bx] | mov ah, 0 | int 16h | mov bl, al | jmp x"
	for _, options := range []emu.Options{sanitized, {Coverage: &emu.Coverage{}}} {
		m := newMachine(t, com(t, loop), options)
		play(t, m, "key 0x0010 0x0013\nexpect waiting")
		assert.False(t, m.Usage().Access.Has(access.Clock))
		play(t, m, "key 0x006B\nexpect waiting")
		assert.True(t, m.Usage().Access.Has(access.Clock))
	}
}

func TestARecycledMachineLeavesNothingBehind(t *testing.T) {
	image := com(t, "mov al, [2000h] | mov ah, 4Ch | int 21h")
	fresh := newMachine(t, image, emu.Options{}).Fingerprint()
	for range 20 {
		used := newMachine(t, com(t, "mov byte [2000h], 0C3h | call 2000h | ret"), emu.Options{Setup: scenario.Setup{Junk: true, Sanitize: true}})
		play(t, used, "expect exit 0")
		used.Recycle()
		m := newMachine(t, image, emu.Options{})
		require.Equal(t, fresh, m.Fingerprint())
		play(t, m, "expect exit 0")
	}
}
