package conform

import (
	"errors"
	"fmt"
	"slices"

	"com86/conform/internal/template"
	"com86/internal/result"
	"com86/scenario"
)

// SearchOptions adjust [Compare] and [Hunt], as the commands' flags do. The zero value is fine.
type SearchOptions struct {
	// Keys are the keys to press. With none it is every key.
	Keys []scenario.Key
	// NoClicks leaves out the clicks and moves that a program gets if it uses the mouse.
	NoClicks bool
	// Input, if set, is typed in place of all other input. It is a template with
	// holes, such as `{0..255}\n{yes|no}\n{text 20}\n`.
	Input string
	// Judge is for Compare, and defaults to [JudgeAll].
	Judge string
	// Allow is for Hunt. It lists the kinds of finding that are intended: "crash", "hang" or "sanitizer".
	Allow []result.Kind
	// MaxInputs defaults to [DefaultMaxInputs].
	MaxInputs int
	// Suite asks Hunt for a regression suite.
	Suite bool
	// ScriptName starts the name of each script. The default comes from the program's name.
	ScriptName string
	// Workers defaults to one for each core. It does not affect the result.
	Workers int
	// Progress, if set, is called from time to time by the caller's goroutine.
	Progress func(states, inputs int)
}

// The values of the option Judge.
const (
	// JudgeAll compares all that the programs do.
	JudgeAll = "all"
	// JudgeScreen compares only what can be seen.
	JudgeScreen = "screen"
	// JudgeOutput compares printed text, files and the exit code.
	JudgeOutput = "output"
	// JudgeNumbers compares only the numbers in the printed text.
	JudgeNumbers = "numbers"
)

// DefaultMaxInputs is the budget of a search that names none.
const DefaultMaxInputs = 2_000_000

// Validate returns the error that a search would have for the options.
func (o *SearchOptions) Validate() error {
	_, err := o.template()
	return err
}

func (o *SearchOptions) template() (*template.Template, error) {
	kinds := []result.Kind{result.Crash, result.Hang, result.Sanitizer}
	for _, kind := range o.Allow {
		if !slices.Contains(kinds, kind) {
			return nil, fmt.Errorf("unknown kind of finding %q: choose crash, hang or sanitizer", kind)
		}
	}
	switch {
	case !slices.Contains([]string{"", JudgeAll, JudgeScreen, JudgeOutput, JudgeNumbers}, o.Judge):
		return nil, fmt.Errorf("unknown judge %q: choose all, screen, output or numbers", o.Judge)
	case len(slices.Compact(slices.Sorted(slices.Values(o.Allow)))) == len(kinds):
		return nil, errors.New("every kind of finding is allowed, so there is nothing to look for")
	case o.MaxInputs < 0:
		return nil, errors.New("the budget of inputs is negative")
	case o.Input == "":
		return nil, nil
	case len(o.Keys) > 0:
		return nil, errors.New("a template is all the input there is, so it cannot go with a list of keys")
	}
	parsed, err := template.Parse(o.Input)
	if err != nil {
		return nil, fmt.Errorf("bad template: %w", err)
	}
	return parsed, nil
}

// SearchReport is the result of [Compare] or [Hunt]. It has a Verdict and Findings, counts the States and Inputs,
// says in words what was Tried, what was only Sampled and what is Unclosed, and has the Coverage and any Suite.
type SearchReport = result.Search

// The verdicts.
const (
	// Proved says that there is nothing to find, by any sequence of the inputs tried.
	Proved = result.Proved
	// Found says that there are findings.
	Found = result.Found
	// Undecided says that nothing was found, but that something was left unvaried or uncompared.
	Undecided = result.Undecided
)
