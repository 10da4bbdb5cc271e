package assembler

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"com86/internal/display"
	"com86/internal/hostfs"
	"com86/internal/include"
)

// masmSource is a source for MASM or TASM with its includes put in, so that the
// tools never meet a host's file name.
type masmSource struct {
	reader
	lines []masmLine
	size  int
	// authors has, for each line of the file that the assembler reads, the index in lines.
	authors []int
}

type masmLine struct {
	sourceLine
	words statement
}

var masmInclude = pattern(`(?i)^\s*include\s+["'<]?([^"'>;]*[^"'>;\s])`)

func readMASMSource(job Job) (*masmSource, error) {
	s := &masmSource{reader: newReader(job)}
	return s, s.read(filepath.Base(job.Path), []string{s.Main})
}

// read adds the last of the files that are open.
func (s *masmSource) read(name string, open []string) error {
	path := open[len(open)-1]
	text, err := s.text(path)
	if err != nil {
		return err
	}
	if s.size += len(text) + 1024; s.size > 2*include.MaxSize { // a file counts each time that it is put in
		return hostfs.Error(s.job.Path, fmt.Errorf("with its includes it is over the limit of %d MiB", include.MaxSize>>20))
	}
	var commentEnd string
	for i, text := range strings.Split(strings.TrimSuffix(text, "\n"), "\n") {
		line := masmLine{sourceLine{name, i + 1, text}, parseStatement(text)}
		if commentEnd != "" || line.words.word(0) == "comment" {
			commentEnd = followComment(strings.TrimSpace(text), commentEnd)
			continue
		}
		include := masmInclude().FindStringSubmatch(text)
		if include == nil {
			s.lines = append(s.lines, line)
			continue
		}
		included, err := s.Find(include[1], path)
		switch {
		case errors.Is(err, fs.ErrPermission) && strings.ContainsAny(include[1], `/\`):
			return hostfs.Error(s.job.Path, err)
		case err != nil: // the assembler looks in its own folder, and says if it is not there
			s.lines = append(s.lines, line)
		case !slices.Contains(open, included):
			if err := s.read(include[1], append(open, included)); err != nil {
				return err
			}
		}
	}
	return nil
}

// followComment reads a line of a COMMENT block, and returns the character that is yet to end it.
func followComment(line, end string) string {
	if end == "" {
		line = strings.TrimSpace(line[min(len("comment"), len(line)):])
		if line == "" {
			return ""
		}
		end = line[:1]
		line = line[1:]
	}
	if strings.Contains(line, end) {
		return ""
	}
	return end
}

// lineTag, with an index, is a comment that comes before each line. These listings
// have no line numbers of the source's, but they do show comments, and leave
// those with two semicolons out of a macro's expansion.
const lineTag = ";;LINE "

// tagged is the file for the assembler.
func (s *masmSource) tagged() []byte {
	var file bytes.Buffer
	continued := false
	for i, line := range s.lines {
		text := strings.TrimSpace(line.text)
		if text == "" {
			continue
		}
		// Not even a comment may stand between MACRO and LOCAL.
		if !continued && line.words.word(0) != "local" {
			text = lineTag + strconv.Itoa(i) + "\n" + text
		}
		for part := range strings.SplitSeq(text, "\n") {
			file.WriteString(part + "\r\n")
			s.authors = append(s.authors, i)
		}
		continued = line.words.word(max(0, len(line.words)-1)) == `\`
	}
	return file.Bytes()
}

func (s *masmSource) originals() []sourceLine {
	lines := make([]sourceLine, len(s.lines))
	for i, line := range s.lines {
		lines[i] = line.sourceLine
	}
	return lines
}

var taggedName = pattern(`(?i)COM86SRC\.ASM(?:\((\d+)\))?`)

// inOwnNames puts the author's files and line numbers into what a tool says.
func (s *masmSource) inOwnNames(said string) string {
	return taggedName().ReplaceAllStringFunc(said, func(place string) string {
		number, err := strconv.Atoi(taggedName().FindStringSubmatch(place)[1])
		if err != nil || number < 1 || len(s.authors) == 0 {
			return display.Line(filepath.Base(s.job.Path))
		}
		line := s.lines[s.authors[min(number, len(s.authors))-1]]
		return fmt.Sprintf("%s(%d)", display.Line(line.file), line.number)
	})
}
