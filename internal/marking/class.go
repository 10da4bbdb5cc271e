// Package marking finds the submissions of a class, and in each the program that a script is to run.
package marking

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"com86/internal/hostfs"
)

var classLimits = hostfs.ZipLimits{Bytes: 4 << 30, Files: 200_000}

// Submission is one student's work.
type Submission struct {
	// Name differs from all others in the class. ID is that of the course's site, if it has given one.
	Name, ID string
	// Path is its folder or its first file, for a person to find it by.
	Path string
	// Class is the folder or zip of all the submissions, if it came from one.
	Class string

	isLate bool
	parts  []part
}

// part is a file or a folder at the top of the class.
type part struct {
	hostfs.Entry
	// name is what the student has called it. It is empty for a folder that stands for the whole submission.
	name string
}

// Alone is the submission at a path: a program, a folder or a zip. If there is nothing, it has only its name.
func Alone(host *hostfs.Host, path string) Submission {
	s := Submission{Name: path, Path: path}
	e, found := hostfs.EntryAt(host.Find(path))
	if !found {
		return s
	}
	s.parts = []part{{e, ownerOf(e).file}}
	if symbols, found := hostfs.EntryAt(host.Find(strings.TrimSuffix(e.Path, filepath.Ext(e.Path)) + ".MAP")); found && isBinary(e.Name) {
		s.parts = append(s.parts, part{symbols, ownerOf(symbols).file})
	}
	return s
}

// Exists is false for a path that leads nowhere, which may be the name of a game.
func (s Submission) Exists() bool { return len(s.parts) > 0 }

// IsFolder is also for a zip.
func (s Submission) IsFolder() bool {
	return s.Exists() && (s.parts[0].IsFolder || isZip(s.parts[0].Name))
}

// Paths are where its parts lie.
func (s Submission) Paths() (paths []string) {
	for _, p := range s.parts {
		paths = append(paths, p.Path)
	}
	return paths
}

// FindSubmissions tells the students apart in a folder or a zip. All that is in it is somebody's,
// but for clutter, and for the reports that are to be written there.
func FindSubmissions(host *hostfs.Host, class string, reports ...string) (submissions []Submission, err error) {
	entries, err := listClass(host, class)
	if err != nil {
		return nil, hostfs.Error(class, err)
	}
	entries = slices.DeleteFunc(entries, func(e hostfs.Entry) bool {
		return !e.IsFolder && !isProgram(e.Name) && !isZip(e.Name) && slices.ContainsFunc(reports, func(report string) bool { return hostfs.IsWithin(e.Path, report) })
	})
	numbers := map[string]int{}
	for i, o := range ownersOf(entries) {
		e := entries[i]
		if _, known := numbers[o.key]; !known {
			numbers[o.key] = len(submissions)
			submissions = append(submissions, Submission{Name: o.name, ID: o.id, Path: e.Path, Class: class})
		}
		s := &submissions[numbers[o.key]]
		if s.Exists() && !o.isFromSite { // such as ann.asm with ann.com
			s.Name = o.key
		}
		s.parts, s.isLate = append(s.parts, part{e, o.file}), s.isLate || o.isLate
	}
	if len(submissions) == 0 {
		return nil, hostfs.Error(class, errors.New("it has no submissions; each is a folder, a zip or a program"))
	}
	tellApart(submissions)
	return submissions, nil
}

// listClass looks inside a lone folder or zip that only wraps the class.
func listClass(host *hostfs.Host, class string) ([]hostfs.Entry, error) {
	list := func(e hostfs.Entry) (entries []hostfs.Entry, err error) {
		if e.IsFolder || !isZip(e.Name) {
			entries, err = host.Below(e)
		} else {
			entries, err = host.Unzip(e, classLimits, true)
		}
		return slices.DeleteFunc(entries, isClutter), err
	}
	top, found := hostfs.EntryAt(class)
	if found && !top.IsFolder && !isZip(class) {
		return nil, errors.New("it is neither a folder nor a .zip")
	}
	entries, err := list(top)
	if err != nil || len(entries) != 1 || ownerOf(entries[0]).isFromSite || entries[0].IsLink || entries[0].IsZipped() && !entries[0].IsFolder {
		return entries, err
	}
	inner, _ := list(entries[0]) // if it cannot be read, it is one student's, whose row will say so
	isFromSite := slices.ContainsFunc(inner, func(e hostfs.Entry) bool { return ownerOf(e).isFromSite })
	if isFromSite || entries[0].IsZipped() && len(inner) > 1 {
		return inner, nil
	}
	return entries, nil
}

// tellApart adds the id, or else a number, to each name that two students have.
func tellApart(submissions []Submission) {
	key := func(s Submission) string { return strings.ToLower(strings.Join(strings.Fields(s.Name), " ")) }
	for round := range 2 {
		uses := map[string]int{}
		for _, s := range submissions {
			uses[key(s)]++
		}
		for i := range submissions {
			switch s := &submissions[i]; {
			case uses[key(*s)] == 1:
			case round == 1:
				s.Name += fmt.Sprintf(" (#%d)", i+1)
			case s.ID != "":
				s.Name += " (" + s.ID + ")"
			}
		}
	}
}
