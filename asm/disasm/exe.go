package disasm

import (
	"bytes"
	"encoding/binary"
)

const paragraph = 16

// exeHeader is the start of an .EXE.
type exeHeader struct {
	_                    [2]byte // "MZ"
	LastPageBytes, Pages uint16
	_                    uint16 // the number of relocations
	HeaderParagraphs     uint16
	MinExtra, MaxExtra   uint16
	SS, SP, _, IP, CS    uint16
	_                    [2]uint16
}

func readEXEHeader(file []byte) (header exeHeader, isEXE bool) {
	if !bytes.HasPrefix(file, []byte("MZ")) && !bytes.HasPrefix(file, []byte("ZM")) {
		return header, false
	}
	_, err := binary.Decode(file, binary.LittleEndian, &header)
	return header, err == nil
}

// IsEXE reports whether a file starts with an .EXE's header.
func IsEXE(file []byte) bool {
	_, isEXE := readEXEHeader(file)
	return isEXE
}

// Origin is the address that a [Map] gives to a file's first byte. For an .EXE it is negative.
func Origin(file []byte) int {
	if header, isEXE := readEXEHeader(file); isEXE {
		return -header.moduleStart()
	}
	return origin
}

// moduleStart is where in the file the part that DOS loads begins.
func (h exeHeader) moduleStart() int { return int(h.HeaderParagraphs) * paragraph }

func (h exeHeader) moduleSize() int {
	const pageSize = 512
	end := int(h.Pages) * pageSize
	if h.LastPageBytes != 0 {
		end -= pageSize - int(h.LastPageBytes)
	}
	return end - h.moduleStart()
}

// entry counts from the module. A CS below it, at the PSP, is stored as a negative number.
func (h exeHeader) entry() int { return int(int16(h.CS))*paragraph + int(h.IP) }
