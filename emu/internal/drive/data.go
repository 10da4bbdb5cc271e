package drive

import (
	"bytes"
	"hash/maphash"
	"slices"
)

const chunkSize = 1024

// chunk is a piece of a file. Zeros at its end are left off, and a chunk of
// nothing else is not kept, so that equal content has an equal hash.
type chunk struct {
	key  uint64
	data []byte // never changed
	hash Hash
}

func chunkKey(id ID, offset int) uint64 { return uint64(id)<<32 | uint64(offset/chunkSize) }

// noChunk stands for one of zeros.
var noChunk chunk

func (d *Drive) chunkAt(key uint64) *chunk {
	if d.latest != nil && d.latest.key == key {
		return d.latest
	}
	if c, found := d.chunks.get(key); found {
		return c
	}
	return &noChunk
}

// setChunk keeps data, which nobody may change from then on.
func (d *Drive) setChunk(key uint64, data []byte) {
	d.toggle(d.chunkAt(key).hash)
	if d.latest != nil && d.latest.key != key {
		d.fileLatest()
	}
	d.latest = &chunk{key: key, data: bytes.TrimRight(data, "\x00")}
	if data := d.latest.data; len(data) > 0 {
		d.latest.hash = hashOf([...]uint64{key, maphash.Bytes(seeds[0], data), maphash.Bytes(seeds[1], data)})
		d.toggle(d.latest.hash)
	}
}

// fileLatest brings the tree of chunks up to date.
func (d *Drive) fileLatest() {
	if len(d.latest.data) > 0 {
		d.chunks = d.chunks.with(d.latest.key, d.latest)
	} else {
		d.chunks = d.chunks.without(d.latest.key)
	}
	d.latest = nil
}

// Fill gives an empty file its content without copying it, so the caller must
// leave the data alone from then on.
func (d *Drive) Fill(id ID, data []byte) error {
	if err := d.Resize(id, len(data)); err != nil {
		return err
	}
	offset := 0
	for piece := range slices.Chunk(data, chunkSize) {
		d.setChunk(chunkKey(id, offset), piece)
		offset += chunkSize
	}
	return nil
}

// ReadAt fills a slice from an offset in a file, as far as the file goes.
func (d *Drive) ReadAt(id ID, into []byte, offset int) (count int) {
	entry, _ := d.Entry(id)
	into = into[:max(0, min(len(into), entry.Size-offset))]
	clear(into)
	for count < len(into) {
		at := offset + count
		within := at % chunkSize
		if data := d.chunkAt(chunkKey(id, at)).data; within < len(data) {
			copy(into[count:], data[within:])
		}
		count += chunkSize - within
	}
	return len(into)
}

// Content is a copy of a whole file.
func (d *Drive) Content(id ID) []byte {
	entry, _ := d.Entry(id)
	data := make([]byte, entry.Size)
	d.ReadAt(id, data, 0)
	return data
}

// SameContent compares a file with one of another drive. Where the two still
// share their memory, it need not look at the bytes.
func (d *Drive) SameContent(id ID, other *Drive, otherID ID) bool {
	entry, _ := d.Entry(id)
	otherEntry, _ := other.Entry(otherID)
	same := entry.Size == otherEntry.Size
	for at := 0; same && at < entry.Size; at += chunkSize {
		same = bytes.Equal(d.chunkAt(chunkKey(id, at)).data, other.chunkAt(chunkKey(otherID, at)).data)
	}
	return same
}

// WriteAt writes as much as the drive has room for. A gap before the offset
// reads as zeros.
func (d *Drive) WriteAt(id ID, data []byte, offset int) (count int) {
	entry, _ := d.Entry(id)
	data = data[:max(0, min(len(data), entry.Size+d.Free()-offset))]
	if len(data) == 0 {
		return 0
	}
	for count < len(data) {
		at := offset + count
		key, within := chunkKey(id, at), at%chunkSize
		piece := data[count:min(len(data), count+chunkSize-within)]
		old := d.chunkAt(key).data
		changed := make([]byte, max(len(old), within+len(piece)))
		copy(changed, old)
		copy(changed[within:], piece)
		d.setChunk(key, changed)
		count += len(piece)
	}
	growth := max(0, offset+count-entry.Size)
	entry.Size += growth
	entry.Unlisted += growth
	d.setEntry(entry)
	return count
}

// Resize cuts a file short, or lengthens it with zeros.
func (d *Drive) Resize(id ID, size int) error {
	entry, _ := d.Entry(id)
	switch {
	case size < entry.Size:
		d.shrink(id, size)
	case size-entry.Size > d.Free():
		return ErrFull
	default:
		d.setSize(id, size)
	}
	return nil
}

func (d *Drive) shrink(id ID, size int) {
	last := chunkKey(id, size)
	kept := d.chunkAt(last).data
	d.setChunk(last, kept[:min(len(kept), size%chunkSize)])
	for {
		d.fileLatest()
		next := d.chunks.atOrAfter(last + 1)
		if next == nil || next.key >= chunkKey(id+1, 0) {
			break
		}
		d.setChunk(next.key, nil)
	}
	d.setSize(id, size)
}
