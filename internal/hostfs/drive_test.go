package hostfs_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/internal/hostfs"
	"com86/internal/testkit"
	"com86/scenario"
)

func TestReadDriveShowsOnlyWhatDOSCanNameInsideTheFolder(t *testing.T) {
	outer := t.TempDir()
	dir := filepath.Join(outer, "c")
	testkit.WriteFile(t, outer, "secret.txt", []byte("secret"))
	deep := strings.Repeat("12345678/", 8)
	for _, name := range []string{"Data/level1.txt", "A.TXT", "a.txt", "longer-name.txt", "nul.txt", ".git/x", "e\x1b[2J", "a.b.c", "ſ", deep + "x"} {
		testkit.WriteFile(t, dir, name, []byte(name))
	}
	require.NoError(t, os.Chmod(filepath.Join(dir, "A.TXT"), 0o444))
	for link, target := range map[string]string{"in": "A.TXT", "out": "../secret.txt", "up": "..", "loop": "."} {
		require.NoError(t, os.Symlink(target, filepath.Join(dir, link)))
	}

	files, notes, err := new(hostfs.Host).ReadDrive(dir)
	require.NoError(t, err)
	var got []string
	for _, file := range files[7:] { // after the folders of the deep path
		got = append(got, fmt.Sprintf("%s %q %v %v", file.Path, file.Data, file.Folder, file.ReadOnly))
	}
	assert.Equal(t, []string{
		`A.TXT "A.TXT" false true`, `DATA "" true false`, `DATA\LEVEL1.TXT "Data/level1.txt" false false`, `IN "A.TXT" false true`,
	}, got)
	assert.Equal(t, []string{
		`left out of drive C (a link that is broken, absolute or leads outside): "out", "up"`,
		`left out of drive C (a link to a folder): "loop"`,
		`left out of drive C (a path too long for DOS): "` + strings.TrimSuffix(deep, "/") + `"`,
		`left out of drive C (another name differs only in case): "a.txt"`,
		`left out of drive C (not a DOS name of 8.3 characters): ".git", "a.b.c", "e\x1b[2J", "longer-name.txt", "nul.txt" and 1 more`,
	}, notes)
}

func TestReadDriveHasLimits(t *testing.T) {
	dir := t.TempDir()
	_, _, err := new(hostfs.Host).ReadDrive(filepath.Join(dir, "absent"))
	assert.ErrorIs(t, err, fs.ErrNotExist)

	big := testkit.WriteFile(t, dir, "BIG", nil)
	require.NoError(t, os.Truncate(big, scenario.MaxDriveSize+1))
	_, _, err = new(hostfs.Host).ReadDrive(dir)
	assert.ErrorContains(t, err, "with BIG it holds more than 64 MiB")

	require.NoError(t, os.Truncate(big, 0))
	for i := range scenario.MaxDriveFiles {
		require.NoError(t, os.Link(big, filepath.Join(dir, fmt.Sprint(i))))
	}
	_, _, err = new(hostfs.Host).ReadDrive(dir)
	assert.ErrorContains(t, err, "more than 4096 files and folders")
}
