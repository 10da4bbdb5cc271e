package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"com86/dosbox"
	"com86/internal/atomicfile"
	"com86/internal/programs"
	"com86/internal/save"
	"com86/internal/terminal"
	"com86/scenario"
)

// playFlags are those of the play command.
type playFlags struct {
	pc       machineFlags
	inDOSBox bool
	record   string
	saveTo   string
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
			program, machine, err := f.pc.load(cmd, args)
			if err != nil {
				return err
			}
			if f.inDOSBox {
				return dosbox.Play(cmd.Context(), program.Image, machine.DOSBox(program))
			}
			return f.playInTerminal(cmd, program, machine)
		},
	}
	f.pc.addTo(cmd)
	f.pc.addCPUTo(cmd)
	cmd.Flags().BoolVar(&f.inDOSBox, "dosbox", false, "play in a DOSBox window")
	cmd.Flags().StringVar(&f.record, "record", "", "save the play as a script in `FILE`")
	cmd.Flags().StringVar(&f.saveTo, "save", "", "write the files that the program made or changed to `DIR`")
	cmd.MarkFlagsMutuallyExclusive("dosbox", "save")
	cmd.MarkFlagsMutuallyExclusive("dosbox", "record")
	return cmd
}

func (f *playFlags) playInTerminal(cmd *cobra.Command, program *programs.Program, machine programs.Machine) error {
	session, err := terminal.New(cmd.Context(), program.Image, machine.Emu(program))
	if err != nil {
		return fmt.Errorf("%s: %w", scenario.PrintableName(program.Name), err)
	}
	if err := f.checkOutputs(cmd, program); err != nil { // before the play, not after it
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
		script := session.Recording.Script(f.header(program, machine))
		errs = append(errs, atomicfile.Write(f.record, []byte(script)))
	}
	notes, err := save.Drive(f.saveTo, session.Machine)
	for _, note := range notes {
		cmd.PrintErrln("com86:", scenario.Printable(note))
	}
	return errors.Join(append(errs, err)...)
}

func (f *playFlags) checkOutputs(cmd *cobra.Command, program *programs.Program) error {
	if cmd.Flags().Changed("save") {
		if err := save.Check(f.saveTo); err != nil {
			return err
		}
	}
	if f.record == "" {
		return nil
	}
	extension := strings.ToLower(filepath.Ext(f.record))
	if slices.Contains([]string{".com", ".exe", ".asm", ".map"}, extension) || isSameFile(f.record, program.Name) {
		return fmt.Errorf("--record %s: that is the name of a program or a map; a script's ends in .scn", scenario.PrintableName(f.record))
	}
	return atomicfile.Check(f.record)
}

func isSameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// header is the settings with which the recorded script gets the same machine.
func (f *playFlags) header(program *programs.Program, machine programs.Machine) []string {
	script := scenario.Script{Program: program.Name, Args: machine.Args, Setup: machine.Setup, Env: machine.Env}
	if !program.IsGame {
		script.Program = nameFrom(f.record, program.Name)
	}
	if f.pc.drive != "" {
		script.Drive = nameFrom(f.record, f.pc.drive)
	}
	return script.Header()
}

// nameFrom names a file as a script at the given path must.
func nameFrom(script, file string) string {
	dir, dirErr := filepath.Abs(filepath.Dir(script))
	path, pathErr := filepath.Abs(file)
	if dirErr != nil || pathErr != nil {
		return file
	}
	if relative, err := filepath.Rel(dir, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}
