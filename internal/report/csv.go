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

// byteOrderMark is how Excel knows UTF-8.
const byteOrderMark = "\uFEFF"

// marksAsCSV writes marks for a spreadsheet: a row for each submission, a column for each script.
func marksAsCSV(o *result.Outcome) ([]byte, error) {
	out := bytes.NewBufferString(byteOrderMark)
	writeRow := func(cells ...[]string) { out.WriteString(strings.Join(slices.Concat(cells...), ",") + "\n") }
	for i, mark := range o.Marks {
		if i == 0 {
			scripts := each(mark.Results, func(r result.Result) string { return textCell(r.Script.Name) })
			writeRow([]string{"submission"}, scripts, []string{"total", "possible", "id", "remark"})
		}
		writeRow([]string{textCell(mark.Name())}, figures(mark), []string{textCell(mark.ID), textCell(mark.Remark())})
	}
	return out.Bytes(), nil
}

// isUneditedCSV recognises a table that com86 could have written, with or without its last two columns: a script gives all
// its points or none, and they add up. So marks that a teacher has entered, or saved from a spreadsheet, are spared.
func isUneditedCSV(old []byte) bool {
	old = bytes.TrimPrefix(old, []byte(byteOrderMark))
	rows, err := csv.NewReader(bytes.NewReader(old)).ReadAll()
	if err != nil || !regexp.MustCompile(`\Asubmission,.*\.(?i:scn)"?,total,possible(,id,remark)?\n`).Match(old) {
		return false
	}
	total := slices.Index(rows[0], "total")
	worth := make([]float64, total-1) // of each script
	for _, row := range rows[1:] {
		sum, most := 0.0, 0.0
		for i, cell := range row[1:total] {
			points, err := strconv.ParseFloat(cell, 64)
			if worth[i] = cmp.Or(worth[i], points); err != nil || points != 0 && points != worth[i] {
				return false
			}
			sum, most = sum+points, most+worth[i]
		}
		isKnown := !slices.Contains(worth, 0)
		if row[total] != number(math.Round(100*sum)/100) || isKnown && row[total+1] != number(math.Round(100*most)/100) {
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

// months are in the languages of the Latin script that most spreadsheets are set to. Three letters of one are enough for a date.
var months = strings.Fields(`january february march april may june july august september october november december
	januar februar märz mrz mai juni juli oktober dezember janvier février mars avril juin juillet août septembre octobre novembre décembre
	enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre
	janeiro fevereiro março maio junho julho setembro outubro novembro dezembro
	gennaio febbraio aprile maggio giugno luglio settembre ottobre dicembre januari februari maart mrt mei maj augustus`)

// spreadsheetWouldChange recognises a formula, and what would be taken for a date, a truth value or a
// number and shown otherwise, such as 3-4, May 5, TRUE, 007 and 12e3. A name that starts with the mark gets another.
func spreadsheetWouldChange(text string) bool {
	const exactDigits = 11 // more are shown with an exponent
	text = strings.ToLower(text)
	if strings.IndexAny(text, "=+-@'#＝＋－＠") == 0 || text == "true" || text == "false" {
		return true
	}
	if strings.Trim(text, "0123456789") == "" {
		return len(text) > exactDigits || strings.HasPrefix(text, "0")
	}
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsDigit(r) || strings.ContainsRune(".,:/-+%$€£() ", r) })
	return strings.ContainsFunc(text, unicode.IsDigit) && !slices.ContainsFunc(words, func(word string) bool { return !isInNumberOrDate(word) })
}

func isInNumberOrDate(word string) bool {
	isMonth := len(word) >= 3 && slices.ContainsFunc(months, func(month string) bool { return strings.HasPrefix(month, word) })
	return isMonth || slices.Contains([]string{"e", "a", "p", "am", "pm"}, word)
}
