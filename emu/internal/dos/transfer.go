package dos

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"com86/emu/access"
	"com86/emu/cpu"
	"com86/emu/internal/bios"
	"com86/emu/internal/drive"
)

// Reading, writing and seeking, on whatever a handle leads to.

// diskCost is the charge for a visit to the drive, besides that for its bytes.
const diskCost = 128

// hostBuffer is how much of what is written to a file DOSBox may hold back; see [DOS.flush].
const hostBuffer = 4096

// offset is the position, as far as a drive can reach.
func (f *openFile) offset() int { return int(min(f.position, drive.Capacity+1)) }

func (d *DOS) read() error {
	f, err := d.fileInBX()
	if err != nil {
		return err
	}
	if f.mode.access() == writeOnly {
		return errAccessDenied
	}
	var data []byte
	switch size := int(d.CPU.Reg(cpu.CX)); {
	case size == 0:
	case f.isOnDrive():
		data, err = d.readFile(&f, size)
	case f.kind == consoleDevice:
		data, err = d.readConsole(&f, size)
	}
	if err != nil {
		return err
	}
	d.storeBlock(d.Pointer(cpu.DS, cpu.DX), data)
	d.CPU.SetReg(cpu.AX, uint16(len(data)))
	return nil
}

// peekFile reads into the scratch buffer, and leaves the position alone.
func (d *DOS) peekFile(f *openFile, size int) ([]byte, error) {
	if err := d.topUp(f, f.offset()+size); err != nil {
		return nil, err
	}
	d.Cost += diskCost
	if !d.config.IBM {
		d.flush(f)
	}
	data := d.borrowScratch(max(0, min(size, d.sizeOf(f)-f.offset())))
	return data[:d.Drive.ReadAt(f.id, data, f.offset())], nil
}

func (d *DOS) readFile(f *openFile, size int) ([]byte, error) {
	data, err := d.peekFile(f, size)
	f.position += uint32(len(data))
	d.storeFile(f)
	return data, err
}

// topUp reads standard input until its file has size bytes, or the input ends. So a filter
// works on a stream, and a program that reads nothing waits for nothing.
func (d *DOS) topUp(f *openFile, size int) error {
	if f.kind != redirectedInput || d.config.Stdin == nil {
		return nil
	}
	const pieceSize = 4096
	for have := d.entryOf(f).Size; have < size; {
		piece := d.borrowScratch(pieceSize)
		count, err := d.config.Stdin.Read(piece)
		if d.Drive.WriteAt(f.id, piece[:count], have) < count {
			return bios.UnsupportedError(fmt.Sprintf("the redirected input does not fit on the drive, whose limit is %d MiB", drive.Capacity>>20))
		}
		have += count
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (d *DOS) write() error {
	f, err := d.fileInBX()
	if err != nil {
		return err
	}
	if f.mode.access() == readOnly {
		return errAccessDenied
	}
	cooked := d.config.IBM && f.kind == consoleDevice && f.flags&raw == 0
	if cooked {
		if err := d.checkBreak(&f); err != nil {
			return err
		}
	}
	data := d.loadBlock(d.Pointer(cpu.DS, cpu.DX), int(d.CPU.Reg(cpu.CX)))
	count := len(data)
	switch {
	case cooked:
		text, _, _ := bytes.Cut(data, []byte{endOfFile})
		count = len(text)
		d.print(&f, text...)
	case count == 0 && f.isOnDrive():
		d.truncate(&f)
	default:
		count = d.put(&f, data)
	}
	d.CPU.SetReg(cpu.AX, uint16(count))
	return nil
}

// put writes bytes as they are. A count that falls short is how DOS says that the disk is full.
func (d *DOS) put(f *openFile, data []byte) (count int) {
	switch {
	case f.kind == consoleDevice:
		d.display(data, f.isError)
	case f.mode.access() == readOnly:
		return 0
	case f.kind == port:
		for _, char := range data {
			d.Emit(access.Device, byte(f.id), char)
		}
	case f.kind == redirectedOutput:
		for _, char := range data {
			d.config.Redirected(char)
		}
		d.advance(f, len(data))
	case f.isOnDrive():
		count = d.Drive.WriteAt(f.id, data, f.offset())
		d.touch(f)
		d.advance(f, count)
		if !d.config.IBM && d.entryOf(f).Unlisted >= hostBuffer {
			d.Drive.List(f.id, f.offset()&^(hostBuffer-1))
		}
		return count
	}
	return len(data)
}

func (d *DOS) advance(f *openFile, count int) {
	f.position += uint32(count)
	f.flags |= written
	d.storeFile(f)
}

// truncate makes a file end at the position, if there is room.
func (d *DOS) truncate(f *openFile) {
	if d.Drive.Resize(f.id, f.offset()) == nil {
		d.touch(f)
		d.advance(f, 0)
	}
}

func (d *DOS) touch(f *openFile) {
	d.Cost += diskCost
	d.Drive.SetAttributes(f.id, d.entryOf(f).Attributes|drive.Archive)
	if f.flags&dated == 0 {
		d.Drive.SetModified(f.id, d.stampNow())
	}
}

func (d *DOS) seek() error {
	const fromStart, fromHere, fromEnd = 0, 1, 2
	c := d.CPU
	f, err := d.fileInBX()
	if err != nil {
		return err
	}
	position := uint32(c.Reg(cpu.CX))<<16 | uint32(c.Reg(cpu.DX))
	switch origin := c.Reg8(cpu.AL); {
	case origin > fromEnd:
		return errInvalidFunction
	case f.isDevice():
		position = 0
	case origin == fromStart:
	case origin == fromHere || f.kind == redirectedOutput:
		position += f.position
	default:
		if err := d.topUp(&f, drive.Capacity+1); err != nil {
			return err
		}
		position += uint32(d.sizeOf(&f))
	}
	if f.kind == redirectedOutput && position != f.position {
		return bios.Unsupported("seeking in redirected output, which is a stream")
	}
	if !d.config.IBM {
		d.flush(&f)
		if int32(position) < 0 { // MS-DOS allows it, and DOSBox goes to the end
			position = uint32(d.sizeOf(&f))
		}
	}
	f.position = position
	d.storeFile(&f)
	c.SetReg(cpu.DX, uint16(position>>16))
	c.SetReg(cpu.AX, uint16(position))
	return nil
}
