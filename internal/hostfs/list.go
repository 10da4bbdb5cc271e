package hostfs

import (
	"cmp"
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"
)

// Entry is a name in a folder.
type Entry struct {
	Name, Path string
	// IsFolder is also set for a link to one. IsBroken is for a link that leads nowhere.
	IsFolder, IsLink, IsBroken bool
	// Refusal, if set, is the error for reading it.
	Refusal error

	// In a zip, a file has the first, and a folder the second.
	zipped  *zipped
	content []zipped
}

// EntryAt describes a path that the user has named, so a link counts as what it leads to.
func EntryAt(path string) (e Entry, found bool) {
	e = Entry{Name: filepath.Base(path), Path: path, IsFolder: IsFolder(path)}
	return e, e.IsFolder || IsFile(path)
}

// IsZipped is for a file or a folder in a zip. Its Path goes through that, and is only for a person.
func (e Entry) IsZipped() bool { return e.zipped != nil || e.content != nil }

// Size is that of a file, in bytes.
func (e Entry) Size() (int64, error) {
	if e.zipped != nil {
		return int64(min(e.zipped.UncompressedSize64, math.MaxInt64)), nil
	}
	info, err := os.Stat(e.Path)
	if err != nil || !info.Mode().IsRegular() {
		return 0, cmp.Or(cause(err), errIrregular)
	}
	return info.Size(), nil
}

// Below lists a folder, of the host or in a zip. An error leaves its name to the caller.
func (h *Host) Below(folder Entry) ([]Entry, error) {
	if folder.IsZipped() {
		return entriesOf(folder.Path, folder.content), nil
	}
	entries, err := List(folder.Path)
	return entries, h.watch(folder.Path, errors.Unwrap(err))
}

// ReadEntry is [Host.ReadFile], also for a file in a zip. An error leaves its name to the caller.
func (h *Host) ReadEntry(e Entry, limit int) ([]byte, error) {
	switch {
	case e.Refusal != nil:
		return nil, e.Refusal
	case e.zipped != nil:
		return h.readZipped(e, limit)
	}
	data, err := h.ReadFile(e.Path, limit)
	return data, errors.Unwrap(err)
}

// IsHidden recognises the files of editors' locks, version control and macOS's attributes.
func (e Entry) IsHidden() bool { return strings.HasPrefix(e.Name, ".") }

// List reads a folder, in the order of the names.
func List(folder string) (entries []Entry, err error) {
	found, err := os.ReadDir(folder)
	for _, each := range found {
		e := Entry{Name: each.Name(), Path: filepath.Join(folder, each.Name()), IsFolder: each.IsDir(), IsLink: each.Type() == fs.ModeSymlink}
		if e.IsLink {
			e.IsFolder = IsFolder(e.Path)
			e.IsBroken = !e.IsFolder && !IsFile(e.Path)
		}
		entries = append(entries, e)
	}
	return entries, Error(folder, err)
}

// FindScripts expands folders into the .scn files below them, in the order of
// their names. It follows links, and visits each folder once. A path that is no
// folder stays in the list, so that loading it will say what is wrong.
func (h *Host) FindScripts(paths ...string) ([]string, error) {
	return h.FindScriptsOutside(nil, paths...)
}

// FindScriptsOutside is [Host.FindScripts] that does not go into some folders, unless a path names one.
func (h *Host) FindScriptsOutside(folders []string, paths ...string) (scripts []string, err error) {
	for _, path := range paths {
		found := []string{h.Find(path)}
		if IsFolder(found[0]) {
			visited := map[string]bool{}
			for _, folder := range folders {
				visited[RealPath(folder)] = !IsWithin(found[0], folder)
			}
			found, err = scriptsIn(found[0], visited)
		}
		if len(found) == 0 {
			return nil, cmp.Or(err, Error(path, errors.New("the folder has no .scn files")))
		}
		scripts = append(scripts, found...)
	}
	return scripts, nil
}

func scriptsIn(folder string, visited map[string]bool) (scripts []string, err error) {
	key := RealPath(folder)
	if visited[key] {
		return nil, nil
	}
	visited[key] = true
	entries, err := List(folder)
	for _, e := range entries {
		var below []string
		switch {
		case e.IsFolder:
			below, err = scriptsIn(e.Path, visited)
		case e.IsHidden():
		case e.IsBroken && filepath.Ext(e.Name) == "":
			err = Error(e.Path, errors.New("this link is broken, and may stand for a folder of scripts"))
		case HasExtension(e.Name, ".scn"):
			below = []string{e.Path}
		}
		if err != nil {
			return nil, err
		}
		scripts = append(scripts, below...)
	}
	return scripts, err
}
