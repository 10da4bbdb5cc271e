package batch

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/internal/hostfs"
	"com86/internal/marking"
	"com86/internal/run"
	"com86/internal/script"
)

const notOwn = "not part of this submission"

// problems has for each submission what kept its first script from being played.
func problems(t *testing.T, dir string, options Options) map[string]string {
	outcome, err := runIn(t, dir, options)
	require.NoError(t, err)
	found := map[string]string{}
	for _, mark := range outcome.Marks {
		found[mark.Name()] = mark.Results[0].Problem
		assert.Equal(t, found[mark.Name()] == "", mark.Total() == 1, mark.Name())
	}
	return found
}

func TestASubmissionReadsOnlyItsOwnFilesAndTheLibraries(t *testing.T) {
	dir := folder(t, map[string]string{
		"tests/a.scn": "program ../hw.asm\nexpect exit 0\nexpect output file want.txt", "tests/want.txt": "", "hw.asm": "ret",
		"tests/b.scn": "program ../other.com\npoints 0\nexpect exit 0", "other.com": "\xC3", "other.asm": "ret",
		"library.inc": "nop\nret", "class/honest/font.bin": "\xC3",
		"class/honest/hw.asm": "%define F 'my code.inc'\n%include F", "class/honest/my code.inc": "ret",
		"class/library/hw.asm":    "%define F '../../LIBRARY.inc'\n%include F",
		"class/data/hw.asm":       `incbin "../honest/font.bin"`,
		"class/macro/hw.asm":      "%strcat F '../../h', 'w.asm'\n%include F\n%if $-$$ > 9\n%endif",
		"class/continued/hw.asm":  "%inc\\\nlude '../../hw.asm'",
		"class/masm/hw.asm":       `include ..\..\HW.ASM`,
		"class/neighbour/hw.asm":  "%define F '../honest/my code.inc'\n%include F",
		"class/golden/hw.asm":     "ret\nincbin '../../tests/want.txt'",
		"class/script/hw.asm":     "ret\nincbin `../../tests/a.scn`",
		"class/other part/hw.asm": `%include "../../other.asm"`,
		"class/built/hw.asm":      `incbin "../../build/HW.COM"`, "build/HW.COM": "\xC3",
		"class/loose.asm": `%include "honest/hw.asm"`,
	})
	for _, include := range [][]string{nil, {dir}} { // the second is a teacher's slip
		loader := &run.Loader{Base: run.Spec{Source: script.Source{Include: include}}}
		for name, problem := range problems(t, dir, Options{Loader: loader}) {
			if name == "honest" || name == "library" && include != nil {
				assert.Empty(t, problem, name)
			} else {
				assert.Contains(t, problem, notOwn, name)
			}
		}
	}
}

func TestAnErrorDoesNotTellWhetherAFileOfTheHostExists(t *testing.T) {
	found := problems(t, folder(t, map[string]string{
		"tests/a.scn": "program HW.COM\nexpect exit 0", "x/a": "", "class/a/hw.asm": "incbin '../../x/a'", "class/b/hw.asm": "incbin '../../x/b'",
	}), Options{})
	assert.Contains(t, found["a"], notOwn)
	assert.Contains(t, found["b"], notOwn)
}

func TestTheSolutionsDialectDecidesBetweenTwoReadings(t *testing.T) {
	const either = "org 100h\nmov ax, code\nint 21h\ncode dw 4C07h"
	for solution, want := range map[string]string{"#make_com#\nmov ax, 4C07h\nint 21h": "1", "[org 100h]\nmov ax, 4C07h\nint 21h": "0"} {
		marks := marksOf(t, map[string]string{"tests/a.scn": "program ../hw.asm\nexpect exit 7", "hw.asm": solution, "class/a.asm": either})
		assert.Equal(t, want, marks["a.asm"], solution)
	}
}

func TestALinkToTheSolutionEarnsNothing(t *testing.T) {
	dir := folder(t, map[string]string{
		"tests/a.scn": "program ../hw.asm\nexpect exit 0", "hw.asm": "ret",
		"class/include/hw.asm": `%include "mine.inc"`, "class/program/notes.txt": "", "class/honest/hw.asm": "ret", "elsewhere/hw.asm": "ret",
	})
	for link, target := range map[string]string{
		"include/mine.inc": "hw.asm", "program/hw.asm": "hw.asm", "loose.asm": "hw.asm", "all": ".", "peer": "class/honest", "repository": "elsewhere",
	} {
		if err := os.Symlink(filepath.Join(dir, target), filepath.Join(dir, "class", link)); err != nil {
			t.Skip("no symbolic links:", err)
		}
	}
	found := problems(t, dir, Options{})
	assert.Len(t, found, 7)
	for name, problem := range found {
		assert.Equal(t, name != "honest" && name != "repository", strings.Contains(problem, notOwn), name)
	}
}

func TestASingleStudentsFolderMayNotIncludeTheSolution(t *testing.T) {
	dir := folder(t, map[string]string{
		"tests/a.scn": "program ../hw.asm\nexpect exit 0", "hw.asm": "ret", "submission/hw.asm": `%include "../hw.asm"`,
	})
	submission := marking.Alone(new(hostfs.Host), filepath.Join(dir, "submission"))
	assert.Contains(t, problems(t, dir, Options{Marking: true, Submissions: []marking.Submission{submission}})[submission.Name], notOwn)
}
