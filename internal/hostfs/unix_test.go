//go:build unix

package hostfs_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/internal/hostfs"
	"com86/internal/testkit"
)

func permissions(t *testing.T, path string) fs.FileMode {
	info, err := os.Stat(path)
	require.NoError(t, err)
	return info.Mode().Perm()
}

func TestNewFilesObeyTheUmaskAndOldOnesKeepTheirMode(t *testing.T) {
	original := syscall.Umask(0)
	t.Cleanup(func() { syscall.Umask(original) })
	for umask, want := range map[int]fs.FileMode{0o077: 0o600, 0o002: 0o664} {
		syscall.Umask(umask)
		path := filepath.Join(t.TempDir(), "file")
		require.NoError(t, write(&hostfs.Host{Force: true}, path, "new"))
		assert.Equal(t, want, permissions(t, path))

		require.NoError(t, os.Chmod(path, 0o646))
		require.NoError(t, write(&hostfs.Host{Force: true}, path, "newer"))
		assert.Equal(t, fs.FileMode(0o646), permissions(t, path))
	}
}

func TestALinkStaysALink(t *testing.T) {
	dir := t.TempDir()
	file := testkit.WriteFile(t, dir, "file", nil)
	require.NoError(t, os.Symlink("file", filepath.Join(dir, "link")))
	require.NoError(t, write(&hostfs.Host{Force: true}, filepath.Join(dir, "link"), "new"))
	assert.Equal(t, "new", content(t, file))
}
