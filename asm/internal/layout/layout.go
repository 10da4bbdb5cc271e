// Package layout gives the parts of a program their addresses, and finds the jumps that must be long.
package layout

import "com86/asm/internal/x86"

// Item is a run of bytes, or padding up to a boundary or an address.
type Item struct {
	Address, Size int
	// Align, if not zero, makes the item as long as it takes to reach a multiple of it.
	Align int
	// Pinned keeps the item at its address, as after an ORG.
	Pinned bool
	// Jump is set if the item is a jump that may grow.
	Jump *Jump
}

// Jump goes to an offset from an item or, if there is none, from address zero.
type Jump struct {
	Target *Item
	Offset int
	// Growth is what the long form adds. The item's size includes it once the jump has Grown.
	Growth int
	Grown  bool
}

// distance is measured as for the short form.
func (it *Item) distance() int {
	distance := it.Jump.Offset - (it.Address + it.Size)
	if it.Jump.Target != nil {
		distance += it.Jump.Target.Address
	}
	if it.Jump.Grown {
		distance += it.Jump.Growth
	}
	return distance
}

// SetGrown gives a jump its long or its short form.
func (it *Item) SetGrown(grown bool) {
	if grown && !it.Jump.Grown {
		it.Size += it.Jump.Growth
	} else if !grown && it.Jump.Grown {
		it.Size -= it.Jump.Growth
	}
	it.Jump.Grown = grown
}

// Padding is the distance from an address to the next multiple of a boundary.
func Padding(address, boundary int) int { return (boundary - address%boundary) % boundary }

// place puts an item at an address, if it can move.
func (it *Item) place(address int) {
	if !it.Pinned {
		it.Address = address
	}
	if it.Align != 0 {
		it.Size = Padding(it.Address, it.Align)
	}
}

// Assign places the items one after another.
func Assign(items []*Item, address int) {
	for _, it := range items {
		it.place(address)
		address = it.Address + it.Size
	}
}

// GrowJumps lengthens the jumps that are out of range, and reports whether there were
// any. The addresses must then be assigned again.
//
// One jump growing can push a second out of range, and that a third. A short
// jump spans few bytes, so following such a chain from neighbour to neighbour
// takes linear time, where a new pass for each link would be quadratic.
func GrowJumps(items []*Item) bool {
	const reach = 132 // of a short jump, its own length included
	var jumps []*Item
	// Padding can absorb growth, so a jump across it waits for the next pass.
	paddingsBefore := map[*Item]int{}
	paddings := 0
	for _, it := range items {
		if it.Align != 0 || it.Pinned {
			paddings++
		}
		if paddings > 0 {
			paddingsBefore[it] = paddings
		}
		if it.Jump != nil {
			jumps = append(jumps, it)
		}
	}
	distances := make([]int, len(jumps))
	var grown []int
	growIfNeeded := func(i int) {
		if it := jumps[i]; !it.Jump.Grown && !x86.FitsByte(distances[i]) {
			it.SetGrown(true)
			grown = append(grown, i)
		}
	}
	for i, it := range jumps {
		distances[i] = it.distance()
		growIfNeeded(i)
	}
	for next := 0; next < len(grown); next++ {
		cause := jumps[grown[next]]
		for _, step := range [...]int{-1, 1} { // the jumps before it, then those after
			for i := grown[next] + step; i >= 0 && i < len(jumps); i += step {
				it := jumps[i]
				if step*(it.Address-cause.Address) > reach || paddingsBefore[it] != paddingsBefore[cause] {
					break
				}
				target := it.Jump.Target
				if target == nil || paddingsBefore[it] != paddingsBefore[target] {
					continue
				}
				startsBefore := step < 0
				landsAfter := target.Address > cause.Address
				if startsBefore == landsAfter { // so it crosses the jump that grew
					distances[i] -= step * cause.Jump.Growth
					growIfNeeded(i)
				}
			}
		}
	}
	return len(grown) > 0
}

// PassLikeNASM sizes each jump anew, in order, by the addresses that the items ahead of it had after the
// last pass. It reports whether anything has moved. Unlike [GrowJumps], this may leave a jump long that
// would just fit, and NASM's bytes depend on that.
func PassLikeNASM(items []*Item) (moved bool) {
	address := 0
	for _, it := range items {
		before := *it
		if it.place(address); it.Jump != nil {
			it.SetGrown(!x86.FitsByte(it.distance()))
		}
		moved = moved || *it != before
		address = it.Address + it.Size
	}
	return moved
}
