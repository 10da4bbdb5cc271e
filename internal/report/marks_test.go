package report

import (
	"bytes"
	"encoding/csv"
	"path/filepath"
	"strings"
	"testing"

	"com86/emu"
	"com86/internal/coverage"
	"com86/internal/hostfs"
	"com86/internal/result"
	"com86/scenario"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func sampleMark(name string) result.Mark {
	screen := scenario.Blank()
	failure := &result.Finding{
		Kind: result.FailedLine, Reason: "wanted <b>", Script: result.Script{Name: "c.scn", Lines: []string{"expect exit 0"}}, Line: 1,
		Diagnoses: emu.Diagnoses{{Text: "no $", Certain: true}}, Got: &screen,
	}
	return result.Mark{Submission: name, Results: []result.Result{
		{Script: result.Script{Name: "t/a.scn"}, Status: result.Passed, Possible: 0.1},
		{Script: result.Script{Name: "t/b.scn"}, Status: result.Passed, Possible: 0.2},
		{Script: result.Script{Name: "t/c.scn"}, Status: result.Failed, Possible: 5, Findings: []*result.Finding{failure}},
	}}
}

func render(t *testing.T, format Format, name string) []byte {
	mark := sampleMark(name)
	data, err := format.Render(&result.Outcome{Command: "test", Results: mark.Results, Marks: []result.Mark{mark}})
	require.NoError(t, err)
	return data
}

func TestEachFormatKnowsOnlyItsOwnFiles(t *testing.T) {
	formats := []Format{HTML, JUnit, CSV, Gradescope}
	for _, format := range formats {
		for _, other := range formats {
			assert.Equal(t, format.Flag == other.Flag, format.Kind.Replaces(render(t, other, "x")), "%s over %s", format.Flag, other.Flag)
		}
		assert.False(t, ListingKind.Replaces(render(t, format, "x")))
	}
	assert.False(t, CSV.Kind.Replaces([]byte("submission,t/a.scn,total,possible,my remarks\n")))
	assert.False(t, HTML.Kind.Replaces([]byte("<!DOCTYPE html>\n<title>My page on com86</title>")))
}

func TestEachListingHasAFileOfItsOwn(t *testing.T) {
	c := coverage.Measure([]byte{0x74, 0x00, 0xC3}, nil, nil)
	listings := Listings([]result.Covered{{Program: "a/hw.asm", Coverage: c}, {Program: "b/HW.COM", Coverage: c}, {Program: "c/hw.asm", Submission: "../c", Coverage: c}})
	assert.Equal(t, []string{"HW.COV", "HW.2.COV", filepath.Join("c", "HW.COV")}, each(listings, func(o hostfs.Output) string { return o.Path }))
	assert.True(t, ListingKind.Replaces(listings[0].Data))
}

func TestANameStaysTextInASpreadsheet(t *testing.T) {
	for name, want := range map[string]string{
		"plain": "plain", "20231234": "20231234", "año, \"x\"": "año, \"x\"", "a\nb\r": `a\nb\r`, "e": "e",
		"=1+1": "'=1+1", " +x": "' +x", "-x": "'-x", "@SUM(A1)": "'@SUM(A1)", "\t=x": `\t=x`,
		"007": "'007", "3-4": "'3-4", "12e3": "'12e3", "1234567890123456": "'1234567890123456",
		"May 5": "'May 5", "1-okt": "'1-okt", "SEPT2": "'SEPT2", "TRUE": "'TRUE", "'007": "''007", "May": "May", "martin3": "martin3",
	} {
		rows, err := csv.NewReader(bytes.NewReader(render(t, CSV, name))).ReadAll()
		require.NoError(t, err)
		assert.Equal(t, [][]string{
			{"\uFEFFsubmission", "t/a.scn", "t/b.scn", "t/c.scn", "total", "possible", "id", "remark"},
			{want, "0.1", "0.2", "0", "0.3", "5.3", "", ""},
		}, rows)
	}
	assert.Contains(t, string(render(t, CSV, "a;=1")), `"a;=1",`)
}

func TestGradescope(t *testing.T) {
	box := strings.ReplaceAll(strings.TrimSpace(new(scenario.Blank()).Boxed()), "\n", `\n`)
	assert.JSONEq(t, `{"score": 0.3, "output_format": "text", "test_output_format": "text", "test_name_format": "text", "stdout_visibility": "hidden", "tests": [
		{"name": "a.scn", "score": 0.1, "max_score": 0.1, "status": "passed"},
		{"name": "b.scn", "score": 0.2, "max_score": 0.2, "status": "passed"},
		{"name": "c.scn", "score": 0, "max_score": 5, "status": "failed", "output": "c.scn:1: expect exit 0\n  wanted <b>\nmistake: no $\n`+box+`"}]}`,
		string(render(t, Gradescope, "x")))
}

func TestATableFromBeforeIDAndRemarkIsStillKnown(t *testing.T) {
	assert.True(t, CSV.Kind.Replaces([]byte("submission,t/a.scn,total,possible\nx,2,2,2\n")))
	assert.False(t, CSV.Kind.Replaces([]byte("submission,t/a.scn,total,possible\nx,2,2,2\ny,1,1,2\n")))
}

func TestJSONHasNoControlCharacters(t *testing.T) {
	const name = "é\x1b\x7f\u009b\u202e\U000E0001"
	var text bytes.Buffer
	require.NoError(t, JSON(&text, &result.Outcome{Command: "test", Results: []result.Result{{Program: name}}}))
	assert.Contains(t, text.String(), `"é\u001b\u007f\u009b\u202e\udb40\udc01"`)
}

func TestEachStudentHasAPageOnAnySystem(t *testing.T) {
	assert.Equal(t, []string{"Zoë.html", "zoë.2.html", "a_b_.html", "_CON.html", "_x.html", strings.Repeat("長", 50) + ".html"},
		PageNames([]string{"Zoë", "zoë", "a:b?", "CON", "class/.x", strings.Repeat("長", 200)}))
}

func TestTable(t *testing.T) {
	mark := sampleMark("two\nlines")
	assert.Equal(t, `  submission  a    b    c  total  possible
  two\nlines  0.1  0.2  0  0.3    5.3
`, Table([]result.Mark{mark}))

	mark.Results[1].Script.Name = "other/a.scn"
	assert.True(t, strings.HasPrefix(Table([]result.Mark{mark}), "  #1 is t/a.scn\n  #2 is other/a.scn\n"))
}
