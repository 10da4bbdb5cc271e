package emu

import (
	"cmp"
	"slices"

	"com86/emu/internal/bios"
	"com86/emu/internal/chip"
)

// Tweak names something that the program has done which a player would notice,
// but which a [scenario.Observation] does not hold, such as "changed the colours
// of text". It is empty if there is nothing of the kind.
func (m *Machine) Tweak() string { return cmp.Or(m.Tweaks()...) }

// Tweaks has a [Machine.Tweak] for each part of the PC that has one.
func (m *Machine) Tweaks() (tweaks []string) {
	note := func(done bool, tweak string) {
		if done {
			tweaks = append(tweaks, tweak)
		}
	}
	note(m.chips.Speaker.Clicked(), "clicked the speaker")
	note(m.usedSoundCard, "written to a sound card")
	note(m.chips.Serial[0].Sent() || m.chips.Serial[1].Sent(), "sent to a serial port")
	for _, tweak := range [...]string{m.chips.Video.Tweak(), m.bios.Mouse.Tweak(), m.bios.KeyboardTweak()} {
		note(tweak != "", tweak)
	}
	note(m.bios.ClockWasSet(), "set the time or the date")
	note(m.clockRunsWrong(), "changed the speed of the clock")
	note(m.dos.Exited && !m.chips.Interrupts.Passes(chip.TimerLine), "left the timer's interrupt off")
	note(m.dos.Exited && !m.chips.Interrupts.Passes(chip.KeyboardLine), "left the keyboard's interrupt off")
	note(m.dos.Exited && !m.dos.Resident && slices.ContainsFunc(calledAfterExit, m.bios.Hooked), "left an interrupt hooked")
	note(m.dos.Resident, "stayed in memory")
	return tweaks
}

// calledAfterExit are vectors that DOS does not put back, and that are soon called.
var calledAfterExit = []byte{0x08, 0x09, 0x10, 0x15, 0x16, 0x1B, 0x1C, 0x21, 0x28}

// clockRunsWrong allows for a handler of the program's, which can make up for the timer's rate.
func (m *Machine) clockRunsWrong() bool {
	channel := m.clockChannel()
	usual := channel.Period() == chip.ClocksPerTick && !m.timerSpent
	return !usual && !m.bios.Hooked(bios.VectorTimer)
}

// SameTweaks reports whether two machines have the same [Machine.Tweaks], and
// show text in the same colours.
func (m *Machine) SameTweaks(other *Machine) bool {
	tweaks := m.Tweaks()
	if !slices.Equal(tweaks, other.Tweaks()) {
		return false
	}
	return len(tweaks) == 0 || m.chips.Video.SameTextColours(&other.chips.Video)
}
