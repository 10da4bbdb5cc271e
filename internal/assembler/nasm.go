package assembler

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"com86/internal/display"
	"com86/internal/hostfs"
	"com86/internal/include"
)

// nasmTimeout is how long NASM may take over one source.
const nasmTimeout = 20 * time.Second

// ErrNoNASM is the error for a source when NASM is not installed.
var ErrNoNASM = errors.New("NASM was not found on PATH. Install it (sudo apt install nasm, brew install nasm, " +
	"or from nasm.us), or leave out --assembler")

// What NASM writes, beside the copy of the source.
const (
	nasmImage   = "com86.out"
	nasmListing = "com86.lst"
	nasmMap     = "com86.map"
)

// NASM builds a flat binary with the NASM on PATH, in a temporary folder and with no environment.
// NASM can read any of the host's files, so this is not for a stranger's source.
func NASM(ctx context.Context, source Job) (built *Built, err error) {
	path := source.Path
	tool, err := exec.LookPath("nasm")
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, ErrNoNASM)
	}
	home, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	root, err := os.MkdirTemp("", "com86-nasm-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(root)) }()

	// The copy lies as deep as the original, so that an include can begin with "..".
	job := &nasmJob{reader: newReader(source), tool: tool, home: home, root: root, copied: map[string]bool{}}
	job.work = filepath.Join(root, strings.TrimPrefix(home, filepath.VolumeName(home)))
	if err := job.copySource(job.Main, filepath.Base(path)); err != nil {
		return nil, err
	}
	warnings, err := job.run(ctx)
	if err != nil {
		return nil, err
	}
	return job.collect(warnings)
}

type nasmJob struct {
	reader
	tool       string
	home       string // the source's folder
	root, work string // the temporary folder, and home's likeness in it
	copied     map[string]bool
}

var nasmInclude = pattern(`(?im)^(?:[ \t]*(%include)|[^;\n]*\bincbin)[ \t]*["']([^"'\n]+)["']`)

// copySource gives NASM a clean copy of a source, and of the files that it names,
// each under the name by which NASM will ask for it.
func (j *nasmJob) copySource(path, name string) error {
	text, err := j.text(path)
	if err != nil {
		return err
	}
	if err := j.write(name, []byte(text)); err != nil {
		return err
	}
	for _, match := range nasmInclude().FindAllStringSubmatch(text, -1) {
		if err := j.copyInclude(match[2], path, match[1] != ""); err != nil {
			return err
		}
	}
	return nil
}

func (j *nasmJob) copyInclude(name, includer string, isText bool) error {
	if j.copied[filepath.Clean(name)] {
		return nil
	}
	path, err := j.Find(name, includer)
	if err != nil {
		return nil //nolint:nilerr // NASM looks for itself, unless the line is in a false %if
	}
	if isText {
		return j.copySource(path, name)
	}
	data, err := j.Read(path)
	if err != nil {
		return hostfs.Error(j.job.Path, err)
	}
	return j.write(name, data)
}

func (j *nasmJob) write(name string, data []byte) error {
	j.copied[filepath.Clean(name)] = true
	path := filepath.Join(j.work, name)
	if filepath.IsAbs(name) || !j.isCopy(path) {
		return nil // NASM reads the original
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}

func (j *nasmJob) isCopy(path string) bool {
	return strings.HasPrefix(path, j.root+string(filepath.Separator))
}

// nasm runs the tool on the copy of the source.
func (j *nasmJob) nasm(ctx context.Context, said io.Writer, options ...string) error {
	name := filepath.Base(j.job.Path)
	if strings.HasPrefix(name, "-") || strings.HasPrefix(name, "@") {
		name = "./" + name // or NASM would take it for options
	}
	// -I finds an include whose name a macro makes.
	options = append(options, "-fbin", "-I", j.home+string(filepath.Separator))
	for _, folder := range j.Folders {
		options = append(options, "-I", hostfs.HostPath(folder)+string(filepath.Separator))
	}
	for _, setting := range j.job.Defines {
		options = append(options, "-D"+setting)
	}
	cmd := exec.CommandContext(ctx, j.tool, append(options, name)...)
	cmd.Env = []string{}
	cmd.Dir = j.work
	cmd.Stdout, cmd.Stderr = said, said
	cmd.WaitDelay = time.Second
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("cannot start NASM: %w", err)
	}
	confine(cmd.Process.Pid)
	return cmd.Wait()
}

func (j *nasmJob) run(ctx context.Context) (warnings string, err error) {
	limited, cancel := context.WithTimeout(ctx, nasmTimeout)
	defer cancel()
	var said messages
	// -Lef lists every line after the preprocessor too, even of macros that hide theirs.
	err = j.nasm(limited, &said, "-o", nasmImage, "-l", nasmListing, "-Lef", "--before", "[map all "+nasmMap+"]")
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case err == nil:
		return withoutOurWarning(said.String()), nil
	case limited.Err() != nil:
		return "", &Error{Path: j.job.Path, Reason: fmt.Sprintf("NASM did not finish within %v", nasmTimeout)}
	}
	return "", &Error{Path: j.job.Path, Reason: "NASM cannot assemble it", Messages: cmp.Or(withoutOurWarning(said.String()), err.Error())}
}

var secondMap = pattern(`(?m)^.*map file already specified.*\n?`)

// withoutOurWarning drops what NASM says of a source that asks for a map as well.
func withoutOurWarning(said string) string {
	return strings.TrimSpace(secondMap().ReplaceAllString(said, ""))
}

func (j *nasmJob) collect(warnings string) (*Built, error) {
	read := func(name string, limit int) ([]byte, error) {
		data, err := new(hostfs.Host).ReadFile(filepath.Join(j.work, name), limit)
		if err != nil {
			return nil, errors.Unwrap(err) // without the temporary path
		}
		return data, nil
	}
	image, err := read(nasmImage, maxImageSize)
	if err != nil {
		return nil, fmt.Errorf("%s: the program %w", j.job.Path, err)
	}
	if len(image) == 0 {
		return nil, &Error{Path: j.job.Path, Reason: noCode, Messages: warnings}
	}
	built := &Built{Image: image, Warnings: warnings}
	listing, listingErr := read(nasmListing, 4*include.MaxSize)
	mapText, mapErr := read(nasmMap, include.MaxSize)
	if err := cmp.Or(listingErr, mapErr); err != nil {
		built.MapError = fmt.Errorf("%s: NASM's listing %w", j.job.Path, err)
		return built, nil
	}
	parsed := parseNASM(filepath.Base(j.job.Path), string(listing), string(mapText), image)
	built.Symbols = parsed.toMap(image)
	if parsed.lacksOrigin() {
		built.Warnings = strings.TrimSpace(fmt.Sprintf("%s\n%s: warning: DOS loads a .COM at 100h, but the source's origin is %Xh, "+
			"so the address of each variable is wrong: begin with `org 100h`", warnings, display.Line(filepath.Base(j.job.Path)), parsed.origin))
	}
	return built, nil
}
