package assembler

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"com86/internal/exe"
	"com86/internal/hostfs"
	"com86/scenario"
)

// DOS runs a tool of drive C to its end, and returns its exit code and the files that it wrote.
type DOS func(ctx context.Context, tool scenario.File, tail string, drive []scenario.File, output io.Writer) (code int, written []scenario.File, err error)

// What the tools read and write.
const (
	dosSource  = "COM86SRC.ASM"
	dosObject  = "COM86SRC.OBJ"
	dosListing = "COM86SRC.LST"
	dosImage   = "COM86SRC.EXE"
	dosMap     = "COM86SRC.MAP"
)

// vendor is an assembler with its linker.
type vendor struct {
	assembler, assemblerTail string
	linker, linkerTail       string
}

// The options list the lines of macros and those that directives stand for.
var vendors = []vendor{
	{"MASM.EXE", "/LA /N COM86SRC,,COM86SRC;", "LINK.EXE", "COM86SRC,,COM86SRC;"},
	{"TASM.EXE", "/la /n COM86SRC", "TLINK.EXE", "COM86SRC"},
}

// Toolchain is an assembler and a linker for DOS.
type Toolchain struct {
	vendor
	files []scenario.File
	dos   DOS
}

// NewToolchain finds MASM and LINK, or else TASM and TLINK, in a folder.
func NewToolchain(host *hostfs.Host, dir string, dos DOS) (*Toolchain, error) {
	files, _, err := host.ReadDrive(dir) // a file that DOS cannot name is none that its tools need
	if err != nil {
		return nil, fmt.Errorf("--assembler: %w", err)
	}
	for _, v := range vendors {
		if findFile(files, v.assembler).Path != "" && findFile(files, v.linker).Path != "" {
			return &Toolchain{v, files, dos}, nil
		}
	}
	return nil, fmt.Errorf("--assembler: %s has neither MASM.EXE and LINK.EXE nor TASM.EXE and TLINK.EXE. "+
		"MASM and LINK are free, in v4.0/src/TOOLS of github.com/microsoft/MS-DOS", dir)
}

// findFile gives the zero value if there is none.
func findFile(files []scenario.File, path string) scenario.File {
	if i := slices.IndexFunc(files, func(f scenario.File) bool { return f.Path == path && !f.Folder }); i >= 0 {
		return files[i]
	}
	return scenario.File{}
}

// Build assembles and links a source. One that starts at 100h becomes a .COM.
func (t *Toolchain) Build(ctx context.Context, job Job) (*Built, error) {
	path := job.Path
	source, err := readMASMSource(job)
	if err != nil {
		return nil, err
	}
	tail := t.assemblerTail
	for _, setting := range job.Defines {
		tail = "/D" + setting + " " + tail
	}
	assembled, warnings, err := t.run(ctx, source, t.assembler, tail, scenario.File{Path: dosSource, Data: source.tagged()}, dosObject)
	if err != nil {
		return nil, err
	}
	linked, linkerWarnings, err := t.run(ctx, source, t.linker, t.linkerTail, findFile(assembled, dosObject), dosImage)
	if err != nil {
		return nil, err
	}
	image := findFile(linked, dosImage)
	if len(image.Data) == 0 {
		return nil, &Error{path, noCode, warnings}
	}
	built := &Built{Image: image.Data, Warnings: warnings}
	if com, ok := asCOM(image.Data); ok {
		built.Image = com // and the linker's warning that there is no stack is beside the point
	} else {
		built.Warnings = strings.TrimSpace(warnings + "\n" + linkerWarnings)
	}
	listing, segments := findFile(assembled, dosListing), findFile(linked, dosMap)
	if listing.Path == "" || segments.Path == "" {
		built.MapError = fmt.Errorf("%s: the tools wrote no listing or no map", path)
		return built, nil
	}
	built.Symbols = parseMASM(source.originals(), string(listing.Data), string(segments.Data)).toMap(built.Image)
	return built, nil
}

// run runs a tool, which has failed unless it writes the wanted file.
func (t *Toolchain) run(ctx context.Context, source *masmSource, name, tail string, input scenario.File, wanted string) (written []scenario.File, warnings string, err error) {
	drive := slices.DeleteFunc(slices.Clone(t.files), func(f scenario.File) bool { return strings.HasPrefix(f.Path, "COM86SRC.") })
	var output messages
	code, written, err := t.dos(ctx, findFile(t.files, name), tail, append(drive, input), &output)
	if ctx.Err() != nil {
		return nil, "", ctx.Err()
	}
	said := source.inOwnNames(output.String())
	if err != nil {
		return nil, "", &Error{source.job.Path, fmt.Sprintf("%s did not finish: %v", name, err), said}
	}
	if code != 0 || findFile(written, wanted).Path == "" {
		return nil, "", &Error{source.job.Path, name + " cannot build it", said}
	}
	return written, strings.Join(toolWarning().FindAllString(said, -1), "\n"), nil
}

var toolWarning = pattern(`(?im)^.*(warning [AL]\d|\*warning\*|warning:).*$`)

// asCOM does what EXE2BIN does: a program that starts at 100h, with no stack and
// nothing to relocate, was meant as a .COM.
func asCOM(image []byte) (com []byte, ok bool) {
	h, ok := exe.Read(image)
	start := h.ModuleStart() + comOrigin
	if !ok || h.Relocations != 0 || h.SS != 0 || h.SP != 0 || h.CS != 0 || h.IP != comOrigin || start >= len(image) {
		return nil, false
	}
	return image[start:], true
}
