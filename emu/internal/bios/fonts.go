package bios

import (
	"com86/emu/cpu"
	"com86/emu/internal/chip"
)

// Fonts are code page 437, with 8 and with 16 rows to a character.
type Fonts struct{ Small, Large []byte }

// Where the fonts lie. A PC has the first half of the small one at a fixed
// address as well, from which programs read it.
var (
	smallFont    = cpu.Address{Segment: videoROMSegment, Offset: 0x0100}
	mediumFont   = smallFont.Plus(256 * 8)
	largeFont    = mediumFont.Plus(256 * 14)
	noAlternates = largeFont.Plus(256 * 16) // an empty list of characters for a wider cell
	upperHalf    = smallFont.Plus(128 * 8)
	originalFont = cpu.Address{Segment: romSegment, Offset: 0xFA6E}
)

// scanLines is the height of the screen in a text mode.
const scanLines = 400

func (b *BIOS) installFonts() {
	fonts := b.config.Fonts
	b.CPU.Write(smallFont.Linear(), fonts.Small)
	b.CPU.Write(originalFont.Linear(), fonts.Small[:len(fonts.Small)/2])
	b.CPU.Write(largeFont.Linear(), fonts.Large)
	for char := range len(fonts.Large) / 16 {
		withoutMargins := fonts.Large[16*char+1:][:14]
		b.CPU.Write(mediumFont.Plus(14*char).Linear(), withoutMargins)
	}
}

// fontFunctions are those of INT 10h function 11h, by AL. A frame has the codes
// of its characters and not their shapes, so loading a font for a text mode
// is only noted, unless it also changes the number of rows.
var fontFunctions = functions{
	0x00: (*BIOS).loadFont,
	0x01: (*BIOS).loadFont,
	0x02: (*BIOS).loadFont,
	0x03: ignore,
	0x04: ignore,
	0x10: (*BIOS).loadAndResize,
	0x11: func(b *BIOS) error { return b.resizeText(14) },
	0x12: func(b *BIOS) error { return b.resizeText(8) },
	0x14: func(b *BIOS) error { return b.resizeText(16) },
	0x20: (*BIOS).chooseUpperHalf,
	0x21: func(b *BIOS) error { return b.chooseGlyphs(b.Pointer(cpu.ES, cpu.BP), b.CPU.Reg(cpu.CX)) },
	0x22: func(b *BIOS) error { return b.chooseGlyphs(mediumFont, 14) },
	0x23: func(b *BIOS) error { return b.chooseGlyphs(smallFont, 8) },
	0x24: func(b *BIOS) error { return b.chooseGlyphs(largeFont, 16) },
	0x30: (*BIOS).getFont,
}

func (b *BIOS) fontService() error { return b.dispatchVideo(cpu.AL, &fontFunctions) }

func (b *BIOS) loadFont() error {
	b.chips.Video.NoteFont()
	return nil
}

func (b *BIOS) loadAndResize() error {
	b.chips.Video.NoteFont()
	return b.resizeText(b.CPU.Reg8(cpu.BH))
}

func (b *BIOS) resizeText(height byte) error {
	if b.graphics() || height < 2 || height > tallestGlyph {
		return b.unsupportedVideo(cpu.AL)
	}
	b.chips.Video.SetCharHeight(height)
	b.setData(dataLastRow, byte(scanLines/int(height)-1))
	b.setDataWord(dataCharHeight, uint16(height))
	return nil
}

func (b *BIOS) chooseUpperHalf() error {
	b.SetVector(vectorUpperFont, b.Pointer(cpu.ES, cpu.BP))
	return nil
}

// chooseGlyphs sets the font of the graphics mode. BL says how many rows it has.
func (b *BIOS) chooseGlyphs(font cpu.Address, height uint16) error {
	rows := [...]byte{b.CPU.Reg8(cpu.DL), 14, chip.TextRows, 43, chip.TextRows}[min(b.CPU.Reg8(cpu.BL), 4)]
	b.SetVector(vectorFont, font)
	b.setDataWord(dataCharHeight, height)
	b.setData(dataLastRow, rows-1)
	return nil
}

// getFont gives the font that BH asks for, and the size of the current one.
func (b *BIOS) getFont() error {
	fonts := [...]cpu.Address{
		b.Vector(vectorUpperFont), b.Vector(vectorFont), mediumFont, smallFont, upperHalf, noAlternates, largeFont, noAlternates,
	}
	if choice := int(b.CPU.Reg8(cpu.BH)); choice < len(fonts) {
		b.ReturnPointer(cpu.ES, cpu.BP, fonts[choice])
		b.CPU.SetReg(cpu.CX, b.dataWord(dataCharHeight))
		b.CPU.SetReg8(cpu.DL, b.lastRow())
	}
	return nil
}
