package dosbox

import (
	"context"
	_ "embed" // for the config
	"errors"
	"os"
	"strings"

	"com86/dosbox/internal/launcher"
)

//go:embed play.conf
var windowConfig string

// Play runs a program in a DOSBox window, until it ends or the window is closed.
// The mouse is always DOSBox's, and there is no time-out.
func Play(ctx context.Context, image []byte, options Options) error {
	target, drive, err := options.prepare(image)
	if err != nil {
		return err
	}
	starter, err := launcher.BuildStarter(target)
	if err != nil {
		return err
	}
	settings, _, _ := strings.Cut(windowConfig, "[autoexec]")
	p, err := launch{settings: settings, launcher: starter, drive: drive}.start(ctx)
	if err != nil {
		return err
	}
	<-p.ended
	signOfLife, err := os.ReadFile(p.path(launcherFolder, launcher.RecordFile))
	if len(signOfLife) == 0 || ctx.Err() != nil {
		err = p.endedEarly(ctx)
	}
	return errors.Join(err, p.close())
}
