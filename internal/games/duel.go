package games

import (
	"context"
	"math/rand/v2"
	"strings"

	"com86/conform"
	"com86/engine"
	"com86/engine/duel"
	"com86/internal/result"
	"com86/scenario"
)

const duelToneTicks = 2

var duelTones = map[duel.Sound][]scenario.Tone{
	duel.HighTone: {{Hz: 880, Ticks: duelToneTicks}},
	duel.LowTone:  {{Hz: 220, Ticks: duelToneTicks}},
}

type duelStep = conform.Step[state[duel.Game]]

func verifyDuel(ctx context.Context, program conform.Program, options conform.VerifyOptions) (*conform.Proof, error) {
	r := &rules[duel.Game]{
		first: duel.New(), layout: largeBoardLayout, maxStates: 100_000, draw: duelScreen(), restart: duel.Game.Next, restartKeys: "0",
		timed: func(g duel.Game) bool { return g.Board.Over() },
		play: func(g duel.Game, cell int, _ uint32) duel.Game {
			next, _ := g.Play(cell)
			return next
		},
		tones: func(g duel.Game, cell int) []scenario.Tone {
			_, sound := g.Play(cell)
			return duelTones[sound]
		},
		summarise: func(moves []conform.Move[state[duel.Game]], proof *conform.Proof) {
			g := newGraph(moves)
			proof.Totals = []result.Totals{
				g.totals("red starting", duel.New(), duel.Game.Status),
				g.totals("yellow starting", duel.New().Next(), duel.Game.Status),
			}
			proof.Everywhere = append(proof.Everywhere, "after each end: no change for 54 ticks, and a restart at 55")
			proof.Sampled = append(proof.Sampled, "the same restart across midnight or a carry in the clock, for one game-ending move in each position that has one")
		},
	}
	r.extra = func(g duel.Game) []duelStep { return duelTiming(r, g) }
	return r.verify(ctx, program, options)
}

// duelTiming checks the restart: after the end, and from a last move that is
// made shortly before the clock wraps or carries into its high word.
func duelTiming(r *rules[duel.Game], g duel.Game) []duelStep {
	if g.Board.Over() {
		return []duelStep{*awaitRestart(g)}
	}
	random := duelRandom(g)
	first := random.IntN(9)
	for i := range 9 {
		step := r.choose(g, (first+i)%9)
		ended := step.Next
		if !ended.game.Board.Over() {
			continue
		}
		boundary := scenario.TicksPerDay
		if random.IntN(3) == 0 {
			boundary = 0x10000 * (1 + random.IntN(24))
		}
		clock := boundary - 1 - random.IntN(duel.RestartTicks+duelToneTicks)
		step.Events = []scenario.Event{scenario.SetClock(uint32(clock)), step.Events[0]}
		step.NextAt = func(uint32) state[duel.Game] { return ended } // any other time will do too
		step.Move = 0
		step.Then = awaitRestart(ended.game)
		return []duelStep{step}
	}
	return nil
}

func awaitRestart(ended duel.Game) *duelStep {
	return &duelStep{
		Events: []scenario.Event{scenario.Wait(duel.RestartTicks - 1)}, Next: state[duel.Game]{game: ended},
		Then: &duelStep{Events: []scenario.Event{scenario.Wait(1)}, Next: state[duel.Game]{game: ended.Next()}},
	}
}

// duelRandom is seeded with a position.
func duelRandom(g duel.Game) *rand.Rand {
	var board uint64
	for _, mark := range g.Board {
		board = 3*board + uint64(mark)
	}
	return rand.New(rand.NewPCG(board, uint64(g.Starter)))
}

func duelScreen() func(duel.Game, *scenario.Frame) {
	const red, yellow, green, dark, white = 0x0C, 0x0E, 0x0A, 0x08, 0x0F
	frame := largeBoardFrame("TIC-TAC-TOE: DUEL", "1-9 or click: play   N or 0: new game   Esc: quit")
	rect{55, 2, 18, 13}.fill(&frame, ' ', 0x07)
	drawButton(&frame, " New game")

	// The display is drawn here as a picture: each letter is a segment's.
	picture := []string{" aaa ", "f   b", "f   b", "f   b", " ggg ", "e   c", "e   c", "e   c", " ddd "}
	withDigit := func(lit string, colour byte) *scenario.Frame {
		f := frame
		for row, segments := range picture {
			for col, segment := range segments {
				r := rect{59 + 2*col, 4 + row, 2, 1}
				if strings.ContainsRune(lit, segment) {
					r.fill(&f, '█', colour)
				} else if segment != ' ' {
					r.fill(&f, '░', dark)
				}
			}
		}
		return &f
	}
	frames := map[rune]*scenario.Frame{
		'-': withDigit("g", green), 'r': withDigit("eg", red), 'y': withDigit("bcdfg", yellow), 'P': withDigit("abefg", green),
	}
	unlit := newFace(dark, ringRows...)
	lamps := [...]*face{duel.Red: newFace(red, lampRows...), duel.Yellow: newFace(yellow, lampRows...)}

	return func(g duel.Game, f *scenario.Frame) {
		*f = *frames[g.Digit()]
		for cell, mark := range g.Board {
			if mark == engine.Empty {
				unlit.drawEmpty(f, cell)
			} else {
				lamps[mark].draw(f, cell)
			}
		}
		status, colour := g.Status(), byte(white)
		if strings.HasPrefix(status, "Red") {
			colour = red
		} else if strings.HasPrefix(status, "Yellow") {
			colour = yellow
		}
		drawStatus(f, status, colour)
	}
}
