package conform

import (
	"context"

	"com86/conform/internal/search"
	"com86/internal/result"
)

// Compare gives two programs the same inputs, and searches for one on which they
// behave differently. It stops at the first difference. The error is for bad
// options, a program that cannot be loaded, or a context that has ended.
func Compare(ctx context.Context, older, newer Subject, options SearchOptions) (*SearchReport, error) {
	return search.Run(ctx, options, older, newer)
}

// Hunt searches for inputs that crash a program, hang it, or trip the sanitizer.
// It is `com86 explore`. The error is as for [Compare].
func Hunt(ctx context.Context, subject Subject, options SearchOptions) (*SearchReport, error) {
	return search.Run(ctx, options, subject)
}

// SearchOptions adjust [Compare] and [Hunt], as the commands' flags do: Keys, NoClicks, Input,
// Judge and MaxInputs. Suite asks Hunt for a regression suite. The zero value is fine.
type SearchOptions = search.Options

// The values of the option Judge, from the strictest.
const (
	// JudgeAll compares screens, sounds, the pointer and pauses, and all that JudgeOutput does.
	JudgeAll = search.JudgeAll
	// JudgeOutput compares printed text, files and the exit code.
	JudgeOutput = search.JudgeOutput
	// JudgeNumbers compares only the whole numbers in the printed text.
	JudgeNumbers = search.JudgeNumbers
)

// DefaultMaxInputs is the budget of a search that names none.
const DefaultMaxInputs = search.DefaultMaxInputs

// SearchReport is the result of [Compare] or [Hunt]. It has a Verdict and Findings, counts the
// States and Inputs, says in words what was Tried and what is Unclosed, and has the Coverage and any Suite.
type SearchReport = result.Search

// The verdicts.
const (
	// Proved says that there is nothing to find, by any sequence of the inputs tried.
	Proved = result.Proved
	// Found says that there are findings.
	Found = result.Found
	// Undecided says that nothing was found, but that the search did not close.
	Undecided = result.Undecided
)
