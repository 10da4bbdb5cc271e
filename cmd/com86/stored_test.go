package main

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"

	"com86/internal/testkit"
)

func TestScriptsAndGoldenFilesOfEachReleasePass(t *testing.T) {
	wrong := testkit.WriteFile(t, t.TempDir(), "WRONG.COM", []byte{0xB4, 0x08, 0xCD, 0x21, 0xEB, 0xFA}) // takes keys, and shows nothing
	for commit, scripts := range map[string]string{"3763a89": "2", "a67fae0": "4"} {
		folder := filepath.Join("testdata", "stored", commit)
		got := com86(t, "", "test", folder)
		assert.Zero(t, got.code, "%+v", got)
		assert.Contains(t, got.stdout, scripts+" passed, 0 failed")

		got = com86(t, "", "test", folder, "--program", wrong)
		assert.Equal(t, exitFailed, got.code, "%+v", got)
		assert.Contains(t, got.stdout, "0 passed, "+scripts+" failed")
	}
}

func TestAStoredMapOpens(t *testing.T) {
	got := com86(t, "", "disasm", "testdata/stored/3763a89/TICTAC.COM")
	assert.Empty(t, got.stderr)
	assert.Contains(t, got.stdout, "call ver_respuesta")
}
