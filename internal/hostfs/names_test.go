package hostfs_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/internal/hostfs"
	"com86/internal/testkit"
)

func TestEveryPartOfAPathIgnoresCase(t *testing.T) {
	dir, host := t.TempDir(), new(hostfs.Host)
	testkit.WriteFile(t, dir, "Week1/Tests/Été.txt", []byte("found"))
	script := filepath.Join(dir, "week1", "s.scn")
	for _, path := range []string{
		host.Find(dir + "/WEEK1/tests/ÉTÉ.TXT"), host.Find(dir + `\week1\TESTS/été.txt`), host.Locate(script, `..\WEEK1\tests\été.TXT`),
	} {
		assert.Equal(t, "found", content(t, path))
	}
	assert.Equal(t, filepath.Join(dir, "Week1", "Tests", "New.txt"), host.Locate(script, "tests/New.txt"))
	assert.DirExists(t, host.Find(dir+"/week1/"))
	assert.Equal(t, "no such file", host.Find("no such file"))
}

func TestFindScriptsFollowsLinksOnce(t *testing.T) {
	t.Chdir(t.TempDir())
	host := new(hostfs.Host)
	for _, name := range []string{"tests/a.SCN", "tests/.hidden.scn", "tests/notes.txt", "elsewhere/b.scn", "empty/x"} {
		testkit.WriteFile(t, ".", name, nil)
	}
	require.NoError(t, errors.Join(os.Symlink("../elsewhere", "tests/linked"), os.Symlink(".", "tests/loop")))
	scripts, err := host.FindScripts("tests", "absent.scn")
	require.NoError(t, err)
	assert.Equal(t, []string{filepath.FromSlash("tests/a.SCN"), filepath.FromSlash("tests/linked/b.scn"), "absent.scn"}, scripts)
	_, err = host.FindScripts("empty")
	require.ErrorContains(t, err, "no .scn files")
	require.NoError(t, os.Symlink("nowhere", "tests/broken"))
	_, err = host.FindScripts("tests")
	assert.ErrorContains(t, err, "is broken")
}

func TestAScriptsPathLeadsBackEvenThroughALink(t *testing.T) {
	t.Chdir(t.TempDir())
	testkit.WriteFile(t, ".", "deep/down/x", nil)
	require.NoError(t, os.Symlink("deep/down", "link"))
	assert.Equal(t, "../../A.COM", hostfs.PathFrom("tests/new", "A.COM"))
	assert.True(t, filepath.IsAbs(hostfs.PathFrom("link", "A.COM")))
	assert.True(t, filepath.IsAbs(hostfs.PathFrom("", "A.COM")))
}

func TestANameCannotForgeALineOfAnError(t *testing.T) {
	_, err := new(hostfs.Host).ReadFile("a\nok   b\x1B[2J", 1)
	require.ErrorIs(t, err, fs.ErrNotExist)
	assert.NotRegexp(t, `\n|\x1B`, err.Error())
}

func BenchmarkMissingFileInALargeFolder(b *testing.B) {
	for _, files := range []int{100, 10_000} {
		b.Run(fmt.Sprint(files), func(b *testing.B) {
			dir, host := b.TempDir(), new(hostfs.Host)
			for i := range files {
				testkit.WriteFile(b, dir, fmt.Sprint(i, ".COM"), nil)
			}
			for b.Loop() {
				host.Find(filepath.Join(dir, "1.MAP"))
			}
		})
	}
}
