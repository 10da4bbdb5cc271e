package main

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/asm"
	"com86/asm/asmfile"
	"com86/internal/games"
	"com86/internal/testkit"
)

// printsHi prints a line, and makes OUT.TXT with no content.
const printsHi = `mov dx, text | mov ah, 9 | int 21h | mov dx, name | xor cx, cx | mov ah, 3Ch | int 21h | mov ax, 4C00h | int 21h
	text: db "Hi", 13, 10, "$" | name: db "OUT.TXT", 0`

// inFolder moves to a new one that has HI.COM, and some files as pairs of a name and a content.
func inFolder(t *testing.T, files ...string) {
	t.Chdir(t.TempDir())
	program(t, ".", "HI.COM", printsHi)
	for pair := range slices.Chunk(files, 2) {
		testkit.WriteFile(t, ".", pair[0], []byte(pair[1]))
	}
}

func words(t *testing.T, line string) outcome { return com86(t, "", strings.Fields(line)...) }

func TestEveryOutputSparesTheUsersFileUnlessForced(t *testing.T) {
	for command, path := range map[string]string{
		"build tictac -o out":          "out/TICTAC.ASM",
		"build tictac -o out casual":   "out/CASUAL.COM",
		"build duel -o out":            "out/DUEL.LST",
		"build slide -o out":           "out/SLIDE.MAP",
		"test a.scn --junit r":         "r",
		"test a.scn --csv r":           "r",
		"test a.scn --gradescope r":    "r",
		"test a.scn --html r":          "r",
		"test a.scn --coverage out":    "out/HI.COV",
		"test a.scn":                   "shot.png",
		"test a.scn --sanitize":        "film.gif",
		"verify tictac --html r":       "r",
		"verify tictac --coverage out": "out/TICTAC.COV",
		"explore HI.COM --html r":      "r",
		"explore HI.COM --scripts out": "out/hi-pass-1.scn",
		"run --save out HI.COM":        "out/out.txt",
	} {
		t.Run(command, func(t *testing.T) {
			inFolder(t, "a.scn", "program HI.COM\nrecord film.gif\nexpect exit 0\nscreenshot shot.png", path, "mine")
			got := words(t, command)
			assert.Equal(t, exitBadInput, got.code)
			assert.Contains(t, got.stderr, "--force")
			assert.Equal(t, "mine", string(read(t, path)))
			if name, _, _ := strings.Cut(command, " "); name != "run" && !strings.Contains(command, "--scripts") {
				assert.Empty(t, got.stdout, "it is known before the work starts")
			}

			forced := strings.Replace(command, " ", " --force ", 1)
			require.NoError(t, os.Chmod(path, 0o444))
			assert.Contains(t, words(t, forced).stderr, "read-only")
			require.NoError(t, os.Chmod(path, 0o644))
			assert.Zero(t, words(t, forced).code)
			assert.NotEqual(t, "mine", string(read(t, path)))
			assert.Zero(t, words(t, command).code, "again, over its own output")
		})
	}
}

func TestNoOutputReplacesAnInputEvenIfForced(t *testing.T) {
	for _, path := range []string{"a.scn", "want.txt", "p.asm", "lib.inc", "art.txt", "data/IN.TXT"} {
		inFolder(t, "a.scn", "program p.asm\ndrive data\nexpect screen want.txt", "want.txt", "\n", "data/IN.TXT", "in",
			"p.asm", `%include "lib.inc"`, "lib.inc", "%define ART 'art.txt'\nret\nincbin ART", "art.txt", "*")
		before := read(t, path)
		got := words(t, "test a.scn --force --junit "+path)
		assert.Equal(t, exitBadInput, got.code, path)
		assert.Contains(t, got.stderr, "an input of this run", path)
		assert.Empty(t, got.stdout, path)
		assert.Equal(t, before, read(t, path))
	}
}

func TestABuildReplacesAnEarlierOneUnlessThatWasEdited(t *testing.T) {
	inFolder(t)
	a := asm.New()
	a.Comment("an earlier version")
	a.Mov(a.WordVar("count"), 1)
	a.Db("some text that takes several rows of the listing")
	earlier, err := a.Assemble()
	require.NoError(t, err)
	for _, edited := range []string{"TICTAC.ASM", "TICTAC.COM", "TICTAC.LST"} {
		require.NoError(t, asmfile.Write("TICTAC", earlier))
		original := read(t, edited)
		testkit.WriteFile(t, ".", edited, append(original, strings.Repeat(" ", 20)+"; my note\n"...))
		assert.Equal(t, exitBadInput, words(t, "build tictac -o .").code, edited)
		assert.ErrorContains(t, asmfile.Write("TICTAC", earlier), edited)
		assert.Equal(t, earlier.Map(), string(read(t, "TICTAC.MAP")), "all or none")

		testkit.WriteFile(t, ".", edited, original)
		assert.Zero(t, words(t, "build tictac -o .").code)
	}
	require.Zero(t, words(t, "build -o .").code)
	for _, game := range games.All() {
		assert.NoError(t, asmfile.Write(game.FileName(""), earlier))
	}
}

func TestUpdateWritesOnlyForScriptsThatThenPassAndNamesEachFile(t *testing.T) {
	inFolder(t,
		"passes.scn", "program HI.COM\nexpect output file a.txt\nexpect screen same.txt", "a.txt", "old", "same.txt", "Hi\r\n",
		"fails.scn", "program HI.COM\nexpect output file b.txt\nexpect screen new.txt\nexpect exit 1", "b.txt", "the right answer")
	got := words(t, "test --update passes.scn fails.scn")
	assert.Equal(t, exitFailed, got.code)
	assert.Contains(t, got.stdout, "ok   passes.scn\n     updated a.txt\nFAIL fails.scn")
	assert.Equal(t, []string{"Hi\n", "Hi\r\n", "the right answer"}, []string{string(read(t, "a.txt")), string(read(t, "same.txt")), string(read(t, "b.txt"))})
	assert.NoFileExists(t, "new.txt")
	assert.NotContains(t, words(t, "test --update passes.scn").stdout, "updated")
}

func TestUpdateSparesWhatIsNoGoldenFile(t *testing.T) {
	for lines, c := range map[string]struct{ path, refusal string }{
		"drive data\nexpect screen data/NOTES.TXT": {"data/NOTES.TXT", "drive C"},
		"drive .\nexpect file OUT.TXT out.txt":     {"out.txt", "drive C"},
		"drive .\nexpect screen want.txt":          {"want.txt", ""},
		"expect file OUT.TXT other.com":            {"other.com", "is not a golden file"},
		"expect screen other.ASM":                  {"other.asm", "is not a golden file"},
		"expect file OUT.TXT a.scn":                {"a.scn", "an input"},
		"expect image photo.png":                   {"photo.png", "not a PNG"},
		"expect image a.png\nscreenshot ./a.png":   {"other", "give each a name of its own"},
	} {
		inFolder(t, c.path, "my own file", "a.scn", "program HI.COM\n"+lines)
		before := string(read(t, c.path))
		got := words(t, "test --update a.scn")
		assert.Contains(t, got.stderr, c.refusal, lines)
		assert.Equal(t, c.refusal == "", got.code == 0, "%s: %+v", lines, got)
		assert.Equal(t, c.refusal != "", before == string(read(t, c.path)), lines)
	}
}

func TestANewGoldenFileHasOneNameInAnyLetterCase(t *testing.T) {
	inFolder(t, "a.scn", "program HI.COM\nexpect screen n.txt\nexpect file OUT.TXT N.TXT")
	assert.Contains(t, words(t, "test --update a.scn").stdout, "want different things in n.txt")
}

func TestUpdateSparesAGoldenFileThatAFailingScriptShares(t *testing.T) {
	inFolder(t, "a.scn", "program HI.COM\nexpect screen both.txt", "b.scn", "program HI.COM\nexpect exit 1\nexpect screen both.txt", "both.txt", "old")
	assert.Contains(t, words(t, "test --update a.scn b.scn").stderr, "a.scn:2 and b.scn:3 want different things")
	assert.Equal(t, "old", string(read(t, "both.txt")))
}

func TestAReportSparesOneThatSomebodyElseHasWritten(t *testing.T) {
	const headings = "submission,a.scn,b.scn,total,possible\n"
	for text, isOurs := range map[string]bool{
		headings + "ann,0.1,0.2,0.3,0.3\n\"b, c\",0,0.2,0.2,0.3\n": true,
		headings + "ann,3,1,4,4\nbob,2,1,3,4\n":                    false, // part of a script's points
		headings + "ann,1.5,1,2.5,4\n":                             false,
		headings + "ann,3,0,3.5,4\n":                               false,
		headings + "ann,late,0,0,4\n":                              false,
		strings.ReplaceAll(headings+"ann,3,1,4,4\n", "\n", "\r\n"): false, // as Excel saves it
		"submission,essay,total,possible\nann,3,3,4\n":             false,
	} {
		inFolder(t, "a.scn", "program HI.COM\nexpect exit 0", "r", text)
		assert.Equal(t, isOurs, words(t, "test a.scn --csv r").code == 0, text)
		assert.Equal(t, isOurs, text != string(read(t, "r")), text)
	}
	testkit.WriteFile(t, ".", "r", []byte(xml.Header+`<testsuites tests="1" failures="0" errors="0" time="0.25">`+"\n\t<testsuite/>\n</testsuites>"))
	assert.Contains(t, words(t, "test a.scn --junit r").stderr, "is not a JUnit report")
}

func TestMarksThatAreReplacedAreKept(t *testing.T) {
	const regraded = "submission,a.scn,total,possible\nann,1,1,1\n"
	inFolder(t, "a.scn", "program HI.COM\nexpect exit 0", "m.csv", regraded)
	_, folder, found := strings.Cut(words(t, "test a.scn --csv m.csv").stderr, "kept in ")
	require.True(t, found)
	assert.Equal(t, regraded, string(read(t, filepath.Join(strings.TrimSpace(folder), "m.csv"))))
	assert.Empty(t, words(t, "test a.scn --csv m.csv").stderr, "nothing has changed")
}

func TestClashingOutputsAreRefusedBeforeTheWork(t *testing.T) {
	inFolder(t, "a.scn", "program HI.COM\nexpect exit 0", "class/ann/a.com", "\xC3", "class/ann/b.com", "\xC3")
	for flags, refusal := range map[string]string{
		"--html d --coverage d":                             "d is wanted as an HTML report by com86 and as a folder",
		"--junit d/j.xml --html d":                          "d is wanted as a folder and as an HTML report",
		"--submissions class --force --csv class/ann/a.com": "an input of this run",
	} {
		got := words(t, "test a.scn "+flags)
		assert.Contains(t, got.stderr, refusal)
		assert.Empty(t, got.stdout)
	}
}

func TestAScreenshotIsNoGoldenImage(t *testing.T) {
	inFolder(t, "a.scn", "program HI.COM\nexpect exit 0\nscreenshot a.png", "b.scn", "program HI.COM\nexpect image A.PNG")
	require.Zero(t, words(t, "test a.scn").code)
	assert.Contains(t, words(t, "test a.scn b.scn").stderr, "a.scn:3: cannot write a.png: it is an input of this run")
}

func TestASearchDoesNotRewriteASuiteToFitARegression(t *testing.T) {
	inFolder(t)
	require.Zero(t, words(t, "explore HI.COM --scripts tests").code)
	program(t, ".", "HI.COM", strings.Replace(printsHi, "Hi", "Ho", 1))
	assert.Equal(t, exitBadInput, words(t, "explore HI.COM --scripts tests").code)
	assert.Equal(t, exitFailed, words(t, "test tests").code)
}

func TestFilesThatCannotBeSavedAreKept(t *testing.T) {
	inFolder(t, "out/OUT.TXT", "mine")
	_, folder, found := strings.Cut(words(t, "run --save out HI.COM").stderr, "kept in ")
	require.True(t, found)
	assert.FileExists(t, filepath.Join(strings.TrimSpace(folder), "OUT.TXT"))
	assert.Zero(t, words(t, "run --drive out --save out HI.COM").code, "now the program has seen it")
	assert.Empty(t, read(t, "out/OUT.TXT"))
}

func TestAFileThatIsNotValidTextIsRefusedByName(t *testing.T) {
	inFolder(t, "a.scn", "program HI.COM\nexpect output file want.txt", "want.txt", "caf\xE9", "b.scn", "e\x00x\x00")
	for command, name := range map[string]string{"test a.scn": "want.txt", "test --update a.scn": "want.txt", "debug a.scn": "want.txt", "test b.scn": "b.scn"} {
		got := words(t, command)
		assert.Equal(t, exitBadInput, got.code)
		assert.Contains(t, got.stderr, name+" is not valid UTF-8")
	}
}
