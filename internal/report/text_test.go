package report

import (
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
		ShortestWin: []int{1, 9, 3}, Unchecked: []string{"other machines"},
	}
	assert.Equal(t, `ok   casual: 1,000 positions, 12,005 moves (999 bytes, 1,234,567 inputs, 2.5 s)
     played      2,010 games from the start: 2,000 lost, 5 drawn, 5 won
     beaten by   1 9 3, a shortest win, given the right clock
     NOT CHECKED other machines
`, Search(result.Result{Program: "casual", Status: result.Passed, Proof: proof}))
}

func TestAProgramThatOnlyExitsFails(t *testing.T) {
	spec := run.Spec{Program: run.Program{Name: "RET.COM", Image: []byte{0xC3}}}
	r, err := withScreens(t).Verify(t.Context(), games.All()[0], spec, conform.VerifyOptions{})
	require.NoError(t, err)
	assert.Regexp(t, `(?s)^FAIL tictac: .*\nprogram .*RET.COM.*wanted:.*TIC-TAC-TOE.*got:`, Search(r))
}

func TestANameCannotForgeAVerdict(t *testing.T) {
	search := &result.Search{Verdict: result.Undecided, Inputs: 1234567, Coverage: new(coverage.Coverage)}
	text := Search(result.Result{Program: "A\nok   \x1b[2J", Status: result.NoProof, Search: search, Took: time.Second})
	assert.NotContains(t, text, "\nok")
	assert.NotContains(t, text, "\x1b")
	assert.Contains(t, text, "no proof (1,234,567 inputs, 1.0 s)")
}
