package hostfs_test

import (
	"testing"

	"com86/internal/hostfs"
	"com86/internal/text"

	"github.com/stretchr/testify/assert"
)

func TestDecode(t *testing.T) {
	for saved, want := range map[string]string{
		"a\r\nb\rc\r\r\nd\n\x1A\x1A": "a\nb\nc\nd\n",
		"\uFEFFa\r\n":                "a\n",
		"\xFF\xFEa\x00\r\x00\n\x00":  "a\n",
		"\xFE\xFF\x00a\x00\x1A":      "a",
		"\xFF\xFEa\x00b":             "a\uFFFD",
		"db '\xC9\x1A\xBB'":          "db '\xC9\x1A\xBB'",
	} {
		assert.Equal(t, want, text.Decode([]byte(saved)), "%q", saved)
	}
}

func TestTextThatIsNotValidIsRefusedByName(t *testing.T) {
	for _, saved := range []string{"a\ncaf\xE9", "\uFEFFa\n\xE9", "a\r\nb\x00c\x00", "\xFF\xFEa\x00\n\x00\x00\xD8"} {
		_, err := hostfs.DecodeUnicode("want.txt", []byte(saved))
		assert.ErrorContains(t, err, "want.txt is not valid UTF-8, nor UTF-16 with a byte order mark, from line 2", "%q", saved)
	}
}
