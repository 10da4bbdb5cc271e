package hostfs

import (
	"bytes"
	"cmp"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

// maxTreeFile is the limit for reading one file of a [Tree], in bytes.
const maxTreeFile = 16 << 20

// Tree is some files, from folders or zips, under names that the caller chooses. It is an [fs.FS] that ignores letter case.
type Tree struct {
	Host *Host
	// Root is the folder of the host at which a [View] shows it. That need not exist. If it IsShared, it also has others' files.
	Root     string
	IsShared bool

	once    sync.Once
	mount   string
	entries map[string]Entry
	// spellings has each name and alias by its capitals, and folders what each one holds.
	spellings map[string]string
	folders   map[string][]fs.DirEntry
}

// Add gives a file a name with slashes, unless that is taken.
func (t *Tree) Add(name string, e Entry) (added bool) {
	if t.entries == nil {
		t.entries, t.spellings, t.folders = map[string]Entry{".": {IsFolder: true}}, map[string]string{}, map[string][]fs.DirEntry{}
	}
	if _, taken := t.entries[name]; taken {
		return false
	}
	t.entries[name] = e
	t.Alias(name, name)
	folder := path.Dir(name)
	t.folders[folder] = append(t.folders[folder], fs.FileInfoToDirEntry(treeInfo{path.Base(name), e}))
	t.Add(folder, Entry{IsFolder: true})
	return true
}

// Alias lets a file be opened by another name too, unless that is taken. No folder lists it.
func (t *Tree) Alias(alias, name string) {
	t.spellings[strings.ToUpper(alias)] = cmp.Or(t.spellings[strings.ToUpper(alias)], name)
}

// Entry finds a file or a folder.
func (t *Tree) Entry(name string) (e Entry, found bool) {
	e, found = t.entries[t.spelling(name)]
	return e, found
}

func (t *Tree) spelling(name string) string {
	if _, exact := t.entries[name]; exact {
		return name
	}
	return t.spellings[strings.ToUpper(name)]
}

// FSPath is what a [View] calls one of its files.
func (t *Tree) FSPath(name string) string {
	t.once.Do(func() { t.mount = fsName(RealPath(t.Root)) })
	return path.Join(t.mount, name)
}

// NameOf undoes [Tree.FSPath], and gives the file's own spelling. It is empty for a file that lies elsewhere.
func (t *Tree) NameOf(fsPath string) string {
	name, _ := t.below(fsPath)
	return t.spelling(name)
}

// below is false for a nil tree.
func (t *Tree) below(fsPath string) (name string, isBelow bool) {
	if t == nil {
		return "", false
	}
	name, err := filepath.Rel(HostPath(t.FSPath(".")), HostPath(fsPath))
	return filepath.ToSlash(name), err == nil && filepath.IsLocal(name)
}

// Stat is as for [fs.StatFS].
func (t *Tree) Stat(name string) (fs.FileInfo, error) {
	e, found := t.Entry(name)
	switch {
	case !found:
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	case e.Refusal != nil:
		return nil, &fs.PathError{Op: "open", Path: name, Err: e.Refusal}
	}
	return treeInfo{path.Base(name), e}, nil
}

// ReadDir is as for [fs.ReadDirFS], but in the order in which the files were added.
func (t *Tree) ReadDir(name string) ([]fs.DirEntry, error) {
	_, err := t.Stat(name)
	return t.folders[t.spelling(name)], err
}

// Open reads a whole file.
func (t *Tree) Open(name string) (fs.File, error) {
	info, err := t.Stat(name)
	if err != nil {
		return nil, err
	}
	data, err := t.Host.ReadEntry(info.(treeInfo).entry, maxTreeFile)
	return treeFile{bytes.NewReader(data), info}, err
}

type treeFile struct {
	*bytes.Reader
	info fs.FileInfo
}

func (f treeFile) Stat() (fs.FileInfo, error) { return f.info, nil }
func (treeFile) Close() error                 { return nil }

type treeInfo struct {
	name  string
	entry Entry
}

func (i treeInfo) Name() string     { return i.name }
func (i treeInfo) IsDir() bool      { return i.entry.IsFolder }
func (treeInfo) ModTime() time.Time { return time.Time{} }
func (treeInfo) Sys() any           { return nil }

func (i treeInfo) Size() int64 {
	size, _ := i.entry.Size() // reading it will say what is wrong
	return size
}

func (i treeInfo) Mode() fs.FileMode {
	if i.IsDir() {
		return fs.ModeDir
	}
	return 0
}
