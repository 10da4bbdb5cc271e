package conform

import (
	"slices"

	"com86/emu"
	"com86/emu/access"
)

// omissions are what a state leaves out, on the assumption that no step depends on it. Every
// step is watched for a refutation, after which that part is kept and the search starts again.
// So once the states close, the assumption has held for each step from each state, and then by
// induction it holds for all the states that they stand for.
type omissions struct {
	// keyFlags are the insert state and the note of a Ctrl+Break.
	keyFlags bool
	// keys are those in the BIOS's buffer, which no program may look at.
	keys bool
	// screen is what is on it, and the cursor's place. No program may read it. If screens are
	// compared, both programs must also change it by the same calls, or else what one of them
	// draws could be hidden by what is there already.
	screen bool
	// drawnAlike says that the screens are compared, and textOnly that they need to be alike only if a program draws other than by printing.
	drawnAlike, textOnly bool
	// scratch is, for each side, what no step reads before it has written it, and live what some step does.
	scratch, live [2]emu.Scratch
	// watch is what it takes to see all that, and the arguments being read.
	watch   emu.Watch
	unalike bool
}

// refutations are what some steps have shown.
type refutations struct {
	unalike bool
	live    [2]emu.Scratch
}

// add looks at the step that a harness has just taken. The opening starts from no state, so what it reads does not count.
func (r *refutations) add(o *omissions, h *harness, fromState bool) {
	if o.screen && o.drawnAlike {
		older, newer := h.sides[0].machine.Usage(), h.newest().machine.Usage()
		r.unalike = r.unalike || older.DrewDirectly || newer.DrewDirectly || older.Drawing != newer.Drawing
	}
	for i, s := range h.sides {
		if read := s.machine.ScratchRead(); fromState && !read.Empty() {
			r.live[i] = r.live[i].With(read)
		}
	}
}

func (r *refutations) merge(other *refutations) {
	r.unalike = r.unalike || other.unalike
	for i, live := range other.live {
		if !live.Empty() {
			r.live[i] = r.live[i].With(live)
		}
	}
}

// keep gives up what has been refuted, and reports whether there was any. Used is all that the programs have read and done.
func (o *omissions) keep(r *refutations, used access.Set) (refuted bool) {
	giveUp := func(omission *bool, because bool) {
		if *omission && because {
			*omission, refuted = false, true
		}
	}
	o.unalike = o.unalike || r.unalike
	giveUp(&o.keyFlags, used.Has(access.ShiftState))
	giveUp(&o.keys, used.Has(access.Keys))
	giveUp(&o.screen, used.Has(access.Screen) || o.unalike && (!o.textOnly || used.Has(access.Draws)))
	for i, live := range r.live {
		if !live.Empty() {
			o.scratch[i], o.live[i], refuted = o.scratch[i].Without(live), o.live[i].With(live), true
		}
	}
	o.watchFor(used)
	return refuted
}

func (o *omissions) watchFor(used access.Set) {
	o.watch.Arguments = o.watch.Arguments && !used.Has(access.Arguments)
	o.watch.Drawing = o.textOnly || o.screen && o.drawnAlike
	o.watch.Screen = o.screen || o.watch.Drawing
}

// hasRegister and hasByte report whether something of the newest program is left out.
func (o *omissions) hasRegister(name string) bool {
	number := slices.Index([]string{"AX", "CX", "DX", "BX", "SP", "BP", "SI", "DI"}, name)
	return number >= 0 && o.ofNewest().Registers>>(2*number)&3 != 0 && o.live[o.newest()].Registers>>(2*number)&3 == 0
}

func (o *omissions) hasByte(address uint32) bool {
	const cursors, cursorsEnd = 0x450, 0x460
	_, isScratch := slices.BinarySearch(o.ofNewest().Memory, address)
	return isScratch || o.screen && (address >= videoMemory || address >= cursors && address < cursorsEnd)
}

func (o *omissions) ofNewest() *emu.Scratch { return &o.scratch[o.newest()] }

func (o *omissions) newest() int {
	if o.drawnAlike {
		return 1
	}
	return 0
}

// omitMore takes all that varies among the states, and is not known to be read, for scratch. It reports whether that is any more.
func (s *search[S]) omitMore() (more bool, err error) {
	const mostBytes = 4096 // beyond which it is no scratch, but a buffer
	o := &s.omitted
	err = s.sampleStates(func(p *player[S], states [][]*emu.Snapshot) {
		for i, side := range p.sides {
			var varying emu.Scratch
			for _, state := range states[i] {
				side.machine.Restore(state)
				if varying = varying.With(side.machine.Varying(states[i][0])); len(varying.Memory) > mostBytes {
					varying.Memory = nil
					break
				}
			}
			if fresh := new(varying.Without(o.live[i])).Without(o.scratch[i]); !fresh.Empty() {
				o.scratch[i], more = o.scratch[i].With(fresh), true
			}
		}
	})
	return more, err
}
