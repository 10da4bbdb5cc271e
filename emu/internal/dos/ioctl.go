package dos

import "com86/emu/cpu"

// Function 44h, IOCTL.

// The bits in which it describes a handle.
const (
	infoRaw     = 0x0020
	infoClean   = 0x0040 // of a file: not written to
	infoConsole = 0x80D3
	infoNull    = 0x8084
	infoPort    = 0x80A0
)

var handleControls = map[byte]func(*DOS, *openFile) error{
	0x00: (*DOS).getInformation,
	0x01: (*DOS).setInformation,
	0x06: (*DOS).getInputStatus,
	0x07: (*DOS).getOutputStatus,
	0x0A: (*DOS).getInformation, // in which a file is never remote
}

func (d *DOS) controlDevice() error {
	const isRemovable, isRemote, getDriveLetters = 0x08, 0x09, 0x0E
	const fixed, localDisk = 1, 0x0802
	c := d.CPU
	subfunction := c.Reg8(cpu.AL)
	if control, known := handleControls[subfunction]; known {
		f, err := d.fileInBX()
		if err != nil {
			return err
		}
		return control(d, &f)
	}
	switch {
	case subfunction != isRemovable && subfunction != isRemote && subfunction != getDriveLetters:
		return d.unsupportedSubfunction(vectorDOS)
	case !isOurDrive(c.Reg8(cpu.BL)):
		return errInvalidDrive
	case subfunction == isRemovable:
		c.SetReg(cpu.AX, fixed)
	case subfunction == isRemote:
		c.SetReg(cpu.DX, localDisk)
	default:
		c.SetReg8(cpu.AL, 0) // it has only one
	}
	return nil
}

func (d *DOS) getInformation(f *openFile) error {
	information := uint16(driveC)
	switch {
	case f.kind == consoleDevice:
		information = infoConsole
	case f.kind == nullDevice:
		information = infoNull
	case f.kind == port:
		information = infoPort
	case d.config.IBM && f.flags&written == 0:
		information |= infoClean
	}
	if f.flags&raw != 0 {
		information |= infoRaw
	}
	d.CPU.SetReg(cpu.DX, information)
	d.CPU.SetReg(cpu.AX, information)
	return nil
}

func (d *DOS) setInformation(f *openFile) error {
	switch {
	case d.CPU.Reg8(cpu.DH) != 0:
		return errInvalidData
	case !f.isDevice():
		return errInvalidFunction
	}
	f.flags &^= raw
	if d.CPU.Reg(cpu.DX)&infoRaw != 0 {
		f.flags |= raw
	}
	d.storeFile(f)
	return nil
}

func (d *DOS) getOutputStatus(*openFile) error {
	d.CPU.SetReg8(cpu.AL, 0xFF)
	return nil
}
