package conform

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"

	"com86/asm/disasm"
	"com86/conform/internal/graph"
	"com86/emu"
	"com86/internal/result"
)

// mutate tries a seeded sample of the program's bits, or all.
func (v *verifier[S]) mutate(ctx context.Context) error {
	bits := rand.New(rand.NewPCG(1, 0)).Perm(8 * len(v.subject.Program.Image))
	bits = bits[:min(v.options.Mutants, len(bits))]
	slices.Sort(bits)

	options := v.options
	options.Workers, options.Progress, options.Status = 1, nil, nil
	failures := make([]result.Kind, len(bits)) // empty for a survivor
	var reporting sync.Mutex
	_, err := graph.Each(ctx, v.searched.workers, len(bits), func(_, i int) (bool, error) {
		reporting.Lock()
		v.status(fmt.Sprintf("mutant %d of %d", i+1, len(bits)))
		reporting.Unlock()
		mutant := newVerifier(v.subject, v.model.own, options)
		mutant.subject.Program.Image = flipped(v.subject.Program.Image, bits[i])
		if loads := emu.Check(mutant.subject.Program.Image) == nil; !loads { // an .EXE's header may be damaged
			failures[i] = result.Crash
			return false, nil
		}
		err := mutant.check(ctx)
		if x := mutant.failed; x != nil && x.settled {
			failures[i] = result.Counterexample
		} else if x != nil {
			failures[i] = result.Unclosed
		}
		return false, err
	})
	if err != nil {
		return err
	}
	mutation := &result.Mutation{Tried: len(bits)}
	for i, bit := range bits {
		switch failures[i] {
		case result.Unclosed:
			mutation.Unclosed++
		case "":
			mutation.Survivors = append(mutation.Survivors, v.survivor(bit))
		}
	}
	v.result.Mutation = mutation
	return nil
}

func flipped(image []byte, bit int) []byte {
	image = slices.Clone(image)
	image[bit/8] ^= 1 << (bit % 8)
	return image
}

func (v *verifier[S]) survivor(bit int) result.Survivor {
	program := v.subject.Program
	address := disasm.Origin(program.Image) + bit/8
	return result.Survivor{
		Address: address, Bit: bit % 8, Label: program.Symbols.Label(address),
		Before: v.result.Coverage.Describe(program.Image, bit/8), After: v.result.Coverage.Describe(flipped(program.Image, bit), bit/8),
	}
}
