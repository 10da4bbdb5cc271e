package games

import (
	"context"

	"com86/conform"
	"com86/engine"
	"com86/engine/slide"
	"com86/scenario"
)

func verifySlide(ctx context.Context, program conform.Program, options Options) (*Result, error) {
	r := &rules[slide.Game]{
		first: slide.New(), layout: largeLayout, maxStates: 200_000, draw: slideScreen(),
		restart: func(slide.Game) slide.Game { return slide.New() },
		play: func(g slide.Game, cell int, pick sampler) []outcome[slide.Game] {
			if !g.Legal(cell) {
				return []outcome[slide.Game]{{next: g}}
			}
			return everyReply(pick, func(clock uint32) slide.Game { return g.Play(cell, clock) })
		},
		summarise: func(moves []conform.Move[state[slide.Game]], result *Result) {
			result.ShortestWin = shortestWin(moves, slide.New(), func(g slide.Game) bool { return g.Winner == slide.You })
		},
	}
	return r.verify(ctx, program, options)
}

func slideScreen() func(slide.Game, *scenario.Frame) {
	const red, green, dark, white = 0x0C, 0x0A, 0x08, 0x0F
	frame := largeFrame("TIC-TAC-TOE: SLIDE", "1-9 or click: play   N: new game   Esc: quit")
	rect{55, 2, 18, 7}.fill(&frame, ' ', 0x07)
	frame.Print(60, 3, "To move", 0x07)
	for i, hint := range []string{"Three pieces each.", "The shaded one", "leaves next."} {
		frame.Print(55, 11+i, hint, 0x17)
	}
	drawButton(&frame, " New game")
	empty, leaving := newFace(dark), newFace(red, shadedRows...)
	bright := [...]*face{slide.You: newFace(red, lampRows...), slide.Machine: newFace(green, lampRows...)}
	dim := [...]*face{slide.You: newFace(0x04, ringRows...), slide.Machine: newFace(0x02, ringRows...)}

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
		rect{61, 5, 6, 3}.fill(f, '█', [...]byte{engine.Empty: red, slide.You: dark, slide.Machine: dark}[g.Winner])
		drawStatus(f, g.Status(), [...]byte{engine.Empty: white, slide.You: red, slide.Machine: green}[g.Winner])
	}
}
