// Package mutate measures how much the conformance check notices, by flipping
// single bits of a game's binary and checking each damaged copy.
package mutate

import (
	"context"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"com86/asm"
	"com86/asm/disasm"
	"com86/conform"
	"com86/internal/games"
)

// Survivor is a flipped bit that the check did not notice.
type Survivor struct {
	Address, Bit int
	Label        string
	// Before and After are the instruction or the byte.
	Before, After string
	// Unclosed marks one that fails only by spending the state budget. Verify
	// rejects it, but no wrong behaviour was seen, so it does not count as caught.
	Unclosed bool
}

// Run tries a seeded sample of a game's bits, or all if it has no more than count.
func Run(ctx context.Context, game games.Game, count int, seed uint64) (tried int, survivors []Survivor, err error) {
	built, err := game.Build()
	if err != nil {
		return 0, nil, err
	}
	bits := rand.New(rand.NewPCG(seed, 0)).Perm(8 * len(built.Image))
	bits = bits[:min(count, len(bits))]
	slices.Sort(bits)

	survived, unclosed := make([]bool, len(bits)), make([]bool, len(bits))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, bit := range bits {
		group.Go(func() error {
			mutant := conform.Program{Name: game.Name, Image: flip(built.Image, bit), Symbols: built.Symbols}
			for _, quick := range []bool{true, false} { // most fall to the quick check
				result, err := game.Verify(ctx, mutant, games.Options{Workers: 1, Quick: quick})
				if err != nil {
					return err
				}
				if failure := result.Failure; failure != nil {
					survived[i], unclosed[i] = failure.Unclosed, failure.Unclosed
					return nil
				}
			}
			survived[i] = true
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return 0, nil, err
	}
	for i, bit := range bits {
		if survived[i] {
			s := describe(built, bit)
			s.Unclosed = unclosed[i]
			survivors = append(survivors, s)
		}
	}
	return len(bits), survivors, nil
}

func flip(image []byte, bit int) []byte {
	mutant := slices.Clone(image)
	mutant[bit/8] ^= 1 << (bit % 8)
	return mutant
}

func describe(built games.Built, bit int) Survivor {
	address := asm.Origin + bit/8
	line, _ := built.Symbols.Line(address)
	text := func(image []byte) string {
		if line.Kind == disasm.Code {
			return disasm.Decode(image[line.Address-asm.Origin:], uint16(line.Address), built.Symbols).Text
		}
		return fmt.Sprintf("db 0x%02X", image[bit/8])
	}
	return Survivor{Address: address, Bit: bit % 8, Label: built.Symbols.Label(address), Before: text(built.Image), After: text(flip(built.Image, bit))}
}
