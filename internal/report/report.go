// Package report writes results as text, JSON, HTML, JUnit XML, CSV and Gradescope's results.json.
package report

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"com86/internal/hostfs"
	"com86/internal/result"
)

// Format is a kind of report file.
type Format struct {
	// Flag names it, and Usage is that flag's help.
	Flag, Usage string
	Kind        hostfs.Kind
	Render      func(*result.Outcome) ([]byte, error)
}

// The formats. HTML is for every command, and the others are for scripts.
var (
	HTML = Format{
		"html", "also write a report to `FILE`, as one page for a browser",
		hostfs.Earlier("an HTML report", `(?is)\A<!DOCTYPE html>.{0,1000}<title>com86 `),
		func(o *result.Outcome) ([]byte, error) { return newPage(o, maxBlobBytes).html() },
	}
	JUnit = Format{
		"junit", "also write the results as JUnit XML to `FILE`",
		hostfs.Earlier("a JUnit report", `\A<\?xml .*\?>\r?\n<testsuites`+junitTotals+`  <testsuite name="[^"]*"`+junitTotals+`    <testcase name=`), junit,
	}
	CSV = Format{
		"csv", "write the marks to `FILE`, for a spreadsheet",
		hostfs.Kind{Name: "an unedited table of marks by com86", Updates: hostfs.OnDrive, Replaces: isUneditedCSV, IsRecorded: true}, marksAsCSV,
	}
	Gradescope = Format{
		"gradescope", "write one submission's marks to `FILE`, as Gradescope's results.json",
		hostfs.Earlier("a report for Gradescope", `\A\{\n  "score": .*\n(  "output": .*\n)?  "output_format": "text",\n  "test_output_format": "text",`), gradescope,
	}
)

// ofScripts matches the start of a table of marks, even an edited one, and of what `test` prints, as JSON or as text.
var ofScripts = regexp.MustCompile(`\A\x{FEFF}?"?submission"?[,;]|\A\[\n  \{\n    "script": |(?m)^(?:ok   |FAIL |ERROR ).*\.(?i:scn)\b`)

// IsOfScripts recognises any report that `test` may have made.
func IsOfScripts(content []byte) bool {
	start := content[:min(len(content), 16<<10)]
	return ofScripts.Match(start) || slices.ContainsFunc([]Format{HTML, JUnit, Gradescope}, func(f Format) bool { return f.Kind.Replaces(start) })
}

// ListingKind is that of an annotated listing, NAME.COV.
var ListingKind = hostfs.Earlier("a coverage listing", `\A((run {10}|both ways {4}|always taken |never taken {2}|NOT RUN {6}|PARTLY RUN {3}| {13}).*\n|\n)+\z`)

// Listings gives each program's coverage a file of its own: HW1.COV, in a folder
// with the student's name if there is one, and numbered if that is not enough.
func Listings(covered []result.Covered) (outputs []hostfs.Output) {
	uses := map[string]int{}
	for _, c := range covered {
		name := ListingName(c.Program, c.Submission)
		if uses[name]++; uses[name] > 1 {
			name = fmt.Sprintf("%s.%d.COV", strings.TrimSuffix(name, ".COV"), uses[name])
		}
		outputs = append(outputs, hostfs.Output{Path: name, Data: []byte(c.Listing()), Kind: ListingKind})
	}
	return outputs
}

// ListingName is the name of the first listing for a program. The submission may be empty.
func ListingName(program, submission string) string {
	name := strings.ToUpper(hostfs.Stem(program)) + ".COV"
	if submission == "" {
		return name
	}
	return filepath.Join(filepath.Base(filepath.Join("/", submission)), name)
}
