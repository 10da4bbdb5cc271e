package conform

import (
	"com86/scenario"
)

// Coverage cannot guide a search through a loop that matches a password, since
// each letter runs the same code. So a state is also worth going on from if some
// byte of the program's memory or registers has a value that it never had.

// feature is a value of one byte.
type feature struct {
	place byteID
	value byte
}

// byteID is a side, and an address or, past the end of memory, a half of a register.
type byteID uint32

func placeOf(side int, address uint32) byteID { return byteID(side)<<24 | byteID(address) }

// valueSet has a bit for each value of a byte.
type valueSet struct {
	bits [4]uint64
	size int
}

// features is a set of them. Once it has very many places it takes no others.
type features map[byteID]*valueSet

const mostPlaces = 1 << 17

func (known features) lacks(f feature) bool {
	values := known[f.place]
	if values == nil {
		return len(known) < mostPlaces
	}
	return values.bits[f.value/64]>>(f.value%64)&1 == 0
}

// add takes a feature that is lacking, and returns how many values the place now has.
func (known features) add(f feature) int {
	values := known[f.place]
	if values == nil {
		values = &valueSet{}
		known[f.place] = values
	}
	values.bits[f.value/64] |= 1 << (f.value % 64)
	values.size++
	return values.size
}

// features visits the registers, and the first bytes of the programs' memory
// that differ from an earlier state.
func (h *harness) features(since *saved, visit func(feature)) {
	const mostBytes = 512
	for i, s := range h.sides {
		registers := registersOf(s.machine)
		for n, register := range dataRegisters {
			value := register.In(registers)
			visit(feature{placeOf(i, memorySize+uint32(2*n)), byte(value)})
			visit(feature{placeOf(i, memorySize+uint32(2*n+1)), byte(value >> 8)})
		}
		count := 0
		for address, value := range s.machine.Changes(since.snapshots[i], s.machine.Address(0).Linear(), videoMemory) {
			visit(feature{placeOf(i, address), value})
			count++
			if count == mostBytes {
				break
			}
		}
	}
}

// dataRegisters are those from AX to ES: all but SS, CS, IP and the flags.
var dataRegisters = scenario.WordRegisters[:10]
