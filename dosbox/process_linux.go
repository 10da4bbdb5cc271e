package dosbox

import (
	"os/exec"
	"syscall"
)

// confine makes sure that DOSBox, and any wrapper's children, end with us, even
// if we are killed.
func confine(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
