package dos

import (
	"encoding/binary"
	"iter"
	"strings"

	"com86/emu/cpu"
	"com86/emu/internal/bios"
	"com86/emu/internal/drive"
)

// search is what functions 4Eh and 4Fh leave in the transfer area. The first
// four fields are DOS's own; as they hold the whole state, a program can keep any
// number of searches going.
type search struct {
	Pattern fcbName
	Wanted  drive.Attributes
	Folder  drive.ID
	Next    drive.ID // the match after this one

	Attributes drive.Attributes
	Time, Date uint16
	Size       uint32
	Name       [baseSize + 1 + extensionSize + 1]byte
}

// Values of search.Next that stand for no entry of the drive.
const (
	selfEntry   drive.ID = 0xFFFFFFFD // "."
	parentEntry drive.ID = 0xFFFFFFFE // ".."
	noEntry     drive.ID = 0xFFFFFFFF
)

func (d *DOS) setTransferArea() error {
	d.transferArea = d.Pointer(cpu.DS, cpu.DX)
	return nil
}

func (d *DOS) getTransferArea() error {
	d.ReturnPointer(cpu.ES, cpu.BX, d.transferArea)
	return nil
}

func (d *DOS) findFirst() error {
	path := d.Pointer(cpu.DS, cpu.DX)
	p, err := d.locate(path)
	if err != nil {
		d.noteMissing(path)
		return err
	}
	s := search{Pattern: fcbNameOf(p.name), Wanted: drive.Attributes(d.CPU.Reg8(cpu.CL)), Folder: p.folder, Next: selfEntry}
	const isDevice, label = 0x40, "C_DRIVE" // DOSBox names a drive so
	onlyLabel := s.Wanted == drive.Label
	switch {
	case p.endsInSlash && (!onlyLabel || p.name != ""):
		return errNoMoreFiles
	case p.device != noDevice:
		s.Next = noEntry
		return d.returnMatch(&s, drive.Entry{Name: p.name, Attributes: isDevice, Modified: d.stampNow()})
	case !d.config.IBM && (onlyLabel || s.Wanted&drive.Label != 0 && s.Folder == drive.Root && s.Pattern.matches(label)):
		return d.returnMatch(&s, drive.Entry{Name: label, Attributes: drive.Label})
	}
	err = d.find(&s)
	if err != nil {
		d.noteMissing(path)
	}
	return err
}

func (d *DOS) findNext() error {
	var s search
	if _, err := binary.Decode(d.loadBlock(d.transferArea, binary.Size(s)), binary.LittleEndian, &s); err != nil {
		return err
	}
	return d.find(&s)
}

// find looks one match ahead, so that the program may delete or rename the file
// that it was given, and write over its name.
func (d *DOS) find(s *search) error {
	var matches []drive.Entry
	for entry := range d.remaining(s) {
		const entryCost = 32
		d.Cost += entryCost
		const onRequest = drive.Hidden | drive.System | drive.Folder
		if s.Wanted != drive.Label && entry.Attributes&onRequest&^s.Wanted == 0 && s.Pattern.matches(entry.Name) {
			matches = append(matches, entry)
		}
		if len(matches) == 2 {
			s.Next = entry.ID
			return d.returnMatch(s, matches[0])
		}
	}
	if len(matches) == 0 {
		return errNoMoreFiles
	}
	s.Next = noEntry
	return d.returnMatch(s, matches[0])
}

// remaining lists a folder from where a search stands, as DOSBox does: the
// folders by name, and then the files.
func (d *DOS) remaining(s *search) iter.Seq[drive.Entry] {
	return func(yield func(drive.Entry) bool) {
		folder, found := d.Drive.Entry(s.Folder)
		if !found || s.Next == noEntry {
			return
		}
		from, dots := d.resumePoint(s)
		if s.Folder == drive.Root && d.config.IBM { // only DOSBox has them there too
			dots = nil
		}
		for _, dot := range dots {
			dot.Attributes = drive.Folder
			dot.Modified = folder.Modified
			if !yield(dot) {
				return
			}
		}
		if from.IsFolder() {
			for entry := range d.Drive.Children(s.Folder, from.Name) {
				if entry.IsFolder() && !yield(entry) {
					return
				}
			}
			from.Name = ""
		}
		for entry := range d.Drive.Children(s.Folder, from.Name) {
			if !entry.IsFolder() && !yield(entry) {
				return
			}
		}
	}
}

func (d *DOS) resumePoint(s *search) (from drive.Entry, dots []drive.Entry) {
	dots = []drive.Entry{{ID: selfEntry, Name: "."}, {ID: parentEntry, Name: ".."}}
	if s.Next >= selfEntry {
		return drive.Entry{Attributes: drive.Folder}, dots[s.Next-selfEntry:]
	}
	if next, found := d.Drive.Entry(s.Next); found && next.Parent == s.Folder && next.Name != "" {
		return next, nil
	}
	// It has gone meanwhile, so go on just after the last match.
	last, _, _ := strings.Cut(string(s.Name[:]), "\x00")
	return drive.Entry{Name: last + "\x00", Attributes: s.Attributes}, nil
}

func (d *DOS) returnMatch(s *search, entry drive.Entry) error {
	d.Reads(bios.ClockBytes) // a file's time can reveal the current time
	s.Attributes = entry.Attributes
	s.Time = entry.Modified.Time
	s.Date = entry.Modified.Date
	s.Size = uint32(entry.ListedSize())
	clear(s.Name[:])
	copy(s.Name[:], entry.Name)
	record, err := binary.Append(nil, binary.LittleEndian, s)
	if err != nil {
		return err
	}
	d.Store(d.transferArea, record...)
	d.CPU.SetReg(cpu.AX, 0)
	return nil
}
