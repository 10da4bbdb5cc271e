// Package marking finds the submissions of a class, and in each the program that a script is to run.
package marking

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"com86/internal/assembler"
	"com86/internal/display"
	"com86/internal/hostfs"
)

// maxSubmissionFiles is the limit for the files and folders in one student's folder.
const maxSubmissionFiles = 10_000

// Submission is one student's work: a program, or a folder that holds it.
type Submission struct {
	Name     string
	Path     string
	IsFolder bool
	// Class is the folder of all the submissions, if it came from one.
	Class  string
	isLink bool
}

// FindSubmissions takes each folder and each program in dir for a student's.
// It also returns the names of the entries that are neither.
func FindSubmissions(dir string) (submissions []Submission, ignored []string, err error) {
	entries, err := hostfs.List(dir)
	for _, e := range entries {
		// A link that leads nowhere is still somebody's.
		s := Submission{Name: e.Name, Path: e.Path, IsFolder: e.IsFolder || e.IsBroken, Class: dir, isLink: e.IsLink}
		if isClutter(e) || !s.IsFolder && !isProgram(s.Name) {
			ignored = append(ignored, s.Name)
		} else {
			submissions = append(submissions, s)
		}
	}
	if err == nil && len(submissions) == 0 {
		err = hostfs.Error(dir, errors.New("the folder has no submissions; each is a folder, or a .ASM, .COM or .EXE"))
	}
	return submissions, ignored, err
}

// isClutter recognises what editors, version control and a Mac's archives leave behind.
func isClutter(e hostfs.Entry) bool { return e.IsHidden() || e.Name == "__MACOSX" }

func isProgram(name string) bool { return hostfs.HasExtension(name, ".asm", ".com", ".exe") }

// fileName is the last part of a path with either slash, in lower case.
func fileName(name string) string {
	return strings.ToLower(path.Base(strings.ReplaceAll(name, `\`, "/")))
}

func stem(name string) string { return hostfs.Stem(fileName(name)) }

// Folder is the programs in a student's folder, at any depth.
type Folder struct {
	path string
	// candidates and others are paths in it.
	candidates, others []string
	entries            int
	// wholes are the candidates that are no part of another.
	wholes []string
	once   sync.Once
}

// ReadFolder lists a submission that is a folder. Each program in it counts as an input, chosen or not.
func ReadFolder(host *hostfs.Host, path string) (*Folder, error) {
	f := &Folder{path: path}
	err := f.read("")
	for _, name := range f.candidates {
		host.Protect(filepath.Join(path, name))
	}
	switch {
	case err != nil || len(f.candidates) > 0:
		return f, err
	case len(f.others) > 0:
		return nil, fmt.Errorf("no .ASM, .COM or .EXE, only %s", list(f.others))
	}
	return nil, errors.New("the folder is empty")
}

func (f *Folder) read(below string) error {
	entries, err := hostfs.List(filepath.Join(f.path, below))
	if f.entries += len(entries); f.entries > maxSubmissionFiles {
		return fmt.Errorf("the folder has more than %d files", maxSubmissionFiles)
	}
	err = errors.Unwrap(err) // the caller names the folder
	for _, e := range entries {
		switch name := filepath.Join(below, e.Name); {
		case isClutter(e) || err != nil:
		case e.IsFolder && !e.IsLink:
			err = f.read(name)
		case isProgram(name):
			f.candidates = append(f.candidates, name)
		default:
			f.others = append(f.others, name)
		}
	}
	return err
}

// Choose gives the path of the program for a script that names one. The other names are those
// of all the scripts. If that takes more, parts tells which files a source is made of.
func (f *Folder) Choose(wanted string, allWanted []string, parts func(source string) []string) (string, error) {
	name, err := chooseCandidate(f.candidates, wanted, allWanted)
	if err != nil {
		f.once.Do(func() { f.wholes = f.withoutParts(parts) })
		if name, _ = chooseCandidate(f.wholes, wanted, allWanted); name == "" {
			return "", err
		}
	}
	return filepath.Join(f.path, name), nil
}

// withoutParts drops the candidates that another one includes or is linked with.
func (f *Folder) withoutParts(parts func(string) []string) []string {
	const mostSources = 50 // each is built to find out
	sources, isPart := filter(f.candidates, assembler.IsSource), map[string]bool{}
	for i := 0; i < len(sources) && len(sources) <= mostSources; i++ {
		for _, path := range parts(filepath.Join(f.path, sources[i])) {
			isPart[hostfs.RealPath(path)] = true
		}
	}
	return filter(f.candidates, func(name string) bool { return !isPart[hostfs.RealPath(filepath.Join(f.path, name))] })
}

// chooseCandidate finds the program that a script wants: the one with its very
// name, or else with its name but for the extension, or else the only one. One
// that has the name of another script's program does not stand in.
func chooseCandidate(candidates []string, wanted string, allWanted []string) (string, error) {
	for _, fits := range []func(string) bool{
		func(name string) bool { return fileName(name) == fileName(wanted) },
		func(name string) bool { return stem(name) == stem(wanted) },
		func(name string) bool {
			return !slices.ContainsFunc(allWanted, func(other string) bool { return stem(other) == stem(name) })
		},
	} {
		fitting := filter(candidates, fits)
		sources := filter(fitting, assembler.IsSource)
		switch {
		case len(fitting) == 1:
			return fitting[0], nil
		case len(sources) == 1 && allShareAStem(fitting): // a source, and what was built from it
			return sources[0], nil
		case len(fitting) > 1:
			return "", fmt.Errorf("ambiguous: the program could be any of %s", list(fitting))
		}
	}
	return "", fmt.Errorf("no program called %s, only %s", display.Name(fileName(wanted)), list(candidates))
}

func filter(names []string, keep func(string) bool) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !keep(name) })
}

func allShareAStem(names []string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return stem(name) != stem(names[0]) })
}

func list(names []string) string { return display.List(names, 5) }
