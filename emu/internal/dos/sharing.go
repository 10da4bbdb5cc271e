package dos

import (
	"bytes"
	"strings"

	"com86/emu/cpu"
	"com86/emu/internal/drive"
)

// How handles come and go without a name: at the start, by duplication and by inheritance.

func (d *DOS) openStandardHandles() error {
	aux := openFile{index: auxIndex, kind: port, mode: readAndWrite, id: portNumber("AUX")}
	con := openFile{index: consoleIndex, kind: consoleDevice, mode: readAndWrite}
	printer := openFile{index: printerIndex, kind: port, mode: readAndWrite, id: portNumber("PRN")}
	for _, f := range []*openFile{&aux, &con, &printer} {
		d.storeFile(f)
	}
	input, output := con, con
	if d.config.Redirected != nil {
		id, err := d.Drive.Create(drive.Root, "<", drive.Archive, d.stampNow())
		if err != nil {
			return err
		}
		d.Drive.Unlink(id)
		input = openFile{index: firstFreeIndex, kind: redirectedInput, mode: readOnly, id: id}
		output = openFile{index: firstFreeIndex + 1, kind: redirectedOutput, mode: writeOnly}
	}
	for handle, f := range []openFile{input, output, con, aux, printer} {
		d.attach(d.psp, uint16(handle), f)
	}
	return nil
}

func (d *DOS) inheritHandles(child uint16) {
	for handle := range uint16(usualHandles) {
		if f, isOpen := d.fileOf(d.psp, handle); isOpen && f.mode&notInherited == 0 {
			d.attach(child, handle, f)
		}
	}
}

func (d *DOS) closeHandles(psp uint16) {
	for handle := range d.handleCount(psp) {
		d.Cost++
		d.detach(psp, handle)
	}
}

func (d *DOS) close() error {
	if _, err := d.fileInBX(); err != nil {
		return err
	}
	d.detach(d.psp, d.CPU.Reg(cpu.BX))
	return nil
}

func (d *DOS) duplicate() error {
	f, err := d.fileInBX()
	if err != nil {
		return err
	}
	handle, err := d.freeHandle()
	if err != nil {
		return err
	}
	d.attach(d.psp, handle, f)
	d.CPU.SetReg(cpu.AX, handle)
	return nil
}

func (d *DOS) duplicateOnto() error {
	handle := d.CPU.Reg(cpu.CX)
	if _, err := d.fileInBX(); err != nil || handle >= d.handleCount(d.psp) {
		return errInvalidHandle
	}
	if handle != d.CPU.Reg(cpu.BX) {
		d.detach(d.psp, handle)
		f, _ := d.fileInBX() // afresh, since the two may have shared it
		d.attach(d.psp, handle, f)
	} else if !d.config.IBM {
		return errInvalidHandle
	}
	d.CPU.SetReg(cpu.AX, handle)
	return nil
}

// setHandleCount moves the table to a block of its own, if it has to grow.
func (d *DOS) setHandleCount() error {
	count, old := d.CPU.Reg(cpu.BX), d.handleCount(d.psp)
	if count <= old {
		return nil
	}
	segment, err := d.reserve(uint16(paragraphsFor(int(count))))
	if err != nil {
		return err
	}
	table := bytes.Repeat([]byte{closedHandle}, int(count))
	d.CPU.Read(d.handleSlot(d.psp, 0).Linear(), table[:old])
	d.storeBlock(cpu.Address{Segment: segment}, table)
	d.CPU.PokeWord(inPSP(d.psp, pspHandleCount), count)
	d.CPU.PokePointer(inPSP(d.psp, pspHandleTable), cpu.Address{Segment: segment})
	return nil
}

// OpenForWriting lists the paths of the files open for writing: none once the top-level program has ended.
func (d *DOS) OpenForWriting() (paths []string) {
	for index := range byte(maxOpenFiles) {
		if f, _ := d.loadFile(index); !d.Exited && f.kind == diskFile && f.mode.access() != readOnly {
			paths = append(paths, strings.Join(d.pathOf(f.id), `\`))
		}
	}
	return paths
}

func (d *DOS) commit() error {
	f, err := d.fileInBX()
	d.flush(&f)
	return err
}

// lock fails as it does in a DOS without SHARE.
func (d *DOS) lock() error { return errInvalidFunction }
