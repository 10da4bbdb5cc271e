package emu

import (
	"fmt"
	"io/fs"
	"iter"
	"strings"

	"com86/emu/internal/dos"
	"com86/emu/internal/drive"
	"com86/scenario"
)

func (m *Machine) install(file scenario.File) error {
	path, err := toCodePage(file.Path)
	if err != nil {
		return err
	}
	if file.Modified.IsZero() {
		file.Modified = m.bios.Now()
	}
	attributes := drive.Archive
	switch {
	case file.Folder:
		attributes = drive.Folder
		file.Data = nil
	case file.ReadOnly:
		attributes |= drive.ReadOnly
	}
	return m.dos.Install(path, attributes, dos.StampOf(file.Modified), file.Data)
}

func toCodePage(text string) (string, error) {
	var encoded []byte
	for _, r := range text {
		b, ok := scenario.Encode(r)
		if !ok {
			return "", fmt.Errorf("code page 437 has no %q", r)
		}
		encoded = append(encoded, b)
	}
	return string(encoded), nil
}

func fromCodePage(encoded string) string {
	const blank = 0xFF // which looks like a space, and is not one
	var text strings.Builder
	for _, b := range []byte(encoded) {
		if b == blank {
			text.WriteRune('\u00A0')
		} else {
			text.WriteRune(scenario.Glyph(b))
		}
	}
	return text.String()
}

// ReadFile reads a file of drive C by its path from the root, in any letter case.
func (m *Machine) ReadFile(path string) ([]byte, error) {
	encoded, err := toCodePage(path)
	entry, found := m.dos.Lookup(encoded)
	switch {
	case err != nil || !found:
		return nil, fmt.Errorf("%s: %w", path, fs.ErrNotExist)
	case entry.IsFolder():
		return nil, fmt.Errorf("%s: %w", path, scenario.ErrFolder)
	}
	return m.dos.Drive.Content(entry.ID), nil
}

// DriveHash changes whenever anything on drive C does, and costs nothing to ask for.
func (m *Machine) DriveHash() Fingerprint { return Fingerprint(m.dos.Drive.Hash()) }

// DriveSum is a checksum of what the program has changed on drive C, apart from the dates. It is empty if that is nothing.
func (m *Machine) DriveSum() string {
	now, first := &m.dos.Drive, &m.firstDrive
	var changes []byte
	for p := range pairs(now, first) {
		twin, _ := first.Entry(p.twin)
		isChanged := !p.hasTwin || !now.SameContent(p.entry.ID, first, p.twin)
		if (isChanged || twin.Attributes != p.entry.Attributes) && p.entry.Name != "" {
			changes = fmt.Appendf(changes, "%s %d\n", p.path, p.entry.Attributes)
		}
		if isChanged && !p.entry.IsFolder() {
			changes = append(changes, checksum(now.Content(p.entry.ID))...)
		}
	}
	if changes = append(changes, strings.Join(m.DeletedFiles(), "\n")...); len(changes) == 0 {
		return ""
	}
	return checksum(changes)
}

// ChangedFiles lists the files and folders that the program has made, and the
// files whose content it has changed, each folder before what it holds.
func (m *Machine) ChangedFiles() (files []scenario.File) {
	now, first := &m.dos.Drive, &m.firstDrive
	for p := range pairs(now, first) {
		if p.hasTwin && now.SameContent(p.entry.ID, first, p.twin) {
			continue
		}
		file := scenario.File{
			Path: p.path, Folder: p.entry.IsFolder(), Modified: dos.TimeOf(p.entry.Modified),
			ReadOnly: p.entry.Attributes&drive.ReadOnly != 0,
		}
		if !file.Folder {
			file.Data = now.Content(p.entry.ID)
		}
		files = append(files, file)
	}
	return files
}

// DeletedFiles lists the paths that drive C had at the start, and has no more.
func (m *Machine) DeletedFiles() (paths []string) {
	for p := range pairs(&m.firstDrive, &m.dos.Drive) {
		if !p.hasTwin {
			paths = append(paths, p.path)
		}
	}
	return paths
}

// UnfinishedFiles lists the paths of the files that a program which has not
// ended still has open for writing.
func (m *Machine) UnfinishedFiles() (paths []string) {
	for _, path := range m.dos.OpenForWriting() {
		paths = append(paths, fromCodePage(path))
	}
	return paths
}

// pair is an entry of one drive, and its twin: what another has of the same kind at that path.
type pair struct {
	path    string
	entry   drive.Entry
	twin    drive.ID
	hasTwin bool
}

// pairs walks a drive, unless the other is the same.
func pairs(one, other *drive.Drive) iter.Seq[pair] {
	return func(yield func(pair) bool) {
		var walk func(folder pair) bool
		walk = func(folder pair) bool {
			for entry := range one.Children(folder.entry.ID, "") {
				twin, found := other.Child(folder.twin, entry.Name)
				p := pair{
					path: strings.TrimPrefix(folder.path+`\`, `\`) + fromCodePage(entry.Name), entry: entry,
					twin: twin.ID, hasTwin: folder.hasTwin && found && twin.IsFolder() == entry.IsFolder(),
				}
				if !yield(p) || !walk(p) {
					return false
				}
			}
			return true
		}
		if one.Hash() != other.Hash() {
			walk(pair{hasTwin: true})
		}
	}
}

// shareDrive gives the drive for a snapshot, which is the last one's if it has not changed.
func (m *Machine) shareDrive() *drive.Drive {
	if m.sharedDrive == nil || *m.sharedDrive != m.dos.Drive {
		m.sharedDrive = new(m.dos.Drive)
	}
	return m.sharedDrive
}

// UsedFiles lists the paths that drive C had at the start, and that the program has named in a call.
func (m *Machine) UsedFiles() (paths []string) {
	for p := range pairs(&m.firstDrive, new(drive.Drive)) {
		if m.dos.Named[p.entry.ID] {
			paths = append(paths, p.path)
		}
	}
	return paths
}
