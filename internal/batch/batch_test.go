package batch

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/emu"
	"com86/internal/marking"
	"com86/internal/result"
	"com86/internal/run"
	"com86/internal/testkit"
)

// exitsWith is a .COM: mov ax, 4Cnnh; int 21h.
func exitsWith(code byte) string { return string([]byte{0xB8, code, 0x4C, 0xCD, 0x21}) }

// folder makes the files, and returns where they are.
func folder(tb testing.TB, files map[string]string) string {
	dir := tb.TempDir()
	for name, content := range files {
		testkit.WriteFile(tb, dir, name, []byte(content))
	}
	return dir
}

// runIn plays the scripts in dir/tests, against the class in dir/class if there is one.
func runIn(tb testing.TB, dir string, options Options) (*result.Outcome, error) {
	options.Loader = cmp.Or(options.Loader, new(run.Loader))
	scripts, err := options.Loader.FindScripts(filepath.Join(dir, "tests"))
	require.NoError(tb, err)
	if _, err := os.Stat(filepath.Join(dir, "class")); err == nil {
		options.Submissions, err = marking.FindSubmissions(&options.Loader.Host, filepath.Join(dir, "class"))
		require.NoError(tb, err)
		options.Marking = true
	}
	options.Play.Machine.MaxSteps = 10_000
	loaded, err := Load(tb.Context(), scripts, options)
	if err != nil {
		return nil, err
	}
	return loaded.Run(tb.Context(), func(result.Result) {})
}

func marksOf(tb testing.TB, files map[string]string) map[string]string {
	outcome, err := runIn(tb, folder(tb, files), Options{})
	require.NoError(tb, err)
	marks := map[string]string{}
	for _, mark := range outcome.Marks {
		marks[mark.Name()] = strings.TrimSpace(fmt.Sprint(mark.Total(), " ", mark.Reason()))
	}
	return marks
}

func TestEachSubmissionIsFoundOrGetsItsReason(t *testing.T) {
	right, wrong := exitsWith(7), exitsWith(8)
	const source = "mov ax, 4C07h\nint 21h\n"
	assert.Equal(t, map[string]string{
		"binary.com": "2.5", "alone.asm": "2.5", "notes.txt": "0 no .ASM, .COM or .EXE, only notes.txt",
		"by name": "2.5", "by stem": "2.5", "only": "2.5", "nested": "2.5",
		"source and build": "2.5", "own include": "2.5", "wrong": "0", "loops": "0",
		"ambiguous":    "0 ambiguous: the program could be any of a.com, b.com",
		"two copies":   "0 ambiguous: the program could be any of new/hw.com, old/hw.com",
		"empty":        "0 the folder is empty",
		"empty file":   "0 the file is empty; a program has at least 1 byte",
		"archive":      "0 no .ASM, .COM or .EXE, only hw.zip",
		"syntax error": "0 it does not assemble",
	}, marksOf(t, map[string]string{
		"tests/a.scn":      "program ..\\HW.COM\npoints 2.5\nexpect exit 7",
		"class/binary.com": right, "class/alone.asm": source, "class/notes.txt": "", "class/.git/a.com": right,
		"class/by name/Hw.Com": right, "class/by name/hw.exe": wrong, "class/by name/a.com": wrong,
		"class/by stem/HW.ASM": source, "class/by stem/a.com": wrong,
		"class/only/mine.exe": right, "class/only/._mine.exe": wrong, "class/only/__MACOSX/hw.com": wrong,
		"class/nested/homework/hw.com": right,
		"class/source and build/x.asm": source, "class/source and build/X.COM": wrong,
		"class/own include/hw.asm": `%include "lib.asm"`, "class/own include/lib.asm": source,
		"class/wrong/hw.com": wrong, "class/loops/hw.com": "\x40\xEB\xFD",
		"class/ambiguous/a.com": right, "class/ambiguous/b.com": wrong,
		"class/two copies/old/hw.com": wrong, "class/two copies/new/hw.com": right,
		"class/empty/.keep": "", "class/empty file/hw.com": "", "class/archive/hw.zip": "PK",
		"class/syntax error/hw.asm": "mov ax,",
	}))
}

func TestASourceThatAnotherIncludesIsNoRival(t *testing.T) {
	assert.Equal(t, map[string]string{"parts": "1", "modules": "1", "circle": "0 ambiguous: the program could be any of a.asm, b.asm"}, marksOf(t, map[string]string{
		"tests/a.scn":          "program HW.COM\nexpect exit 7",
		"class/parts/main.asm": "mov al, 7\r\n %include 'LIB.asm' ; the rest\r\n", "class/parts/lib.asm": "mov ah, 4Ch\nint 21h",
		"class/modules/main.asm": ".model small\n.code\nextrn quit:near\ngo: call quit\nend go",
		"class/modules/lib.asm":  ".model small\n.code\npublic quit\nquit: mov ax, 4C07h\nint 21h\nend",
		"class/circle/a.asm":     `%include "b.asm"`, "class/circle/b.asm": `%include "a.asm"`,
	}))
}

func TestAProgramForOnePartDoesNotStandInForAnother(t *testing.T) {
	assert.Equal(t, map[string]string{"half": "1 no program called two.com, only one.com"}, marksOf(t, map[string]string{
		"tests/1.scn": "program ONE.COM\nexpect exit 0", "tests/2.scn": "program TWO.COM\nexpect exit 0", "class/half/one.com": exitsWith(0),
	}))
}

func TestMarksNeverRestOnABrokenScript(t *testing.T) {
	_, err := runIn(t, folder(t, map[string]string{"tests/a.scn": "expect exit 0", "tests/b.scn": "expcet exit 0", "class/a.com": exitsWith(0)}), Options{})
	assert.ErrorContains(t, err, "b.scn:1: unknown command")
}

func TestASourceIsBuiltOnceForAllScripts(t *testing.T) {
	testkit.Need(t, "nasm", "sh")
	nasm, err := exec.LookPath("nasm")
	require.NoError(t, err)
	files := map[string]string{"hw.asm": "ret"}
	for i := range 20 {
		files[fmt.Sprintf("tests/%d/a.scn", i)] = "program ../../HW.ASM\nexpect exit 0"
	}
	dir := folder(t, files)
	counter := fmt.Sprintf("#!/bin/sh\necho >> '%s/count'\nexec '%s' \"$@\"\n", dir, nasm)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "nasm"), []byte(counter), 0o755))
	t.Setenv("PATH", dir)

	outcome, err := runIn(t, dir, Options{Loader: &run.Loader{Assembler: run.HostNASM}})
	require.NoError(t, err)
	assert.Equal(t, 20.0, outcome.Marks[0].Total())
	count, err := os.ReadFile(filepath.Join(dir, "count"))
	require.NoError(t, err)
	assert.Equal(t, "\n", string(count))
}

func TestResultsKeepTheirOrderOnAnyNumberOfCores(t *testing.T) {
	files := map[string]string{"tests/0.scn": "expect exit 0", "tests/1.scn": "expect exit 1"}
	var want []bool
	for i := range 10 {
		files[fmt.Sprintf("class/%d.com", i)] = exitsWith(byte(i % 3))
		want = append(want, i%3 == 0, i%3 == 1)
	}
	dir := folder(t, files)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, cores := range []int{1, 2, 8} {
		runtime.GOMAXPROCS(cores)
		outcome, err := runIn(t, dir, Options{})
		require.NoError(t, err)
		var got []bool
		for _, r := range outcome.Results {
			got = append(got, r.Status == result.Passed)
		}
		assert.Equal(t, want, got)
	}
}

func TestCoverageAndTraceGiveTheSourcesLines(t *testing.T) {
	dir := folder(t, map[string]string{
		"hw.asm": "org 100h\n%macro leave_if 1\ncmp al, %1\njne %%on\nret\n%%on:\n%endmacro\n" +
			"xor ah, ah\nint 16h\nleave_if 'a'\nleave_if 'z'\nret\nnop\n",
		"tests/a.scn": "program ../hw.asm\nkey a\nexpect exit 0", "tests/b.scn": "program ../hw.asm\nkey b\nexpect exit 0",
	})
	var trace bytes.Buffer
	outcome, err := runIn(t, dir, Options{Coverage: true, Play: run.PlayOptions{Machine: emu.Options{Trace: &trace}}})
	require.NoError(t, err)
	require.Len(t, outcome.Coverage, 1)
	assert.Equal(t, `run          hw.asm:8   xor ah, ah
run          hw.asm:9   int 16h
both ways    hw.asm:10  leave_if 'a'
PARTLY RUN   hw.asm:11  leave_if 'z'
run          hw.asm:12  ret
NOT RUN      hw.asm:13  nop
`, outcome.Coverage[0].Listing())
	assert.Regexp(t, `(?s)trace of .*a\.scn.*hw\.asm:9: int 16h.*trace of .*b\.scn.*hw\.asm:12: ret`, trace.String())
}

func TestScriptsShareADriveOrAreToldOfItsLack(t *testing.T) {
	opens := testkit.COM(t, "mov dx, name\nmov ax, 3D00h\nint 21h\nmov ax, 4C00h\nadc al, 0\nint 21h\nname: db 'IN.TXT', 0")
	const script = "program ../a.com\n%s\nexpect exit 0"
	dir := folder(t, map[string]string{
		"a.com": string(opens), "data/in.txt": "x", "data/too long a name": "",
		"tests/1.scn": fmt.Sprintf(script, "drive ../data"), "tests/2.scn": fmt.Sprintf(script, "drive ../data"), "tests/3.scn": fmt.Sprintf(script, ""),
	})
	notes := 0
	outcome, err := runIn(t, dir, Options{Loader: &run.Loader{Note: func(string) { notes++ }}})
	require.NoError(t, err)
	assert.Equal(t, 1, notes, "it is read once")
	assert.Equal(t, 2.0, outcome.Marks[0].Total())
	assert.Contains(t, outcome.Results[2].Findings[0].Error(), "looked for IN.TXT, and there is no drive")
}

func benchmark(b *testing.B, files map[string]string, cases int) {
	dir := folder(b, files)
	for b.Loop() {
		outcome, err := runIn(b, dir, Options{})
		require.NoError(b, err)
		require.Len(b, outcome.Results, cases)
		require.True(b, outcome.Results[cases-1].Status == result.Passed)
	}
	b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*cases), "µs/script")
}

// The time for a script should not grow with their number.
func BenchmarkTinyScripts(b *testing.B) {
	for _, count := range []int{200, 2000, 20000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			files := map[string]string{"tests/hw.com": exitsWith(0)}
			for i := range count {
				files[fmt.Sprintf("tests/%d.scn", i)] = "program HW.COM\nexpect exit 0"
			}
			benchmark(b, files, count)
		})
	}
}

// Nor should it grow with the class.
func BenchmarkSubmissions(b *testing.B) {
	const scripts = 5
	for _, layout := range [][2]string{{"%d.com", exitsWith(0)}, {"%d/hw.com", exitsWith(0)}, {"%d/hw.asm", "ret"}} {
		for _, count := range []int{100, 1000} {
			b.Run(fmt.Sprintf(layout[0], count), func(b *testing.B) {
				files := map[string]string{}
				for i := range scripts {
					files[fmt.Sprintf("tests/%d.scn", i)] = "program HW.COM\nexpect exit 0"
				}
				for i := range count {
					files["class/"+fmt.Sprintf(layout[0], i)] = layout[1]
				}
				benchmark(b, files, count*scripts)
			})
		}
	}
}
