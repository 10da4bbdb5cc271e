// Package dosbox runs programs in real DOSBox, as a second opinion on the
// interpreter: headless and driven by events, or in a window for a person.
//
// Every launch gets a temporary folder with a generated config, in which no
// name or argument from the user appears. DOSBox's exit code says nothing, so
// only what the launcher inside it has reported counts.
package dosbox

import (
	"time"

	"com86/scenario"
)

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
