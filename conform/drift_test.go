package conform

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/asm/disasm"
	"com86/emu"
	"com86/internal/testkit"
	"com86/scenario"
)

func TestNumbersDoNotDependOnThePieces(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		text := make([]byte, 12)
		for i := range text {
			text[i] = "0019- x"[random.IntN(7)]
		}
		cut := random.IntN(len(text))
		var whole, inPieces numberReader
		all, _ := whole.read(printed(string(text)))
		first, _ := inPieces.read(printed(string(text[:cut])))
		second, _ := inPieces.read(printed(string(text[cut:])))
		require.Equal(t, string(all), string(first)+string(second), "%s", text)
	}
}

func TestDriftNamesWhatKeepsChanging(t *testing.T) {
	symbols := &disasm.Map{Symbols: []disasm.Region{{Address: 0x200, Size: 2, Kind: disasm.Variable, Name: "moves"}}}
	for change, want := range map[string]string{
		"inc di":                     "the register DI (20 values)",
		"add word [200h], 80h":       "the variable moves (20 values)",
		"inc byte [300h]":            "the variable at offset 0300 (20 values)",
		"push di":                    "the depth of the stack, SP (20 values)",
		"mov bp, sp\n inc word [bp]": "what is on the stack (20 values)",
		"mov ax, 0E78h\n int 10h":    "the screen (20 values)",
	} {
		image := testkit.COM(t, "ask: cmp ax, ax\n xor ax, ax\n int 16h\n"+change+"\n jmp ask")
		machine, err := emu.New(t.Context(), image, emu.Options{})
		require.NoError(t, err)
		var states []*emu.Snapshot
		for range 20 {
			require.NoError(t, machine.Send(scenario.Press(scenario.Enter)))
			states = append(states, machine.Snapshot())
		}
		assert.Contains(t, drift(machine, symbols, states, &omissions{}), want)
	}
}
