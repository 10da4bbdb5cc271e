package games

import (
	"context"

	"com86/conform"
	"com86/engine"
	"com86/engine/slide"
	"com86/scenario"
)

func verifySlide(ctx context.Context, program conform.Program, options conform.VerifyOptions) (*conform.Proof, error) {
	r := &rules[slide.Game]{
		first: slide.New(), layout: largeBoardLayout, maxStates: 200_000, draw: slideScreen(),
		restart: func(slide.Game) slide.Game { return slide.New() },
		play:    slide.Game.Play, drawsAtRandom: true,
		summarise: func(moves []conform.Move[state[slide.Game]], proof *conform.Proof) {
			proof.ShortestWin = shortestWin(moves, slide.New(), func(g slide.Game) bool { return g.Winner == slide.You })
		},
	}
	return r.verify(ctx, program, options)
}

func slideScreen() func(slide.Game, *scenario.Frame) {
	const red, green, dark, white = 0x0C, 0x0A, 0x08, 0x0F
	frame := largeBoardFrame("TIC-TAC-TOE: SLIDE", "1-9 or click: play   N: new game   Esc: quit")
	rect{55, 2, 18, 7}.fill(&frame, ' ', 0x07)
	frame.Print(60, 3, "To move", 0x07)
	for i, hint := range []string{"Three pieces each.", "The shaded one", "leaves next."} {
		frame.Print(55, 11+i, hint, 0x17)
	}
	drawButton(&frame, " New game")
	empty, leaving := newFace(dark), newFace(red, shadedRows...)
	bright := [...]*face{slide.You: newFace(red, lampRows...), slide.Machine: newFace(green, lampRows...)}
	dim := [...]*face{slide.You: newFace(0x04, ringRows...), slide.Machine: newFace(0x02, ringRows...)}
	// Both are indexed by the winner.
	lampColours := [...]byte{engine.Empty: red, slide.You: dark, slide.Machine: dark}
	statusColours := [...]byte{engine.Empty: white, slide.You: red, slide.Machine: green}

	return func(g slide.Game, f *scenario.Frame) {
		*f = frame
		for cell, mark := range g.Board() {
			switch {
			case mark == engine.Empty:
				empty.drawEmpty(f, cell)
			case g.Leaves(cell):
				leaving.draw(f, cell)
			case g.Winner == mark.Other():
				dim[mark].draw(f, cell)
			default:
				bright[mark].draw(f, cell)
			}
		}
		rect{61, 5, 6, 3}.fill(f, '█', lampColours[g.Winner])
		drawStatus(f, g.Status(), statusColours[g.Winner])
	}
}
