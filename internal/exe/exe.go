// Package exe reads the header of a DOS .EXE.
package exe

import (
	"bytes"
	"encoding/binary"
)

// Sizes in bytes.
const (
	Paragraph = 16
	PageSize  = 512
)

// Header is the start of an .EXE. The module is the part that DOS loads.
type Header struct {
	Signature                        [2]byte
	LastPageBytes, Pages             uint16
	Relocations, HeaderParagraphs    uint16
	MinExtra, MaxExtra               uint16
	SS, SP, Checksum, IP, CS         uint16
	RelocationsOffset, OverlayNumber uint16
}

// HasSignature reports whether DOS takes a file for an .EXE, whatever its name.
func HasSignature(file []byte) bool {
	return bytes.HasPrefix(file, []byte("MZ")) || bytes.HasPrefix(file, []byte("ZM"))
}

// Read gives a file's header, if it has a whole one.
func Read(file []byte) (h Header, ok bool) {
	if !HasSignature(file) {
		return h, false
	}
	_, err := binary.Decode(file, binary.LittleEndian, &h)
	return h, err == nil
}

// ModuleStart is the module's offset in the file.
func (h Header) ModuleStart() int { return int(h.HeaderParagraphs) * Paragraph }

// ModuleEnd is the offset after it. Early linkers wrote nonsense for the last page, which then counts as whole.
func (h Header) ModuleEnd() int {
	if h.LastPageBytes == 0 || h.LastPageBytes >= PageSize {
		return int(h.Pages) * PageSize
	}
	return (int(h.Pages)-1)*PageSize + int(h.LastPageBytes)
}

// Entry counts from the module. A CS below it is how a converted .COM starts at offset 100h.
func (h Header) Entry() int { return int(int16(h.CS))*Paragraph + int(h.IP) }
