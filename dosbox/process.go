package dosbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"com86/dosbox/internal/launcher"
	"com86/scenario"
)

// What the temporary folder of a launch holds.
const (
	configFile     = "dosbox.conf"
	logFile        = "dosbox.log"
	driveFolder    = "drive"
	launcherFolder = "launcher"
)

const autoexec = `[autoexec]
@echo off
mount c ` + driveFolder + `
mount ` + launcher.Drive + " " + launcherFolder + "\n" + launcher.Commands + "exit\n"

// launch is all that it takes to start DOSBox.
type launch struct {
	settings string // the config, but for its commands
	launcher []byte
	drive    []scenario.File
	flags    []string
	hostEnv  []string // empty for a window
}

// process is a running DOSBox and its folder.
type process struct {
	dir    string
	cancel context.CancelFunc
	ended  chan struct{}
}

// start runs DOSBox in a new folder.
func (l launch) start(ctx context.Context) (*process, error) {
	binary, err := Find()
	if err != nil {
		return nil, err
	}
	if isStaging(ctx, binary) {
		l = l.forStaging()
	}
	dir, err := os.MkdirTemp("", "com86-")
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	p := &process{dir: dir, cancel: cancel, ended: make(chan struct{})}
	err = l.writeFiles(p)
	if err == nil {
		err = p.run(ctx, binary, l)
	}
	if err != nil {
		close(p.ended)
		return nil, errors.Join(err, p.close())
	}
	return p, nil
}

func (l launch) writeFiles(p *process) error {
	own := []scenario.File{{Path: launcher.File, Data: l.launcher}, {Path: launcher.CommandFile}, {Path: launcher.RecordFile}}
	return errors.Join(
		os.WriteFile(p.path(configFile), []byte(l.settings+autoexec), 0o600),
		writeDrive(p.path(launcherFolder), own),
		writeDrive(p.path(driveFolder), l.drive),
	)
}

func (p *process) run(ctx context.Context, binary string, l launch) error {
	log, err := os.Create(p.path(logFile))
	if err != nil {
		return err
	}
	defer func() { _ = log.Close() }() // only DOSBox writes to it
	cmd := exec.CommandContext(ctx, binary, append([]string{"-conf", configFile, "-noconsole"}, l.flags...)...)
	cmd.Dir = p.dir
	cmd.Env = append(os.Environ(), l.hostEnv...)
	cmd.Stdout = log
	cmd.Stderr = log
	confine(cmd)
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() {
		_ = cmd.Wait() // its status is 0 whatever happened
		close(p.ended)
	}()
	return nil
}

func (p *process) path(names ...string) string { return filepath.Join(p.dir, filepath.Join(names...)) }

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
