// Package include finds and reads the files that an assembly source names.
package include

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"com86/internal/display"
)

// MaxSize is the limit for a source together with all that it includes, in bytes.
const MaxSize = 16 << 20

// The limits for a name, and for how many are looked for.
const maxName, maxNames = 1024, 1000

// Reader reads each file once, and all within one limit.
type Reader struct {
	FS fs.FS
	// Main is the path of the source. Folders are searched after its own and that of the including file.
	Main    string
	Folders []string

	files    map[string][]byte
	paths    []string
	found    map[[2]string]finding // by the name and the folder of its includer
	size     int
	listings map[string]map[string]string // for each folder, its names by their capitals
}

type finding struct {
	path string
	err  error
}

// Paths lists the files that have been read.
func (r *Reader) Paths() []string { return r.paths }

// Read gives the content of the file at a path.
func (r *Reader) Read(name string) ([]byte, error) {
	if data, ok := r.files[name]; ok {
		return data, nil
	}
	file, err := r.FS.Open(name)
	if err != nil {
		return nil, cause(err)
	}
	data, err := io.ReadAll(io.LimitReader(file, int64(MaxSize-r.size)+1))
	if err := cmp.Or(err, file.Close()); err != nil {
		return nil, cause(err)
	}
	if r.size+len(data) > MaxSize {
		return nil, fmt.Errorf("a source with its includes may have at most %d MiB", MaxSize>>20)
	}
	if r.files == nil {
		r.files = map[string][]byte{}
	}
	r.files[name], r.paths, r.size = data, append(r.paths, name), r.size+len(data)
	return data, nil
}

// cause leaves out the path, which only the file system would know.
func cause(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}

// Find gives the path of what a file calls by a name, in any letter case and with either slash. Of a
// path from the root or from a drive, which is seldom the same on two computers, the last part is tried too.
func (r *Reader) Find(name, includer string) (string, error) {
	key := [2]string{name, path.Dir(includer)}
	f, ok := r.found[key]
	switch {
	case ok:
	case len(r.found) == maxNames:
		f.err = fmt.Errorf("a source may name at most %d files", maxNames)
	default:
		if r.found == nil {
			r.found = map[[2]string]finding{}
		}
		f.path, f.err = r.search(name, includer)
		r.found[key] = f
	}
	return f.path, f.err
}

func (r *Reader) search(name, includer string) (string, error) {
	if len(name) > maxName {
		return "", fmt.Errorf("the file's name has more than %d bytes", maxName)
	}
	slashed := strings.ReplaceAll(name, `\`, "/")
	var tries []string
	if strings.HasPrefix(slashed, "/") || strings.Contains(slashed, ":") {
		tries = append(tries, path.Clean(strings.TrimLeft(slashed, "/")))
		slashed = slashed[strings.LastIndexAny(slashed, "/:")+1:]
	}
	for _, folder := range slices.Concat([]string{path.Dir(r.Main), path.Dir(includer)}, r.Folders) {
		tries = append(tries, path.Join(folder, slashed))
	}
	var refusal error
	for _, try := range tries {
		found := r.spell(try)
		info, err := fs.Stat(r.FS, found)
		if err == nil && !info.IsDir() {
			return found, nil
		}
		if errors.Is(err, fs.ErrPermission) && refusal == nil {
			refusal = fmt.Errorf("cannot read %s: %w", display.Name(name), cause(err))
		}
	}
	return "", cmp.Or(refusal, fmt.Errorf("there is no file %s beside the source, or in a folder of --include", display.Name(name)))
}

// spell gives a path the letter case of what exists. An exact match wins.
func (r *Reader) spell(name string) string {
	if _, err := fs.Stat(r.FS, name); !errors.Is(err, fs.ErrNotExist) || !fs.ValidPath(name) || name == "." {
		return name
	}
	folder := r.spell(path.Dir(name))
	if r.listings == nil {
		r.listings = map[string]map[string]string{}
	}
	if r.listings[folder] == nil {
		entries, _ := fs.ReadDir(r.FS, folder) // then the file is not found
		r.listings[folder] = namesOf(entries)
	}
	return path.Join(folder, cmp.Or(r.listings[folder][strings.ToUpper(path.Base(name))], path.Base(name)))
}

// namesOf has each name by its capitals, and a long one also as DOS shortens it: PROGRA~1.ASM.
func namesOf(entries []fs.DirEntry) map[string]string {
	names, alike := map[string]string{}, map[string]int{}
	for _, entry := range entries {
		capitals := strings.ToUpper(entry.Name())
		names[capitals] = cmp.Or(names[capitals], entry.Name())
		extension := path.Ext(capitals)
		if stem := strings.TrimSuffix(capitals, extension); len(stem) > 8 || strings.Contains(stem, " ") {
			start := fmt.Sprintf("%.6s~", strings.ReplaceAll(stem, " ", ""))
			alike[start+extension]++
			short := fmt.Sprint(start, alike[start+extension], extension)
			names[short] = cmp.Or(names[short], entry.Name())
		}
	}
	return names
}
