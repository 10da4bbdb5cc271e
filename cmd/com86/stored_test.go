package main

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"

	"com86/internal/testkit"
)

func TestScriptsAndGoldenFilesOfEachReleasePass(t *testing.T) {
	wrong := testkit.WriteFile(t, t.TempDir(), "WRONG.COM", []byte{0xB4, 0x08, 0xCD, 0x21, 0xEB, 0xFA}) // takes keys, and shows nothing
	for stored, c := range map[string]struct {
		scripts string
		upgrade []string // the step in the changelog
	}{
		"3763a89":                   {scripts: "2"},
		"a67fae0/files.scn":         {scripts: "1"},
		"a67fae0/image.scn":         {scripts: "1"},
		"a67fae0/tictac-pass-1.scn": {scripts: "1"},
		"a67fae0/output.scn":        {"1", []string{"--machine", "ibm"}}, // reads a typed line one byte at a time
	} {
		args := append([]string{"test", filepath.Join("testdata", "stored", stored)}, c.upgrade...)
		got := com86(t, "", args...)
		assert.Zero(t, got.code, "%+v", got)
		assert.Contains(t, got.stdout, c.scripts+" passed, 0 failed")

		got = com86(t, "", append(args, "--program", wrong)...)
		assert.Equal(t, exitFailed, got.code, "%+v", got)
		assert.Contains(t, got.stdout, "0 passed, "+c.scripts+" failed")
	}
}

func TestAStoredMapOpens(t *testing.T) {
	got := com86(t, "", "disasm", "testdata/stored/3763a89/TICTAC.COM")
	assert.Empty(t, got.stderr)
	assert.Contains(t, got.stdout, "call ver_respuesta")
}
