package dos

import (
	"fmt"
	"strings"

	"com86/emu/access"
	"com86/emu/cpu"
	"com86/emu/internal/drive"
)

// The calls that take a file by its name.

// settable are the attributes that a program may give a file.
const settable = drive.ReadOnly | drive.Hidden | drive.System | drive.Archive

// plan says what opening does, as DX does in function 6Ch.
type plan byte

const (
	openIfThere    plan = 0x01
	replaceIfThere plan = 0x02
	createIfAbsent plan = 0x10
)

// What opening has done, as function 6Ch tells it.
const (
	wasOpened   = 1
	wasCreated  = 2
	wasReplaced = 3
)

func (d *DOS) open() error {
	_, err := d.openPath(d.Pointer(cpu.DS, cpu.DX), mode(d.CPU.Reg8(cpu.AL)), openIfThere)
	return err
}

func (d *DOS) create() error {
	_, err := d.openPath(d.Pointer(cpu.DS, cpu.DX), readAndWrite, replaceIfThere|createIfAbsent)
	return err
}

func (d *DOS) createNew() error {
	_, err := d.openPath(d.Pointer(cpu.DS, cpu.DX), readAndWrite, createIfAbsent)
	return err
}

func (d *DOS) openOrCreate() error {
	what := plan(d.CPU.Reg8(cpu.DL))
	if what == 0 || what&^createIfAbsent > replaceIfThere {
		return errInvalidFunction
	}
	done, err := d.openPath(d.Pointer(cpu.DS, cpu.SI), mode(d.CPU.Reg8(cpu.BL)), what)
	if err == nil {
		d.CPU.SetReg(cpu.CX, done)
	}
	return err
}

// createTemporary adds a name that is free to the path of a folder.
func (d *DOS) createTemporary() error {
	path := d.Pointer(cpu.DS, cpu.DX)
	folder, _ := d.loadPath(path)
	if strings.LastIndexFunc(folder, isSlash) != len(folder)-1 || folder == "" {
		folder += `\`
	}
	for number := 0; ; number++ { // until the drive's limit at the most
		d.storeString(path, fmt.Sprintf("%s%08X", folder, number))
		if p, err := d.locate(path); err != nil || !p.exists {
			return d.createNew()
		}
	}
}

// openPath returns a new handle in AX. A new file takes its attributes from CX.
func (d *DOS) openPath(path cpu.Address, how mode, what plan) (done uint16, err error) {
	if how.access() > readAndWrite {
		return 0, errInvalidAccess
	}
	handle, index, err := d.freeHandleAndFile()
	if err != nil {
		return 0, err
	}
	p, err := d.locate(path)
	if !p.exists && p.device == noDevice && what&createIfAbsent == 0 {
		d.noteMissing(path)
	}
	if err != nil {
		return 0, err
	}
	file := openFile{index: index, kind: p.device, mode: how}
	done = wasOpened
	if p.device == port {
		file.id = portNumber(p.name)
	}
	if p.device == noDevice {
		file.kind = diskFile
		file.id, done, err = d.prepare(p, how, what)
		if err != nil {
			return 0, err
		}
	}
	d.attach(d.psp, handle, file)
	d.CPU.SetReg(cpu.AX, handle)
	return done, nil
}

// prepare makes or empties a file, as a plan says.
func (d *DOS) prepare(p place, how mode, what plan) (id drive.ID, done uint16, err error) {
	attributes := drive.Attributes(d.CPU.Reg8(cpu.CL))
	writes := how.access() != readOnly || what&replaceIfThere != 0
	switch {
	case !p.exists && what&createIfAbsent == 0:
		return 0, 0, errFileNotFound
	case p.hasWildcards():
		return 0, 0, errPathNotFound
	case p.exists && what == createIfAbsent:
		return 0, 0, errFileExists
	case p.entry.IsFolder() && what&openIfThere == 0:
		return 0, 0, d.either(errFileNotFound, errAccessDenied)
	case p.entry.IsFolder(), p.entry.Attributes&drive.ReadOnly != 0 && writes:
		return 0, 0, errAccessDenied
	case p.exists && what&openIfThere != 0:
		return p.entry.ID, wasOpened, nil
	case attributes&drive.Folder != 0:
		return 0, 0, errAccessDenied
	case !d.config.IBM: // DOSBox ignores them, and programs that leave junk in CX rely on it
		attributes = 0
	case p.entry.Attributes&(drive.Hidden|drive.System)&^attributes != 0:
		return 0, 0, errAccessDenied
	}
	attributes = attributes&settable | drive.Archive
	if p.exists {
		d.Drive.SetAttributes(p.entry.ID, attributes)
		d.Drive.SetModified(p.entry.ID, d.stampNow())
		return p.entry.ID, wasReplaced, d.Drive.Resize(p.entry.ID, 0)
	}
	id, err = d.Drive.Create(p.folder, p.name, attributes, d.stampNow())
	if err != nil {
		return 0, 0, errAccessDenied // as for a full root folder
	}
	return id, wasCreated, nil
}

// delete keeps an open file's data until its last handle is closed.
func (d *DOS) delete() error {
	p, err := d.locate(d.Pointer(cpu.DS, cpu.DX))
	switch {
	case err != nil:
		return d.blameFile(p, err)
	case !p.exists:
		return errFileNotFound
	case p.entry.IsFolder():
		return d.either(errFileNotFound, errAccessDenied)
	case p.entry.Attributes&drive.ReadOnly != 0:
		return errAccessDenied
	}
	d.Drive.Unlink(p.entry.ID)
	d.discardIfUnused(p.entry.ID)
	return nil
}

// blameFile is for the calls in which DOSBox takes a missing folder for a missing file. A path that is no path at all keeps its error.
func (d *DOS) blameFile(p place, err error) error {
	if p.path != "" && !d.config.IBM {
		return errFileNotFound
	}
	return err
}

func (d *DOS) rename() error {
	from, err := d.existing(d.Pointer(cpu.DS, cpu.DX))
	if err != nil {
		return d.blameFile(from, err)
	}
	to, err := d.locate(d.Pointer(cpu.ES, cpu.DI))
	switch {
	case err != nil:
		return d.blameFile(to, err)
	case to.hasWildcards():
		return errPathNotFound
	case to.exists || to.device != noDevice || from.entry.ID == drive.Root:
		return errAccessDenied
	case from.entry.IsFolder() && to.folder != from.folder: // DOS cannot move a folder
		return errAccessDenied
	}
	return d.Drive.Move(from.entry.ID, to.folder, to.name)
}

func (d *DOS) controlAttributes() error {
	const get, set = 0, 1
	c := d.CPU
	if c.Reg8(cpu.AL) > set {
		return errInvalidFunction
	}
	p, err := d.existing(d.Pointer(cpu.DS, cpu.DX))
	if err != nil {
		return d.blameFile(p, err)
	}
	if c.Reg8(cpu.AL) == get {
		if !d.config.IBM && p.entry.IsFolder() {
			p.entry.Attributes |= drive.Archive
		}
		c.SetReg(cpu.CX, uint16(p.entry.Attributes))
		c.SetReg(cpu.AX, uint16(p.entry.Attributes))
		return nil
	}
	attributes := drive.Attributes(c.Reg8(cpu.CL))
	if attributes&^settable != 0 || p.entry.ID == drive.Root {
		return errAccessDenied
	}
	d.Drive.SetAttributes(p.entry.ID, attributes)
	return nil
}

func (d *DOS) controlFileTime() error {
	const get, set = 0, 1
	c := d.CPU
	file, err := d.fileInBX()
	switch {
	case err != nil:
		return err
	case c.Reg8(cpu.AL) > set:
		return errInvalidFunction
	case c.Reg8(cpu.AL) == get:
		d.LooksAtTime() // a file's time can reveal the current time
		modified := d.stampNow()
		if file.isOnDrive() {
			modified = d.entryOf(&file).Modified
		}
		c.SetReg(cpu.CX, modified.Time)
		c.SetReg(cpu.DX, modified.Date)
	case file.isOnDrive():
		d.Emit(access.FileDates, append(words(c.Reg(cpu.DX), c.Reg(cpu.CX)), d.entryOf(&file).Name...)...)
		d.Drive.SetModified(file.id, drive.Stamp{Date: c.Reg(cpu.DX), Time: c.Reg(cpu.CX)})
		file.flags |= dated
		d.storeFile(&file)
	}
	return nil
}
