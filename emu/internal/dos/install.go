package dos

import (
	"errors"
	"fmt"
	"strings"

	"com86/emu/internal/drive"
)

// The drive as the host sees it, by paths from the root.

// Lookup finds a file or a folder by its path from the root.
func (d *DOS) Lookup(path string) (entry drive.Entry, found bool) {
	p, err := d.follow(path, drive.Root)
	return p.entry, err == nil && p.exists
}

// Install puts a file or a folder on the drive, in place of any file of that
// name, and makes the folders that lead to it. It keeps the data.
func (d *DOS) Install(path string, attributes drive.Attributes, modified drive.Stamp, data []byte) error {
	id := drive.Root
	for rest, more := path, true; more; {
		var part string
		part, rest, more = strings.Cut(rest, `\`)
		name, err := d.shortName(part)
		if err != nil || len(name) != len(part) || strings.ContainsAny(name, wildcards) {
			return fmt.Errorf("%q is not a DOS name of 8.3 characters", part)
		}
		wanted := attributes
		if more {
			wanted = drive.Folder
		}
		id, err = d.installEntry(id, name, wanted, modified)
		if err != nil {
			return err
		}
	}
	return d.Drive.Fill(id, data)
}

func (d *DOS) installEntry(folder drive.ID, name string, attributes drive.Attributes, modified drive.Stamp) (drive.ID, error) {
	old, exists := d.Drive.Child(folder, name)
	switch {
	case !exists:
	case old.IsFolder() != (attributes&drive.Folder != 0):
		return 0, errors.New("a file and a folder have the same name")
	case old.IsFolder():
		return old.ID, nil
	default:
		d.Drive.Remove(old.ID)
	}
	return d.Drive.Create(folder, name, attributes, modified)
}
