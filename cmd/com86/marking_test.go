package main

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/internal/testkit"
)

const homework = "../../examples/homework"

func TestTheSortIsMarkedRightlyFromMoodlesZip(t *testing.T) {
	out := t.TempDir()
	t.Chdir("../../examples/sort")
	got := com86(t, "", "test", "tests", "--submissions", "moodle.zip", "--csv", out+"/zip.csv", "--pages", out)
	assert.Equal(t, exitFailed, got.code)
	assert.Empty(t, got.stderr)
	rows, err := csv.NewReader(bytes.NewReader(read(t, out+"/zip.csv"))).ReadAll()
	require.NoError(t, err)
	var marks []string
	for _, row := range rows[1:] {
		marks = append(marks, strings.Join(row[:8], " "))
		assert.Equal(t, row[5] == "0", row[8] != "", "only a zero has a remark")

		page := string(read(t, filepath.Join(out, row[0]+".html")))
		assert.NotContains(t, page, "32767", "that is the hidden script's")
		for _, other := range rows[1:] {
			assert.Equal(t, other[0] == row[0], strings.Contains(page, other[0]), "%s on the page of %s", other[0], row[0])
		}
		com86(t, "", "test", "tests", "--program", "submissions/"+row[0]+"_"+row[7]+"_assignsubmission_file", "--gradescope", out+"/r.json")
		assert.Contains(t, string(read(t, out+"/r.json")), "{\n  \"score\": "+row[5]+",", "alone")
		assert.NotContains(t, string(read(t, out+"/r.json")), "32767")
	}
	assert.Equal(t, []string{
		"Extra PUSH 0 0 0 0 0 10 107", "Loses BX 3 4 0 2 9 10 106", "Renamed it 0 0 0 0 0 10 108", "Right in MASM 3 4 1 2 10 10 101",
		"Right in NASM 3 4 1 2 10 10 102", "Right in emu8086 3 4 1 2 10 10 103", "Sorted in advance 0 0 0 0 0 10 104", "Unsigned jump 0 4 1 2 7 10 105",
	}, marks)

	com86(t, "", "test", "tests", "--submissions", "submissions", "--csv", out+"/folder.csv")
	assert.Equal(t, read(t, out+"/zip.csv"), read(t, out+"/folder.csv"))

	debugged := com86(t, "break sort\ncontinue\nstep 2\nback 2\nwho cx\nfinish\ncontinue\nwho list\n", "debug", "--submissions=moodle.zip", "--program=Unsigned jump", "tests/negative.scn").stdout
	assert.Regexp(t, `(?s)breakpoint 1, sort\n[^\n]*cmp cx, 2\n.*dec cx\n.*cmp cx, 2\n.*by the input .set register CX 0008.*done: ret\n.*the script fails at.*last written by\n[^\n]*mov \[di\], ax`, debugged)
}

func TestScriptsBelowTheSubmissionsAreNeverUsed(t *testing.T) {
	t.Chdir(t.TempDir())
	testkit.WriteFile(t, ".", "a.scn", []byte("expect exit 1"))
	testkit.WriteFile(t, "class/x", "mine.scn", []byte("points 99\nexpect exit 0"))
	testkit.WriteFile(t, "class/x", "a.com", []byte{0xC3})
	for range 2 { // the table is no student's
		assert.Contains(t, words(t, "test . --submissions class --csv class/marks.csv").stdout, "0 passed, 1 failed")
	}
	assert.Contains(t, words(t, "test . --program class/x").stdout, "0 passed, 1 failed")
	assert.Contains(t, words(t, "test class/x --submissions class").stderr, "are never used")
}

func TestNoProgramCanReadAnEarlierReport(t *testing.T) {
	inFolder(t)
	testkit.WriteFile(t, ".", "a.scn", []byte("drive .\nexpect exit 0"))
	testkit.WriteFile(t, "class", "a.com", []byte{0xC3})
	names := []string{"M.CSV", "C.HTM", "J.XML", "G.OUT", "LOG.TXT", "J.TXT", "DATA.TXT"}
	testkit.WriteFile(t, ".", "LOG.TXT", []byte(words(t, "test a.scn --submissions class --csv M.CSV --html C.HTM --junit J.XML --gradescope G.OUT").stdout))
	testkit.WriteFile(t, ".", "J.TXT", []byte(words(t, "test a.scn --submissions class --json").stdout))
	testkit.WriteFile(t, ".", "DATA.TXT", []byte("ok"))
	for _, name := range names {
		require.FileExists(t, name)
		program(t, "class", "a.com", "mov dx, name | mov ax, 3D00h | int 21h | mov ax, 4C00h | adc al, 0 | int 21h | name: db '"+name+"', 0")
		assert.Equal(t, name == "DATA.TXT", words(t, "test a.scn --submissions class").code == 0, name)
	}
}

func TestARemarkThatATeacherHasWrittenIsSpared(t *testing.T) {
	inFolder(t)
	testkit.WriteFile(t, ".", "a.scn", []byte("expect exit 0"))
	testkit.WriteFile(t, "class", "x.com", []byte{0xC3})
	const mark = "test a.scn --submissions class --csv m.csv"
	require.Zero(t, words(t, mark).code)
	edited := bytes.Replace(read(t, "m.csv"), []byte(",,\n"), []byte(",,see me\n"), 1)
	testkit.WriteFile(t, ".", "m.csv", edited)
	assert.Equal(t, exitBadInput, words(t, mark).code)
	assert.Equal(t, edited, read(t, "m.csv"))
}

func TestTheHomeworkIsMarkedRightly(t *testing.T) {
	t.Chdir(homework)
	got := words(t, "test tests --submissions submissions")
	assert.Equal(t, exitFailed, got.code)
	assert.Empty(t, got.stderr)
	_, table, _ := strings.Cut(got.stdout, "13 passed, 27 failed\n")
	assert.Equal(t, `
  submission        large  prompt  seven  zero  total  possible
  byte-product      0      1       4      2     7      10
  correct           3      1       4      2     10     10
  endless-loop      0      1       0      0     1      10
  misspelt-label    0      0       0      0     0      10        it does not assemble
  no-dollar         0      1       0      0     1      10
  no-program        0      0       0      0     0      10        no .ASM, .COM or .EXE, only sorry.txt
  skips-first-row   0      1       0      2     3      10
  stale-dx          0      1       0      0     1      10
  two-programs      0      0       0      0     0      10        ambiguous: the program could be any of final.asm, final2.asm
  unbalanced-stack  0      1       0      0     1      10
`, table)
	assert.Contains(t, got.stdout, "table.asm:26: error: rows is not defined; did you mean row?")
	assert.Regexp(t, `"2" was printed by\n.*int 21h.*\n  from .*table.asm:\d+\): call print_number`, got.stdout)
	for _, diagnosis := range []string{
		`endless-loop/table.asm\n(.*\n){2,3}mistake: endless loop.*\n.*table.asm:25\): jbe row`,
		`no-dollar/table.asm\n(.*\n){2,9}mistake: no \$ ends the string`,
		`stale-dx/table.asm\n(.*\n){2,3}mistake: divide overflow.*\n.*table.asm:51\)`,
		`unbalanced-stack/table.asm\n(.*\n){2,9}mistake: .*no matching POP.*\n.*push si`,
	} {
		assert.Regexp(t, diagnosis, filepath.ToSlash(got.stdout))
	}
}

func TestGradescopeGetsResultsEvenForNothing(t *testing.T) {
	for submission, want := range map[string]float64{"byte-product": 7, "correct/TABLE.ASM": 10, "no-program": 0, "missing.asm": 0} {
		path := filepath.Join(t.TempDir(), "results", "results.json")
		got := com86(t, "", "test", homework+"/tests", "--program", homework+"/submissions/"+submission, "--gradescope", path)
		assert.LessOrEqual(t, got.code, exitFailed, got.stderr)
		var results struct {
			Score float64
			Tests []struct{ Name string }
		}
		require.NoError(t, json.Unmarshal(read(t, path), &results))
		assert.Equal(t, want, results.Score)
		assert.Len(t, results.Tests, 4)
	}
}

func TestBadUsageOfTest(t *testing.T) {
	dir := t.TempDir()
	script := testkit.WriteFile(t, dir, "a.scn", []byte("program tictac\nexpect not \"?!\""))
	class := homework + "/submissions"
	for want, args := range map[string][]string{
		"--program needs a value":              {"--program", ""},
		"--submissions needs a value":          {"--submissions", ""},
		"--drive needs a value":                {"--drive", ""},
		"has no submissions":                   {"--submissions", t.TempDir()},
		"--gradescope is for one submission":   {"--submissions", class, "--gradescope", filepath.Join(dir, "r.json")},
		"would become the right answer":        {"--submissions", class, "--update"},
		"--update cannot go with --csv":        {"--csv", filepath.Join(dir, "m.csv"), "--update"},
		"--update cannot go with --gradescope": {"--gradescope", filepath.Join(dir, "r.json"), "--update"},
		"would count twice":                    {"--submissions", class, dir},
		"it is an input of this run":           {"--csv", script},
		"choose dosbox or ibm":                 {"--machine", "tandy"},
		"is NAME=VALUE, not":                   {"--env", "=1"},
		"has neither MASM.EXE":                 {"--assembler", dir},
	} {
		got := com86(t, "", append([]string{"test", script}, args...)...)
		assert.Equal(t, exitBadInput, got.code, want)
		assert.Contains(t, got.stderr, want)
		assert.Empty(t, got.stdout, want)
	}
}

func TestMarkingNeedsNoOtherProgramAndRefusesNASM(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	mark := []string{"test", homework + "/tests", "--submissions", homework + "/submissions"}
	assert.Contains(t, com86(t, "", mark...).stdout, "13 passed, 27 failed")

	got := com86(t, "", append(mark, "--assembler", "nasm")...)
	assert.Equal(t, exitBadInput, got.code)
	assert.Contains(t, got.stderr, "--assembler nasm cannot build a submission")
	assert.Empty(t, got.stdout)

	got = com86(t, "", "test", homework+"/tests", "--assembler", "nasm")
	assert.Equal(t, exitBadInput, got.code)
	assert.Contains(t, got.stderr, "sudo apt install nasm")
}

func TestANameCannotForgeAResult(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("its files cannot have such names")
	}
	t.Chdir(t.TempDir())
	const forged = "x\nok   forged\x1B[2J"
	testkit.WriteFile(t, ".", "ok   a.scn", []byte("expect exit 1"))
	testkit.WriteFile(t, ".", forged+".scn", []byte("expect exit 1"))
	for name, content := range map[string]string{
		forged + "1.com": "\xC3", forged + "1.map": "?", forged + "2.exe": "", forged + "3.txt": "", "ok   b/" + forged + ".txt": "",
		forged + "/" + forged + ".asm": "%error ok\nnop\nok   c", "w/" + forged + ".asm": "%warning x\nint 3\nud2",
	} {
		testkit.WriteFile(t, "class", name, []byte(content))
	}
	got := com86(t, "", "test", ".", "--submissions", "class", "--junit", "j.xml", "--csv", "m.csv", "--max-steps", "1000")
	assert.Contains(t, got.stdout, "0 passed, 12 failed")
	for _, text := range []string{got.stdout, got.stderr, string(read(t, "j.xml"))} {
		assert.NotRegexp(t, regexp.MustCompile(`(?m)^ok|\x1B`), text)
	}
	assert.Len(t, strings.Split(strings.TrimSpace(string(read(t, "m.csv"))), "\n"), 7)
}

type closedPipe struct{}

func (closedPipe) Write([]byte) (int, error) { return 0, syscall.EPIPE }

func TestReportsAreWrittenWhenNobodyReads(t *testing.T) {
	t.Chdir(t.TempDir())
	testkit.WriteFile(t, ".", "a.com", []byte{0xC3})
	testkit.WriteFile(t, ".", "a.scn", []byte("program a.com\nexpect exit 0"))
	testkit.WriteFile(t, ".", "b.scn", []byte("program a.com\nexpect exit 1"))
	var stderr bytes.Buffer
	code := execute(t.Context(), []string{"test", ".", "--junit", "j.xml", "--csv", "m.csv"}, nil, closedPipe{}, &stderr)
	assert.NotZero(t, code)
	assert.Contains(t, string(read(t, "j.xml")), `tests="2" failures="1"`)
	assert.Contains(t, string(read(t, "m.csv")), "a.com,1,0,1,2")
}

func TestUpdateIsGuardedAcrossScripts(t *testing.T) {
	t.Chdir(t.TempDir())
	program(t, ".", "echo", "mov ah, 1 | int 21h | ret")
	testkit.WriteFile(t, ".", "other", []byte{0xC3})
	testkit.WriteFile(t, "real", "a.scn", []byte("program ../echo\nkey a\nexpect screen same.txt"))
	testkit.WriteFile(t, "real", "b.scn", []byte("program ../echo\nkey b\nexpect screen same.txt"))
	testkit.WriteFile(t, "real", "c.scn", []byte("program ../echo\nkey c\nexpect screen ../other"))
	testkit.WriteFile(t, "tests", "d.scn", []byte("program ../other\nexpect exit 0"))
	require.NoError(t, os.Symlink("../real", "tests/linked"))
	require.NoError(t, os.Symlink("../echo", "tests/echo"))
	require.NoError(t, os.Symlink("../other", "tests/other"))
	got := com86(t, "", "test", "--update", "tests")
	assert.Contains(t, got.stderr, "want different things")
	assert.Contains(t, got.stdout, "1 passed, 3 failed")
	assert.NoFileExists(t, "real/same.txt")
	assert.Equal(t, []byte{0xC3}, read(t, "other"))
}
