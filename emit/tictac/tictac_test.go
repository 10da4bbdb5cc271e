package tictac_test

import (
	"encoding/binary"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/asm"
	"com86/emit/tictac"
	"com86/emu"
	"com86/emu/cpu"
	"com86/scenario"
)

// bench is the game at its first wait, under the sanitizer.
type bench struct {
	*emu.Machine
	program *asm.Program
	start   *emu.Snapshot
}

func newBench(t *testing.T) bench {
	program, err := tictac.Build()
	require.NoError(t, err)
	m, err := emu.New(t.Context(), program.Image, emu.Options{Setup: scenario.Setup{Sanitize: true}})
	require.NoError(t, err)
	require.NoError(t, m.Send(scenario.Resume()))
	return bench{m, program, m.Snapshot()}
}

func (b bench) at(t *testing.T, name string) cpu.Address {
	offset, found := b.program.Address(name)
	require.True(t, found, name)
	return b.Address(offset)
}

func (b bench) call(t *testing.T, name string) error {
	at := b.at(t, name)
	return b.Send(scenario.Call(name, at.Segment, at.Offset, false))
}

func TestTableroPaintsEveryBoard(t *testing.T) {
	b := newBench(t)
	opening := b.Observe().Frame
	for symbol, colour := range map[byte]byte{'X': 0x0C, 'O': 0x03} {
		for board := range 256 {
			b.Restore(b.start)
			b.CPU().SetReg(cpu.BX, uint16(symbol)<<8|uint16(board))
			require.NoError(t, b.call(t, "_tablero"))
			want := opening
			for cell := 1; cell < 9; cell++ {
				if board&(0x100>>cell) != 0 {
					want.Set(10+cell%3*2, 4+cell/3*2, symbol, colour)
				}
			}
			require.Equal(t, want, b.Observe().Frame, "%c on %08b", symbol, board)
		}
	}
}

func TestVerRespuestaOnEveryListAndBoard(t *testing.T) {
	b := newBench(t)
	c := b.CPU()
	oponente, maquina, estado, nivel := b.at(t, "oponente"), b.at(t, "maquina"), b.at(t, "estado"), b.at(t, "nivel_act")
	type result struct {
		maquina, estado byte
		nivel           uint16
	}
	const before = 0x11
	lists, known, outcomes := []uint16{b.at(t, "table").Offset}, map[uint16]bool{}, map[byte]int{}
	for i := 0; i < len(lists); i++ {
		for board := range 256 {
			want := result{before, 0xFF, lists[i]}
			for entry := b.program.Image[lists[i]-asm.Origin:]; entry[0] != 0 && want.estado == 0xFF; entry = entry[4:] {
				if int(entry[0]) != board {
					continue
				}
				want.maquina |= entry[1]
				next := binary.LittleEndian.Uint16(entry[2:])
				if next <= 1 {
					want.estado = 6 + byte(next)
					continue
				}
				want.estado, want.nivel = 4, next
				if !known[next] {
					known[next] = true
					lists = append(lists, next)
				}
			}
			for _, previous := range []byte{4, 6, 7, 0xFF} {
				b.Restore(b.start)
				c.Poke(oponente, byte(board))
				c.Poke(maquina, before)
				c.Poke(estado, previous)
				c.PokeWord(nivel, lists[i])
				require.NoError(t, b.call(t, "ver_respuesta"))
				require.Equal(t, want, result{c.Peek(maquina), c.Peek(estado), c.PeekWord(nivel)}, "list %04X, board %02X", lists[i], board)
				require.EqualValues(t, board, c.Peek(oponente))
			}
			outcomes[want.estado]++
		}
	}
	assert.Len(t, lists, 18)
	assert.Len(t, outcomes, 4)
}

func TestTableErrorIsShownUntilANewGame(t *testing.T) {
	b := newBench(t)
	opening := b.Observe().Frame
	b.CPU().Poke(b.at(t, "table"), 0)
	for _, key := range []byte("56") {
		require.NoError(t, b.Send(scenario.Press(scenario.KeyFor(key))))
		assert.Contains(t, b.Observe().Frame.Text(), "Table error")
		assert.Contains(t, b.Observe().Frame.Text(), "4│O│6")
	}
	require.NoError(t, b.Send(scenario.Press(scenario.KeyFor('n'))))
	assert.Equal(t, opening, b.Observe().Frame)
}
