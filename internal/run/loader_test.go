package run

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/internal/script"
	"com86/internal/testkit"
	"com86/scenario"
)

func TestAFileComesBeforeAGame(t *testing.T) {
	dir := t.TempDir()
	find := func(name string) (Program, error) {
		loader := Loader{Game: func(name string) (Program, error) {
			if name == "chess" {
				return Program{}, errors.New("the games are duel and slide")
			}
			return Program{Name: name, IsGame: true}, nil
		}}
		return loader.Program(t.Context(), name, loader.Find(filepath.Join(dir, name)), Build{})
	}
	testkit.WriteFile(t, dir, "DUEL", []byte{0xC3})
	require.NoError(t, os.Mkdir(filepath.Join(dir, "slide"), 0o755))

	file, err := find("duel")
	require.NoError(t, err)
	assert.Equal(t, []byte{0xC3}, file.Image)
	game, err := find("slide")
	require.NoError(t, err)
	assert.Equal(t, "SLIDE.COM", game.FileName())
	_, err = find("chess")
	assert.ErrorContains(t, err, "the games are")
}

func TestASourceIsAProgram(t *testing.T) {
	dir := t.TempDir()
	build := func(source string) (Program, error) {
		testkit.WriteFile(t, dir, "hw.asm", []byte(source))
		return new(Loader).file(t.Context(), filepath.Join(dir, "hw.asm"), Build{})
	}
	program, err := build("org 100h\nret")
	require.NoError(t, err)
	assert.Equal(t, "HW.COM", program.FileName())
	assert.Equal(t, "hw.asm:2", program.Symbols.Lines[0].Name)

	_, err = build("; to do")
	assert.ErrorContains(t, err, "the source has no code")
	_, err = build("times 70000 nop")
	assert.ErrorContains(t, err, "the limit for a .COM")
}

func TestTheCallerOverrulesAScript(t *testing.T) {
	t.Chdir(t.TempDir())
	testkit.WriteFile(t, ".", "t/data/in.txt", nil)
	testkit.WriteFile(t, ".", "t/a.scn", []byte("program A.COM x\nmachine ibm\ncpu 186\nsanitize\ndrive data\nenv A 1\nenv B 1\nexpect exit 0"))
	_, got, err := new(Loader).Script("t/a.scn")
	require.NoError(t, err)
	assert.Equal(t, scenario.Setup{CPU: "186", IBM: true, Sanitize: true, Lenient: true}, got.Setup)
	assert.Equal(t, []string{"x"}, got.Args)
	assert.Equal(t, "IN.TXT", got.Drive[0].Path)
	assert.Equal(t, script.Settings{Program: "../t/A.COM", Drive: "../t/data", Args: got.Args, Setup: got.Setup, Env: got.Env}, got.From("other").Settings())

	base := Spec{Setup: scenario.Setup{CPU: "8086", Sanitize: true}, Args: []string{"y"}, Env: []string{"a=2"}, Drive: []scenario.File{}}
	_, got, err = (&Loader{Base: base, ForbidsIBM: true}).Script("t/a.scn")
	require.NoError(t, err)
	base.Program.Name, base.Env = filepath.Join("t", "A.COM"), []string{"A=1", "B=1", "a=2"}
	assert.Equal(t, base, got)

	require.NoError(t, os.RemoveAll("t/data"))
	_, _, err = new(Loader).Script("t/a.scn")
	assert.ErrorContains(t, err, "t/a.scn: drive t/data: ")
}

func TestAMapOpensHoweverItWasSaved(t *testing.T) {
	dir := t.TempDir()
	path := testkit.WriteFile(t, dir, "A.COM", []byte{0xC3})
	for _, saved := range []string{"\uFEFFcom86 map 1\r\nsymbol 0100 1 code go\r\n\x1A", "com86 map 1\rsymbol 0100 1 code go\r"} {
		testkit.WriteFile(t, dir, "a.map", []byte(saved))
		program, err := new(Loader).Binary(path)
		require.NoError(t, errors.Join(err, program.MapError))
		assert.Equal(t, "go", program.Symbols.Label(0x100))
	}
}
