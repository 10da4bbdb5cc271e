package filter

import (
	"bufio"
	"io"
	"unicode/utf8"

	"com86/scenario"
)

// afterFlush keeps standard error in order with buffered standard output.
type afterFlush struct {
	first *bufio.Writer
	to    io.Writer
}

func (w afterFlush) Write(p []byte) (int, error) {
	if err := w.first.Flush(); err != nil {
		return 0, err
	}
	return w.to.Write(p)
}

// textWriter converts a code page to UTF-8. Control codes become the pictures
// that DOS shows for them, so that no program can send an escape sequence.
type textWriter struct {
	to     io.Writer
	page   scenario.CodePage
	buffer []byte
}

func (w *textWriter) Write(p []byte) (int, error) {
	w.buffer = w.buffer[:0]
	for _, b := range p {
		switch b {
		case '\a', '\b', '\t', '\n', '\r':
			w.buffer = append(w.buffer, b)
		default:
			w.buffer = utf8.AppendRune(w.buffer, w.page.Glyph(b))
		}
	}
	if _, err := w.to.Write(w.buffer); err != nil {
		return 0, err
	}
	return len(p), nil
}
