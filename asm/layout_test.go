package asm_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "com86/asm"
	"com86/internal/testkit"
)

func assemble(t testing.TB, body func(a *Assembler)) *Program {
	t.Helper()
	a := New()
	body(a)
	program, err := a.Assemble()
	require.NoError(t, err)
	return program
}

// randomJumps writes the same program for us and, with no sizes given, for NASM.
func randomJumps(a *Assembler, random *rand.Rand, blocks int) string {
	var source strings.Builder
	for i := range blocks {
		a.Label(fmt.Sprint("l", i))
		target := fmt.Sprint("l", min(max(i+random.IntN(41)-20, 0), blocks-1))
		mnemonic := []string{"jmp", "jz", "jl", "call"}[random.IntN(4)]
		map[string]func(Operand){"jmp": a.Jmp, "jz": a.Jz, "jl": a.Jl, "call": a.Call}[mnemonic](target)
		padding := random.IntN(12)
		a.Fill(padding, 0x90)
		fmt.Fprintf(&source, "l%d: %s %s\ntimes %d nop\n", i, mnemonic, target, padding)
	}
	return source.String()
}

func TestJumpSizesAgreeWithNASM(t *testing.T) {
	for seed := range uint64(40) {
		var source string
		program := assemble(t, func(a *Assembler) { source = randomJumps(a, rand.New(rand.NewPCG(seed, 1)), 300) })
		require.Equal(t, testkit.COM(t, source), program.Image, "seed %d", seed)
		require.Equal(t, testkit.NASM(t, program.NASM()), program.Image, "seed %d", seed)
	}
}

// jumpChain makes jumps that are each pushed out of range by the growth of the next.
func jumpChain(a *Assembler, links int) {
	for i := range links {
		a.Jmp(fmt.Sprint("l", i))
		if i > 0 {
			a.Label(fmt.Sprint("l", i-1))
		}
		a.Fill(125, 0x90)
	}
	a.Fill(3, 0x90)
	a.Label(fmt.Sprint("l", links-1))
}

func TestGrowthRunsDownAChain(t *testing.T) {
	program := assemble(t, func(a *Assembler) { jumpChain(a, 400) })
	assert.Len(t, program.Image, 400*(3+125)+3)
}

func TestPaddingAbsorbsGrowth(t *testing.T) {
	program := assemble(t, func(a *Assembler) {
		a.Jmp("aligned")
		a.Jz("distant")
		a.Fill(100, 0)
		a.Align(128)
		a.Label("aligned")
		a.Fill(200, 0)
		a.Label("distant")
	})
	assert.Equal(t, []byte{0xEB, 126, 0x75, 3, 0xE9}, program.Image[:5])
	assert.Contains(t, program.Listing(), "jne short $+5 ; jz is out of range")
}

func TestValuesWithLabelsTakeTheShortestForm(t *testing.T) {
	program := assemble(t, func(a *Assembler) {
		a.Label("start")
		a.Add(BX, Diff("end", "start"))
		a.Add(BX, Diff("distant", "start"))
		a.Mov(AL, Mem(BX, Diff("start", "start")))
		a.Mov(AL, Mem(BX, Addr("start").Plus(-254)))
		a.Label("end")
		a.Fill(200, 0)
		a.Label("distant")
	})
	assert.Equal(t, []byte{0x83, 0xC3, 12, 0x81, 0xC3, 212, 0, 0x8A, 0x07, 0x8A, 0x47, 2}, program.Image[:12])
	assert.Equal(t, testkit.NASM(t, program.NASM()), program.Image)
}

func BenchmarkAssemble(b *testing.B) {
	for _, kilobytes := range []int{6, 60} {
		b.Run(fmt.Sprintf("jumps/%dKB", kilobytes), func(b *testing.B) {
			for b.Loop() {
				assemble(b, func(a *Assembler) { randomJumps(a, rand.New(rand.NewPCG(1, 1)), kilobytes*118) })
			}
		})
		b.Run(fmt.Sprintf("chain/%dKB", kilobytes), func(b *testing.B) {
			for b.Loop() {
				assemble(b, func(a *Assembler) { jumpChain(a, kilobytes*8) })
			}
		})
	}
}
