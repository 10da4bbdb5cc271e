package games

import (
	"context"

	"com86/conform"
	"com86/engine"
	"com86/engine/casual"
	"com86/scenario"
)

func verifyCasual(ctx context.Context, program conform.Program, options conform.VerifyOptions) (*conform.Proof, error) {
	r := &rules[casual.Game]{
		layout: largeBoardLayout, maxStates: 10_000, draw: casualScreen(),
		restart: func(casual.Game) casual.Game { return casual.New() },
		play:    casual.Game.Play, drawsAtRandom: true,
		summarise: func(moves []conform.Move[state[casual.Game]], proof *conform.Proof) {
			proof.ShortestWin = shortestWin(moves, casual.New(), func(g casual.Game) bool { return g.Board.Wins(engine.X) })
		},
	}
	return r.verify(ctx, program, options)
}

func casualScreen() func(casual.Game, *scenario.Frame) {
	frame := largeBoardFrame("TIC-TAC-TOE: CASUAL", "1-9 or click: play   N: start   Esc: quit")
	frame.Print(55, 4, " X ", 0x71)
	frame.Print(59, 4, "You", 0x1F)
	frame.Print(55, 6, " O ", 0x74)
	frame.Print(59, 6, "The machine", 0x1F)
	empty := newFace(0x78)
	plain := [...]*face{engine.X: newFace(0x71, crossRows...), engine.O: newFace(0x74, ringRows...)}
	highlighted := [...]*face{engine.X: newFace(0x2E, crossRows...), engine.O: newFace(0x2E, ringRows...)}

	return func(g casual.Game, f *scenario.Frame) {
		*f = frame
		for cell, mark := range g.Board {
			switch {
			case mark == engine.Empty:
				empty.drawEmpty(f, cell)
			case g.Highlighted(cell):
				highlighted[mark].draw(f, cell)
			default:
				plain[mark].draw(f, cell)
			}
		}
		if !g.Started {
			drawButton(f, "Start game")
			return
		}
		drawButton(f, "Start again")
		colour := byte(0x0F)
		if g.Board.Over() {
			colour = 0x0E
		}
		drawStatus(f, g.Status(), colour)
	}
}
