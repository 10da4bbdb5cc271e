// Package text reads a text file however it was saved.
package text

import (
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var lineEnds = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n")

// Decode ends every line with LF, and drops DOS's final Ctrl+Z. Without a byte order
// mark no character is converted, since the text may be in any code page.
func Decode(data []byte) string {
	data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data) // it replaces what it cannot read
	return lineEnds.Replace(strings.TrimRight(string(data), "\x1A"))
}
