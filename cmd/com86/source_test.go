package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/internal/testkit"
)

func TestBuildWritesASourcesFilesAndReplacesOnlyItsOwn(t *testing.T) {
	const source = ".model small\n.stack\n.data\ntotal dw 7\n.code\n.startup\n.exit 0\nend\n"
	inFolder(t, "sum.asm", source, "t.scn", "program SUM.EXE\nexpect exit 0\nexpect memory total 07 00\n")
	require.Zero(t, com86(t, "", "build", "sum.asm", "-o", ".").code)
	assert.Regexp(t, `0700 +total dw 7 +sum.asm:4`, string(read(t, "SUM.LST")))
	assert.Zero(t, com86(t, "", "test", "t.scn").code, "the map has the label")

	testkit.WriteFile(t, ".", "sum.asm", []byte(source+"; changed\n"))
	assert.Zero(t, com86(t, "", "build", "sum.asm", "-o", ".").code)
	for _, name := range []string{"SUM.LST", "SUM.EXE"} {
		before := read(t, name)
		testkit.WriteFile(t, ".", name, append(before, "mine"...))
		got := com86(t, "", "build", "sum.asm", "-o", ".")
		assert.Equal(t, exitBadInput, got.code)
		assert.Contains(t, got.stderr, name)
		testkit.WriteFile(t, ".", name, before)
	}
}

func TestOneCodePageServesTheSourceTheScriptAndTheText(t *testing.T) {
	const source = "org 100h\nmov ah, 1\nint 21h\ncmp al, 'д'\njne done\nmov dx, text\nmov ah, 9\nint 21h\ndone: ret\ntext: db 'а', YES, '$'\n"
	inFolder(t, "a.asm", source, "b.asm", "%define YES '?'\n"+source, "t.scn", "program a.asm\ncodepage 866\ndefine YES \"'!'\"\nkey д\nexpect \"да!\"\nexpect output \"а!\"\n")
	flags := []string{"--codepage", "866", "--define", "YES='!'"}
	assert.Equal(t, "да!", com86(t, "д", append(append([]string{"run"}, flags...), "a.asm")...).stdout)
	assert.Zero(t, com86(t, "", "test", "t.scn").code)
	assert.Contains(t, com86(t, "", "run", "a.asm").stderr, "--codepage 866 has it")
	assert.Contains(t, com86(t, "", "run", "--codepage", "1251", "a.asm").stderr, "choose one of 437 850")

	require.Equal(t, exitFailed, com86(t, "", append([]string{"compare", "a.asm", "b.asm", "--scripts", "found"}, flags...)...).code)
	assert.Zero(t, com86(t, "", "test", "found", "--program", "a.asm").code, "the script has the settings")
	assert.Equal(t, exitFailed, com86(t, "", "test", "found", "--program", "b.asm").code)
}

func TestYourOwnSourceReadsLibrariesButNoOtherFileFromOutside(t *testing.T) {
	inFolder(t, "work/a.asm", "%include '../lib/exit.inc'", "lib/exit.inc", "ret", "work/b.asm", "incbin '../lib/key'", "lib/key", "\xC3")
	require.NoError(t, os.Chdir("work"))
	assert.Zero(t, com86(t, "", "run", "a.asm").code)
	assert.Contains(t, com86(t, "", "run", "b.asm").stderr, "name its folder with --include")
	assert.Zero(t, com86(t, "", "run", "--include", filepath.Join("..", "lib"), "b.asm").code)
	assert.Contains(t, com86(t, "", "run", "--include", "gone", "b.asm").stderr, "no such folder")
}

func TestTheUsualCPUTakesWhatAssemblersEmitUnasked(t *testing.T) {
	inFolder(t, "a.asm", ".model tiny\n.286\n.code\n.startup\npusha\npopa\nret\nend",
		"b.asm", "cpu 386\norg 100h\nxor ax, ax\njnz far_off\njz far_off\ntimes 200 db 0FFh\nfar_off: ret",
		"b.scn", "program b.asm\nuntil far_off\nexpect exit 0")
	for name, advice := range map[string]string{"a.asm": "needs a 186", "b.asm": "386's form; take out the line that asks for a 386"} {
		assert.Zero(t, com86(t, "", "run", name).code, name)
		assert.Contains(t, com86(t, "", "run", "--cpu", "8086", name).stderr, advice)
	}
	assert.Contains(t, com86(t, "", "test", "--coverage", "out", "b.scn").stdout, "2 of 4 branch directions")

	testkit.Need(t, "dosbox")
	inFolder(t, "a.asm", "org 100h\npush 0\nret", "a.scn", "program a.asm\ncpu 8086\nexpect exit 0")
	assert.Contains(t, com86(t, "", "test", "--dosbox", "a.scn").stdout, "needs a 186")
}

func TestNoSoundLineIsBlamed(t *testing.T) {
	for want, program := range map[string]string{
		"possible mistake: the program runs on into its data": "nop\nsave: db 60h\npopa\nint 13h",
		"possible mistake: this goes to":                      "jmp held\ntimes 9 nop\nheld: db 90h, 90h, 90h, 90h, 90h, 90h, 90h, 90h, 0CDh, 13h",
		"at 0192:0100 old: int 0x13":                          "old: nop\nnop\nmov word [old], 13CDh\njmp old",
		"INT 0 is the interrupt":                              "int 0",
		"waiting for input":                                   "xor ax, ax\nint 16h\nret\ntimes 510-($-$$) db 0\ndw 0AA55h",
	} {
		inFolder(t, "a.asm", "org 100h\n"+program)
		got := com86(t, "", "run", "a.asm").stderr
		assert.Contains(t, got, want)
		assert.NotRegexp(t, `(?m)^mistake|boot sector`, got)
	}
	inFolder(t, "a.asm", "org 100h\nmov ax, 3D00h\nmov dx, name\nint 21h\nint 13h\nname: db 'a', 13, 0")
	assert.NotContains(t, com86(t, "", "run", "a.asm").stderr, "there is no drive")
}
