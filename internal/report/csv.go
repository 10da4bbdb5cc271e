package report

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"com86/internal/display"
	"com86/internal/result"
)

// marksAsCSV writes marks for a spreadsheet: a row for each submission, a column for each script.
func marksAsCSV(o *result.Outcome) ([]byte, error) {
	var out strings.Builder
	writeRow := func(cells ...string) { out.WriteString(strings.Join(cells, ",") + "\n") }
	for i, mark := range o.Marks {
		if i == 0 {
			headings := []string{"submission"}
			for _, r := range mark.Results {
				headings = append(headings, textCell(r.Script.Name))
			}
			writeRow(append(headings, "total", "possible")...)
		}
		writeRow(append([]string{textCell(mark.Name())}, figures(mark)...)...)
	}
	return []byte(out.String()), nil
}

// isUneditedCSV recognises a table that [marksAsCSV] could have written: a script gives all its points
// or none, and they add up. So marks that a teacher has entered, or saved from a spreadsheet, are spared.
func isUneditedCSV(old []byte) bool {
	rows, err := csv.NewReader(bytes.NewReader(old)).ReadAll()
	if err != nil || !regexp.MustCompile(`\Asubmission,.*\.(?i:scn)"?,total,possible\n`).Match(old) {
		return false
	}
	worth := make([]float64, len(rows[0])-3) // of each script
	for _, row := range rows[1:] {
		sum, most := 0.0, 0.0
		for i, cell := range row[1 : len(row)-2] {
			points, err := strconv.ParseFloat(cell, 64)
			if worth[i] = cmp.Or(worth[i], points); err != nil || points != 0 && points != worth[i] {
				return false
			}
			sum, most = sum+points, most+worth[i]
		}
		isKnown := !slices.Contains(worth, 0)
		if row[len(row)-2] != number(math.Round(100*sum)/100) || isKnown && row[len(row)-1] != number(math.Round(100*most)/100) {
			return false
		}
	}
	return true
}

// textCell keeps a name as it is when a spreadsheet opens the file. Unlike
// encoding/csv it also quotes a semicolon, at which many countries' spreadsheets split.
func textCell(name string) string {
	text := display.Name(name)
	if spreadsheetWouldChange(strings.TrimSpace(text)) {
		text = "'" + text
	}
	if strings.ContainsAny(text, "\",; \t") {
		text = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return text
}

// spreadsheetWouldChange recognises a formula, and what would be taken for a date
// or a number and shown otherwise, such as 3-4, 007 and 12e3.
func spreadsheetWouldChange(text string) bool {
	const exactDigits = 11 // more are shown with an exponent
	if strings.IndexAny(text, "=+-@") == 0 {
		return true
	}
	if strings.Trim(text, "0123456789") == "" {
		return len(text) > exactDigits || strings.HasPrefix(text, "0")
	}
	return strings.ContainsFunc(text, unicode.IsDigit) && strings.Trim(text, "0123456789eE.,:/-+%$() ") == ""
}
