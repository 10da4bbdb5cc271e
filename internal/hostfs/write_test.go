package hostfs_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/internal/hostfs"
	"com86/internal/testkit"
)

func content(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

var report = hostfs.Earlier("a report", `\Areport`)

func write(host *hostfs.Host, path, text string) error {
	_, err := host.Write(hostfs.Output{Path: path, Data: []byte(text), Kind: report})
	return err
}

func TestWhatAnOutputMayReplace(t *testing.T) {
	read := func(h *hostfs.Host, path string) { _, _ = h.ReadFile(path, 100) }
	onDrive := func(h *hostfs.Host, path string) { _, _, _ = h.ReadDrive(filepath.Dir(path)) }
	for name, c := range map[string]struct {
		old           string
		before        func(h *hostfs.Host, path string)
		plain, forced string // a part of the refusal
	}{
		"an earlier report":  {old: "report 1"},
		"an empty file":      {old: ""},
		"the user's":         {old: "notes", plain: "is not a report by com86"},
		"an input":           {"report 1", read, "an input", "an input"},
		"an empty input":     {"", read, "an input", "an input"},
		"a golden file":      {"report 1", func(h *hostfs.Host, path string) { _, _ = h.ReadGolden(path, 100) }, "an input", "an input"},
		"a file of drive C":  {"notes", onDrive, "an input", "an input"},
		"a report, on drive": {old: "report 1", before: onDrive},
		"a read-only report": {"report 1", func(_ *hostfs.Host, path string) { require.NoError(t, os.Chmod(path, 0o444)) }, "read-only", "read-only"},
		"an input by another name": {"report 1", func(h *hostfs.Host, path string) {
			require.NoError(t, os.Link(path, path+"2"))
			read(h, path+"2")
		}, "an input", "an input"},
		"standard input": {"report 1", func(h *hostfs.Host, path string) {
			file, err := os.Open(path)
			require.NoError(t, err)
			h.ProtectStream(file)
			require.NoError(t, file.Close())
		}, "an input", "an input"},
	} {
		for force, refusal := range map[bool]string{false: c.plain, true: c.forced} {
			host, path := &hostfs.Host{Force: force}, testkit.WriteFile(t, t.TempDir(), "FILE", []byte(c.old))
			if c.before != nil {
				c.before(host, path)
			}
			checked, written := host.Check(path, report), write(host, path, "report 2")
			if refusal == "" {
				assert.NoError(t, errors.Join(checked, written), name)
				assert.Equal(t, "report 2", content(t, path), name)
				continue
			}
			assert.ErrorContains(t, checked, refusal, name)
			assert.ErrorContains(t, written, refusal, name)
			assert.Equal(t, c.old, content(t, path), name)
		}
	}
}

func TestWriteIsAllOrNothingAndNamesWhatHasChanged(t *testing.T) {
	dir, host := t.TempDir(), new(hostfs.Host)
	old, same := testkit.WriteFile(t, dir, "old", []byte("report")), testkit.WriteFile(t, dir, "same", []byte("notes"))
	outputs := []hostfs.Output{{Path: old, Kind: report}, {Path: same, Data: []byte("notes")}, {Path: filepath.Join(dir, "a", "b", "new")}}
	_, err := new(hostfs.Host).Write(append(outputs, hostfs.Output{Path: filepath.Join(same, "below")})...)
	require.Error(t, err)
	assert.Equal(t, map[string]string{"old": "report", "same": "notes"}, contents(t, dir))

	changed, err := host.Write(outputs...)
	require.NoError(t, err)
	assert.Equal(t, []string{old, outputs[2].Path}, changed)
	assert.Equal(t, map[string]string{"old": "", "same": "notes", "a/b/new": ""}, contents(t, dir))
}

func TestCheckLeavesNoTrace(t *testing.T) {
	dir, host := t.TempDir(), new(hostfs.Host)
	path := filepath.Join(dir, "a", "file")
	require.NoError(t, host.Check(path, report))
	assert.ErrorContains(t, host.Check(dir+"/a/../a/file", hostfs.Kind{Name: "a picture"}), "wanted as a report by com86 and as a picture")
	assert.ErrorContains(t, host.Check(filepath.Dir(path), report), "a is wanted as a folder")
	assert.ErrorContains(t, new(hostfs.Host).Check(dir, report), "not a regular file")
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Empty(t, entries)
}

func TestTheCacheDoesNotPileUp(t *testing.T) {
	for _, variable := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(variable, t.TempDir())
	}
	keep := func(host *hostfs.Host, number int) string {
		folder, err := host.Keep(hostfs.Output{Path: "a.scn", Data: fmt.Append(nil, number)})
		require.NoError(t, err)
		return folder
	}
	oneCommand := new(hostfs.Host)
	first := keep(oneCommand, 0)
	other := testkit.WriteFile(t, filepath.Dir(first), "notes/a.txt", nil)
	for number := range 30 {
		keep(oneCommand, number)
	}
	assert.DirExists(t, first, "the command has just named it")
	assert.Equal(t, "30", content(t, filepath.Join(keep(new(hostfs.Host), 30), "a.scn")))
	assert.Len(t, contents(t, filepath.Dir(first)), 1+10+1)
	assert.FileExists(t, other)
}
