package marking

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"com86/internal/hostfs"
)

// Secrets are the files that must earn a student nothing: the solutions, the scripts with
// their files, the class's work, and reports on it. The zero value is ready for [Secrets.Add].
type Secrets struct {
	// IsReport, if set, recognises one by its content, since an earlier run may have given it any name.
	IsReport func(content []byte) bool

	given, stems, contents map[string]bool
	verdicts               sync.Map // of Has, by path
	// real follows the links in what was given. Most runs never ask, and nothing is added once one has.
	// Its keys are in lower case, since the host may open a file by any spelling.
	real func() map[string]string
}

// Add adds a file, or a folder with all that is in it.
func (s *Secrets) Add(path string) {
	if s.given == nil {
		s.given, s.stems, s.contents = map[string]bool{}, map[string]bool{}, map[string]bool{}
		s.real = sync.OnceValue(func() map[string]string {
			paths := map[string]string{}
			for path := range s.given {
				path = hostfs.RealPath(path)
				paths[strings.ToLower(path)] = path
			}
			return paths
		})
	}
	s.given[path] = true
}

// AddSolution adds a program, its copies, and whatever may have been built from it or be its source, in any folder.
func (s *Secrets) AddSolution(path string) {
	if !s.given[path] {
		s.Add(path)
		s.AddCopies(contentOf(path))
		s.stems[stem(path)] = true
	}
}

// AddCopies adds every file with some content. It comes after an [Secrets.Add].
func (s *Secrets) AddCopies(content []byte) { s.contents[string(content)] = true }

// contentOf does not count the file as an input, since a report has to stay replaceable.
func contentOf(path string) []byte {
	const largest = 256 << 20
	content, _ := new(hostfs.Host).ReadFile(path, largest) // what cannot be read gives nothing away
	return content
}

// ofProgram matches the name of a source or of what is built from one, also as an editor's backup.
var ofProgram = regexp.MustCompile(`^(.*)\.(?:asm|com|exe|lst|obj|map|cov|bak)(?:~|\.bak|\.orig|\.txt)?$`)

// Has reports whether a path leads to a secret.
func (s *Secrets) Has(path string) bool {
	verdict, known := s.verdicts.Load(path)
	if !known {
		verdict = s.has(hostfs.RealPath(path))
		s.verdicts.Store(path, verdict)
	}
	return verdict == true
}

func (s *Secrets) has(path string) bool {
	if m := ofProgram.FindStringSubmatch(fileName(path)); m != nil && s.stems[m[1]] || hostfs.HasExtension(path, ".scn") || s.holds(path) {
		return true
	}
	content := contentOf(path)
	return len(content) > 0 && (s.contents[string(content)] || s.IsReport != nil && s.IsReport(content))
}

func (s *Secrets) holds(path string) bool {
	for path = strings.ToLower(path); s.real()[path] == ""; path = filepath.Dir(path) {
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
		holdsOne := slices.ContainsFunc(slices.Collect(maps.Values(s.real())), func(secret string) bool { return hostfs.IsWithin(secret, target) })
		return !hostfs.IsFolder(target) || s.holds(target) || holdsOne
	})
}
