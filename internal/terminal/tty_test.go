package terminal

import (
	"io"
	"testing"

	"github.com/gdamore/tcell/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// fakeTty is a terminal that sends its bytes in the given pieces.
type fakeTty struct {
	tcell.Tty
	pieces []string
}

func (t *fakeTty) Read(buffer []byte) (int, error) {
	if len(t.pieces) == 0 {
		return 0, io.ErrClosedPipe
	}
	n := copy(buffer, t.pieces[0])
	t.pieces = t.pieces[1:]
	return n, nil
}

// parse returns the keys that tcell's own parser finds, and why the input ended.
func parse(pieces ...string) (keys []*tcell.EventKey, end error) {
	input, end := io.ReadAll(&keyboardTty{Tty: &fakeTty{pieces: pieces}})
	events := make(chan tcell.Event, 16)
	tcell.NewInputProcessor(events).ScanUTF8(input)
	for range len(events) {
		if key, ok := (<-events).(*tcell.EventKey); ok {
			keys = append(keys, key)
		}
	}
	return keys, end
}

func TestNoKeySwallowsTheWayOut(t *testing.T) {
	for b := range byte(0x80) {
		for _, start := range []string{"\x1B", "\x1B[", "\x1B[[", "\x1BO"} {
			_, end := parse(start+string(b), "\x1D")
			require.NoError(t, end, "after %q", start+string(b))
		}
	}
}

func TestAltKeysThatLookLikeControlStrings(t *testing.T) {
	for _, char := range swallowers {
		for _, pieces := range [][]string{{"\x1B" + string(char) + "a"}, {"\x1B", string(char), "a"}} {
			keys, end := parse(pieces...)
			require.ErrorIs(t, end, io.ErrClosedPipe)
			require.Len(t, keys, 2)
			assert.Equal(t, []string{"Alt+Rune[" + string(char) + "]", "Rune[a]"}, []string{keys[0].Name(), keys[1].Name()})
		}
	}
}
