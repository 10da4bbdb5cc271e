package emutest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"com86/emu/emutest"
	"com86/internal/testkit"
)

func TestAScriptMayNameASource(t *testing.T) {
	dir := t.TempDir()
	testkit.WriteFile(t, dir, "count.asm", []byte("org 100h\ninc byte [count]\nret\ncount: db 4"))
	script := testkit.WriteFile(t, dir, "a.scn", []byte("program COUNT.ASM\nexpect exit 0\nexpect memory count 05"))
	emutest.Run(t, emutest.Params{Dir: dir})
	assert.NoError(t, emutest.RunScript(t.Context(), script, nil))
}
