package scenario

import (
	"fmt"
	"slices"
)

// MaxOutput is how much of what a program prints is kept for checks, in bytes.
const MaxOutput = 4 << 20

// Char is a character that has been printed.
type Char struct {
	Code byte
	Via  Via
	// Move is what the program has done to the screen since the character before.
	Move     Move
	Cols     int8 // of a move [Along] the row, to the right
	CodePage CodePage
}

// Via is the way by which a character has been printed.
type Via uint8

// The ways. Only the console obeys ANSI sequences, and only DOSBox's.
const (
	Console Via = iota
	Echo        // DOS printed it because it was typed
	Teletype
	BlackTeletype // in colour 0 of mode 13h, which is its background
)

// Move is a change between two characters.
type Move uint8

// The moves.
const (
	Stayed    Move = iota
	Redrawn        // part of the screen has been scrolled or written, so the row may hold other text
	Along          // the cursor has moved within its row
	Elsewhere      // it has gone anywhere else, or the mode or the page has changed
)

// Transcript is all that a program has printed. The zero value is empty.
type Transcript struct {
	// CodePage is given to each character.
	CodePage CodePage

	sealed *piece // shared with its copies
	open   []Char
	size   int64 // also counts what was too much to keep
	pending
}

type piece struct {
	chars   []Char
	earlier *piece
}

// pending is what has happened since the last character.
type pending struct {
	move     Move
	from, to uint16 // the cursor, as row and column
}

// Add appends a character.
func (t *Transcript) Add(code byte, via Via) {
	char := Char{Code: code, Via: via, Move: t.move, CodePage: t.CodePage}
	switch {
	case t.from == t.to:
	case t.from>>8 == t.to>>8 && t.move == Stayed:
		char.Move, char.Cols = Along, int8(t.to-t.from)
	default:
		char.Move = Elsewhere
	}
	if t.size++; t.size <= MaxOutput {
		t.open = append(t.open, char)
	}
	t.pending = pending{}
}

// NoteVideoCall is told of the program's calls of INT 10h, for [Char.Move]. The call's DX,
// and the cursor before it in the same form, matter only if it sets the cursor.
func (t *Transcript) NoteVideoCall(function byte, dx, cursor uint16) {
	const setMode, setCursor, setPage, scrollUp, scrollDown, writeString = 0x00, 0x02, 0x05, 0x06, 0x07, 0x13
	switch function {
	case setMode, setPage:
		t.move = Elsewhere
	case scrollUp, scrollDown, writeString:
		t.move = max(t.move, Redrawn)
	case setCursor:
		if t.from == t.to {
			t.from = cursor
		}
		t.to = dx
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
	return Transcript{CodePage: t.CodePage, sealed: t.sealed, size: t.size, pending: t.pending}
}

// Restore returns to a clone.
func (t *Transcript) Restore(clone *Transcript) {
	*t = Transcript{CodePage: t.CodePage, sealed: clone.sealed, open: t.open[:0], size: clone.size, pending: clone.pending}
}
