package result

import (
	"strings"
	"time"

	"com86/asm/disasm"
	"com86/internal/coverage"
	"com86/internal/display"
)

// Status is how a check of a program has ended.
type Status string

// The statuses.
const (
	Passed Status = "pass"
	Failed Status = "fail"
	// NoProof is a search that has found nothing, but did not close.
	NoProof Status = "undecided"
	// Broken is a script or a program that could not be used.
	Broken Status = "error"
)

// Result is that of one program, under one script or one search.
type Result struct {
	Program string
	Status  Status
	// Findings say why it has failed. A script has at most one.
	Findings []*Finding
	// Problem says why it is Broken. BadInput lays that at the user's door, and not at a student's.
	Problem  string
	BadInput bool
	// Warnings are the assembler's, or say why a map was not used.
	Warnings string
	// Symbols may be nil.
	Symbols *disasm.Map
	Took    time.Duration

	// For a script: the script, whose program it has run, and what a pass is worth.
	Script     Script
	Submission string
	Possible   float64
	// Updated lists the golden files that have been written for it.
	Updated []string
	// Steps are the screens on the way, and Output what a failed run has printed, if a report has asked for them.
	Steps  []Step
	Output *Blob

	// File is the one that verify has checked for a game.
	File string
	// Proof is set by verify, and Search by compare and explore.
	Proof  *Proof
	Search *Search
}

// Unusable is the result of a program or a script that could not be loaded.
func Unusable(err error, badInput bool) Result {
	return Result{Status: Broken, Problem: display.Text(err.Error()), BadInput: badInput}
}

// Reason is the first line of the problem, without the program's name.
func (r *Result) Reason() string {
	line, _, _ := strings.Cut(r.Problem, "\n")
	return strings.TrimPrefix(line, display.Name(r.Program)+": ")
}

// Points is what the result has earned.
func (r *Result) Points() float64 {
	if r.Status == Passed {
		return r.Possible
	}
	return 0
}

// Outcome is all that one command has found.
type Outcome struct {
	Command string
	Results []Result
	// Marks has a row for each submission, or one for the scripts' own programs.
	Marks    []Mark
	Coverage []Covered
}

// Covered says how much of a program has run.
type Covered struct {
	Program string
	// Submission is the name of the folder that the program is in, if it is a student's.
	Submission string
	*coverage.Coverage
}
