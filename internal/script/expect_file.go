package script

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"strings"

	"com86/internal/display"
	"com86/scenario"
)

func parseFile(s *Script, a *arguments) action {
	dosPath := strings.ReplaceAll(a.next("the name of the program's file").text, "/", `\`)
	if !isFilePath(dosPath) {
		a.fail(fmt.Errorf("no file on drive C can be called %s: a name has up to eight characters, "+
			"a dot and up to three, and no wildcards", display.Name(dosPath)))
	}
	if a.keyword("missing") {
		return func(p *player) error { return p.expectNoFile(dosPath) }
	}
	file := s.file(a, "", GoldenBytes, scenario.MaxDriveSize)
	if a.keyword("text") {
		file.Role = GoldenText
	}
	return func(p *player) error {
		found, err := p.finishedFile(dosPath)
		if errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("there is no file %s on drive C", display.Name(dosPath))
		}
		if err != nil {
			return err
		}
		if file.Role == GoldenText {
			return p.expectGolden(goldenLines("file", file, a.page.From437(fileText(found))))
		}
		against := func(name string, want []byte) check {
			return func(*scenario.Observation) error { return sameBytes(display.Name(dosPath), name, want, found) }
		}
		return p.expectGolden(golden{file, 0, against, func(*scenario.Observation) []byte { return found }})
	}
}

// shortName is wider than [scenario.IsShortName], since a program may use spaces and letters beyond ASCII.
var shortName = regexp.MustCompile(`^(\.\.?|` + nameCharacter + `{1,8}(\.` + nameCharacter + `{1,3})?)$`)

const nameCharacter = `[^\x00-\x1F."*+,:;<=>?\[\]|]`

// isFilePath reports whether drive C could have a file there. Any other would always be missing.
func isFilePath(dosPath string) bool {
	fromRoot := strings.TrimPrefix(strings.TrimPrefix(strings.ToUpper(dosPath), "C:"), `\`)
	for name := range strings.SplitSeq(fromRoot, `\`) {
		if !shortName.MatchString(name) {
			return false
		}
	}
	return true
}

func (p *player) expectNoFile(dosPath string) error {
	data, err := p.finishedFile(dosPath)
	switch {
	case errors.Is(err, scenario.ErrFolder):
		return unless(false, display.Name(dosPath)+" is on drive C, as a folder")
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	}
	return unless(false, fmt.Sprintf("%s is on drive C, with %d bytes", display.Name(dosPath), len(data)))
}

// finishedFile reads a file of drive C once the program has come to rest.
func (p *player) finishedFile(dosPath string) ([]byte, error) {
	if err := p.finish(); err != nil {
		return nil, err
	}
	return p.machine.ReadFile(dosPath)
}

// fileText reads a DOS text file. Unlike output, it hides no control character.
func fileText(data []byte) string {
	var text strings.Builder
	for _, char := range bytes.ReplaceAll(bytes.TrimRight(data, "\x1A"), []byte("\r\n"), []byte("\n")) {
		switch char {
		case '\n', '\t':
			text.WriteByte(char)
		case 0:
			text.WriteRune('␀')
		default:
			text.WriteRune(scenario.Glyph(char))
		}
	}
	return text.String()
}

func sameBytes(dosPath, name string, want, found []byte) error {
	if bytes.Equal(want, found) {
		return nil
	}
	problem := fmt.Sprintf("%s (%d bytes) differs from %s (%d bytes)\n", dosPath, len(found), name, len(want))
	if trimmed(strings.ReplaceAll(string(want), "\r\n", "\n")) == trimmed(fileText(found)) {
		problem += "only line ends, trailing spaces or the encoding differ; to allow that, add `text` to the line\n"
	} else if wantText := fileText(want); isText(want) && isText(found) && wantText != fileText(found) {
		return unless(false, problem+diff(textLines(wantText), textLines(fileText(found)), 0))
	}
	from, wanted, got := values{bytes: want}.compare(found)
	return unless(false, problem+fmt.Sprintf("from byte %d\nwanted %s\nfound  %s", from, wanted, got))
}

// isText reports whether data has no control characters but those of DOS's text files.
func isText(data []byte) bool {
	return !bytes.ContainsFunc(data, func(r rune) bool { return r < ' ' && !strings.ContainsRune("\t\n\r\f\x1A", r) })
}
