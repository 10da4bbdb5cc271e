package main

import (
	"bytes"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/internal/testkit"
)

func TestHTMLIsWrittenWholeOrRefusedBeforeTheRun(t *testing.T) {
	t.Chdir(t.TempDir())
	testkit.WriteFile(t, ".", "A.COM", []byte{0xC3})
	testkit.WriteFile(t, ".", "B.COM", []byte{0x0F, 0xFF})
	testkit.WriteFile(t, ".", "a.scn", []byte("program B.COM\nexpect exit 0\n"))
	for shown, command := range map[string][]string{
		`"status":"fail","program":"B.COM"`: {"test", "a.scn"},
		`"title":"counterexample"`:          {"verify", "tictac", "--com", "A.COM"},
		`"caption":"New: B.COM"`:            {"compare", "A.COM", "A.COM", "B.COM"},
		`"title":"crash"`:                   {"explore", "B.COM", "--json"},
	} {
		with := func(path string) []string { return slices.Concat(command, []string{"--html", path}) }
		assert.Equal(t, exitFailed, com86(t, "", with("open.html")...).code, command)

		var stderr bytes.Buffer
		assert.Equal(t, 141, execute(t.Context(), with("closed.html"), nil, closedPipe{}, &stderr), command)
		page := read(t, "closed.html")
		assert.Contains(t, string(page), shown)
		assert.True(t, bytes.HasSuffix(page, []byte("</html>\n")), command)
		require.NoError(t, os.Remove("closed.html"))

		for _, path := range []string{"", ".", "A.COM", "A.COM/page.html"} {
			refused := com86(t, "", with(path)...)
			assert.Equal(t, exitBadInput, refused.code, with(path))
			assert.Empty(t, refused.stdout, with(path))
		}
	}
}

func TestHTMLForOneStudentsFolderAndForABrokenScript(t *testing.T) {
	t.Chdir(t.TempDir())
	testkit.WriteFile(t, "student", "A.COM", []byte{0xC3})
	testkit.WriteFile(t, ".", "a.scn", []byte("expect exit 0\n"))
	assert.Zero(t, com86(t, "", "test", "a.scn", "--program", "student", "--html", "one.html", "--coverage", "listings").code)
	assert.Contains(t, string(read(t, "one.html")), `"summary":"1 of 1 instructions`)

	testkit.WriteFile(t, ".", "b.scn", []byte("misspelt\n"))
	assert.Equal(t, exitBadInput, com86(t, "", "test", "b.scn", "--html", "none.html").code)
	assert.Contains(t, string(read(t, "none.html")), `"problems":["b.scn:1:`)
}
