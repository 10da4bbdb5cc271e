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

	survived := make([]bool, len(bits))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, bit := range bits {
		group.Go(func() error {
			mutant := conform.Program{Name: game.Name, Image: flip(built.Image, bit), Symbols: built.Symbols}
			result, err := game.Verify(ctx, mutant, games.Options{Workers: 1})
			survived[i] = err == nil && result.Failure == nil
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return 0, nil, err
	}
	for i, bit := range bits {
		if survived[i] {
			survivors = append(survivors, describe(built, bit))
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
	return Survivor{address, bit % 8, built.Symbols.Label(address), text(built.Image), text(flip(built.Image, bit))}
}
