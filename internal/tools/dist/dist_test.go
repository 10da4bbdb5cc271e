package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"io/fs"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var binaryOnly = files{"com86": []byte("binary")}

func TestTheBinaryInATarballCanBeRun(t *testing.T) {
	name, archive, err := pack(platform{"darwin", "arm64"}, "1.2.3", binaryOnly)
	require.NoError(t, err)
	assert.Equal(t, "com86_1.2.3_darwin_arm64.tar.gz", name)

	plain, err := gzip.NewReader(bytes.NewReader(archive))
	require.NoError(t, err)
	entries := tar.NewReader(plain)
	header, err := entries.Next()
	require.NoError(t, err)
	assert.Equal(t, "drwxr-xr-x", header.FileInfo().Mode().String())
	header, err = entries.Next()
	require.NoError(t, err)
	assert.Equal(t, "com86_1.2.3_darwin_arm64/com86", header.Name)
	assert.EqualValues(t, 0o755, header.Mode)
	content, err := io.ReadAll(entries)
	require.NoError(t, err)
	assert.Equal(t, "binary", string(content))
}

func TestAZipHasAllThatAUserNeeds(t *testing.T) {
	t.Chdir("../../..")
	shared, err := sharedFiles()
	require.NoError(t, err)
	name, archive, err := pack(platform{"windows", "amd64"}, "1.2.3", shared)
	require.NoError(t, err)
	assert.Equal(t, "com86_1.2.3_windows_amd64.zip", name)

	entries, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	require.NoError(t, err)
	for _, want := range []string{
		"LICENSE", "README.md", "CHANGELOG.md", "docs/games.md", "docs/images/duel.png", "examples/greet/greet.scn",
		"games/TICTAC.COM", "games/CASUAL.COM", "games/DUEL.COM", "games/SLIDE.COM",
	} {
		content, err := fs.ReadFile(entries, "com86_1.2.3_windows_amd64/"+want)
		require.NoError(t, err)
		assert.NotEmpty(t, content, want)
	}
}

func TestAVersionIsFitForAFileName(t *testing.T) {
	for _, args := range [][]string{nil, {""}, {"../1"}, {"1 -X a=b"}, {"1", "2"}} {
		assert.ErrorContains(t, run(t.Context(), args), "a version")
	}
}
