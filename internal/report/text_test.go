package report

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/conform"
	"com86/internal/coverage"
	"com86/internal/games"
	"com86/internal/result"
	"com86/internal/run"
)

func TestTheTextOfAProof(t *testing.T) {
	proof := &result.Proof{
		Size: 999, Positions: 1000, Moves: 12_005, Inputs: 1_234_567, Took: 2500 * time.Millisecond,
		Totals:      []result.Totals{{Games: 2010, From: "the start", ByResult: map[string]int{"won": 5, "drawn": 5, "lost": 2000}}},
		ShortestWin: []int{1, 9, 3}, Unchecked: []string{"other machines"}, OnlySampled: []string{"typing ahead", "the date"},
	}
	r := result.Result{Program: "casual", File: "CASUAL.COM", Status: result.Passed, Proof: proof}
	assert.Equal(t, `ok   casual: CASUAL.COM is proved to follow the rules: 1,000 positions, 12,005 moves (999 bytes, 1,234,567 inputs, 2.5 s)
     played      2,010 games from the start: 2,000 lost, 5 drawn, 5 won
     beaten by   1 9 3, a shortest win, given the right clock
     NOT CHECKED other machines
`, Search(r, true))
	assert.Equal(t, []string{"     sampled     typing ahead; the date", "     NOT CHECKED other machines", ""}, strings.Split(Search(r, false), "\n")[1:])
}

func TestAProgramThatOnlyExitsFails(t *testing.T) {
	spec := run.Spec{Program: run.Program{Name: "RET.COM", Image: []byte{0xC3}}}
	r, err := withScreens(t).Verify(t.Context(), games.All()[0], spec, conform.VerifyOptions{})
	require.NoError(t, err)
	assert.Regexp(t, `(?s)^FAIL tictac: .*\nprogram .*RET.COM.*wanted:.*TIC-TAC-TOE.*got:`, Search(r, false))
}

func TestANameCannotForgeAVerdict(t *testing.T) {
	search := &result.Search{Verdict: result.Undecided, Inputs: 1234567, Coverage: new(coverage.Coverage)}
	text := Search(result.Result{Program: "A\nok   \x1b[2J", Status: result.NoProof, Search: search, Took: time.Second}, false)
	assert.NotContains(t, text, "\nok")
	assert.NotContains(t, text, "\x1b")
	assert.Contains(t, text, "no proof (1,234,567 inputs, 1.0 s)")
}
