// Package dosbox runs programs in real DOSBox, as a second opinion on the
// interpreter: headless and driven by events, or in a window for a person.
//
// Every launch gets a temporary folder with a generated config, in which no
// name or argument from the user appears. DOSBox's exit code says nothing, so
// only what the launcher inside it has reported counts.
package dosbox

import (
	"cmp"
	"context"
	_ "embed" // for the config
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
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
	// Args become the command tail.
	Args  []string
	Mouse scenario.Mouse
	// Timeout is how long one event may take. The default is 30 seconds.
	Timeout time.Duration
}

//go:embed play.conf
var windowConfig string

const headlessConfig = `[sdl]
output=surface
waitonerror=false
[render]
frameskip=10
[cpu]
core=normal
cycles=fixed 200000
[mixer]
nosound=true
[midi]
mididevice=none
[sblaster]
sbtype=none
[serial]
serial1=disabled
serial2=disabled
[dos]
keyboardlayout=us
[autoexec]
mount c .
config -securemode
c:
`

// process is a running DOSBox and its folder.
type process struct {
	dir    string
	cancel context.CancelFunc
	ended  chan struct{}
}

// launch starts DOSBox in a new folder with the given files. It runs one
// command there and then exits.
func launch(ctx context.Context, config, command string, files map[string][]byte, env ...string) (_ *process, err error) {
	binary, err := Find()
	if err != nil {
		return nil, err
	}
	p := &process{ended: make(chan struct{})}
	if p.dir, err = os.MkdirTemp("", "com86-"); err != nil {
		return nil, err
	}
	ctx, p.cancel = context.WithCancel(ctx)
	defer func() {
		if err != nil {
			close(p.ended)
			err = errors.Join(err, p.close())
		}
	}()
	files["dosbox.conf"] = []byte(config + command + "\nexit\n")
	for name, content := range files {
		if err := os.WriteFile(p.path(name), content, 0o600); err != nil {
			return nil, err
		}
	}
	log, err := os.Create(p.path(logFile))
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, binary, "-conf", "dosbox.conf", "-noconsole")
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = p.dir, append(os.Environ(), env...), log, log
	confine(cmd)
	if err := errors.Join(cmd.Start(), log.Close()); err != nil {
		return nil, err
	}
	go func() {
		_ = cmd.Wait() // its status is 0 whatever happened
		close(p.ended)
	}()
	return p, nil
}

const logFile = "dosbox.log"

func (p *process) path(name string) string { return filepath.Join(p.dir, name) }

// endedEarly is the error for a DOSBox that has gone, with its last words.
func (p *process) endedEarly(ctx context.Context) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	log, _ := os.ReadFile(p.path(logFile)) // the error is useful without it
	lines := strings.Split(strings.TrimSpace(string(log)), "\n")
	return fmt.Errorf("DOSBox ended before the program did; its last message: %q", lines[len(lines)-1])
}

func (p *process) close() error {
	p.cancel()
	<-p.ended
	return os.RemoveAll(p.dir)
}
