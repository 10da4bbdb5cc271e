package batch

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/internal/marking"
	"com86/internal/testkit"
)

const notOwn = "not part of this submission"

func TestOnlyAStudentsOwnFilesAndLibrariesEarnMarks(t *testing.T) {
	testkit.Need(t, "nasm")
	marks := marksOf(t, map[string]string{
		"tests/a.scn": "program ../hw.asm\nexpect exit 0", "tests/want.txt": "42", "hw.asm": "ret",
		"tests/b.scn": "program ../other.com\npoints 0\nexpect exit 0", "other.com": "\xC3", "other.asm": "ret",
		"library.inc": "ret", "class/font.bin": "\xC3",
		"class/honest/hw.asm": "%define F 'my code.inc'\n%include F", "class/honest/my code.inc": "ret",
		"class/library/hw.asm":    "%define F '../../library.inc'\n%include F",
		"class/data/hw.asm":       `incbin "../font.bin"`,
		"class/condition/hw.asm":  "ret\n%if $-$$ > 9\n%error\n%endif",
		"class/macro/hw.asm":      "[list -]\n%strcat F '../../h', 'w.asm'\n%include F",
		"class/continued/hw.asm":  "%inc\\\nlude '../../hw.asm'",
		"class/neighbour/hw.asm":  "%define F '../honest/my code.inc'\n%include F",
		"class/golden/hw.asm":     "ret\nincbin '../../tests/want.txt'",
		"class/script/hw.asm":     "ret\nincbin `../../tests/a.scn`",
		"class/other part/hw.asm": `%include "../../other.asm"`,
	})
	for _, name := range []string{"honest", "library", "data", "condition"} {
		assert.Regexp(t, "^1", marks[name], name)
	}
	for _, name := range []string{"macro", "continued", "neighbour", "golden", "script", "other part"} {
		assert.Regexp(t, "^0 it includes .*"+notOwn, marks[name], name)
	}
}

func TestALinkToTheSolutionEarnsNothing(t *testing.T) {
	testkit.Need(t, "nasm")
	dir := folder(t, map[string]string{
		"tests/a.scn": "program ../hw.asm\nexpect exit 0", "hw.asm": "ret",
		"class/include/hw.asm": `%include "mine.inc"`, "class/program/notes.txt": "",
	})
	for _, link := range []string{"class/include/mine.inc", "class/program/hw.asm"} {
		if err := os.Symlink(filepath.Join(dir, "hw.asm"), filepath.Join(dir, link)); err != nil {
			t.Skip("no symbolic links:", err)
		}
	}
	outcome, err := runIn(t, dir, Options{})
	require.NoError(t, err)
	require.Len(t, outcome.Marks, 2)
	for _, mark := range outcome.Marks {
		assert.Zero(t, mark.Total())
		assert.Contains(t, mark.Reason(), notOwn)
	}
}

func TestASingleStudentsFolderMayNotIncludeTheSolution(t *testing.T) {
	testkit.Need(t, "nasm")
	dir := folder(t, map[string]string{
		"tests/a.scn": "program ../hw.asm\nexpect exit 0", "hw.asm": "ret", "submission/hw.asm": `%include "../hw.asm"`,
	})
	submission := marking.Submission{Name: "submission", Path: filepath.Join(dir, "submission"), IsFolder: true}
	outcome, err := runIn(t, dir, Options{Marking: true, Submissions: []marking.Submission{submission}})
	require.NoError(t, err)
	assert.Zero(t, outcome.Marks[0].Total())
	assert.Contains(t, outcome.Marks[0].Reason(), notOwn)
}
