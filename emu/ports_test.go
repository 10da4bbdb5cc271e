package emu

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEveryPortHasADeclaration(t *testing.T) {
	for number, p := range bus {
		assert.Equal(t, p.in != nil || p.out != nil, p.access != 0, "port %Xh", number)
	}
}
