package scenario

import (
	"fmt"
	"slices"
)

// MaxOutput is how much of what a program prints is kept for checks, in bytes.
const MaxOutput = 4 << 20

// Char is a character that has been printed.
type Char struct {
	Code byte // in code page 437
	// Echo says that DOS printed it because it was typed.
	Echo bool
	// Moved says that the program has placed the cursor, scrolled, or changed the
	// mode or the page since the character before.
	Moved bool
}

// Transcript is all that a program has printed. The zero value is empty.
type Transcript struct {
	sealed *piece // shared with its copies
	open   []Char
	size   int64 // also counts what was too much to keep
	moved  bool
}

type piece struct {
	chars   []Char
	earlier *piece
}

// Add appends a character.
func (t *Transcript) Add(code byte, echo bool) {
	if t.size++; t.size <= MaxOutput {
		t.open = append(t.open, Char{code, echo, t.moved})
	}
	t.moved = false
}

// NoteVideoCall is told of the program's calls of INT 10h, for [Char.Moved].
func (t *Transcript) NoteVideoCall(function byte) {
	const setMode, setCursor, setPage, scrollUp, scrollDown, writeString = 0x00, 0x02, 0x05, 0x06, 0x07, 0x13
	switch function {
	case setMode, setCursor, setPage, scrollUp, scrollDown, writeString:
		t.moved = true
	}
}

// Len counts the characters, up to one more than [MaxOutput].
func (t *Transcript) Len() int { return int(min(t.size, MaxOutput+1)) }

// Since lists the characters after the first few, at a cost that grows only with
// their number. Past [MaxOutput] it is an error.
func (t *Transcript) Since(skipped int) ([]Char, error) {
	if t.size > MaxOutput {
		return nil, fmt.Errorf("the program has printed %d bytes; the limit for checking output is %d", t.size, MaxOutput)
	}
	chars := make([]Char, max(t.Len()-skipped, 0))
	for p, end := (&piece{t.open, t.sealed}), len(chars); end > 0; p = p.earlier {
		count := min(len(p.chars), end)
		end -= copy(chars[end-count:], p.chars[len(p.chars)-count:])
	}
	return chars, nil
}

// Clone is a copy for a snapshot. It costs as much as has been printed since the last one.
func (t *Transcript) Clone() Transcript {
	if len(t.open) > 0 {
		t.sealed = &piece{slices.Clone(t.open), t.sealed}
		t.open = t.open[:0]
	}
	return Transcript{sealed: t.sealed, size: t.size, moved: t.moved}
}

// Restore returns to a clone.
func (t *Transcript) Restore(clone *Transcript) {
	*t = Transcript{sealed: clone.sealed, open: t.open[:0], size: clone.size, moved: clone.moved}
}
