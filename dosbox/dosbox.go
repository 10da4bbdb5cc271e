// Package dosbox runs programs in real DOSBox, as a second opinion on the
// interpreter: headless and driven by events, or in a window for a person.
//
// Every launch gets a temporary folder with a generated config, in which no
// name or argument from the user appears. DOSBox's exit code says nothing, so
// only what the launcher inside it has reported counts.
package dosbox

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"com86/scenario"
)

// ErrNotInstalled is the cause of an error when DOSBox cannot be found.
var ErrNotInstalled = errors.New("DOSBox was not found")

// Find returns the path of DOSBox: the value of COM86_DOSBOX, or dosbox on PATH.
func Find() (string, error) {
	name := cmp.Or(os.Getenv("COM86_DOSBOX"), "dosbox")
	path, err := exec.LookPath(name)
	if err != nil {
		return "", fmt.Errorf("%w (looked for %q). Install it with `sudo apt install dosbox` or `brew install dosbox`, "+
			"or from dosbox.com; then put it on PATH or set COM86_DOSBOX to it", ErrNotInstalled, name)
	}
	return filepath.Abs(path)
}

// Options describe a run.
type Options struct {
	// Name is the program's file name on drive C. The default is PROGRAM.COM.
	Name string
	// Args become the command tail.
	Args []string
	// Env adds NAME=VALUE strings to the environment.
	Env []string
	// Drive is what drive C holds besides the program. DOSBox gets a copy.
	Drive []scenario.File
	Mouse scenario.Mouse
	// IBM is that of [scenario.Setup]. DOSBox cannot be that machine, so it is an error.
	IBM bool
	// CodePage is that of [scenario.Setup].
	CodePage scenario.CodePage
	// Timeout is how long one event may take. The default is 30 seconds.
	Timeout time.Duration
}
