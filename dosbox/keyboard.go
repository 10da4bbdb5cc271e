package dosbox

import (
	"com86/dosbox/internal/launcher"
	"com86/scenario"
)

// keyboard turns keys into the launcher's commands. It does not know the state of Num Lock.
type keyboard struct{ scenario.HeldKeys }

func (k *keyboard) press(op launcher.Op, key scenario.Key) launcher.Command {
	down, up := k.Codes(key, false)
	command := launcher.Command{Op: op}
	copy(command.Down[:], down)
	if !k.Holds(key) {
		copy(command.Up[:], up)
	}
	if len(down) == 0 || !key.IsShift() && !k.Shifted() {
		command.Low = uint16(key)
	}
	return command
}

func (k *keyboard) hold(key scenario.Key) (launcher.Command, error) {
	command := k.press(launcher.Keys, key)
	clear(command.Up[:])
	return command, k.Hold(key)
}

func (k *keyboard) release(key scenario.Key) (launcher.Command, error) {
	err := k.Release(key)
	_, up := k.Codes(key, false)
	command := launcher.Command{Op: launcher.Keys}
	copy(command.Down[:], up)
	return command, err
}
