package games

import (
	"context"
	"strings"

	"com86/conform"
	"com86/engine"
	"com86/engine/duel"
	"com86/scenario"
)

const duelToneTicks = 2

var duelTones = map[duel.Sound][]scenario.Tone{
	duel.HighTone: {{Hz: 880, Ticks: duelToneTicks}},
	duel.LowTone:  {{Hz: 220, Ticks: duelToneTicks}},
}

type duelStep = conform.Step[state[duel.Game]]

func verifyDuel(ctx context.Context, program conform.Program, options Options) (*Result, error) {
	r := &rules[duel.Game]{
		first: duel.New(), layout: largeLayout, maxStates: 100_000, draw: duelScreen(), restart: duel.Game.Next, restartKeys: "0",
		extra: duelTiming,
		timed: func(g duel.Game) bool { return g.Board.Over() },
		play: func(g duel.Game, cell int, _ sampler) []outcome[duel.Game] {
			next, sound := g.Play(cell)
			return []outcome[duel.Game]{{next: next, tones: duelTones[sound]}}
		},
		summarise: func(moves []conform.Move[state[duel.Game]], result *Result) {
			g := newGraph(moves)
			result.Games = []Totals{
				g.totals("red starting", duel.New(), duel.Game.Status),
				g.totals("yellow starting", duel.New().Next(), duel.Game.Status),
			}
			result.Everywhere = append(result.Everywhere, "after each end: no restart at 54 ticks, and one at 55")
			result.Sampled = append(result.Sampled, "the same across midnight and a carry in the clock, for a last move of every position that has one")
		},
	}
	return r.verify(ctx, program, options)
}

// duelTiming checks the restart: after the end, and from a last move that is
// made shortly before the clock wraps or carries into its high word.
func duelTiming(g duel.Game, steps []duelStep) []duelStep {
	timeRestart := func(ended duel.Game, before ...scenario.Event) {
		wait := func(ticks uint32) []scenario.Event {
			return append(before[:len(before):len(before)], scenario.Wait(ticks))
		}
		steps = append(steps,
			duelStep{Events: wait(duel.RestartTicks - 1), Next: state[duel.Game]{game: ended}, Leaf: true},
			duelStep{Events: wait(duel.RestartTicks), Next: state[duel.Game]{game: ended.Next()}})
	}
	if g.Board.Over() {
		timeRestart(g)
		return steps
	}
	pick := rotation(g)
	if pick.below(64) == 0 || g == duel.New() { // time alone changes nothing during play
		steps = append(steps, duelStep{Events: []scenario.Event{scenario.Wait(2 * duel.RestartTicks)}, Next: state[duel.Game]{game: g}})
	}
	for i, first := 0, pick.below(9); i < 9; i++ {
		cell := (first + i) % 9
		if ended, _ := g.Play(cell); ended.Board.Over() {
			boundary := []int{scenario.TicksPerDay, scenario.TicksPerDay, 0x10000 * (1 + pick.below(24))}[pick.below(3)]
			clock := uint32(boundary - 1 - pick.below(duel.RestartTicks+duelToneTicks))
			timeRestart(ended, scenario.SetClock(clock), scenario.Press(cellKey(cell)))
			break
		}
	}
	return steps
}

func duelScreen() func(duel.Game, *scenario.Frame) {
	const red, yellow, green, dark, white = 0x0C, 0x0E, 0x0A, 0x08, 0x0F
	frame := largeFrame("TIC-TAC-TOE: DUEL", "1-9 or click: play   N or 0: new game   Esc: quit")
	rect{55, 2, 18, 13}.fill(&frame, ' ', 0x07)
	drawButton(&frame, " New game")

	// The display is drawn here as a picture: each letter is a segment's.
	picture := []string{" aaa ", "f   b", "f   b", "f   b", " ggg ", "e   c", "e   c", "e   c", " ddd "}
	withDigit := func(lit string, colour byte) *scenario.Frame {
		f := frame
		for row, segments := range picture {
			for col, segment := range segments {
				if r := (rect{59 + 2*col, 4 + row, 2, 1}); strings.ContainsRune(lit, segment) {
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
