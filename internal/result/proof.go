package result

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"com86/internal/coverage"
	"com86/internal/display"
)

// Proof is what a check against a model has found. The tags are the names in --json.
type Proof struct {
	// Size is the program's, in bytes.
	Size int `json:"size"`
	// Positions counts the model's states that have a move, and Moves their moves.
	Positions int `json:"positions"`
	Moves     int `json:"moves"`
	// States counts the distinct pairs of a machine and a model state.
	States int `json:"states"`
	// Inputs counts the keys, clicks and waits that were delivered.
	Inputs int `json:"inputs"`
	// Took leaves out the replay and the mutants.
	Took time.Duration `json:"-"`
	// Failure is nil if the program conforms. Otherwise the rest may be empty.
	Failure *Finding `json:"-"`
	// Totals and ShortestWin, a list of cells that beats the machine, are for com86's own games.
	Totals      []Totals `json:"totals,omitempty"`
	ShortestWin []int    `json:"shortest_win,omitempty"`
	// These say in words what was tried in every state, in some, and in none.
	Everywhere []string `json:"tried_everywhere,omitempty"`
	Sampled    []string `json:"sampled,omitempty"`
	Unchecked  []string `json:"not_checked,omitempty"`
	// Given is what the program could read that is not varied.
	Given []string `json:"given,omitempty"`
	// OnlySampled is Sampled in a few words.
	OnlySampled []string           `json:"-"`
	Coverage    *coverage.Coverage `json:"coverage,omitempty"`
	// Replay and Mutation are nil unless they were asked for.
	Replay   *Replay   `json:"dosbox,omitempty"`
	Mutation *Mutation `json:"-"`
}

// String is the counterexample, or else the counts and what was tried.
func (p *Proof) String() string {
	if p.Failure != nil {
		return p.Failure.Error()
	}
	return p.Counts() + "\n" + p.Facts(true).String()
}

// Counts is one line.
func (p *Proof) Counts() string {
	return fmt.Sprintf("%s, %s (%s, %s, %.1f s)", display.Count(p.Positions, "position"), display.Count(p.Moves, "move"),
		display.Count(p.Size, "byte"), display.Count(p.Inputs, "input"), p.Took.Seconds())
}

// Facts say what a check that has passed has tried. Unless they are verbose, they only say where that falls short of all.
func (p *Proof) Facts(verbose bool) (facts Facts) {
	if verbose {
		for _, t := range p.Totals {
			facts.Add("played", t.String())
		}
		if len(p.ShortestWin) > 0 {
			facts.Add("beaten by", strings.Trim(fmt.Sprint(p.ShortestWin), "[]")+", a shortest win, given the right clock")
		}
		facts.Add("everywhere", p.Everywhere...)
		facts.Add("sampled", p.Sampled...)
		facts.Add("given", p.Given...)
	} else {
		facts.AddList("sampled", p.OnlySampled)
	}
	facts.Add("NOT CHECKED", p.Unchecked...)
	if c := p.Coverage; c != nil && (verbose || c.Executed < c.Instructions) {
		facts.Add("coverage", c.String())
	}
	if r := p.Replay; r != nil {
		facts.Add("DOSBox", fmt.Sprintf("%s frames on %d paths, all equal to the interpreter's (%.1f s)", display.Number(r.Frames), r.Paths, r.Seconds))
	}
	if p.Mutation != nil {
		facts.Add("mutants", p.Mutation.String())
	}
	return facts
}

// Totals counts the complete games from one first position, by their last status line.
type Totals struct {
	From     string         `json:"from"`
	Games    int            `json:"games"`
	ByResult map[string]int `json:"results"`
}

// String has the commonest result first.
func (t Totals) String() string {
	byCount := func(a, b string) int { return cmp.Or(t.ByResult[b]-t.ByResult[a], cmp.Compare(a, b)) }
	var parts []string
	for _, result := range slices.SortedFunc(maps.Keys(t.ByResult), byCount) {
		parts = append(parts, display.Number(t.ByResult[result])+" "+result)
	}
	return fmt.Sprintf("%s games from %s: %s", display.Number(t.Games), t.From, strings.Join(parts, ", "))
}

// Replay is what DOSBox has confirmed.
type Replay struct {
	Paths  int `json:"paths"`
	Frames int `json:"frames"`
	// Inputs counts keys, clicks and waits, as a report's own count does.
	Inputs int `json:"inputs"`
	// Seconds leaves out DOSBox's start-up.
	Seconds float64 `json:"seconds"`
}

// Mutation says how much the check notices. A mutant is the program with one bit
// flipped, and is caught if it fails the check for whatever reason.
type Mutation struct {
	Tried int
	// Unclosed counts those that were caught by spending the state budget.
	Unclosed  int
	Survivors []Survivor
}

// Survivor is a flipped bit that the check did not notice.
type Survivor struct {
	Address, Bit int
	Label        string
	// Before and After are the instruction or the byte.
	Before, After string
}

// Caught counts the mutants that failed.
func (m *Mutation) Caught() int { return m.Tried - len(m.Survivors) }

// Percent is the share that was caught.
func (m *Mutation) Percent() float64 { return 100 * float64(m.Caught()) / float64(m.Tried) }

func (m *Mutation) String() string {
	return fmt.Sprintf("%s of %s caught (%.1f%%), %s of them by spending the state budget",
		display.Number(m.Caught()), display.Number(m.Tried), m.Percent(), display.Number(m.Unclosed))
}

func (s Survivor) String() string {
	return fmt.Sprintf("%04X.%d %-24s %s  ->  %s", s.Address, s.Bit, s.Label, s.Before, s.After)
}
