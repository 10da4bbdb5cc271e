package emu

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type mixedFields struct {
	first byte
	pairs [2]struct {
		word uint16
		flag bool
	}
	texts   [2]string
	pointer *int
	last    int8
}

// randomFields has few values, so that many are equal. It puts junk in the padding, and each string at a new address.
func randomFields(random *rand.Rand, pointers []*int) *mixedFields {
	v := new(mixedFields)
	for _, field := range []unsafe.Pointer{unsafe.Pointer(&v.first), unsafe.Pointer(&v.pairs[0].flag), unsafe.Pointer(&v.pairs[1].flag), unsafe.Pointer(&v.last)} {
		*(*byte)(unsafe.Add(field, 1)) = byte(random.Uint32())
	}
	v.first, v.last = byte(random.IntN(2)), int8(-random.IntN(2))
	v.pairs[1].word, v.pairs[0].flag = uint16(random.IntN(2))<<15, random.IntN(2) == 0
	for i := range v.texts {
		v.texts[i] = strings.Clone([]string{"", "a", "b", "aa"}[random.IntN(4)])
	}
	v.pointer = pointers[random.IntN(len(pointers))]
	return v
}

func TestValuesHaveTheSameHashJustIfTheyAreEqual(t *testing.T) {
	random, pointers := rand.New(rand.NewPCG(1, 2)), []*int{nil, new(int), new(int)}
	h, last := newHasher[mixedFields](), lastHash[mixedFields]{}
	hashOf, valueOf := map[mixedFields]hash{}, map[hash]mixedFields{}
	for range 20_000 {
		v := randomFields(random, pointers)
		sum := last.of(h, v)
		if _, seen := hashOf[*v]; !seen {
			require.NotContains(t, valueOf, sum)
			hashOf[*v], valueOf[sum] = sum, *v
		}
		require.Equal(t, hashOf[*v], sum)
	}
	assert.Len(t, hashOf, 2*2*2*2*4*4*3)
}

func TestStateThatCannotBeHashedAsBytesIsRefused(t *testing.T) {
	assert.Panics(t, func() { newHasher[struct{ _ [1]float64 }]() })
	assert.Panics(t, func() { newHasher[struct{ _ error }]() })
}
