package main

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/conform"
	"com86/emu"
	"com86/emu/emutest"
	"com86/scenario"
)

func image(t *testing.T) []byte {
	program, err := build()
	require.NoError(t, err)
	return program.Image
}

func press(char byte) scenario.Event { return scenario.Press(scenario.KeyFor(char)) }

func TestByHand(t *testing.T) {
	machine, err := emu.New(t.Context(), image(t), emu.Options{})
	require.NoError(t, err)
	require.NoError(t, machine.Send(press('+')))
	assert.Equal(t, "Count: 1\n", machine.Observe().Frame.Text())
}

func TestByScript(t *testing.T) {
	require.NoError(t, emutest.RunScript(t.Context(), "counter.scn", image(t)))
}

// tally is the reference: its state is the count.
type tally struct{}

func (tally) Start() int { return 0 }

func (tally) Screen(count int, frame *scenario.Frame) {
	frame.Print(0, 0, fmt.Sprint("Count: ", count), 0x07)
	frame.Cursor.Col = 8
}

func (tally) Steps(count int) []conform.Step[int] {
	return []conform.Step[int]{
		{Events: []scenario.Event{press('+')}, Next: min(count+1, 9), Move: 1},
		{Events: []scenario.Event{press('-')}, Next: max(count-1, 0), Move: 2},
		{Events: []scenario.Event{press('x')}, Next: count},
		{Events: []scenario.Event{scenario.Press(scenario.Esc)}, Next: count, Exits: true, ExitCode: count},
	}
}

func TestEveryState(t *testing.T) {
	report, err := conform.Explore(t.Context(), conform.Program{Name: "COUNTER.COM", Image: image(t)}, tally{}, conform.Options{})
	require.NoError(t, err)
	require.Nil(t, report.Failure)
	assert.Equal(t, 10, report.States)
}
