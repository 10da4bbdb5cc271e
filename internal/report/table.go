package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"com86/internal/display"
	"com86/internal/hostfs"
	"com86/internal/result"
)

// figures are the points for each script, the total and what was possible.
func figures(m result.Mark) (cells []string) {
	for _, r := range m.Results {
		cells = append(cells, number(r.Points()))
	}
	return append(cells, number(m.Total()), number(m.Possible()))
}

func number(points float64) string { return strconv.FormatFloat(points, 'f', -1, 64) }

// Table lays marks out for a terminal.
func Table(marks []result.Mark) string {
	if len(marks) == 0 {
		return ""
	}
	headings, legend := columnHeadings(marks[0].Results)
	var table strings.Builder
	columns := tabwriter.NewWriter(&table, 0, 0, 2, ' ', 0)
	writeRow := func(first string, cells []string, last string) {
		// The margin keeps any name from passing for the line of a result.
		_, _ = fmt.Fprintf(columns, "  %s\t%s\t%s\n", display.Name(first), strings.Join(cells, "\t"), display.Name(last)) // into memory
	}
	writeRow("submission", append(headings, "total", "possible"), "")
	for _, mark := range marks {
		writeRow(mark.Name(), figures(mark), mark.Remark())
	}
	_ = columns.Flush() // into memory
	var out strings.Builder
	for line := range strings.Lines(table.String()) {
		out.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
	return legend + out.String()
}

// columnHeadings are the scripts' short names or, if those are too wide or not
// distinct, numbers with a legend.
func columnHeadings(results []result.Result) (headings []string, legend string) {
	const widest = 60
	for _, r := range results {
		headings = append(headings, cmp.Or(display.Name(hostfs.Stem(r.Script.Name)), "?"))
	}
	distinct := slices.Compact(slices.Sorted(slices.Values(headings)))
	if len(distinct) == len(headings) && len(strings.Join(headings, "  ")) <= widest {
		return headings, ""
	}
	var lines strings.Builder
	for i, r := range results {
		headings[i] = fmt.Sprint("#", i+1)
		fmt.Fprintf(&lines, "  %s is %s\n", headings[i], display.Name(r.Script.Name))
	}
	return headings, lines.String()
}
