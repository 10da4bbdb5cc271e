package dosbox

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
)

// ErrNotInstalled is the cause of an error when DOSBox cannot be found.
var ErrNotInstalled = errors.New("DOSBox was not found")

// usualNames are in order of preference. The applications of macOS put nothing on PATH.
var usualNames = []string{
	"dosbox", "/Applications/dosbox.app/Contents/MacOS/DOSBox",
	"dosbox-staging", "/Applications/DOSBox Staging.app/Contents/MacOS/dosbox",
}

// Find returns the path of DOSBox: the value of COM86_DOSBOX, or else DOSBox or DOSBox Staging where they are usually installed.
func Find() (string, error) {
	names := usualNames
	if name := os.Getenv("COM86_DOSBOX"); name != "" {
		names = []string{name}
	}
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return filepath.Abs(path)
		}
	}
	return "", fmt.Errorf("%w (looked for %q). Install it with `sudo apt install dosbox` or `brew install dosbox-staging`, "+
		"or from dosbox.com; then put it on PATH or set COM86_DOSBOX to it", ErrNotInstalled, names[0])
}

// stagings remembers for each path whether it is DOSBox Staging, which some systems install as dosbox.
var stagings sync.Map

func isStaging(ctx context.Context, binary string) bool {
	known, _ := stagings.Load(binary)
	if staging, ok := known.(bool); ok {
		return staging
	}
	ctx, cancel := context.WithTimeout(ctx, startUpTimeout)
	defer cancel()
	version, err := exec.CommandContext(ctx, binary, "--version").Output()
	staging := bytes.HasPrefix(version, []byte("dosbox-staging"))
	if err == nil { // a failure shows at the launch
		stagings.Store(binary, staging)
	}
	return staging
}

// stagingSettings come after those for any DOSBox. Staging would mount a drive of its own on the launcher's letter.
const stagingSettings = `[dosbox]
automount=false
startup_verbosity=quiet
[mouse]
mouse_capture=seamless
[voodoo]
voodoo=false
`

// forStaging adapts a launch. Staging always asks for OpenGL, which SDL's dummy driver lacks. The offscreen driver
// has it only through EGL, so on other systems than Linux there is a window.
func (l launch) forStaging() launch {
	l.settings += stagingSettings
	l.flags = []string{"--noprimaryconf"} // the user's own config
	if len(l.hostEnv) > 0 {
		l.settings += "[sdl]\noutput=texture\ntexture_renderer=software\n"
		// With no sign of a desktop it would capture the mouse, and fail.
		l.hostEnv = []string{"SDL_AUDIODRIVER=dummy", "XDG_CURRENT_DESKTOP=com86"}
		if runtime.GOOS == "linux" {
			l.hostEnv = append(l.hostEnv, "SDL_VIDEODRIVER=offscreen")
		}
	}
	return l
}
