package games_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/asm"
	"com86/asm/disasm"
	"com86/emu"
	"com86/emu/cpu"
	"com86/emu/emutest"
	"com86/internal/games"
	"com86/internal/testkit"
	"com86/scenario"
)

func eachGame(t *testing.T, test func(t *testing.T, game games.Game, built *asm.Program)) {
	for _, game := range games.All() {
		t.Run(game.Name, func(t *testing.T) {
			built, err := game.Build()
			require.NoError(t, err)
			test(t, game, built)
		})
	}
}

func TestBuildsAreSmallAndRepeatable(t *testing.T) {
	limits := map[string]int{"tictac": 896, "casual": 2048, "duel": 2048, "slide": 2048}
	eachGame(t, func(t *testing.T, game games.Game, built *asm.Program) {
		assert.LessOrEqual(t, len(built.Image), limits[game.Name])
		again, err := game.Build()
		require.NoError(t, err)
		assert.Equal(t, built.Listing(), again.Listing())
	})
}

func TestNASMRebuildsEachGame(t *testing.T) {
	eachGame(t, func(t *testing.T, _ games.Game, built *asm.Program) {
		var labelled, plain strings.Builder
		require.NoError(t, disasm.WriteSource(&labelled, built.Image, symbolsOf(t, built)))
		require.NoError(t, disasm.WriteSource(&plain, built.Image, nil))
		for _, source := range []string{built.NASM(), labelled.String(), plain.String()} {
			assert.Equal(t, built.Image, testkit.NASM(t, source))
		}
	})
}

func started(t *testing.T, built *asm.Program) *emu.Machine {
	m, err := emu.New(t.Context(), built.Image, emu.Options{})
	require.NoError(t, err)
	require.NoError(t, m.Send(scenario.Press(scenario.KeyFor('n'))))
	return m
}

func TestAMoveNeverRepaintsTheFrame(t *testing.T) {
	eachGame(t, func(t *testing.T, _ games.Game, built *asm.Program) {
		m := started(t, built)
		const gridLine = 2 * (8*scenario.Cols + 11) // on both kinds of board
		m.CPU().Poke(cpu.Address{Segment: 0xB800, Offset: gridLine}, '?')
		before := m.Observe().Frame
		require.NoError(t, m.Send(scenario.Press(scenario.KeyFor('5'))))
		assert.NotEqual(t, before, m.Observe().Frame)
		assert.EqualValues(t, '?', m.Observe().Frame.Cells[gridLine])
	})
}

// haltCounter watches an idle game.
type haltCounter struct {
	*cpu.CPU
	halts int
}

func (h *haltCounter) Observe(step *cpu.Step) error {
	if h.Peek(step.At) == 0xF4 && step.At.Segment < 0xF000 {
		h.halts++
	}
	return nil
}

func TestAnIdleGameHalts(t *testing.T) {
	eachGame(t, func(t *testing.T, _ games.Game, built *asm.Program) {
		m := started(t, built)
		counter := &haltCounter{CPU: m.CPU()}
		m.AddObserver(counter)
		require.NoError(t, m.Send(scenario.Wait(5)))
		assert.GreaterOrEqual(t, counter.halts, 5)
	})
}

func TestScripts(t *testing.T) {
	eachGame(t, func(t *testing.T, game games.Game, built *asm.Program) {
		require.NoError(t, emutest.RunScript(t.Context(), "testdata/"+game.Name+".scn", built.Image))
	})
}

func symbolsOf(t *testing.T, built *asm.Program) *disasm.Map {
	symbols, err := disasm.ParseMap(built.Map())
	require.NoError(t, err)
	return symbols
}
