package bios

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEveryServiceHasADeclaration(t *testing.T) {
	for name, table := range map[string][]function{
		"INT": services[:], "video function": videoFunctions[:], "system function": systemFunctions[:],
		"keyboard function": keyboardFunctions[:], "time function": timeFunctions[:], "mouse function": mouseFunctions[:],
	} {
		for number, f := range table {
			assert.Equal(t, f.serve != nil, f.access != 0, "%s %02Xh", name, number)
		}
	}
}
