package chip

import (
	"encoding/binary"
	"slices"
)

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

// SwitchOff blanks the screen, or ends that.
func (v *VideoController) SwitchOff(off bool) { v.off = off }

// Off reports whether the monitor gets no picture.
func (v *VideoController) Off() bool { return v.off || v.Attributes.index&screenEnabled == 0 }

// UsualTextColours are those with which a text mode starts.
var UsualTextColours = func() [16]Colour {
	var v VideoController
	v.SetMode(3)
	return v.TextColours()
}()

// TextColours is what the monitor shows for each of the 16 colours of text.
func (v *VideoController) TextColours() (colours [16]Colour) {
	const smallPages = 0x80
	registers := &v.Attributes.Registers
	for i := range colours {
		entry := registers[i]&0x3F | registers[AttributePage]<<4&0xC0
		if registers[AttributeMode]&smallPages != 0 {
			entry = entry&0x0F | registers[AttributePage]<<4
		}
		colours[i] = v.Palette.Colour(entry & v.Palette.Mask)
	}
	return colours
}

// HasUsualTextColours is quick while nothing has touched them.
func (v *VideoController) HasUsualTextColours() bool {
	untouched := v.Attributes.Registers == textAttributes && v.Palette.Mask == 0xFF && v.Palette.colours == textColours
	return untouched || v.TextColours() == UsualTextColours
}

// The first and the last scan line of an underline: as on a CGA, and in a VGA's taller characters.
const (
	UsualCursorShape = 0x0607
	VGAUnderline     = 0x0D0E
)

// CursorShape has the cursor's first scan line above its last.
func (v *VideoController) CursorShape() uint16 {
	if shape := uint16(v.pair(cursorTop)) & 0x1F1F; shape != VGAUnderline {
		return shape
	}
	return UsualCursorShape
}

// OtherRegisters has all that no other method accounts for, if any is not as the mode has it.
func (v *VideoController) OtherRegisters() []byte {
	const protection = 0x11
	crtc, attributes, usual := v.registers, v.Attributes.Registers, &graphicsAttributes
	copy(crtc[cursorTop:cursorAddress+2], v.standard().crtc[cursorTop:])
	crtc[protection] = v.standard().crtc[protection]
	if !v.Graphics() {
		usual = &textAttributes
		copy(attributes[:AttributeMode], usual[:])
		attributes[AttributeMode] |= attributeBlinks
	}
	attributes[AttributeBorder] = usual[AttributeBorder]
	if crtc == v.standard().crtc && attributes == *usual && v.FontBlocks == 0 {
		return nil
	}
	return binary.BigEndian.AppendUint32(slices.Concat(crtc[:], attributes[:], []byte{v.FontBlocks}), v.OtherFonts)
}
