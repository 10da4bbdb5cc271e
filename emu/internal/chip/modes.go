package chip

// GraphicsMode is the one mode with pixels: 320 by 200, in 256 colours.
const GraphicsMode = 0x13

// Its memory is 64 KiB at A000h, a byte to a pixel.
const (
	PixelSegment = 0xA000
	PixelStart   = PixelSegment << 4
	PixelSize    = 0x10000

	PixelCols = 320
	PixelRows = 200
)

// modeRegisters are what a VGA's BIOS programs for a mode.
type modeRegisters struct {
	output    byte
	sequencer [5]byte
	graphics  [9]byte
	crtc      [0x19]byte
}

var (
	narrowText = modeRegisters{
		output:    0x67,
		sequencer: [...]byte{3, 8, 3, 0, 2},
		graphics:  [...]byte{5: 0x10, 0x0E, 0, 0xFF},
		crtc: [...]byte{
			0x2D, 0x27, 0x28, 0x90, 0x2B, 0xA0, 0xBF, 0x1F, 0, 0x4F, 0x0D, 0x0E,
			0x10: 0x9C, 0x8E, 0x8F, 0x14, 0x1F, 0x96, 0xB9, 0xA3, 0xFF,
		},
	}
	wideText = modeRegisters{
		output:    0x67,
		sequencer: [...]byte{3, 0, 3, 0, 2},
		graphics:  narrowText.graphics,
		crtc: [...]byte{
			0x5F, 0x4F, 0x50, 0x82, 0x55, 0x81, 0xBF, 0x1F, 0, 0x4F, 0x0D, 0x0E,
			0x10: 0x9C, 0x8E, 0x8F, 0x28, 0x1F, 0x96, 0xB9, 0xA3, 0xFF,
		},
	}
	pixels = modeRegisters{
		output:    0x63,
		sequencer: [...]byte{3, 1, 0x0F, 0, 0x0E},
		graphics:  [...]byte{5: 0x40, 0x05, 0x0F, 0xFF},
		crtc: [...]byte{
			0x5F, 0x4F, 0x50, 0x82, 0x54, 0x80, 0xBF, 0x1F, 0, 0x41,
			0x10: 0x9C, 0x8E, 0x8F, 0x28, 0x40, 0x96, 0xB9, 0xA3, 0xFF,
		},
	}
)

func (v *VideoController) standard() *modeRegisters {
	switch v.mode {
	case 0, 1:
		return &narrowText
	case GraphicsMode:
		return &pixels
	}
	return &wideText
}

// Output is IN from port 3CCh.
func (v *VideoController) Output() byte { return v.standard().output }

// The sequencer and the graphics controller route memory through the VGA's four
// planes. There are no planes here, so their registers must stay as they are.

// ReadSequencer is IN from port 3C5h.
func (v *VideoController) ReadSequencer() byte {
	return registerAt(v.standard().sequencer[:], v.SequencerIndex)
}

// WriteSequencer is OUT to port 3C5h. It reports false if memory would be routed otherwise.
func (v *VideoController) WriteSequencer(value byte) (supported bool) {
	const reset, clocking, fontChoice = 0, 1, 3
	const screenOff = 0x20
	switch v.SequencerIndex {
	case reset:
		return true
	case clocking:
		v.off = value&screenOff != 0
		return true
	case fontChoice:
		v.FontBlocks = value
		return true
	}
	return value == v.ReadSequencer()
}

// ReadGraphics is IN from port 3CFh.
func (v *VideoController) ReadGraphics() byte {
	return registerAt(v.standard().graphics[:], v.GraphicsIndex)
}

// WriteGraphics is OUT to port 3CFh. It reports false if memory would be routed otherwise.
func (v *VideoController) WriteGraphics(value byte) (supported bool) {
	return value == v.ReadGraphics()
}

// Reshaped says how the screen's layout differs from that of its mode, or is
// empty. Programs may pass through such a state, as when they probe for a VGA.
func (v *VideoController) Reshaped() string {
	const (
		width, rowOffset        = 0x01, 0x13
		height, split           = 0x12, 0x18
		addressing, modeControl = 0x14, 0x17
	)
	changed := func(index int, bits byte) bool { return (v.registers[index]^v.standard().crtc[index])&bits != 0 }
	switch {
	case changed(charHeight, ScanLineBits), changed(height, 0xFF):
		return "another number of rows"
	case changed(width, 0xFF), changed(rowOffset, 0xFF):
		return "another width"
	case changed(addressing, 0x60), changed(modeControl, 0x63):
		return "another layout of memory"
	case changed(split, 0xFF):
		return "a split"
	case v.Graphics() && v.Attributes.Registers[attributePanning] != 0:
		return "panning"
	}
	return ""
}

// SetCharHeight sets the scan lines of a row of text.
func (v *VideoController) SetCharHeight(lines byte) {
	v.registers[charHeight] = v.registers[charHeight]&^ScanLineBits | (lines-1)&ScanLineBits
}
