package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"com86/dosbox"
	"com86/internal/hostfs"
	"com86/internal/run"
	"com86/internal/terminal"
	"com86/scenario"
)

// playFlags are those of the play command.
type playFlags struct {
	pc       machineFlags
	inDOSBox bool
	record   string
	save     saveFlag
}

func playCommand() *cobra.Command {
	var f playFlags
	cmd := &cobra.Command{
		Use:   "play GAME|FILE [ARG...]",
		Short: "Play a game or any program in the terminal (" + terminal.LeaveKey + " leaves)",
		Example: `  com86 play slide
  com86 play --record first.scn examples/greet/greet.asm
  com86 play tictac --dosbox`,
		Args: needs("a game (tictac, casual, duel, slide) or a program"),
		RunE: func(cmd *cobra.Command, args []string) error {
			spec, err := f.pc.open(cmd, args)
			if err := cmp.Or(refuseTogether(cmd, "dosbox", needsInterpreter, "save", "record"), err); err != nil {
				return err
			}
			if f.inDOSBox {
				return dosbox.Play(cmd.Context(), spec.Program.Image, spec.DOSBox())
			}
			return f.playInTerminal(cmd, spec)
		},
	}
	f.pc.addTo(cmd)
	f.pc.addCPUTo(cmd)
	cmd.Flags().BoolVar(&f.inDOSBox, "dosbox", false, "play in a DOSBox window")
	cmd.Flags().StringVar(&f.record, "record", "", "save the play as a script in `FILE`")
	f.save.addTo(cmd, &f.pc.Host)
	return cmd
}

var recordingKind = hostfs.Kind{Name: "this recording"}

func (f *playFlags) playInTerminal(cmd *cobra.Command, spec run.Spec) error {
	session, err := terminal.New(cmd.Context(), spec, spec.From(filepath.Dir(f.record)).Settings())
	if err = cmp.Or(err, f.save.check()); err == nil && f.record != "" {
		err = f.pc.Check(f.record, recordingKind)
	}
	if err != nil {
		return err
	}
	if !isTerminal(cmd.OutOrStdout()) {
		return errors.New("play needs a terminal; `com86 run` and `com86 test` do not")
	}
	screen, err := terminal.NewScreen()
	if err != nil {
		return fmt.Errorf("cannot use this terminal: %w", err)
	}
	errs := []error{session.Play(screen)}
	if last := session.Machine.Observe(); last.State == scenario.Exited { // leave its last words on the terminal
		_, err := fmt.Fprint(cmd.OutOrStdout(), last.Frame.Text())
		errs = append(errs, err)
	}
	if f.record != "" {
		output := hostfs.Output{Path: f.record, Data: []byte(session.Recording.Script()), Kind: recordingKind}
		_, err := f.pc.Write(output)
		output.Path = filepath.Base(output.Path)
		errs = append(errs, keepAfter(err, &f.pc.Host, output))
	}
	return errors.Join(append(errs, f.save.write(cmd, spec, session.Machine))...)
}
