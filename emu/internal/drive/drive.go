// Package drive keeps files and folders in memory.
//
// A [Drive] is a small value, and a copy of it is a snapshot: changes to either
// leave the other as it was, and the two share all that has not changed. Its
// hash is kept up to date by each change, at a cost in proportion to the change.
package drive

import (
	"encoding/binary"
	"errors"
	"hash/maphash"
	"iter"
	"strings"
)

// The limits of a drive.
const (
	// Capacity is how many bytes its files may hold together.
	Capacity = 64 << 20
	// MaxEntries is how many files and folders it may have.
	MaxEntries = 4096
)

// Why a change was refused.
var (
	ErrFull   = errors.New("the drive is full")
	ErrExists = errors.New("the name is taken")
)

// ID stands for a file or a folder, whatever it is renamed to.
type ID uint32

// Root is the top folder.
const Root ID = 0

// Attributes are DOS's.
type Attributes uint8

// The attributes of an entry.
const (
	ReadOnly Attributes = 1 << iota
	Hidden
	System
	Label
	Folder
	Archive
)

// Stamp is a moment in the form that DOS keeps.
type Stamp struct{ Date, Time uint16 }

// Entry describes a file or a folder.
type Entry struct {
	ID, Parent ID
	// Name is empty for the root, and for a file that has been unlinked.
	Name       string
	Attributes Attributes
	Modified   Stamp
	Size       int
	// Unlisted is how many bytes at the end only their writer can see so far.
	Unlisted int
}

// ListedSize is what a search gives, and what others than the writer can read.
func (e Entry) ListedSize() int { return e.Size - e.Unlisted }

// IsFolder tells a folder from a file.
func (e Entry) IsFolder() bool { return e.Attributes&Folder != 0 }

// Hash is 128 bits, comparable within one process.
type Hash [2]uint64

var seeds = [len(Hash{})]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}

// Drive is the files and folders. The zero value is an empty drive.
type Drive struct {
	entries *tree[ID, *hashedEntry]
	names   *tree[string, ID] // by nameKey
	chunks  *tree[uint64, *chunk]
	// latest is the chunk last written, which is in no tree yet: the next write tends to change it again.
	latest *chunk
	count  int
	used   int
	hash   Hash // the exclusive or of the hashes of all entries and chunks
}

type hashedEntry struct {
	Entry
	hash Hash
}

// Hash covers every entry and every byte.
func (d *Drive) Hash() Hash { return d.hash }

// Free is how many more bytes the drive can take.
func (d *Drive) Free() int { return Capacity - d.used }

// toggle puts a part's hash into the drive's, or takes it out again.
func (d *Drive) toggle(part Hash) {
	d.hash[0] ^= part[0]
	d.hash[1] ^= part[1]
}

func hashOf[T comparable](part T) Hash {
	return Hash{maphash.Comparable(seeds[0], part), maphash.Comparable(seeds[1], part)}
}

// nameKey orders entries by their folder, and then by name.
func nameKey(folder ID, name string) string {
	return string(binary.BigEndian.AppendUint32(nil, uint32(folder))) + name
}

// Entry describes what an ID stands for.
func (d *Drive) Entry(id ID) (entry Entry, found bool) {
	if id == Root {
		return Entry{Attributes: Folder}, true
	}
	if stored, found := d.entries.get(id); found {
		return stored.Entry, true
	}
	return Entry{}, false
}

// Child finds a name in a folder.
func (d *Drive) Child(folder ID, name string) (entry Entry, found bool) {
	if id, found := d.names.get(nameKey(folder, name)); found {
		return d.Entry(id)
	}
	return Entry{}, false
}

// Children lists a folder in the order of the names, from the first that is not below from.
func (d *Drive) Children(folder ID, from string) iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		prefix := nameKey(folder, "")
		node := d.names.atOrAfter(prefix + from)
		for node != nil && strings.HasPrefix(node.key, prefix) {
			entry, _ := d.Entry(node.value)
			if !yield(entry) {
				return
			}
			node = d.names.atOrAfter(node.key + "\x00")
		}
	}
}

// Create makes an empty file or, by its attributes, a folder.
func (d *Drive) Create(folder ID, name string, attributes Attributes, modified Stamp) (ID, error) {
	if _, taken := d.Child(folder, name); taken {
		return 0, ErrExists
	}
	if d.count == MaxEntries {
		return 0, ErrFull
	}
	id := Root + 1
	if d.entries != nil {
		id = d.entries.lastKey() + 1
	}
	d.setEntry(Entry{ID: id, Parent: folder, Name: name, Attributes: attributes, Modified: modified})
	d.names = d.names.with(nameKey(folder, name), id)
	d.count++
	return id, nil
}

// setEntry adds or replaces any entry but the root.
func (d *Drive) setEntry(entry Entry) {
	if old, found := d.entries.get(entry.ID); found {
		if old.Entry == entry {
			return
		}
		d.used -= old.Size
		d.toggle(old.hash)
	}
	hashed := &hashedEntry{entry, hashOf(entry)}
	d.entries = d.entries.with(entry.ID, hashed)
	d.used += entry.Size
	d.toggle(hashed.hash)
}

// SetAttributes changes all but the Folder attribute.
func (d *Drive) SetAttributes(id ID, attributes Attributes) {
	entry, _ := d.Entry(id)
	entry.Attributes = entry.Attributes&Folder | attributes&^Folder
	d.setEntry(entry)
}

// SetModified dates an entry.
func (d *Drive) SetModified(id ID, modified Stamp) {
	entry, _ := d.Entry(id)
	entry.Modified = modified
	d.setEntry(entry)
}

// List brings a file's [Entry.ListedSize] up to a size.
func (d *Drive) List(id ID, size int) {
	entry, _ := d.Entry(id)
	entry.Unlisted = min(entry.Unlisted, max(0, entry.Size-size))
	d.setEntry(entry)
}

func (d *Drive) setSize(id ID, size int) {
	entry, _ := d.Entry(id)
	entry.Size, entry.Unlisted = size, 0
	d.setEntry(entry)
}

func (d *Drive) setName(id, folder ID, name string) {
	entry, _ := d.Entry(id)
	entry.Parent = folder
	entry.Name = name
	d.setEntry(entry)
}

// Move gives an entry another name, perhaps in another folder.
func (d *Drive) Move(id, folder ID, name string) error {
	if _, taken := d.Child(folder, name); taken {
		return ErrExists
	}
	d.Unlink(id)
	d.names = d.names.with(nameKey(folder, name), id)
	d.setName(id, folder, name)
	return nil
}

// Unlink takes a file out of its folder, but keeps it for those who have its ID.
func (d *Drive) Unlink(id ID) {
	entry, _ := d.Entry(id)
	d.names = d.names.without(nameKey(entry.Parent, entry.Name))
	d.setName(id, Root, "")
}

// Remove deletes a file or an empty folder.
func (d *Drive) Remove(id ID) {
	d.shrink(id, 0)
	d.Unlink(id)
	entry, _ := d.Entry(id)
	d.entries = d.entries.without(id)
	d.count--
	d.toggle(hashOf(entry))
}
