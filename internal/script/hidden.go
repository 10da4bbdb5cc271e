package script

import (
	"bytes"
	"slices"

	"com86/scenario"
)

const isHidden = "it is there, but in the colour of its background, so it cannot be seen"

// withHiddenText shows the characters that are in the colour of their background.
// If there are none, it is the frame itself.
func withHiddenText(f *scenario.Frame) *scenario.Frame {
	shown := f
	for i := 0; i < len(f.Cells); i += 2 {
		if !f.Hides(f.Cells[i+1]) || scenario.Glyph(f.Cells[i]) == ' ' {
			continue
		}
		if shown == f {
			shown = new(*f)
		}
		shown.Cells[i+1] ^= 1
	}
	return shown
}

// hiddenAt lists the cells that hide a piece of the output. There are none if the screen lacks
// it, or shows it more often than DOS has echoed it. Blanks are left out on both sides,
// since tabs, wrapping and moves of the cursor make them differ.
func (o *output) hiddenAt(f *scenario.Frame, start, end int) (hidden []scenario.Place) {
	piece := withoutBlanks(o.text[start:end])
	if len(piece) == 0 || withHiddenText(f) == f {
		return nil
	}
	var chars []rune
	var places []scenario.Place
	for i := range f.Width() * f.Height() {
		if char := scenario.Glyph(f.Cells[2*i]); char != ' ' {
			chars, places = append(chars, char), append(places, scenario.Place{Col: i % f.Width(), Row: i / f.Width()})
		}
	}
	isShown := func(at scenario.Place) bool { return !f.Hides(f.Cells[2*(at.Row*f.Width()+at.Col)+1]) }
	shown := 0
	for i := range len(chars) - len(piece) + 1 {
		if slices.Equal(chars[i:i+len(piece)], piece) {
			unseen := slices.DeleteFunc(slices.Clone(places[i:i+len(piece)]), isShown)
			if hidden = append(hidden, unseen...); len(unseen) == 0 {
				shown++
			}
		}
	}
	for i := max(0, len(o.text)-len(f.Cells)); i < len(o.text); i++ { // older text has scrolled away
		if o.echoed[i] && bytes.HasPrefix(o.text[i:], o.text[start:end]) && !outsideEcho(o, i, i+end-start) {
			shown--
		}
	}
	if shown > 0 {
		return nil
	}
	return hidden
}

func withoutBlanks(text []byte) []rune { return bytes.Runes(bytes.Join(bytes.Fields(text), nil)) }

// checkLastLines fails if the screen hides one of the output's last lines.
func (o *output) checkLastLines(f *scenario.Frame) error {
	for end, count := len(o.text), 0; end > 0 && count < f.Height(); count++ {
		start := bytes.LastIndexByte(o.text[:end], '\n') + 1
		// What is typed may be hidden on purpose, as a password is.
		if places := o.hiddenAt(f, start, end); len(places) > 0 && !slices.Contains(o.echoed[start:end], true) {
			return unless(false, pattern{text: trimLine(string(o.text[start:end])), wholeLine: true}.String()+" is not on the screen\n"+isHidden, places...)
		}
		end = start - 1
	}
	return nil
}
