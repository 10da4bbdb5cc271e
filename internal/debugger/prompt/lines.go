package prompt

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"com86/internal/hostfs"

	"golang.org/x/term"
)

// longestLine is the limit for a command, in bytes.
const longestLine = 1 << 20

// Lines is where commands come from. After the last, the error is [io.EOF].
type Lines interface {
	Next(ctx context.Context) (string, error)
}

// await gives up on a read when the context ends, since the read itself cannot be ended.
func await(ctx context.Context, read func() (string, error)) (string, error) {
	type result struct {
		line string
		err  error
	}
	done := make(chan result, 1)
	go func() {
		line, err := read()
		done <- result{line, err}
	}()
	select {
	case r := <-done:
		return r.line, r.err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

type pipe struct {
	in      io.Reader
	scanner *bufio.Scanner // nil until the first read
}

// FromPipe reads commands from a pipe or a file, with no prompt.
func FromPipe(in io.Reader) Lines { return &pipe{in: in} }

func (p *pipe) Next(ctx context.Context) (string, error) {
	return await(ctx, func() (string, error) {
		if p.scanner == nil {
			p.scanner = bufio.NewScanner(hostfs.DecodeStream(p.in))
			p.scanner.Buffer(nil, longestLine)
		}
		if p.scanner.Scan() {
			return strings.TrimRight(p.scanner.Text(), "\x1A"), nil
		}
		err := p.scanner.Err()
		switch {
		case errors.Is(err, bufio.ErrTooLong):
			return "", fmt.Errorf("a command is longer than the limit of %d bytes", longestLine)
		case err != nil:
			return "", err
		}
		return "", io.EOF
	})
}

type editor struct {
	in   *os.File
	out  io.Writer
	term *term.Terminal
	last string
}

// FromTerminal reads commands at a prompt, with history and editing. An empty line repeats a step.
func FromTerminal(in *os.File, out io.Writer) Lines {
	both := struct {
		io.Reader
		io.Writer
	}{keyboard{in}, out}
	return &editor{in: in, out: out, term: term.NewTerminal(both, "(com86) ")}
}

// Next has the terminal raw only meanwhile, so that Ctrl-C is a signal while a command runs.
func (t *editor) Next(ctx context.Context) (line string, err error) {
	fd := int(t.in.Fd())
	cooked, err := term.MakeRaw(fd)
	if err != nil {
		return "", err
	}
	if width, height, err := term.GetSize(fd); err == nil && width > 0 {
		_ = t.term.SetSize(width, height) // it fails only if it cannot write, as ReadLine then will
	}
	line, err = await(ctx, t.term.ReadLine)
	if restoreErr := term.Restore(fd, cooked); restoreErr != nil {
		return "", restoreErr
	}
	if err != nil {
		_, _ = io.WriteString(t.out, "\n") // for the shell's prompt
		return "", err
	}
	if strings.TrimSpace(line) == "" && isStep(t.last) {
		return t.last, nil
	}
	t.last = line
	return line, nil
}

func isStep(line string) bool {
	word, _, _ := strings.Cut(strings.TrimSpace(line), " ")
	c, _ := findCommand(word)
	return word != "" && (c.name == "step" || c.name == "next" || c.name == "back")
}

// keyboard makes Ctrl-C erase the line, where the editor would end the input.
type keyboard struct{ io.Reader }

func (k keyboard) Read(into []byte) (int, error) {
	const controlC, endOfLine, eraseToStart = "\x03", "\x05", "\x15"
	n, err := k.Reader.Read(into[:max(1, len(into)/2)])
	return copy(into, bytes.ReplaceAll(into[:n], []byte(controlC), []byte(endOfLine+eraseToStart))), err
}
