package marking

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"com86/internal/assembler"
	"com86/internal/display"
	"com86/internal/hostfs"
	"com86/internal/run"
)

// CheckOwnWork refuses a student's program that is made of somebody else's files, by an include or a
// link: the expected answers, another submission, or a solution, which is a program that a script names.
func (s Submission) CheckOwnWork(program run.Program, solutions []string) error {
	if s.Class == "" && !s.IsFolder {
		return nil // a file that the user has named
	}
	if !hostfs.IsWithin(program.Name, s.Path) {
		return hostfs.Error(program.Name, errors.New("it is a link to a file that is not part of this submission"))
	}
	for _, include := range program.Includes {
		if !hostfs.IsWithin(include, s.Path) && !s.isForEverybody(hostfs.RealPath(include), solutions) {
			return hostfs.Error(program.Name, fmt.Errorf("it includes %s, which is not part of this submission", display.Name(include)))
		}
	}
	return nil
}

// isForEverybody recognises what a teacher may provide for the class to include.
func (s Submission) isForEverybody(file string, solutions []string) bool {
	if s.Class != "" && hostfs.IsWithin(file, s.Class) {
		return filepath.Dir(file) == hostfs.RealPath(s.Class) && !isProgram(file)
	}
	isSolution := func(path string) bool {
		path = hostfs.RealPath(path)
		return filepath.Dir(path) == filepath.Dir(file) && hostfs.Stem(path) == hostfs.Stem(file)
	}
	return hostfs.HasExtension(file, ".inc", ".mac") || assembler.IsSource(file) && !slices.ContainsFunc(solutions, isSolution)
}
