package marking

import (
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"com86/internal/hostfs"
)

// Secrets are the files that must earn a student nothing: the solutions, the scripts with
// their files, and the class's work. The zero value is ready for [Secrets.Add].
type Secrets struct {
	given, stems map[string]bool
	// real follows the links in what was given. Most runs never ask, and nothing is added once one has.
	real func() map[string]bool
}

// Add adds a file, or a folder with all that is in it.
func (s *Secrets) Add(path string) {
	if s.given == nil {
		s.given, s.stems = map[string]bool{}, map[string]bool{}
		s.real = sync.OnceValue(func() map[string]bool {
			paths := map[string]bool{}
			for path := range s.given {
				paths[hostfs.RealPath(path)] = true
			}
			return paths
		})
	}
	s.given[path] = true
}

// AddSolution adds a program, and whatever may have been built from it or be its source, in any folder.
func (s *Secrets) AddSolution(path string) {
	s.Add(path)
	s.stems[stem(path)] = true
}

// Has reports whether a path leads to a secret.
func (s *Secrets) Has(path string) bool {
	path = hostfs.RealPath(path)
	if s.stems[stem(path)] && hostfs.HasExtension(path, ".asm", ".com", ".exe", ".lst", ".obj", ".map", ".bak", ".cov") || hostfs.HasExtension(path, ".scn") {
		return true
	}
	return s.holds(path)
}

func (s *Secrets) holds(path string) bool {
	for ; !s.real()[path]; path = filepath.Dir(path) {
		if filepath.Dir(path) == path {
			return false
		}
	}
	return true
}

// AreLinkedBy reports whether a submission of a class is a link that could earn marks with
// another's work. Only one to a folder elsewhere, such as a student's repository, is not.
func (s *Secrets) AreLinkedBy(submission Submission) bool {
	return slices.ContainsFunc(submission.parts, func(p part) bool {
		if !p.IsLink {
			return false
		}
		target := hostfs.RealPath(p.Path)
		holdsOne := slices.ContainsFunc(slices.Collect(maps.Keys(s.real())), func(secret string) bool { return hostfs.IsWithin(secret, target) })
		return !hostfs.IsFolder(target) || s.holds(target) || holdsOne
	})
}
