package hostfs

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// View is the part of the host that a source can read, as an [fs.FS]. Its names come from [FSPath].
type View struct {
	Host *Host
	// Own is a student's files, or else nil.
	Own *Tree
	// Shared are folders that can be read at any depth, but not through a link that leads out.
	Shared []string
	// IsSecret, if set, keeps a path from being read by way of a shared folder.
	IsSecret func(path string) bool
	// AnySource also allows a .ASM, .INC or .MAC wherever it lies, and a link to one.
	AnySource bool
}

// FSPath is what a [View] calls a file.
func FSPath(path string) string {
	if !IsFolder(path) { // the file's own name stays, even if it is a link
		return fsName(filepath.Join(RealPath(filepath.Dir(path)), filepath.Base(path)))
	}
	return fsName(RealPath(path))
}

func fsName(absolute string) string {
	if name := strings.TrimPrefix(filepath.ToSlash(absolute), "/"); name != "" {
		return name
	}
	return "."
}

// HostPath undoes [FSPath].
func HostPath(name string) string {
	if path := filepath.FromSlash(name); filepath.IsAbs(path) {
		return path
	}
	return filepath.FromSlash("/" + name)
}

// outOfReach is the same for a file that exists and one that does not.
type outOfReach string

func (e outOfReach) Error() string   { return string(e) }
func (outOfReach) Is(err error) bool { return err == fs.ErrPermission }

// ErrNotSubmitted is the error for a file that a student's source may not read.
var ErrNotSubmitted error = outOfReach("it is not part of this submission, nor a library in a folder of --include")

// ReadDir is as for [fs.ReadDirFS].
func (v *View) ReadDir(name string) (entries []fs.DirEntry, err error) {
	err = v.reach(name, func(folder fs.FS, below string) (err error) {
		entries, err = fs.ReadDir(folder, below)
		return err
	})
	return entries, err
}

// Stat is as for [fs.StatFS].
func (v *View) Stat(name string) (info fs.FileInfo, err error) {
	err = v.reach(name, func(folder fs.FS, below string) (err error) {
		info, err = fs.Stat(folder, below)
		return err
	})
	return info, err
}

// Open opens a regular file, which then counts as an input, or a folder.
func (v *View) Open(name string) (file fs.File, err error) {
	err = v.reach(name, func(folder fs.FS, below string) error {
		info, err := fs.Stat(folder, below)
		switch {
		case err != nil:
			return err
		case info.Mode().IsRegular():
			v.Host.note(info, asInput)
		case !info.IsDir(): // opening a pipe could block for ever
			return errors.New("it is not a regular file")
		}
		file, err = folder.Open(below)
		return err
	})
	return file, err
}

// reach calls use with a folder in which a name may be looked up.
func (v *View) reach(name string, use func(folder fs.FS, below string) error) error {
	if !fs.ValidPath(name) {
		return &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	path := HostPath(name)
	own, isOwn := v.Own.below(name)
	if isOwn {
		if _, found := v.Own.Entry(own); found || !v.Own.IsShared {
			return use(v.Own, own)
		}
	}
	if v.AnySource && (HasExtension(RealPath(path), ".asm", ".inc", ".mac") || IsFolder(path)) {
		return use(os.DirFS(filepath.Dir(path)), fsName(filepath.Base(path)))
	}
	for _, folder := range v.Shared {
		below, err := filepath.Rel(RealPath(folder), path)
		if err != nil || !filepath.IsLocal(below) || v.IsSecret != nil && v.IsSecret(path) {
			continue
		}
		if reached, err := within(folder, filepath.ToSlash(below), use); reached {
			return v.Host.watch(path, err)
		}
	}
	reason := ErrNotSubmitted
	if v.AnySource {
		reason = outOfReach("it lies outside the source's folder and the current one; name its folder with --include")
	}
	return &fs.PathError{Op: "open", Path: name, Err: reason}
}

// within has not reached a name that a link leads out of the folder.
func within(folder, below string, use func(fs.FS, string) error) (reached bool, err error) {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return false, err
	}
	defer func() { _ = root.Close() }() // it was only read
	if _, err := root.Stat(below); err != nil {
		return errors.Is(err, fs.ErrNotExist), err
	}
	return true, use(root.FS(), below)
}
