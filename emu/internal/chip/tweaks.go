package chip

// NoteFont records that text no longer has the BIOS's own shapes.
func (v *VideoController) NoteFont() { v.ownFont = true }

// WriteCGAMode is OUT to port 3D8h of a CGA, as far as a text mode goes.
func (v *VideoController) WriteCGAMode(value byte) {
	const enabled, blinks = 0x08, 0x20
	v.off = value&enabled == 0
	v.Attributes.Registers[AttributeMode] &^= attributeBlinks
	if value&blinks != 0 {
		v.Attributes.Registers[AttributeMode] |= attributeBlinks
	}
}

const attributeBlinks = 0x08

// Blinks reports whether an attribute's top bit makes text blink. Otherwise it brightens the background.
func (v *VideoController) Blinks() bool {
	return v.Attributes.Registers[AttributeMode]&attributeBlinks != 0
}

// Tweak describes a change to the screen's look that its characters, attributes and
// pixels do not show, or is empty.
func (v *VideoController) Tweak() string {
	const textColourCount, egaColourCount = 16, 64
	registers := v.Attributes.Registers
	registers[AttributeBorder] = 0
	switch {
	case v.off || v.Attributes.index&screenEnabled == 0:
		return "switched the screen off"
	case v.Graphics():
		return ""
	case v.ownFont:
		return "loaded a font"
	case !v.Blinks():
		return "switched blinking off"
	case [textColourCount]byte(registers[:]) != [textColourCount]byte(textAttributes[:]),
		v.Palette.Mask != 0xFF,
		v.Palette.colours[:egaColourCount*len(Colour{})] != textColours[:egaColourCount*len(Colour{})]:
		return "changed the colours of text"
	case registers != textAttributes:
		return "reprogrammed the attribute controller"
	}
	return ""
}

// SameTextColours reports whether two controllers show each attribute of text
// alike. In graphics that does not matter.
func (v *VideoController) SameTextColours(other *VideoController) bool {
	return v.Graphics() || other.Graphics() || v.textColours() == other.textColours()
}

// textColours is what the monitor shows for each of the 16 colours of text.
func (v *VideoController) textColours() (colours [16]Colour) {
	const egaColourBits = 0x3F
	for i := range colours {
		entry := int(v.Attributes.Registers[i] & egaColourBits & v.Palette.Mask)
		copy(colours[i][:], v.Palette.colours[entry*len(Colour{}):])
	}
	return colours
}

// Clicked reports whether the speaker has ever been moved without the timer,
// which makes a sound but no tone.
func (s *Speaker) Clicked() bool { return s.clicked }
