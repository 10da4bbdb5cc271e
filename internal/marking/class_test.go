package marking

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/internal/hostfs"
	"com86/internal/testkit"
)

type files = map[string]string

func zipOf(tb testing.TB, content files) string {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for _, name := range slices.Sorted(maps.Keys(content)) {
		file, err := archive.Create(name)
		require.NoError(tb, err)
		_, err = file.Write([]byte(content[name]))
		require.NoError(tb, err)
	}
	require.NoError(tb, archive.Close())
	return data.String()
}

// rows has for each student the id, the content of the chosen program or else the error, and any notes.
func rows(tb testing.TB, class string) map[string]string {
	host := new(hostfs.Host)
	submissions, err := FindSubmissions(host, class)
	require.NoError(tb, err)
	found := map[string]string{}
	for _, s := range submissions {
		require.NotContains(tb, found, s.Name)
		folder, err := s.Open(host)
		var name string
		if err == nil {
			name, err = folder.Choose(Wanted{Name: "../sum.asm", All: []string{"../sum.asm"}})
		}
		content := []byte(fmt.Sprint(err))
		if err == nil {
			content, err = fs.ReadFile(folder.Tree, name)
			require.NoError(tb, err)
		}
		found[s.Name] = strings.TrimSpace(strings.Join(append([]string{s.ID, string(content)}, folder.Notes...), " "))
	}
	require.NoError(tb, host.Failure())
	return found
}

func TestADownloadHasTheSameRowsHoweverItIsPacked(t *testing.T) {
	inner := zipOf(t, files{"lab/sum.asm": "zipped", "__MACOSX/lab/._sum.asm": "litter", "lab/.DS_Store": ""})
	for site, c := range map[string]struct{ download, want files }{
		"Moodle": {files{
			"Zoe\u0308 A_11_assignsubmission_file/sum.asm.txt": "text", "Zoe\u0308 A_11_assignsubmission_onlinetext/onlinetext.html": "",
			"B_12_assignsubmission_file_/lab.zip": inner, "B_13_assignsubmission_file/a.zip": zipOf(t, files{"b.ZIP": inner}),
			"C_14_assignsubmission_file_sum (1).asm": "copy", "C_14_assignsubmission_file_demo.asm": "other",
			"D_15_assignsubmission_onlinetext/onlinetext.html": "", "Default team_assignsubmission_file/x.com": "team",
			"E_16_assignsubmission_file/hw.zip": "PK", "E_16_assignsubmission_file/hw.asm": "loose", "__MACOSX/._x": "",
			". F_17_assignsubmission_file/sum.asm-1.txt": "dot", "._B_13_assignsubmission_file": "",
		}, files{
			"Zoë A": "11 text", "B (12)": "12 zipped", "B (13)": "13 zipped", "C": "14 copy", "Default team": "team", ". F": "17 dot",
			"D": "15 no .ASM, .COM or .EXE, only onlinetext/onlinetext.html", "E": "16 loose hw.zip was not read: it is damaged, or is no zip",
		}},
		"Canvas": {files{
			"a_1_10_lab.zip": inner, "b_LATE_2_20_sum-1.asm": "again", "b_LATE_2_21_SUM.COM": "binary", "c_3_text.html": "",
			"de_la_e_4_40_my_1_2_sum.asm": "underscores", "anon_Ab3xY_50_sum.asm": "anonymous",
		}, files{
			"a": "1 zipped", "b": "2 again late", "c": "3 no .ASM, .COM or .EXE, only text.html", "de_la_e": "4 underscores", "anon_Ab3xY": "anon_Ab3xY anonymous",
		}},
		"by hand": {files{
			"a.asm": "source", "a.com": "binary", "b.zip": inner, "c.asm.txt": "text", "d.docx": "", "Thumbs.db": "",
			"lab_1_2_e.asm": "e", "lab_1_2_f.asm": "f", "g/sum.asm": "new", "g/old/sum.asm": "old", "h/x.asm": "same", "h/y.asm": "same",
		}, files{
			"a": "source", "b": "zipped", "c.asm.txt": "text", "d.docx": "no .ASM, .COM or .EXE, only d.docx",
			"lab_1_2_e.asm": "e", "lab_1_2_f.asm": "f", "g": "new", "h": "same",
		}},
	} {
		dir, wrapped := t.TempDir(), files{}
		for name, content := range c.download {
			testkit.WriteFile(t, dir, "class/"+name, []byte(content))
			wrapped[`Lab 1\`+strings.ReplaceAll(name, "/", `\`)] = content
		}
		assert.Equal(t, c.want, rows(t, filepath.Join(dir, "class")), site)
		assert.Equal(t, c.want, rows(t, testkit.WriteFile(t, dir, "a.zip", []byte(zipOf(t, c.download)))), site)
		assert.Equal(t, c.want, rows(t, testkit.WriteFile(t, dir, "b.zip", []byte(zipOf(t, wrapped)))), site)
		left, err := os.ReadDir(dir)
		require.NoError(t, err)
		assert.Len(t, left, 3, "nothing is unpacked")
	}
}

func TestAZipsNamesAndLimits(t *testing.T) {
	deep, many := zipOf(t, files{"sum.asm": "deep"}), files{}
	for range maxZipDepth {
		deep = zipOf(t, files{"z.zip": deep})
	}
	for i := range maxFiles + 1 {
		many[fmt.Sprint(i)] = ""
	}
	found := rows(t, testkit.WriteFile(t, t.TempDir(), "class.zip", []byte(zipOf(t, files{
		"Jos\x82/sum.asm": "437", "../../up/sum.asm": "up", "deep/z.zip": deep, "many/a.zip": zipOf(t, many), "A/sum.asm": "A", "a/sum.asm": "a",
	}))))
	assert.Equal(t, "437", found["José"])
	assert.Equal(t, "up", found["up"])
	assert.Contains(t, found["deep"], "zips may lie only 3 deep")
	assert.Contains(t, found["many"], "it has 10001 files, and the limit is 10000")
	assert.Len(t, found, 6)
}

func TestOnlyDamageToTheClasssOwnZipIsTheHostsFailure(t *testing.T) {
	damaged := func(name string) string {
		data := []byte(zipOf(t, files{name: strings.Repeat("nop\n", 99)}))
		data[30+len(name)+3] ^= 0xFF
		return string(data)
	}
	for isOwn, class := range map[bool]string{true: damaged("a/sum.asm"), false: zipOf(t, files{"a/b.zip": damaged("sum.asm")})} {
		host := new(hostfs.Host)
		submissions, err := FindSubmissions(host, testkit.WriteFile(t, t.TempDir(), "class.zip", []byte(class)))
		require.NoError(t, err)
		folder, err := submissions[0].Open(host)
		require.NoError(t, err)
		_, err = fs.ReadFile(folder.Tree, folder.sources[0])
		require.Error(t, err)
		assert.Equal(t, isOwn, host.Failure() != nil)
	}
}

func FuzzNames(f *testing.F) {
	f.Add("A_1_assignsubmission_file/a.asm", "a_LATE_1_2_a.asm.txt")
	f.Add(`..\a/./b.zip`, "a/b.zip/c.com")
	f.Add("a_1_2_..", "a_1_assignsubmission_file_.")
	f.Fuzz(func(t *testing.T, one, other string) {
		one, other = fmt.Sprintf("%.2000sx", one), fmt.Sprintf("%.2000sx", other)
		class := testkit.WriteFile(t, t.TempDir(), "class.zip", []byte(zipOf(t, files{one: "", other: "", "sure.asm": ""})))
		assert.NotEmpty(t, rows(t, class))
	})
}
