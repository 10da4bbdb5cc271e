package film

import "com86/emu"

// SamePitch allows a twentieth of a semitone, which nobody hears.
func SamePitch(a, b int) bool { return 300*max(a-b, b-a) <= max(a, b, 0) }

// CompareSounds is [Compare] for what is heard. It gives [OtherPicture] for other sounds, [OtherPause] for
// a longer wait before one, and [OtherOrder] if a sound's length is much changed by the speed of computing.
func CompareSounds(older, newer []emu.Sound) (c Comparison) {
	lists := [...][]emu.Sound{audible(older), audible(newer)}
	var before [2]emu.Sound
	for n := range min(len(lists[0]), len(lists[1])) {
		if !SamePitch(lists[0][n].Hz, lists[1][n].Hz) {
			return Comparison{Kind: OtherPicture}
		}
		for i, list := range lists {
			c.Moments[i] = Moment{list[n].Pace, list[n].Ticks, list[n].Position}
			here, there := list[n].Since(before[i].Pace), lists[1-i][n].Since(before[1-i].Pace)
			// The ear is quicker to notice another rhythm than a late start.
			if PausesLonger(here, there) || n > 0 && here.Waited >= there.Elapsed+there.Elapsed/4+2*tick {
				c.Kind, c.Lagging = OtherPause, i
			}
			isSounding := before[i].Hz > 0 || before[i].Hz == emu.Click && list[n].Hz == emu.Click
			if c.Kind == Same && isSounding && here.Elapsed > there.Elapsed+there.Elapsed/2+tick/8 && (min(here.Waited, there.Waited) == 0 || here.Elapsed > there.Elapsed+tick) {
				c.Kind = OtherOrder
			}
		}
		if before = [...]emu.Sound{lists[0][n], lists[1][n]}; c.Kind == OtherPause {
			return c
		}
	}
	if len(lists[0]) != len(lists[1]) {
		c.Kind = OtherPicture
	}
	return c
}

// audible leaves out what the speaker does in the millisecond before it settles on a pitch, as when it is switched on before that is set.
func audible(sounds []emu.Sound) (heard []emu.Sound) {
	const millisecond = 1193
	for i, s := range sounds {
		if settles := i+1 == len(sounds) || sounds[i+1].Elapsed-s.Elapsed >= millisecond; settles && s.Hz >= 0 {
			for n := len(heard); n > 0 && heard[n-1].Hz >= 0 && s.Elapsed-heard[n-1].Elapsed < millisecond; n-- {
				heard = heard[:n-1]
			}
		}
		if n := len(heard); s.Hz < 0 || n == 0 || heard[n-1].Hz != s.Hz {
			heard = append(heard, s)
		}
	}
	return heard
}
