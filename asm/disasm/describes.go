package disasm

import (
	"hash/crc32"
	"slices"

	"com86/internal/exe"
)

// Describes reports whether the map was made for this very file, as far as it
// says. A map from com86 has a checksum. Of another tool's, the sizes and
// addresses must fit the file.
func (m *Map) Describes(image []byte) bool {
	if m == nil {
		return true
	}
	if m.imageSize >= 0 {
		return m.imageSize == len(image) && m.imageCRC == crc32.ChecksumIEEE(image)
	}
	if header, isEXE := exe.Read(image); isEXE {
		return m.nasm.hasSize(len(image)) && m.linker.fitsEXE(header)
	}
	return m.nasm.fitsCOM(image) && m.linker.fitsCOM(image)
}

func (l nasmLayout) hasSize(size int) bool {
	if len(l.sections) == 0 {
		return true
	}
	start, end := l.sections[0].start, l.sections[0].end
	for _, s := range l.sections {
		start = min(start, s.start)
		end = max(end, s.end)
	}
	// Padding may lie between a .COM's origin and its first section.
	return end-start == size || end-origin == size
}

func (l nasmLayout) fitsCOM(image []byte) bool {
	if !l.hasSize(len(image)) || len(l.sections) > 0 && l.sections[0].runsAt < origin {
		return false
	}
	// Only a section's first label tells: others may name memory beyond the file.
	end := origin + len(image)
	for name, place := range l.firstLabel {
		switch name {
		case ".text", ".data", ".rodata":
			if place < origin || place > end {
				return false
			}
		case ".bss":
			if place > origin && place < end {
				return false
			}
		}
	}
	return len(l.labels) == 0 || l.namesJumpTargets(image)
}

// namesJumpTargets uses that NASM lists every label, so that the jumps and calls
// of the right file land on them. A few may not: a source can say "jmp x+1",
// and data can pass for a jump.
func (l nasmLayout) namesJumpTargets(image []byte) bool {
	const longestSkip = 8 // such as "jnz $+5", which needs no label
	an := newAnalysis(image)
	an.follow(origin)
	named, unnamed := map[int]bool{}, map[int]bool{}
	for _, in := range an.code {
		target, jumps := in.target()
		isSkip := target >= in.address-longestSkip && target <= in.address+longestSkip
		mayBeText := textLength(in.bytes) == len(in.bytes)
		switch {
		case !jumps || !an.inFile(target):
		case l.labels[target]:
			named[target] = true
		case !isSkip && !mayBeText:
			unnamed[target] = true
		}
	}
	return len(unnamed) <= max(1, len(named)/8)
}

func (l linkerLayout) fitsCOM(image []byte) bool {
	if l.hasEntry && l.entry != origin {
		return false
	}
	return l.holds(origin + len(image))
}

func (l linkerLayout) fitsEXE(h exe.Header) bool {
	if l.hasEntry && l.entry != int(h.CS)*paragraph+int(h.IP) {
		return false
	}
	if len(l.segments) == 0 {
		return true
	}
	stackTop := int(h.SS)*paragraph + int(h.SP)
	endsAtStackTop := func(s segment) bool {
		return stackTop >= s.end-1 && stackTop <= s.end+1 // a linker may make SP even
	}
	if h.SP != 0 && !slices.ContainsFunc(l.segments, endsAtStackTop) {
		return false
	}
	size := h.ModuleEnd() - h.ModuleStart()
	return l.holds(size) && l.end() <= size+(int(h.MinExtra)+1)*paragraph
}

// holds reports whether a file's bytes can end at an address. They reach into
// each segment of code, but a linker leaves out variables at the end.
func (l linkerLayout) holds(fileEnd int) bool {
	for _, s := range l.segments {
		if s.isCode && s.end > s.start && s.start >= fileEnd {
			return false
		}
	}
	hasLastByte := func(s segment) bool {
		paddedEnd := (s.end + paragraph - 1) / paragraph * paragraph
		return s.start < fileEnd && fileEnd <= s.end || fileEnd == paddedEnd
	}
	return len(l.segments) == 0 || slices.ContainsFunc(l.segments, hasLastByte)
}

func (l linkerLayout) end() (end int) {
	for _, s := range l.segments {
		end = max(end, s.end)
	}
	return end
}
