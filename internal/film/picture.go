// Package film records what a person sees of a run, and compares two runs by that,
// whatever their pace. Two places are the same if they look the same.
package film

import (
	"bytes"
	"cmp"
	"hash/maphash"

	"com86/emu"
	"com86/scenario"
)

// The places of a picture are its pixels, its cells of text, and three more. Only the pixels or the text are visible.
const (
	firstCell    = scenario.PixelCols * scenario.PixelRows
	kindPlace    = firstCell + scenario.Cols*scenario.Rows
	borderPlace  = kindPlace + 1
	pointerPlace = kindPlace + 2
	places       = kindPlace + 3
)

// A look stands for what a place looks like. Black is zero.
type look uint64

// The looks of kindPlace.
const (
	dark look = iota
	narrowText
	wideText
	pixels
)

var (
	seed      = maphash.MakeSeed()
	usualFont = string(scenario.Font(glyphRows))
)

const glyphRows = 16

// noBreakSpace has no ink, but counts as a character of its own: programs use it as a mark, not to blank a cell.
const noBreakSpace = 0xFF

func kindOf(s *emu.Screen) look {
	switch {
	case s.Off:
		return dark
	case s.Mode == scenario.GraphicsMode:
		return pixels
	case s.Mode < 2:
		return narrowText
	}
	return wideText
}

func colour(s *emu.Screen, number byte) look {
	levels := s.Palette[3*int(number):]
	return look(levels[0])<<12 | look(levels[1])<<6 | look(levels[2])
}

// cellLook is the same for all the ways to show one pattern, such as a space and a full block of one colour.
func cellLook(s *emu.Screen, char, attribute byte) look {
	blinks := s.Blinks && attribute >= 0x80
	if blinks {
		attribute &^= 0x80
	}
	ink, ground := colour(s, attribute&15), colour(s, attribute>>4)
	var shape [glyphRows]byte
	copy(shape[:], cmp.Or(s.Font, usualFont)[int(char)*glyphRows:])
	if char == noBreakSpace && ink != ground {
		shape[glyphRows-1] ^= 1
	}
	if shape[0] >= 0x80 && !blinks {
		for i := range shape {
			shape[i] ^= 0xFF
		}
		ink, ground = ground, ink
	}
	if ink == ground || shape == [glyphRows]byte{} {
		return ground
	}
	return look(maphash.Comparable(seed, struct {
		shape       [glyphRows]byte
		ink, ground look
		blinks      bool
	}{shape, ink, ground, blinks}))
}

func cursorLook(s *emu.Screen) look {
	if !s.Cursor.Shown || s.Off {
		return 0
	}
	return 1<<32 | look(s.CursorShape)<<16 | look(s.Cursor.Row)<<8 | look(s.Cursor.Col)
}

// eachLook visits the places of a screen, but perhaps not those that are as in an earlier one.
func eachLook(s, earlier *emu.Screen, visit func(place int, l look)) {
	const block = 64 // bytes that are compared at once
	kind := kindOf(s)
	visit(kindPlace, kind)
	if kind == dark {
		return
	}
	visit(borderPlace, colour(s, s.Border))
	if s.PointerShown {
		visit(pointerPlace, 1)
	} else {
		visit(pointerPlace, 0)
	}
	alike := len(earlier.Memory) == len(s.Memory) && kind == kindOf(earlier) && s.Palette == earlier.Palette && s.Font == earlier.Font && s.Blinks == earlier.Blinks
	for start := 0; start < len(s.Memory); start += block {
		end := min(start+block, len(s.Memory))
		if alike && bytes.Equal(s.Memory[start:end], earlier.Memory[start:end]) {
			continue
		}
		for i := start; i < end && kind == pixels; i++ {
			visit(i, colour(s, s.Memory[i]))
		}
		for i := start; i < end && kind != pixels; i += 2 {
			visit(firstCell+i/2, cellLook(s, s.Memory[i], s.Memory[i+1]))
		}
	}
}

// LookAlike reports whether nobody could tell two screens apart. If they have the same kind, it first
// makes each pixel or cell of a frame of the second that looks as in the first just as that has it.
func LookAlike(a, b *emu.Screen, ofA, ofB *scenario.Frame) bool {
	if kindOf(a) != kindOf(b) || a.Off {
		return kindOf(a) == kindOf(b)
	}
	alike := cursorLook(a) == cursorLook(b) && a.PointerShown == b.PointerShown
	if colour(a, a.Border) == colour(b, b.Border) {
		ofB.Border = ofA.Border
	} else {
		alike = false
	}
	ofB.Mode, ofB.NoBlink = ofA.Mode, ofA.NoBlink
	if kindOf(a) != pixels {
		for i := 0; i < len(a.Memory); i += 2 {
			if cellLook(a, a.Memory[i], a.Memory[i+1]) == cellLook(b, b.Memory[i], b.Memory[i+1]) {
				copy(ofB.Cells[i:i+2], ofA.Cells[i:])
			} else {
				alike = false
			}
		}
		return alike
	}
	numbers, palette := bytes.Clone(a.Memory), []byte(a.Palette)
	for i, number := range b.Memory {
		switch {
		case colour(a, a.Memory[i]) == colour(b, number):
		case a.Memory[i] == number:
			alike = false
			copy(palette[3*int(number):][:3], b.Palette[3*int(number):])
		default:
			alike, numbers[i] = false, number
		}
	}
	ofB.Pixels, ofB.Palette, ofB.Cells = string(numbers), string(palette), ofA.Cells
	return alike
}
