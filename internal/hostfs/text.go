package hostfs

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"

	"com86/internal/display"
	"com86/internal/text"
)

// DecodeUnicode is [text.Decode] for a script or golden text, which has to be valid.
func DecodeUnicode(path string, data []byte) (string, error) {
	decoded := text.Decode(data)
	if bad := strings.IndexAny(decoded, "\x00\uFFFD"); bad >= 0 { // the second also finds invalid UTF-8
		return "", fmt.Errorf("%s is not valid UTF-8, nor UTF-16 with a byte order mark, from line %d; save it as one of those",
			display.Name(path), 1+strings.Count(decoded[:bad], "\n"))
	}
	return norm.NFC.String(decoded), nil
}

// DecodeStream is the reader for standard input. Its first byte is waited for.
func DecodeStream(stream io.Reader) *bufio.Reader {
	in := bufio.NewReader(stream)
	// The decoder holds back the first two bytes, which may be all that a person has typed.
	if first, err := in.Peek(1); err != nil {
		return bufio.NewReader(failed{err})
	} else if first[0] < utf8.RuneSelf {
		return in
	}
	return bufio.NewReader(transform.NewReader(in, unicode.BOMOverride(transform.Nop)))
}

// failed keeps an error, which a terminal's end of input gives only once.
type failed struct{ error }

func (f failed) Read([]byte) (int, error) { return 0, f.error }
