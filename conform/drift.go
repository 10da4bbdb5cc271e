package conform

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"maps"
	"slices"
	"strings"

	"com86/asm/disasm"
	"com86/emu"
	"com86/scenario"
)

// variation is a part of a machine, and the values that it has had.
type variation struct {
	name   string
	value  func() uint64 // in the machine's present state
	values map[uint64]bool
}

// drift says what varies most among some states of a program: which register,
// which variable, or the stack. It leaves the machine in one of them.
func drift(machine *emu.Machine, symbols *disasm.Map, states []*emu.Snapshot, omitted *omissions) string {
	if len(states) < 2 {
		return ""
	}
	var variations []variation
	for _, register := range dataRegisters {
		if omitted.hasRegister(register.Name) {
			continue
		}
		name := strings.Replace("the register "+register.Name, "register SP", "depth of the stack, SP", 1)
		variations = append(variations, variation{name, func() uint64 { return uint64(register.In(registersOf(machine))) }, map[uint64]bool{}})
	}
	for _, a := range varyingAreas(machine, symbols, states, omitted) {
		variations = append(variations, variation{a.name, func() uint64 { return a.digest(machine, states[0]) }, map[uint64]bool{}})
	}
	for _, state := range states {
		machine.Restore(state)
		for _, v := range variations {
			v.values[v.value()] = true
		}
	}
	variations = slices.DeleteFunc(variations, func(v variation) bool { return len(v.values) < 2 })
	if len(variations) == 0 {
		return "What keeps changing is neither a register nor memory, but a device or a file"
	}
	slices.SortStableFunc(variations, func(a, b variation) int { return cmp.Compare(len(b.values), len(a.values)) })
	const mostNamed = 4
	var parts []string
	for _, v := range variations[:min(len(variations), mostNamed)] {
		if 8*len(v.values) >= len(variations[0].values) {
			parts = append(parts, fmt.Sprintf("%s (%d values)", v.name, len(v.values)))
		}
	}
	return fmt.Sprintf("What keeps changing, in a sample of %d states: %s", len(states), strings.Join(parts, ", "))
}

// area is bytes that count as one variable.
type area struct {
	name      string
	low, high uint32
}

// digest stands for what an area holds.
func (a area) digest(machine *emu.Machine, base *emu.Snapshot) uint64 {
	hash := fnv.New64a()
	for address, value := range machine.Changes(base, a.low, a.high) {
		_, _ = hash.Write([]byte{byte(address), byte(address >> 8), value}) // a hash takes all
	}
	return hash.Sum64()
}

// varyingAreas groups the bytes that differ between the states.
func varyingAreas(machine *emu.Machine, symbols *disasm.Map, states []*emu.Snapshot, omitted *omissions) (areas []area) {
	const mostAreas = 200
	varying := map[uint32]bool{}
	layout := memoryLayout{base: machine.Address(0).Linear(), symbols: symbols, stackLow: memorySize}
	for _, state := range states {
		machine.Restore(state)
		layout.addStack(registersOf(machine))
		for address := range machine.Changes(states[0], 0, memorySize) {
			if !omitted.hasByte(address) {
				varying[address] = true
			}
		}
	}
	for _, address := range slices.Sorted(maps.Keys(varying)) {
		name, known := layout.name(address)
		last := len(areas) - 1
		switch {
		case last >= 0 && (areas[last].name == name || !known && areas[last].high == address):
			areas[last].high = address + 1
		case len(areas) < mostAreas || address >= layout.stackLow:
			areas = append(areas, area{name, address, address + 1})
		}
	}
	return areas
}

type memoryLayout struct {
	base                uint32 // from which the map counts
	symbols             *disasm.Map
	stackLow, stackHigh uint32
}

// addStack takes the stack to lie around SP: a service's frame below, and the callers' above.
func (l *memoryLayout) addStack(r scenario.Registers) {
	const below, above = 16, 64
	segment := uint32(r.SS) * paragraph
	l.stackLow = min(l.stackLow, segment+uint32(max(r.SP, below)-below))
	l.stackHigh = max(l.stackHigh, segment+min(uint32(r.SP)+above, 1<<16))
}

// name says what is at an address. If it is not known, the name is only the address.
func (l *memoryLayout) name(address uint32) (name string, known bool) {
	const keysLow, keysHigh, biosData, biosEnd = 0x41A, 0x43E, 0x400, 0x500
	switch {
	case address >= videoMemory:
		return "the screen", true
	case address >= keysLow && address < keysHigh:
		return "the keys that the program has not taken", true
	case address >= biosData && address < biosEnd:
		return "the BIOS's data, such as the cursor's place", true
	case address >= l.stackLow && address < l.stackHigh:
		return "what is on the stack", true
	case address < l.base:
		return fmt.Sprintf("the memory at address %05X", address), false
	}
	offset := int(address - l.base)
	if symbol, _, _ := strings.Cut(l.symbols.Label(offset), "+"); symbol != "" {
		return "the variable " + symbol, true
	}
	return fmt.Sprintf("the variable at offset %04X", offset), false
}

func registersOf(machine *emu.Machine) scenario.Registers {
	registers, _ := machine.Registers() // the interpreter always can
	return registers
}
