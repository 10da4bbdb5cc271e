package batch

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/internal/marking"
	"com86/internal/run"
	"com86/internal/testkit"
)

func TestNobodyIsMarkedByAScriptThatFailsOnTheSolution(t *testing.T) {
	for solution, want := range map[string]string{"ret": "wanted exit code 7", "mov ax,": "it does not assemble"} {
		outcome, err := runIn(t, folder(t, map[string]string{"tests/a.scn": "program ../hw.asm\nexpect exit 7", "hw.asm": solution, "class/a.com": exitsWith(7)}), Options{})
		assert.Nil(t, outcome)
		assert.ErrorContains(t, err, "nobody is marked")
		assert.ErrorContains(t, err, want)
	}
}

func TestAMistypedSolutionIsNotTakenForNone(t *testing.T) {
	for want, scripts := range map[string][]string{"from the script it is ../hw.com": {"hw.com"}, "though another script's does": {"../hw.com", "../wh.com"}} {
		files := map[string]string{"hw.com": exitsWith(7), "class/a.com": exitsWith(7)}
		for i, program := range scripts {
			files[fmt.Sprintf("tests/%d.scn", i)] = "program " + program + "\nexpect exit 7"
		}
		_, err := runIn(t, folder(t, files), Options{})
		assert.ErrorContains(t, err, want)
	}
}

func TestNobodyIsMarkedIfDOSBoxFails(t *testing.T) {
	testkit.Need(t, "dosbox", "sh")
	dir := folder(t, map[string]string{
		"tests/a.scn": "program ../hw.com\nexpect exit 7", "hw.com": exitsWith(7), "class/a.com": exitsWith(7),
		"tests/b.scn": "program ../hw.com\nset register AX 1\nexpect exit 7",
	})
	options := Options{Play: run.PlayOptions{DOSBox: true}}
	_, err := runIn(t, dir, options)
	assert.ErrorContains(t, err, "b.scn:2: DOSBox cannot do `set register AX 1`")
	require.NoError(t, os.Remove(filepath.Join(dir, "tests/b.scn")))

	// It runs the solution, and then fails once or for good.
	for failures, isMarked := range map[int]bool{1: true, 9: false} {
		count := filepath.Join(t.TempDir(), "count")
		fake := fmt.Sprintf("#!/bin/sh\n[ $1 = --version ] && exit\necho >> %[1]s\nn=$(wc -l < %[1]s)\n[ $n -gt 1 ] && [ $n -le %d ] && exit\nexec dosbox \"$@\"\n", count, 1+failures)
		require.NoError(t, os.WriteFile(count+".sh", []byte(fake), 0o755))
		t.Setenv("COM86_DOSBOX", count+".sh")
		outcome, err := runIn(t, dir, options)
		if isMarked {
			require.NoError(t, err)
			assert.Equal(t, 1.0, outcome.Marks[0].Total())
		} else {
			assert.Nil(t, outcome)
			assert.ErrorContains(t, err, "no student's fault")
		}
	}
}

func TestADriveShowsAStudentOnlyTheData(t *testing.T) {
	opens := func(name string) string {
		return "org 100h\nmov dx, file\nmov ax, 3D00h\nint 21h\nmov ax, 4C00h\nadc al, 0\nint 21h\nfile: db '" + name + "', 0"
	}
	files := map[string]string{
		"tests/a.scn": "program ../hw.asm\ndrive ..\nexpect exit 0\nexpect output file want.txt", "tests/want.txt": "", "spare.scn": "",
		"hw.asm": "%include 'part.inc'", "part.inc": "ret", "hw.obj": "", "copy.com": "\xC3", "v1.asm": "%include 'part.inc'", "in.txt": "",
	}
	for i, name := range []string{"IN.TXT", `TESTS\A.SCN`, `TESTS\WANT.TXT`, "SPARE.SCN", "HW.ASM", "PART.INC", "HW.OBJ", "COPY.COM", "V1.ASM", `CLASS\0\P.ASM`} {
		files[fmt.Sprintf("class/%d/p.asm", i)] = opens(name)
	}
	dir := folder(t, files)
	outcome, err := runIn(t, dir, Options{})
	require.NoError(t, err)
	require.NoError(t, os.Rename(filepath.Join(dir, "class"), filepath.Join(dir, "CLASS")))
	for i, mark := range outcome.Marks {
		assert.Equal(t, i == 0, mark.Total() == 1, mark.Name())

		loader := new(run.Loader)
		student := marking.Alone(&loader.Host, filepath.Join(dir, "CLASS", mark.Name()))
		alone, err := runIn(t, dir, Options{Loader: loader, Marking: true, Submissions: []marking.Submission{student}})
		require.NoError(t, err)
		assert.Equal(t, mark.Total(), alone.Marks[0].Total(), mark.Name())
	}
}

func TestTheRowNamesASourceThatWasPassedOver(t *testing.T) {
	const right, wrong = "org 100h\nmov ax, 4C07h\nint 21h", "org 100h\nret"
	outcome, err := runIn(t, folder(t, map[string]string{
		"tests/a.scn":           "program SUM.COM\nexpect exit 7",
		"class/handout/hw1.asm": wrong, "class/handout/SUM.COM": exitsWith(7),
		"class/tool/hw1.asm": right, "class/tool/AFD.EXE": "x",
		"class/starter/starter/sum.asm": wrong, "class/starter/mine.asm": right,
		"class/module/main.asm": ".model small\n.code\ngo: .exit 7\nend go", "class/module/lib.asm": ".model small\n.code\npublic p\np: ret\nend",
		"class/broken/main.asm": right + "\nmov", "class/broken/lib.asm": "mov ax, 4C07h\nint 21h",
		"class/stub/sum.asm": "; to do", "class/stub/mine.asm": right, "class/older/sum.asm": right + "\nmov", "class/older/old/sum.asm": right,
		"class/s_1_10_a.asm": "org 100h\n%include 'LIB.inc'", "class/s_1_11_lib-1.inc": "mov ax, 4C07h\nint 21h", "class/s_1_12_notes.asm": "; none",
	}), Options{})
	require.NoError(t, err)
	found := map[string]string{}
	for _, mark := range outcome.Marks {
		found[mark.Name()] = strings.TrimSpace(fmt.Sprint(mark.Total(), " ", mark.Remark()))
	}
	const failed = "0 a.scn:2: wanted exit code 7, but the program has exited with code 0"
	assert.Equal(t, map[string]string{
		"handout": failed, "tool": "1", "starter": failed + "; marked starter/sum.asm, and passed over mine.asm",
		"module": "1 marked main.asm, and passed over lib.asm", "s": "1 marked a.asm, and passed over notes.asm",
		"stub": "1 marked mine.asm, and passed over sum.asm", "older": "0 it does not assemble; marked sum.asm, and passed over old/sum.asm",
		"broken": "0 it does not assemble; marked main.asm, and passed over lib.asm",
	}, found)
}

func TestAllScriptsTakeTheSourceThatHasTheirLabels(t *testing.T) {
	assert.Equal(t, map[string]string{"a": "2"}, marksOf(t, map[string]string{
		"tests/1.scn": "program HW.ASM\nexpect exit 7", "tests/2.scn": "program HW.ASM\ncall f\nexpect running",
		"class/a/starter/hw.asm": "org 100h\nret", "class/a/mine.asm": "org 100h\nmov ax, 4C07h\nint 21h\nf: ret",
	}))
}
