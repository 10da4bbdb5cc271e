package hostfs

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Entry is a name in a folder.
type Entry struct {
	Name, Path string
	// IsFolder is also set for a link to one. IsBroken is for a link that leads nowhere.
	IsFolder, IsLink, IsBroken bool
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
func (h *Host) FindScripts(paths ...string) (scripts []string, err error) {
	for _, path := range paths {
		found := []string{h.Find(path)}
		if IsFolder(found[0]) {
			found, err = scriptsIn(found[0], map[string]bool{})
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
