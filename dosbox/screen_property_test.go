package dosbox_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"com86/internal/testkit"
)

// carelessCalls makes the calls of a beginner, who leaves the cursor off the
// screen and any number in BH.
type carelessCalls struct {
	*rand.Rand
	columns int
}

func (c carelessCalls) oneOf(values ...int) int { return values[c.IntN(len(values))] }

// page leaves out those whose cursor would overwrite the BIOS's own data.
func (c carelessCalls) page() int { return c.oneOf(0, 0, 0, 0, 0, 1, 7, 0x70, 0x71) }

func (c carelessCalls) place() int {
	row := c.oneOf(c.IntN(25), c.IntN(25), 24, 25, 26, c.IntN(255))
	col := c.oneOf(c.IntN(c.columns), c.IntN(c.columns), c.columns-1, c.columns, 255, c.IntN(256))
	return row<<8 | col
}

func (c carelessCalls) char() int {
	return c.oneOf('\r', '\n', '\b', '\t', 'A'+c.IntN(26), 'a'+c.IntN(26), 0xB0+c.IntN(32))
}

func (c carelessCalls) next() string {
	pageAndColour := c.page()<<8 | c.IntN(256)
	switch c.IntN(8) {
	case 0, 1:
		return fmt.Sprintf("do 10h, 0200h, %d, 0, %d", pageAndColour, c.place())
	case 2:
		return fmt.Sprintf("do 10h, 0E00h+%d, %d", c.char(), pageAndColour)
	case 3:
		return fmt.Sprintf("do 10h, %d, %d, %d", c.oneOf(0x0900, 0x0A00)+c.char(), pageAndColour, c.oneOf(1, 3, 100))
	case 4:
		return fmt.Sprintf("mov bp, pairs | do 10h, %d, %d, 5, %d", 0x1300+c.IntN(4), pageAndColour, c.place())
	case 5:
		return fmt.Sprintf("do 10h, %d, %d, %d, %d", c.oneOf(0x0600, 0x0700), c.IntN(256)<<8, c.IntN(25)<<8|c.IntN(c.columns), c.place())
	case 6:
		return fmt.Sprintf("do 21h, 0200h, 0, 0, %d", c.char())
	}
	return "do 21h, 0900h, 0, 0, text"
}

func TestCarelessScreenCallsAgreeWithDOSBox(t *testing.T) {
	const looks, callsBetween = 200, 2
	for mode, columns := range map[int]int{0x01: 40, 0x03: 80, 0x13: 40} {
		t.Run(fmt.Sprintf("mode %02Xh", mode), func(t *testing.T) {
			t.Parallel()
			calls := carelessCalls{rand.New(rand.NewPCG(3, uint64(mode))), columns}
			program := []string{fmt.Sprint("do 10h, ", mode), "do 10h, 0200h, 7000h | do 10h, 0200h, 7100h"}
			for range looks {
				for range callsBetween {
					program = append(program, calls.next())
				}
				program = append(program, "look")
			}
			image := testkit.COM(t, harness+withLineBreaks(strings.Join(program, "|"))+"\ndo 21h, 4C2Ah")
			compareWithDOSBox(t, image, "resume\n"+strings.Repeat("key a\n", looks)+"expect exit 42")
		})
	}
}
