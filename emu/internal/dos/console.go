package dos

import (
	"errors"

	"com86/emu/cpu"
	"com86/emu/internal/bios"
)

// Functions 01h to 0Ch, which read handle 0 and write handle 1, wherever those lead.

// errNoDollar is function 09h on a string without an end.
const errNoDollar = bios.UnsupportedError("INT 21h function 09h: no $ ends the string, so DOS would print for ever")

const errNoInputHandle = bios.UnsupportedError("DOS cannot read the keyboard: handle 0 is closed, or the PSP is overwritten")

func (d *DOS) input() (openFile, error) {
	f, isOpen := d.fileOf(d.psp, standardInput)
	if !isOpen {
		return f, errNoInputHandle
	}
	return f, nil
}

// output may be a file that is not open, and then takes everything in silence, as on DOS.
func (d *DOS) output() openFile {
	f, isOpen := d.fileOf(d.psp, standardOutput)
	if !isOpen {
		d.Misses.Output = true
	}
	return f
}

func (d *DOS) printDL() error {
	if err := d.checkBreakOnKeyboard(); err != nil {
		return err
	}
	char, out := d.CPU.Reg8(cpu.DL), d.output()
	d.CPU.SetReg8(cpu.AL, char)
	if char == '\t' && d.config.IBM {
		d.CPU.SetReg8(cpu.AL, ' ')
	}
	d.print(&out, char)
	return nil
}

func (d *DOS) printString() error {
	if err := d.checkBreakOnKeyboard(); err != nil {
		return err
	}
	start, length := d.Pointer(cpu.DS, cpu.DX), 0
	for d.Load(start.Plus(length)) != '$' {
		length++
		if length > 0xFFFF {
			return errNoDollar
		}
	}
	text, out := d.borrowScratch(length), d.output()
	for i := range text {
		text[i] = d.CPU.Peek(start.Plus(i))
	}
	d.Cost += uint64(length / bytesPerStep)
	d.CPU.SetReg8(cpu.AL, '$')
	d.print(&out, text...)
	return nil
}

func (d *DOS) readIntoAL(take func(*openFile) (byte, error)) (in openFile, err error) {
	in, err = d.input()
	if err != nil {
		return in, err
	}
	char, err := take(&in)
	if err == nil {
		d.CPU.SetReg8(cpu.AL, char)
	}
	return in, err
}

func (d *DOS) readRawChar() error {
	_, err := d.readIntoAL(d.takeChar)
	return err
}

func (d *DOS) readChar() error {
	_, err := d.readIntoAL(d.takeCookedChar)
	return err
}

// readCharAndEcho echoes to handle 1 in MS-DOS. DOSBox echoes only the keyboard,
// straight to the screen, and Enter as a new line.
func (d *DOS) readCharAndEcho() error {
	d.Echoed = true
	in, err := d.readIntoAL(d.takeCookedChar)
	switch char := d.CPU.Reg8(cpu.AL); {
	case err != nil:
		return err
	case d.config.IBM:
		out := d.output()
		d.print(&out, char)
	case in.kind == consoleDevice:
		d.echo(grey, char)
		if char == '\r' {
			d.echo(grey, '\n')
		}
	}
	return nil
}

func (d *DOS) directConsole() error {
	const reads = 0xFF
	if char := d.CPU.Reg8(cpu.DL); char != reads {
		out := d.output()
		d.CPU.SetReg8(cpu.AL, char)
		d.put(&out, []byte{char})
		return nil
	}
	in, err := d.input()
	if err != nil {
		return err
	}
	char, err := d.takeChar(&in)
	ready := err == nil
	if errors.Is(err, bios.ErrNoInput) {
		_, err = d.poll(&in)
	}
	if err != nil {
		return err
	}
	d.CPU.SetReg8(cpu.AL, char)
	d.ReturnFlag(cpu.ZF, !ready)
	return nil
}

func (d *DOS) pollChar() error {
	in, err := d.input()
	if err != nil {
		return err
	}
	if err := d.checkBreak(&in); err != nil {
		return err
	}
	return d.getInputStatus(&in)
}

func (d *DOS) getInputStatus(f *openFile) error {
	ready, err := d.poll(f)
	if err == nil {
		d.CPU.SetReg8(cpu.AL, 0xFF*bit(ready))
	}
	return err
}

// flushThenRead empties the keyboard buffer, and goes on with the function in AL.
func (d *DOS) flushThenRead() error {
	if in, _ := d.input(); in.kind == consoleDevice && !d.console.flushed {
		d.bios.ClearKeys()
		d.console.pendingScan = 0
	}
	var err error
	switch d.CPU.Reg8(cpu.AL) {
	case 0x01:
		err = d.readCharAndEcho()
	case 0x06:
		err = d.directConsole()
	case 0x07:
		err = d.readRawChar()
	case 0x08:
		err = d.readChar()
	case 0x0A:
		err = d.readLine()
	default:
		d.CPU.SetReg8(cpu.AL, 0)
	}
	d.console.flushed = err != nil
	return err
}

func (d *DOS) readLine() error {
	in, err := d.input()
	if err != nil {
		return err
	}
	buffer, out := d.Pointer(cpu.DS, cpu.DX), d.output()
	editor := lineEditor{DOS: d, in: &in, out: &out, buffer: buffer, capacity: d.Load(buffer), store: d.Store}
	return editor.run()
}
