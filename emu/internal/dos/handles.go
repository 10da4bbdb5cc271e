package dos

import (
	"encoding/binary"

	"com86/emu/cpu"
	"com86/emu/internal/drive"
)

// A handle is an index into a table of bytes that the PSP points at. Each byte
// is an index into DOS's table of open files, which handles can thus share.
const (
	standardInput, standardOutput, standardError = 0, 1, 2

	usualHandles = 20
	maxOpenFiles = 100
	openFileSize = 16

	// The first three files are always open.
	auxIndex, consoleIndex, printerIndex = 0, 1, 2
	firstFreeIndex                       = 3
	// errorIndex is the console too, for a duplicate of handle 2. DOS has no
	// such thing, but the host's standard error is apart from its output.
	errorIndex   = 0xFE
	closedHandle = 0xFF
)

// kind is what an open file leads to.
type kind byte

const (
	noDevice kind = iota
	consoleDevice
	nullDevice
	port // AUX, PRN and the like, with nothing plugged in
	diskFile
	redirectedInput // a nameless file on the drive, which grows as Config.Stdin is read
	redirectedOutput
)

// mode is how a file was opened: AL of function 3Dh.
type mode byte

const (
	readOnly mode = iota
	writeOnly
	readAndWrite
	notInherited mode = 0x80
)

func (m mode) access() mode { return m & 7 }

// The flags of an open file.
const (
	raw     = 1 << iota // a device, which passes every character as it is
	written             // since it was opened
	dated               // by the program, so that writing leaves the date alone
)

// openFile is a copy of an entry in the table of open files.
type openFile struct {
	index   byte
	isError bool // the console, reached as standard error

	kind     kind
	mode     mode
	flags    byte
	handles  uint16
	id       drive.ID
	position uint32
}

func (f *openFile) isOnDrive() bool { return f.kind == diskFile || f.kind == redirectedInput }
func (f *openFile) isDevice() bool  { return f.kind < diskFile }

func (d *DOS) entryOf(f *openFile) drive.Entry {
	entry, _ := d.Drive.Entry(f.id)
	return entry
}

// sizeOf is a file's size as an opening of it sees that. What another has added shows only once it is flushed.
func (d *DOS) sizeOf(f *openFile) int {
	entry := d.entryOf(f)
	if f.kind == diskFile && f.flags&written == 0 {
		return entry.ListedSize()
	}
	return entry.Size
}

// flush lets others see what has been added to a file. MS-DOS does so on closing. DOSBox goes through the
// host's buffer, which also empties when it is full, and for a seek or a read.
func (d *DOS) flush(f *openFile) {
	if f.kind == diskFile && f.flags&written != 0 {
		d.Drive.List(f.id, drive.Capacity)
	}
}

func openFileAt(index byte) uint32 { return openFiles.Linear() + uint32(index)*openFileSize }

func (d *DOS) storeFile(f *openFile) {
	entry := [openFileSize]byte{byte(f.kind), byte(f.mode), f.flags}
	binary.LittleEndian.PutUint16(entry[4:], f.handles)
	binary.LittleEndian.PutUint32(entry[8:], uint32(f.id))
	binary.LittleEndian.PutUint32(entry[12:], f.position)
	d.CPU.Write(openFileAt(f.index), entry[:])
}

// loadFile trusts nothing, since a program can write anywhere.
func (d *DOS) loadFile(index byte) (f openFile, isOpen bool) {
	if index == errorIndex {
		f.isError = true
		index = consoleIndex
	}
	if index >= maxOpenFiles {
		return openFile{}, false
	}
	var entry [openFileSize]byte
	d.CPU.Read(openFileAt(index), entry[:])
	f.index = index
	f.kind = kind(entry[0])
	f.mode = mode(entry[1])
	f.flags = entry[2]
	f.handles = binary.LittleEndian.Uint16(entry[4:])
	f.id = drive.ID(binary.LittleEndian.Uint32(entry[8:]))
	f.position = binary.LittleEndian.Uint32(entry[12:])
	switch f.kind {
	case consoleDevice, nullDevice, port:
		return f, true
	case diskFile, redirectedInput:
		if onDrive, found := d.Drive.Entry(f.id); found && !onDrive.IsFolder() {
			return f, true
		}
	case redirectedOutput:
		if d.config.Redirected != nil {
			return f, true
		}
	}
	return openFile{}, false
}

func (d *DOS) handleCount(psp uint16) uint16 { return d.CPU.PeekWord(inPSP(psp, pspHandleCount)) }

func (d *DOS) handleSlot(psp, handle uint16) cpu.Address {
	return d.CPU.PeekPointer(inPSP(psp, pspHandleTable)).Plus(int(handle))
}

// fileOf gives what a program's handle leads to, which is noDevice if it is not open.
func (d *DOS) fileOf(psp, handle uint16) (f openFile, isOpen bool) {
	if handle >= d.handleCount(psp) {
		return f, false
	}
	f, isOpen = d.loadFile(d.CPU.Peek(d.handleSlot(psp, handle)))
	f.isError = f.isError || handle == standardError && f.index == consoleIndex
	return f, isOpen
}

func (d *DOS) fileInBX() (openFile, error) {
	f, isOpen := d.fileOf(d.psp, d.CPU.Reg(cpu.BX))
	if !isOpen {
		return f, errInvalidHandle
	}
	return f, nil
}

// attach makes a handle that is closed lead to a file.
func (d *DOS) attach(psp, handle uint16, f openFile) {
	slot := f.index
	if f.isError && handle != standardError {
		slot = errorIndex
	}
	d.CPU.Poke(d.handleSlot(psp, handle), slot)
	if f.index >= firstFreeIndex {
		f.handles++
		d.storeFile(&f)
	}
}

// detach closes a handle, and its file with the last of them.
func (d *DOS) detach(psp, handle uint16) {
	f, isOpen := d.fileOf(psp, handle)
	if !isOpen {
		return
	}
	d.CPU.Poke(d.handleSlot(psp, handle), closedHandle)
	d.flush(&f)
	switch {
	case f.index < firstFreeIndex:
	case f.handles > 1:
		f.handles--
		d.storeFile(&f)
	default:
		d.storeFile(&openFile{index: f.index})
		if f.isOnDrive() {
			d.discardIfUnused(f.id)
		}
	}
}

// discardIfUnused removes a file that has neither a name nor a handle.
func (d *DOS) discardIfUnused(id drive.ID) {
	if entry, _ := d.Drive.Entry(id); entry.Name != "" {
		return
	}
	for index := range byte(maxOpenFiles) {
		d.Cost++
		if f, _ := d.loadFile(index); f.isOnDrive() && f.id == id {
			return
		}
	}
	d.Drive.Remove(id)
}

func (d *DOS) freeHandle() (uint16, error) {
	for handle := range d.handleCount(d.psp) {
		d.Cost++
		if d.CPU.Peek(d.handleSlot(d.psp, handle)) == closedHandle {
			return handle, nil
		}
	}
	return 0, errTooManyFiles
}

func (d *DOS) freeHandleAndFile() (handle uint16, index byte, err error) {
	handle, err = d.freeHandle()
	for index = firstFreeIndex; index < maxOpenFiles; index++ {
		if _, isOpen := d.loadFile(index); !isOpen {
			return handle, index, err
		}
	}
	return 0, 0, errTooManyFiles
}
