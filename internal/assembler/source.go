package assembler

import (
	"fmt"
	"path/filepath"
	"strings"

	"com86/internal/hostfs"
)

// reader reads a source and its includes, within one limit for all.
type reader struct {
	host     *hostfs.Host
	main     string
	size     int
	includes []string
}

func (r *reader) bytes(path string) ([]byte, error) {
	data, err := r.host.ReadFile(path, maxSourceSize)
	if err != nil {
		return nil, err
	}
	if path != r.main {
		r.includes = append(r.includes, path)
	}
	r.size += len(data)
	if r.size > maxSourceSize {
		return nil, fmt.Errorf("%s: with its includes it is over the limit of %d bytes", r.main, maxSourceSize)
	}
	return data, nil
}

func (r *reader) text(path string) (string, error) {
	data, err := r.bytes(path)
	if err != nil {
		return "", err
	}
	return hostfs.Decode(data), nil
}

// locate looks for an included file, in any letter case: beside the main source,
// beside the file that includes it, and in the current folder.
func (r *reader) locate(name, includer string) (path string, found bool) {
	name = filepath.FromSlash(strings.ReplaceAll(name, `\`, "/"))
	folders := []string{filepath.Dir(r.main), filepath.Dir(includer), "."}
	if filepath.IsAbs(name) {
		folders = []string{""}
	}
	for _, folder := range folders {
		if path := r.host.Find(filepath.Join(folder, name)); hostfs.IsFile(path) {
			return path, true
		}
	}
	return "", false
}
