package main

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"com86/internal/display"
	"com86/internal/hostfs"
	"com86/internal/report"
	"com86/internal/result"
)

// reportFlags say what test, verify, compare and explore are to do with their results.
type reportFlags struct {
	cmd             *cobra.Command
	host            *hostfs.Host
	json, verbose   bool
	areMarks        bool
	formats         []report.Format
	coverage, pages string // folders
	printErr        error  // the first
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

// files are the paths of the reports that have been asked for.
func (r *reportFlags) files() (paths []string) {
	for _, format := range r.formats {
		if path := r.path(format); path != "" {
			paths = append(paths, path)
		}
	}
	return paths
}

// checkPages is check for the pages of some students.
func (r *reportFlags) checkPages(students []string) error {
	for _, name := range report.PageNames(students) {
		if err := r.host.Check(filepath.Join(r.pages, name), report.HTML.Kind); err != nil {
			return err
		}
	}
	return nil
}

// screens is nil unless a report shows them.
func (r *reportFlags) screens() *result.Store {
	if r.path(report.HTML) == "" && r.pages == "" {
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

// write writes the reports: all or none if they are marks, and otherwise every one that it can.
func (r *reportFlags) write(outcome *result.Outcome) (err error) {
	var groups [][]hostfs.Output
	for _, format := range r.formats {
		if path := r.path(format); path != "" {
			data, err := format.Render(outcome)
			if err != nil {
				return err
			}
			r.keepMarks(format, data)
			groups = append(groups, []hostfs.Output{{Path: path, Data: data, Kind: format.Kind}})
		}
	}
	if r.coverage != "" {
		groups = append(groups, hostfs.In(r.coverage, report.Listings(outcome.Coverage)))
	}
	if r.pages != "" {
		pages, err := report.Pages(outcome)
		if err != nil {
			return err
		}
		groups = append(groups, hostfs.In(r.pages, pages))
	}
	if r.areMarks {
		groups = [][]hostfs.Output{slices.Concat(groups...)}
	}
	for _, group := range groups {
		_, writeErr := r.host.Write(group...)
		err = errors.Join(err, writeErr)
	}
	return err
}

// finish prints the JSON, writes the reports, and returns the gravest exit code.
func (r *reportFlags) finish(outcome *result.Outcome, allowsNoProof bool) error {
	if r.json {
		r.printErr = report.JSON(r.cmd.OutOrStdout(), outcome)
	}
	err := r.write(outcome)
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
