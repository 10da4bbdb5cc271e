package filter

import (
	"bufio"
	"context"
	"errors"
	"io"
	"time"

	"com86/internal/hostfs"
	"com86/scenario"
)

// input is standard input in the code page, for the keyboard and for handle 0.
// It is not read until the program wants it.
type input struct {
	ctx        context.Context
	stream     io.Reader
	source     *bufio.Reader // of the stream, from the first read on
	raw        bool
	beforeWait func() error

	buffer   []byte
	pending  chan chunk // of the read under way
	err      error
	page     scenario.CodePage
	afterCR  bool
	replaced int
}

type chunk struct {
	data     []byte
	replaced int
	err      error
}

// fill waits for input until the timeout fires, and reports whether there is some.
func (in *input) fill(timeout <-chan time.Time) bool {
	for len(in.buffer) == 0 && in.err == nil {
		if in.pending == nil {
			in.err = in.beforeWait()
			if in.err != nil {
				break
			}
			in.pending = make(chan chunk, 1)
			go func(result chan<- chunk) { result <- in.readChunk() }(in.pending)
		}
		select {
		case c := <-in.pending:
			in.buffer, in.err, in.pending = c.data, c.err, nil
			in.replaced += c.replaced
		case <-in.ctx.Done():
			in.err = in.ctx.Err()
		case <-timeout:
			return false
		}
	}
	return len(in.buffer) > 0
}

// readChunk converts what the source has ready. Every kind of line end becomes CR LF.
func (in *input) readChunk() (c chunk) {
	if in.raw {
		data := make([]byte, 4096)
		n, err := in.stream.Read(data)
		return chunk{data: data[:n], err: err}
	}
	if in.source == nil {
		in.source = hostfs.DecodeStream(in.stream)
	}
	for len(c.data) == 0 || in.source.Buffered() > 0 && len(c.data) < in.source.Size() {
		r, _, err := in.source.ReadRune()
		if err != nil {
			c.err = err
			break
		}
		afterCR := in.afterCR
		in.afterCR = r == '\r'
		switch char, ok := in.page.Encode(r); {
		case r == '\uFEFF' || r == '\n' && afterCR:
		case r == '\r' || r == '\n':
			c.data = append(c.data, '\r', '\n')
		case ok:
			c.data = append(c.data, char)
		default:
			c.data = append(c.data, '?')
			c.replaced++
		}
	}
	return c
}

// failure is the error that has ended the input, unless that was its plain end.
func (in *input) failure() error {
	if errors.Is(in.err, io.EOF) {
		return nil
	}
	return in.err
}

// takeKey must follow a successful fill.
func (in *input) takeKey() scenario.Key {
	char := in.buffer[0]
	in.buffer = in.buffer[1:]
	if char == '\r' && len(in.buffer) > 0 && in.buffer[0] == '\n' {
		in.buffer = in.buffer[1:]
	}
	return scenario.KeyFor(char)
}

// Read gives a line at a time, as a console does. Raw, it fills p, as a file does.
func (in *input) Read(p []byte) (n int, err error) {
	for ; n < len(p) && (in.raw || n == 0 || p[n-1] != '\n'); n++ {
		if !in.fill(nil) {
			return n, in.err
		}
		p[n] = in.buffer[0]
		in.buffer = in.buffer[1:]
	}
	return n, nil
}
