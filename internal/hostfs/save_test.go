package hostfs_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/internal/hostfs"
	"com86/internal/testkit"
	"com86/scenario"
)

// contents is each regular file under a folder.
func contents(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		files[name] = string(data)
		return err
	}))
	return files
}

func TestSavedFilesKeepTheHostsSpellingAndMode(t *testing.T) {
	dir, host := t.TempDir(), new(hostfs.Host)
	old := testkit.WriteFile(t, dir, "Data/level1.txt", []byte("old"))
	require.NoError(t, os.Chmod(old, 0o600))
	drive, _, err := host.ReadDrive(dir)
	require.NoError(t, err)
	require.NoError(t, host.SaveDrive(dir, []scenario.File{
		{Path: `DATA\LEVEL1.TXT`, Data: []byte("new")}, {Path: `EMPTY`, Folder: true}, {Path: `A\B\C.TXT`, Data: []byte("c")},
	}, drive))
	assert.Equal(t, map[string]string{"Data/level1.txt": "new", "A/B/C.TXT": "c"}, contents(t, dir))
	assert.DirExists(t, filepath.Join(dir, "EMPTY"))
	info, err := os.Stat(old)
	require.NoError(t, err)
	assert.Equal(t, fs.FileMode(0o600), info.Mode())
}

func TestSavedFilesStayInsideAndAreWrittenAllOrNone(t *testing.T) {
	outer := t.TempDir()
	dir := filepath.Join(outer, "out")
	secret := testkit.WriteFile(t, outer, "SECRET", []byte("secret"))
	testkit.WriteFile(t, dir, "FOLDER/KEPT", []byte("kept"))
	require.NoError(t, os.Chmod(testkit.WriteFile(t, dir, "master.txt", []byte("kept")), 0o444))
	require.NoError(t, os.Symlink("..", filepath.Join(dir, "up")))
	require.NoError(t, os.Symlink(secret, filepath.Join(dir, "link")))
	require.NoError(t, os.Symlink("../NEW", filepath.Join(dir, "broken")))
	for _, bad := range []string{`UP\SECRET`, `UP\NEW`, `..\SECRET`, "FOLDER", "LINK", "BROKEN", "MASTER.TXT"} {
		files := []scenario.File{{Path: `FOLDER\KEPT`}, {Path: bad, Data: []byte("new")}}
		assert.Error(t, (&hostfs.Host{Force: true}).SaveDrive(dir, files, nil), bad)
	}
	assert.Equal(t, map[string]string{"SECRET": "secret", "out/FOLDER/KEPT": "kept", "out/master.txt": "kept"}, contents(t, outer))
}
