package batch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"com86/internal/assembler"
	"com86/internal/display"
	"com86/internal/hostfs"
	"com86/internal/marking"
	"com86/internal/result"
	"com86/internal/run"
	"com86/scenario"
)

// This file sees to it that no student pays for the teacher's fault or the host's, nor gains by the teacher's files.

// hideSecrets settles what no student's source or program may read, and takes that off the drives.
func (b *Batch) hideSecrets(ctx context.Context) {
	var teachers []string // files and folders that are meant to be used
	for _, s := range b.scripts {
		teachers = slices.Concat(teachers, []string{s.Name, cmp.Or(s.spec.DriveFolder, s.Name)}, s.spec.Source.Include)
	}
	for _, submission := range b.Submissions {
		// A student who is marked alone sees no more of the class than one who is marked with it.
		class := cmp.Or(submission.Class, filepath.Dir(hostfs.RealPath(submission.Path)))
		if submission.Class == "" && slices.ContainsFunc(teachers, func(path string) bool { return hostfs.IsWithin(path, class) }) {
			class = submission.Path
		}
		b.secrets.Add(class)
	}
	b.secrets.IsReport = b.IsReport
	seen := map[string]bool{}
	for _, s := range b.scripts {
		if solution := s.spec.Program.Name; assembler.IsSource(solution) && !seen[solution] && (s.spec.Drive != nil || s.spec.Source.Include != nil) {
			seen[solution] = true
			built, _ := b.solution(ctx, s) // if it does not build, there is no copy to look for
			b.secrets.AddCopies(built.Image)
			b.hideParts(ctx, s)
		}
	}
	drives := map[string][]scenario.File{}
	for _, s := range b.scripts {
		folder := s.spec.DriveFolder
		if folder == "" || len(b.Submissions) == 1 && hostfs.IsWithin(folder, b.Submissions[0].Path) { // the student's own data
			continue
		}
		if _, known := drives[folder]; !known {
			drives[folder] = slices.DeleteFunc(slices.Clone(s.spec.Drive), func(file scenario.File) bool { return b.secrets.Has(b.Loader.DrivePath(folder, file.Path)) })
		}
		s.hidesFiles, s.spec.Drive = len(drives[folder]) < len(s.spec.Drive), drives[folder]
	}
}

// hideParts is for the solution's includes and modules. Those in a folder to include from are the class's library.
func (b *Batch) hideParts(ctx context.Context, s *loadedScript) {
	for _, part := range b.Loader.Parts(ctx, s.spec.Program.Name, s.spec.Build()) {
		isLibrary := slices.ContainsFunc(s.spec.Source.Include, func(folder string) bool { return hostfs.IsWithin(part, folder) })
		if !isLibrary && hostfs.HasExtension(part, ".asm", ".inc", ".mac") {
			b.secrets.Add(part)
		}
	}
}

// solution is [fs.ErrNotExist] if the script has none.
func (b *Batch) solution(ctx context.Context, s *loadedScript) (run.Program, error) {
	if s.Program == "" {
		return run.Program{}, fs.ErrNotExist
	}
	return b.Loader.Program(ctx, s.Program, s.spec.Program.Name, s.spec.Build())
}

// trySolution plays each script on its own program, just as it will be played on the students'.
func (b *Batch) trySolution(ctx context.Context) error {
	trial := &Batch{Options: b.Options, isTrial: true}
	trial.Submissions, trial.Coverage, trial.Play.Screens, trial.Play.Machine.Trace = nil, false, nil, nil
	var untried []*loadedScript
	for _, s := range b.scripts {
		if _, err := b.solution(ctx, s); errors.Is(err, fs.ErrNotExist) {
			untried = append(untried, s)
		} else {
			trial.scripts = append(trial.scripts, s)
		}
	}
	if err := b.excuse(untried); err != nil {
		return err
	}
	trial.addRow(marking.Submission{}, "")
	outcome, err := trial.Run(ctx, func(result.Result) {})
	if err != nil {
		return err
	}
	for i, r := range outcome.Results {
		if r.Status == result.Passed {
			continue
		}
		text := r.Problem
		for _, f := range r.Findings {
			text = strings.TrimSpace(f.Error())
		}
		if trial.scripts[i].hidesFiles {
			text += "\nAs for a student, the scripts, their golden files and the solution were left off drive C."
		}
		return fmt.Errorf("nobody is marked, since %s does not pass on the solution, %s:\n%s", display.Name(r.Script.Name), display.Name(r.Program), text)
	}
	return nil
}

// excuse lets scripts go untried if there is no solution at all, and not where its path has only been mistyped.
func (b *Batch) excuse(untried []*loadedScript) error {
	var names []string
	for _, s := range untried {
		if names = append(names, s.Name); s.Program == "" {
			continue
		}
		missing := fmt.Errorf("nobody is marked, since the solution that %s names, %s, does not exist", display.Name(s.Name), display.Name(s.Program))
		for _, folder := range []string{".", ".."} {
			near := path.Join(folder, path.Base(strings.ReplaceAll(s.Program, `\`, "/")))
			found := b.Loader.Locate(s.Name, near)
			if hostfs.IsFile(found) && !slices.ContainsFunc(b.Submissions, func(other marking.Submission) bool { return hostfs.IsWithin(found, cmp.Or(other.Class, other.Path)) }) {
				return fmt.Errorf("%w; from the script it is %s", missing, display.Name(near))
			}
		}
		if len(untried) < len(b.scripts) {
			return fmt.Errorf("%w, though another script's does", missing)
		}
	}
	if names != nil && b.Loader.Note != nil {
		b.Loader.Note("not tried on a solution, since no program line names one that exists: " + display.List(names, 5))
	}
	return nil
}

// hostFault is an error that is no program's doing, and so leaves nobody with a mark.
func hostFault(err error) error {
	return fmt.Errorf("nobody is marked, since this is no student's fault: %w", err)
}

// checkDOSBox finds out whether DOSBox still runs the least of programs.
func (c *testCase) checkDOSBox(ctx context.Context, spec run.Spec) error {
	const ret = 0xC3
	spec.Program = run.Program{Image: []byte{ret}}
	session, err := spec.StartDOSBox(ctx, 0)
	if err != nil {
		return err
	}
	return errors.Join(session.Send(scenario.Resume()), session.Close())
}
