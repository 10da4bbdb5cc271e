package report

import (
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/conform"
	"com86/internal/games"
	"com86/internal/hostfs"
	"com86/internal/result"
	"com86/internal/run"
	"com86/internal/searches"
	"com86/internal/testkit"
	"com86/scenario"
)

func withScreens(t *testing.T) searches.Options {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	return searches.Options{Host: new(hostfs.Host), Screens: new(result.Store)}
}

func TestACounterexampleOfCompare(t *testing.T) {
	b := openTab(t)
	answering := func(name, answer string) conform.Subject {
		source := "mov ah, 1\nint 21h\ncmp al, 'q'\njne done\nmov al, '" + answer + "'\nint 29h\ndone: ret"
		return conform.Subject{Program: conform.Program{Name: name, Image: testkit.COM(t, source)}}
	}
	older := answering("OLD.COM", "a")
	results := []result.Result{{Program: "GONE.COM", Status: result.Broken, Problem: "no such file"}}
	for _, newer := range []conform.Subject{answering("SAME.COM", "a"), answering("NEW.COM", "b")} {
		r, err := withScreens(t).Search(t.Context(), conform.SearchOptions{}, older, newer)
		require.NoError(t, err)
		r.Program, r.Search.Old, r.Search.Judge = newer.Program.Name, "OLD.COM", conform.JudgeAll
		results = append(results, r)
	}

	b.show(&result.Outcome{Command: "compare", Results: results})
	assert.Equal(t, []string{"!GONE.COM", "✓SAME.COM", "✗NEW.COM"}, b.texts(".tab"))
	assert.Equal(t, []string{"qa", "qb"}, b.texts(".screen-text"))
	assert.Contains(t, b.text(".legend"), "1 cell, from column 1, row 0")
	b.fits("compare")
	b.press(kb.ArrowLeft)
	assert.Contains(t, b.text(".caption"), `type "q"`)
	assert.Equal(t, []string{"qa", "qb"}, b.texts(".screen-text"))
	assert.Empty(t, b.texts(".wrong"))
	script, err := os.ReadFile(b.download(".save"))
	require.NoError(t, err)
	assert.Equal(t, results[2].Findings[0].Script.String(), string(script))

	b.click("#search1")
	assert.Contains(t, b.text(".verdict h2"), "proved the same as OLD.COM")
	assert.Equal(t, []string{"inputs", "given", "compared", "coverage"}, b.texts("dt"))
	assert.Regexp(t, `both ways.*jne`, b.text(".coverage pre"))
}

func TestACrashOfExploreEndsAtItsLastInput(t *testing.T) {
	b := openTab(t)
	const source = "mov ah, 1\nint 21h\nint 21h\nmov al, 0\ndiv al\nret"
	subject := conform.Subject{Program: conform.Program{Name: "A.COM", Image: testkit.COM(t, source)}}
	r, err := withScreens(t).Search(t.Context(), conform.SearchOptions{Keys: []scenario.Key{scenario.KeyFor('1'), scenario.KeyFor('q')}}, subject)
	require.NoError(t, err)

	b.show(&result.Outcome{Command: "explore", Results: []result.Result{r}})
	assert.Contains(t, b.text(".failed[aria-current]"), `type "11"`)
	assert.Equal(t, "11", b.text(".screen-text"))
	assert.Len(t, b.texts(".missed"), 1)
	b.fits("explore")
}

func TestACounterexampleOfVerify(t *testing.T) {
	b := openTab(t)
	game := games.All()[0]
	program, err := games.Program(game.Name)
	require.NoError(t, err)
	sound, err := withScreens(t).Verify(t.Context(), game, run.Spec{Program: program}, conform.VerifyOptions{})
	require.NoError(t, err)
	program.Image = []byte(strings.Replace(string(program.Image), "I win", "I WIN", 1))
	damaged, err := withScreens(t).Verify(t.Context(), game, run.Spec{Program: program}, conform.VerifyOptions{})
	require.NoError(t, err)
	require.Equal(t, result.Failed, damaged.Status)

	b.show(&result.Outcome{Command: "verify", Results: []result.Result{sound, damaged}})
	screens := b.texts(".screen-text")
	require.Len(t, screens, 2)
	assert.Contains(t, screens[0], "I win")
	assert.Contains(t, screens[1], "I WIN")
	assert.Contains(t, b.text(".legend"), "3 cells")
	b.fits("counterexample")
	b.click(".played")
	screens = b.texts(".screen-text")
	assert.Contains(t, screens[0], "only after the last line")
	assert.Contains(t, screens[1], "Your move")
	b.click("#search0")
	assert.Contains(t, b.texts("dt"), "everywhere")
	assert.Contains(t, b.text(".coverage pre"), "both ways")
	b.fits("proof")
}
