package asm

import "com86/asm/internal/layout"

// layOut gives every item its address and size. Everything starts in its
// shortest form and grows only when it must, until nothing changes.
func layOut(items []*item) {
	var scratch []byte
	measure := func(it *item) {
		scratch, _ = it.encode(scratch) // errors count only with final addresses
		it.Size = len(scratch)
	}
	var jumps, flexible []*item
	places := make([]*layout.Item, len(items))
	for i, it := range items {
		places[i] = &it.Item
		switch {
		case it.broken:
			it.Align, it.Jump = 0, nil
		case it.kind == variableItem:
			it.Size = it.count
		case it.kind == instructionItem && !it.relative && it.usesLabels():
			flexible = append(flexible, it)
		case it.kind == instructionItem || it.kind == dataItem:
			measure(it)
			if it.Jump != nil {
				jumps = append(jumps, it)
			}
		}
	}
	// Labels have no addresses yet, so whatever this first measure decides must not stick.
	for _, it := range flexible {
		measure(it)
	}
	for changed := true; changed; {
		layout.Assign(places, Origin)
		changed = false
		for _, it := range flexible {
			before := it.Size
			measure(it)
			it.keepRoom()
			changed = changed || it.Size != before
		}
		if !changed { // only then are the addresses right
			for _, it := range jumps {
				it.aim()
			}
			changed = layout.GrowJumps(places)
		}
	}
}

func (it *item) usesLabels() bool {
	for i := range it.operands {
		if it.operands[i].value.symbolic() {
			return true
		}
	}
	return false
}

// keepRoom lets no value shrink again, which is why layout ends.
func (it *item) keepRoom() {
	for i := range it.operands {
		it.operands[i].Floor = it.operands[i].Stored
	}
}

// aim tells the layout where a jump goes.
func (it *item) aim() {
	if target := &it.operands[0].value; target.plusSymbol != nil && target.minusSymbol == nil {
		it.Jump.Target, it.Jump.Offset = &target.plusSymbol.item.Item, target.offset
	} else {
		it.Jump.Offset = target.evaluate()
	}
}
