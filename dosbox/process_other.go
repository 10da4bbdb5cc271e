//go:build !linux

package dosbox

import "os/exec"

// confine has nothing to add here: cancelling the context kills DOSBox.
func confine(*exec.Cmd) {}
