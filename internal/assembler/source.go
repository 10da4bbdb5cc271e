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
	return hostfs.Decode(data), err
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

// IncludedNames lists the sources that a source's include lines name, as they are
// written, for NASM and MASM alike. It is empty if the file cannot be read.
func IncludedNames(path string) (names []string) {
	text, _ := (&reader{host: new(hostfs.Host), main: path}).text(path)
	for line := range strings.Lines(text) {
		directive := strings.TrimPrefix(strings.TrimSpace(line), "%")
		if match := masmInclude().FindStringSubmatch(directive); match != nil {
			names = append(names, match[1])
		}
	}
	return names
}
