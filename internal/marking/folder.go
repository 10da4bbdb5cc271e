package marking

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"com86/internal/assembler"
	"com86/internal/display"
	"com86/internal/hostfs"
)

// The limits for one submission: its files and folders, the bytes of its zips together, and how deep zips lie in zips.
const (
	maxFiles    = 10_000
	maxZipBytes = 128 << 20
	maxZipDepth = 3
)

// Folder is all the files of a submission, under the names that the student gave them. A zip is a folder in it.
type Folder struct {
	*hostfs.Tree
	// Notes are what the teacher should know, whatever the mark.
	Notes []string
	// IsPlain says that each file lies on the host under its own name.
	IsPlain bool

	sources, binaries, others []string
	entries                   int
	zipBytes                  int64
	outlines                  map[string]assembler.Outline
}

// Open lists a submission. Each program in it counts as an input, chosen or not. There is a folder even with an error.
func (s Submission) Open(host *hostfs.Host) (*Folder, error) {
	f := &Folder{Tree: &hostfs.Tree{Host: host, Root: s.Path}, IsPlain: len(s.parts) == 1}
	if first := s.parts[0]; !first.IsFolder && first.name == first.Name {
		f.Root, f.IsShared = filepath.Dir(s.Path), true
	}
	if s.isLate {
		f.Notes = append(f.Notes, "late")
	}
	for _, p := range s.parts {
		if err := f.add(path.Clean(p.name), p.Entry, p.Path, 0); err != nil {
			return f, err
		}
	}
	for _, name := range slices.Concat(f.sources, f.others) { // a source's INCLUDE has the name from before
		f.Alias(original(name), name)
	}
	switch {
	case len(f.sources)+len(f.binaries) > 0:
		return f, nil
	case len(f.others) > 0:
		return f, fmt.Errorf("no .ASM, .COM or .EXE, only %s", list(f.others))
	}
	return f, errors.New("the folder is empty")
}

// add takes a file, or all that is in a folder or a zip. No link may lead out of the top one.
func (f *Folder) add(name string, e hostfs.Entry, top string, zipDepth int) error {
	if f.entries++; f.entries > maxFiles {
		return fmt.Errorf("the submission has more than %d files, which is the limit", maxFiles)
	}
	if e.IsLink && e.Path != top && (e.IsFolder || !hostfs.IsWithin(e.Path, top)) {
		e.IsFolder, e.Refusal = false, hostfs.ErrNotSubmitted
	}
	var below []hostfs.Entry
	var err error
	switch {
	case e.IsFolder || e.IsBroken && e.Path == top:
		if below, err = f.Host.Below(e); err != nil {
			return err
		}
	case isZip(name) && e.Refusal == nil:
		zipDepth++
		if below, err = f.unzip(e, zipDepth); err != nil {
			f.Notes = append(f.Notes, display.Name(fmt.Sprintf("%s was not read: %v", name, err)))
			f.addFile(name, e)
		}
	default:
		f.addFile(name, e)
	}
	for _, each := range below {
		if isClutter(each) {
			continue
		}
		if err := f.add(path.Join(name, each.Name), each, top, zipDepth); err != nil {
			return err
		}
	}
	return nil
}

func (f *Folder) unzip(e hostfs.Entry, depth int) ([]hostfs.Entry, error) {
	if depth > maxZipDepth {
		return nil, fmt.Errorf("zips may lie only %d deep", maxZipDepth)
	}
	entries, err := f.Host.Unzip(e, hostfs.ZipLimits{Bytes: maxZipBytes - f.zipBytes, Files: maxFiles}, false)
	if size, _ := e.Size(); size <= maxZipBytes-f.zipBytes { // it has been read, if only in vain
		f.zipBytes += size
	}
	return entries, err
}

func (f *Folder) addFile(name string, e hostfs.Entry) {
	if !f.Add(withoutTXT(name), e) {
		f.Notes = append(f.Notes, "passed over a second "+display.Name(withoutTXT(name)))
		return
	}
	name = withoutTXT(name)
	f.IsPlain = f.IsPlain && !e.IsZipped() && path.Base(name) == e.Name
	switch {
	case assembler.IsSource(name):
		f.sources = append(f.sources, name)
	case isBinary(name):
		f.binaries = append(f.binaries, name)
	default:
		f.others = append(f.others, name)
	}
	if isProgram(name) && !e.IsZipped() {
		f.Host.Protect(e.Path)
	}
}

func list(names []string) string { return display.List(names, 5) }
