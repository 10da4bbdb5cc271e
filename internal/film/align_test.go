package film

import (
	"math/rand/v2"
	"testing"
	"unicode"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// aligned takes a letter for each entry, which is required if it is a capital.
func aligned(first, second string) alignment {
	var g aligner
	for i, text := range []string{first, second} {
		for shot, letter := range text {
			g.lists[i] = append(g.lists[i], entry{look(unicode.ToLower(letter)), int32(shot), unicode.IsUpper(letter)})
		}
	}
	return g.align()
}

func TestAlignment(t *testing.T) {
	for _, c := range []struct {
		first, second string
		differs       bool
		lacking       int
	}{
		{"oaoAOX", "oaoAOX", false, -1},
		{"oABAC", "oabAC", false, -1},
		{"oAxB", "oAyB", false, -1},
		{"oAB", "oA", false, 1},
		{"oA", "oAB", false, 0},
		{"oAXB", "oAB", true, -1},
		{"oAB", "oBA", true, -1},
	} {
		a := aligned(c.first, c.second)
		assert.Equal(t, c.differs, a.differs, c)
		assert.Equal(t, c.lacking, a.lacking, c)
	}
	assert.Equal(t, [2]int32{3, 2}, aligned("oAbXC", "oAYC").next)
}

func TestTwoFilmsOfOneRunNeverDiffer(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		films := [...]string{"o", "o"}
		for range 30 {
			letter, isHeld := 'a'+random.Int32N(3), random.IntN(3) == 0
			for i := range films {
				if isHeld {
					films[i] += string(unicode.ToUpper(letter))
				} else if random.IntN(4) > 0 { // or else it was over before the next look
					films[i] += string(letter)
				}
			}
		}
		a := aligned(films[0], films[1])
		require.False(t, a.differs || a.lacking >= 0, films)
	}
}
