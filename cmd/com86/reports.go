package main

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"com86/internal/display"
	"com86/internal/hostfs"
	"com86/internal/report"
	"com86/internal/result"
)

// reportFlags say what test, verify, compare and explore are to do with their results.
type reportFlags struct {
	cmd           *cobra.Command
	host          *hostfs.Host
	json, verbose bool
	formats       []report.Format
	coverage      string // a folder
	printErr      error  // the first
}

func (r *reportFlags) addTo(cmd *cobra.Command, host *hostfs.Host, formats ...report.Format) {
	r.cmd, r.host, r.formats = cmd, host, formats
	cmd.Flags().BoolVar(&r.json, "json", false, "print the results as JSON")
	for _, format := range formats {
		cmd.Flags().String(format.Flag, "", format.Usage)
	}
	addForce(cmd, host)
}

func (r *reportFlags) addVerbose() {
	r.cmd.Flags().BoolVar(&r.verbose, "verbose", false, "list all that was tried")
}

func (r *reportFlags) addCoverage() {
	r.cmd.Flags().StringVar(&r.coverage, "coverage", "", "write annotated listings, NAME.COV, into `DIR`")
}

func (r *reportFlags) path(format report.Format) string {
	return r.cmd.Flag(format.Flag).Value.String()
}

// screens is nil unless a report shows them.
func (r *reportFlags) screens() *result.Store {
	if r.path(report.HTML) == "" {
		return nil
	}
	return new(result.Store)
}

// check finds out before a long run what would go wrong after it. The programs are those whose coverage is to come.
func (r *reportFlags) check(programs ...result.Covered) (err error) {
	for _, format := range r.formats {
		if path := r.path(format); path != "" {
			err = errors.Join(err, r.host.Check(path, format.Kind))
		}
	}
	for i := 0; i < len(programs) && r.coverage != "" && err == nil; i++ {
		err = r.host.Check(filepath.Join(r.coverage, report.ListingName(programs[i].Program, programs[i].Submission)), report.ListingKind)
	}
	return err
}

// print leaves an error for later, so that reports are written even if nobody is reading any more.
func (r *reportFlags) print(text string) {
	if !r.json && r.printErr == nil {
		_, r.printErr = io.WriteString(r.cmd.OutOrStdout(), text)
	}
}

// finish prints the JSON, writes every report that it can, and returns the gravest exit code.
func (r *reportFlags) finish(outcome *result.Outcome, allowsNoProof bool) (err error) {
	if r.json {
		r.printErr = report.JSON(r.cmd.OutOrStdout(), outcome)
	}
	for _, format := range r.formats {
		if path := r.path(format); path != "" {
			data, writeErr := format.Render(outcome)
			if writeErr == nil {
				r.keepMarks(format, data)
				_, writeErr = r.host.Write(hostfs.Output{Path: path, Data: data, Kind: format.Kind})
			}
			err = errors.Join(err, writeErr)
		}
	}
	if r.coverage != "" {
		_, writeErr := r.host.Write(hostfs.In(r.coverage, report.Listings(outcome.Coverage))...)
		err = errors.Join(err, writeErr)
	}
	var code exitCode
	for _, each := range outcome.Results {
		switch {
		case each.BadInput:
			return cmp.Or(err, r.printErr, error(exitCode(exitBadInput)))
		case each.Status == result.Failed || each.Status == result.Broken:
			code = exitFailed
		case each.Status == result.NoProof && !allowsNoProof:
			code = cmp.Or(code, exitUndecided)
		}
	}
	return cmp.Or(err, r.printErr, error(code))
}

// keepMarks copies a table of marks that is about to change into the cache, since not every edit can be recognised.
func (r *reportFlags) keepMarks(format report.Format, next []byte) {
	if format.Flag != report.CSV.Flag {
		return
	}
	if old, _ := new(hostfs.Host).ReadFile(r.path(format), 256<<20); len(old) > 0 && !bytes.Equal(old, next) {
		if folder, err := r.host.Keep(hostfs.Output{Path: filepath.Base(r.path(format)), Data: old}); err == nil {
			note(r.cmd, "the marks have changed; for now the earlier table is kept in "+display.Name(folder))
		}
	}
}

// withVerdict joins two errors, but drops an exit code that would hide a problem.
func withVerdict(problem, verdict error) error {
	if _, isCode := errors.AsType[exitCode](verdict); isCode && problem != nil {
		return problem
	}
	return errors.Join(problem, verdict)
}
