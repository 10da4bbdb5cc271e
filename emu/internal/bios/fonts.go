package bios

import (
	"cmp"
	"hash/crc32"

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

// fontFunctions are those of INT 10h function 11h, by AL.
var fontFunctions = subfunctions{
	0x00: (*BIOS).loadOwnFont,
	0x01: func(b *BIOS) error { return b.loadFont(mediumFont, 0, 256, 14) },
	0x02: func(b *BIOS) error { return b.loadFont(smallFont, 0, 256, 8) },
	0x03: (*BIOS).chooseFontBlocks,
	0x04: func(b *BIOS) error { return b.loadFont(largeFont, 0, 256, 16) },
	0x10: func(b *BIOS) error { return cmp.Or(b.loadOwnFont(), b.resizeText(b.CPU.Reg8(cpu.BH))) },
	0x11: func(b *BIOS) error { return b.resizeText(14) },
	0x12: func(b *BIOS) error { return b.resizeText(8) },
	0x14: func(b *BIOS) error { return cmp.Or(b.loadFont(largeFont, 0, 256, 16), b.resizeText(16)) },
	0x20: (*BIOS).chooseUpperHalf,
	0x21: func(b *BIOS) error { return b.chooseGlyphs(b.Pointer(cpu.ES, cpu.BP), b.CPU.Reg(cpu.CX)) },
	0x22: func(b *BIOS) error { return b.chooseGlyphs(mediumFont, 14) },
	0x23: func(b *BIOS) error { return b.chooseGlyphs(smallFont, 8) },
	0x24: func(b *BIOS) error { return b.chooseGlyphs(largeFont, 16) },
	0x30: (*BIOS).getFont,
}

func (b *BIOS) fontService() error { return b.dispatchVideo(cpu.AL, &fontFunctions) }

func (b *BIOS) loadOwnFont() error {
	return b.loadFont(b.Pointer(cpu.ES, cpu.BP), int(b.CPU.Reg(cpu.DX)), int(b.CPU.Reg(cpu.CX)), int(b.CPU.Reg8(cpu.BH)))
}

// loadFont replaces the top rows of some characters, in the block that BL names.
func (b *BIOS) loadFont(from cpu.Address, first, count, height int) error {
	const chars, rows = 256, 16
	shapes := make([]byte, max(min(count, chars-first), 0)*height)
	b.CPU.Read(from.Linear(), shapes)
	b.Cost += screenCost
	video := &b.chips.Video
	if block := b.CPU.Reg8(cpu.BL) % 8; block != 0 {
		video.OtherFonts = crc32.Update(video.OtherFonts, crc32.IEEETable, append(shapes, block, byte(first), byte(height)))
		return nil
	}
	usual := string(b.config.Fonts.Large)
	font := []byte(cmp.Or(video.Font, usual))
	for i := 0; i*height < len(shapes); i++ {
		copy(font[(first+i)*rows:][:rows], shapes[i*height:][:height])
	}
	if video.Font = string(font); video.Font == usual {
		video.Font = ""
	}
	return nil
}

func (b *BIOS) chooseFontBlocks() error {
	b.chips.Video.FontBlocks = b.CPU.Reg8(cpu.BL)
	return nil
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
