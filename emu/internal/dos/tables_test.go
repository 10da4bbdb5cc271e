package dos

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEveryServiceHasADeclaration(t *testing.T) {
	for name, table := range map[string][]function{"INT": services[:], "INT 21h function": functions[:]} {
		for number, f := range table {
			assert.Equal(t, f.serve != nil, f.access != 0, "%s %02Xh", name, number)
		}
	}
}
