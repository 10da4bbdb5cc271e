package coverage_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "com86/asm"
	"com86/asm/disasm"
	"com86/emu"
	"com86/internal/coverage"
	"com86/internal/run"
	"com86/internal/testkit"
	"com86/scenario"
)

func coverageOfOneRun(t *testing.T, program run.Program) *coverage.Coverage {
	var hits emu.Coverage
	machine, err := emu.New(t.Context(), program.Image, emu.Options{Coverage: &hits})
	require.NoError(t, err)
	require.NoError(t, machine.Send(scenario.Resume()))
	return coverage.Measure(program.Image, program.Symbols, hits.Hits)
}

func TestCoverageAgreesWithTheMapThatWasUsed(t *testing.T) {
	a := New()
	a.Xor(AX, AX)
	a.Jz("done")
	a.Label("skipped")
	a.Inc(AX)
	a.Jc("done")
	a.Label("done")
	a.Ret()
	built, err := a.Assemble()
	require.NoError(t, err)
	for mapText, want := range map[string]string{
		built.Map():       "; not run: from skipped",
		"104 104 skipped": " (totals by disassembly); not run: from skipped",
		"":                " (totals by disassembly); not run: from 0104",
	} {
		program := run.Program{Image: built.Image}
		if mapText != "" {
			program.Symbols, err = disasm.ParseMap(mapText)
			require.NoError(t, err)
		}
		covered := coverageOfOneRun(t, program)
		assert.Equal(t, "3 of 5 instructions, 1 of 4 branch directions"+want, covered.String())
		assert.Len(t, covered.Missed, 2)
		for _, covered.Assembled = range []string{"", built.Listing()} {
			listing := covered.Listing()
			assert.Regexp(t, `(?m)^always taken .* j[ez] `, listing)
			assert.Regexp(t, `(?m)^NOT RUN .* inc ax`, listing)
		}
	}
}

func TestCoverageOfAnEXE(t *testing.T) {
	covered := coverageOfOneRun(t, run.Program{Image: testkit.SampleEXE(t)})
	assert.Empty(t, covered.Missed)
	assert.Equal(t, 16, covered.Executed)
	assert.Regexp(t, `(?m)^run .* mov cx, ?ss`, covered.Listing())
}
