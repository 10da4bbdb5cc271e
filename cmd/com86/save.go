package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"com86/emu"
	"com86/internal/display"
	"com86/internal/hostfs"
	"com86/internal/run"
	"com86/scenario"
)

// saveFlag is --save, of run and play.
type saveFlag struct {
	host *hostfs.Host
	dir  string
}

func (s *saveFlag) addTo(cmd *cobra.Command, host *hostfs.Host) {
	s.host = host
	cmd.Flags().StringVar(&s.dir, "save", "", "write the files that the program made or changed to `DIR`")
	addForce(cmd, host)
}

// check is for before a run, so that no work is lost to a mistyped name.
func (s *saveFlag) check() error {
	if s.dir == "" {
		return nil
	}
	if err := hostfs.CheckFolder(s.dir); err != nil {
		return fmt.Errorf("cannot save to %w", err)
	}
	return nil
}

// write saves what a program has made or changed, and names every change that the host does not get.
func (s *saveFlag) write(cmd *cobra.Command, spec run.Spec, m *emu.Machine) error {
	mention := func(format string, paths []string) {
		if len(paths) > 0 {
			note(cmd, fmt.Sprintf(format, display.List(paths, 5)))
		}
	}
	var files []scenario.File
	var unsaved []string
	var outputs []hostfs.Output
	unfinished := m.UnfinishedFiles()
	for _, file := range m.ChangedFiles() {
		if s.dir == "" || slices.Contains(unfinished, file.Path) {
			unsaved = append(unsaved, file.Path)
		} else if files = append(files, file); !file.Folder {
			outputs = append(outputs, hostfs.Output{Path: strings.ReplaceAll(file.Path, `\`, "/"), Data: file.Data})
		}
	}
	if s.dir == "" {
		mention("the program wrote %s in memory only; --save DIR, before the program's name, keeps what it writes", unsaved)
		return nil
	}
	mention("not saved, since the program had not finished writing: %s", unsaved)
	mention("--save deletes nothing, though the program deleted or renamed %s", m.DeletedFiles())
	return keepAfter(s.host.SaveDrive(s.dir, files, spec.Drive), s.host, outputs...)
}

// keepAfter puts files that could not be saved into the user's cache, since a play cannot be repeated.
func keepAfter(refusal error, host *hostfs.Host, outputs ...hostfs.Output) error {
	if refusal == nil || len(outputs) == 0 {
		return refusal
	}
	folder, err := host.Keep(outputs...)
	if err != nil {
		return fmt.Errorf("%w\nnothing is saved there, nor in the cache: %w", refusal, err)
	}
	return fmt.Errorf("%w\nnothing is saved there; for now it is kept in %s", refusal, display.Name(folder))
}
