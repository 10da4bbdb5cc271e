package dos

import (
	"slices"

	"com86/emu/cpu"
)

// The country is the United States, with its code page.
const unitedStates, codePage = 1, 437

// countryFormats says how to write dates, times, numbers and money.
func (d *DOS) countryFormats() []byte {
	const monthFirst, currencyFirst, cents, twelveHours = 0, 0, 2, 0
	d.CPU.Poke(caseMapper, opcodeRETF)
	return slices.Concat(
		words(monthFirst), []byte("$\x00\x00\x00\x00"),
		words(',', '.', '-', ':'), // after thousands, before decimals, in a date, in a time
		[]byte{currencyFirst, cents, twelveHours},
		words(caseMapper.Offset, caseMapper.Segment, ','), // and in a list
	)
}

func (d *DOS) getCountry() error {
	const current, setsCountry = 0, 0xFFFF
	c := d.CPU
	switch country := c.Reg8(cpu.AL); {
	case country != current && country != unitedStates:
		return errFileNotFound // COUNTRY.SYS
	case c.Reg(cpu.DX) == setsCountry:
		return nil
	}
	d.Store(d.Pointer(cpu.DS, cpu.DX), d.countryFormats()...)
	c.SetReg(cpu.AX, unitedStates)
	c.SetReg(cpu.BX, unitedStates)
	return nil
}

// countryService is function 65h.
func (d *DOS) countryService() error {
	const general, lastTable, shortest = 1, 7, 5
	const capitalChar, capitalBlock, capitalString = 0x20, 0x21, 0x22
	c := d.CPU
	switch kind := c.Reg8(cpu.AL); {
	case kind <= lastTable && c.Reg(cpu.CX) < shortest:
		return errInvalidFunction
	case kind == general:
		d.getCountryInFull()
	case characterTables[kind] != nil:
		d.getCharacterTable(kind)
	case kind == capitalChar:
		c.SetReg8(cpu.DL, upper(c.Reg8(cpu.DL)))
	case kind == capitalBlock:
		d.capitalise(int(c.Reg(cpu.CX)), false)
	case kind == capitalString:
		d.capitalise(segmentSize, true)
	default:
		return d.unsupportedSubfunction(vectorDOS)
	}
	return nil
}

func (d *DOS) getCountryInFull() {
	const general, reserved = 1, 10
	body := slices.Concat(words(unitedStates, codePage), d.countryFormats(), make([]byte, reserved))
	record := slices.Concat([]byte{general}, words(uint16(len(body))), body)
	d.answerWithin(int(d.CPU.Reg(cpu.CX)), record)
}

func (d *DOS) answerWithin(room int, record []byte) {
	record = record[:min(room, len(record))]
	d.Store(d.Pointer(cpu.ES, cpu.DI), record...)
	d.CPU.SetReg(cpu.CX, uint16(len(record)))
}

// characterTables are by their subfunction. As in DOSBox, no character above 7Fh
// has a capital, and all sort by their codes.
var characterTables = map[byte][]byte{
	2: codesFrom(0x80),                                               // capitals
	4: codesFrom(0x80),                                               // capitals in file names
	5: []byte("\x01\x00\xFF\x00\x00\x20\x02\x0E" + `."/\[]:|<>+=;,`), // the range of a name's characters, and those that end one
	6: codesFrom(0),                                                  // the order of sorting
	7: {},                                                            // the first bytes of wide characters
}

func codesFrom(first int) (codes []byte) {
	for code := first; code <= 0xFF; code++ {
		codes = append(codes, byte(code))
	}
	return codes
}

func (d *DOS) getCharacterTable(kind byte) {
	const spacing = 0x200
	at, table := firstCharacterTable.Plus(spacing*int(kind)), characterTables[kind]
	d.CPU.Write(at.Linear(), slices.Concat(words(uint16(len(table))), table))
	d.answerWithin(int(d.CPU.Reg(cpu.CX)), slices.Concat([]byte{kind}, words(at.Offset, at.Segment)))
}

func (d *DOS) capitalise(size int, endsAtZero bool) {
	text := d.Pointer(cpu.DS, cpu.DX)
	for i := range size {
		char := d.Load(text.Plus(i))
		if char == 0 && endsAtZero {
			return
		}
		d.Cost++
		d.Store(text.Plus(i), upper(char))
	}
}

func (d *DOS) getCodePage() error {
	const get = 1
	if d.CPU.Reg8(cpu.AL) != get {
		return d.unsupportedSubfunction(vectorDOS)
	}
	d.CPU.SetReg(cpu.BX, codePage)
	d.CPU.SetReg(cpu.DX, codePage)
	return nil
}

// getLeadBytes points at an empty table: no character takes two bytes.
func (d *DOS) getLeadBytes() error {
	if d.CPU.Reg8(cpu.AL) != 0 {
		d.CPU.SetReg8(cpu.AL, 0xFF)
		return nil
	}
	d.ReturnPointer(cpu.DS, cpu.SI, leadBytes)
	d.ReturnFlag(cpu.CF, false)
	return nil
}
