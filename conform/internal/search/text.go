package search

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"com86/internal/display"
	"com86/internal/script"
	"com86/scenario"
)

// compareText compares all the text that has been printed, also what has since been overwritten,
// and then what a golden file would hold. How a line ends, and spaces at its end, do not count.
func compareText(older, newer *side) *fault {
	wanted, found := older.output(), newer.output()
	want, got := linesOf(script.GoldenOutput(wanted)), linesOf(script.GoldenOutput(found))
	var golden []script.Check
	if !slices.Equal(want, got) {
		golden = append(golden, older.outputCheck())
	}
	if allWanted, allFound := linesOf(script.AllOutput(wanted)), linesOf(script.AllOutput(found)); !slices.Equal(allWanted, allFound) {
		want, got = allWanted, allFound
	} else if golden == nil {
		older.skew, newer.skew = skewOf(wanted), skewOf(found)
		if older.skew == newer.skew {
			older.skew, newer.skew = "", ""
		}
		return nil
	}
	row := commonPrefix(want, got)
	reason := fmt.Sprintf("line %d of the printed text: wanted %s, found %s", row+1, quoteLine(want, row), quoteLine(got, row))
	var checks []script.Check
	if row < len(want) {
		checks = append(checks, script.Expect("output line %s", scenario.Quote(strings.TrimSpace(want[row]))))
	}
	if row < len(got) {
		checks = append(checks, script.Expect("output not line %s", scenario.Quote(strings.TrimSpace(got[row]))))
	}
	if row > 0 {
		// Only a line's end, or an empty line, may be missing or extra.
		checks = append(checks, script.Expect("output %s", scenario.Quote(want[row-1]+"\n")),
			script.Expect("output not %s", scenario.Quote(got[row-1]+"\n")))
	}
	return differs(reason, append(checks, golden...)...)
}

func quoteLine(lines []string, row int) string {
	if row >= len(lines) {
		return "the end"
	}
	return scenario.Quote(display.Clip(lines[row]))
}

// output is all that the program has printed, or nothing if that was too much to keep.
func (s *side) output() []scenario.Char {
	all, _ := s.machine.Output().Since(0)
	return all
}

func linesOf(text string) []string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " \t")
	}
	return lines
}

// skewOf shows how output would go on: after what spaces, at which column, and
// whether an LF would start a line. Two outputs that read the same may differ in
// that, and it is then part of the state.
func skewOf(printed []scenario.Char) string {
	start := len(printed)
	for start > 0 && printed[start-1].Code != '\n' {
		start--
	}
	then := func(more ...scenario.Char) string {
		more = slices.Concat(printed[start:], more)
		return script.GoldenOutput(more) + script.AllOutput(more)
	}
	return then(scenario.Char{Code: 'x'}) + then(scenario.Char{Code: '\n'}, scenario.Char{Code: 'y'})
}

func (s *side) outputCheck() script.Check {
	return script.Expect("output file").WithGolden(".txt", []byte(script.GoldenOutput(s.output())))
}

// compareNumbers compares the numbers in what has been printed since the sides were last judged.
func compareNumbers(older, newer *side, wanted, found []scenario.Char) *fault {
	oldNumbers, oldOverwrites := older.numbers.read(wanted)
	newNumbers, newOverwrites := newer.numbers.read(found)
	view, same := script.AllOutput, bytes.Equal(oldNumbers, newNumbers)
	if same && !oldOverwrites && !newOverwrites {
		return nil
	} else if same { // but some text has been overwritten, so what is left may differ
		view = script.OutputText
	}
	want, got := numbersIn(view(older.output())), numbersIn(view(newer.output()))
	if same && slices.Equal(want, got) {
		return nil
	}
	at := commonPrefix(want, got)
	reason := fmt.Sprintf("number %d of those printed: wanted %s, found %s", at+1, numberOrNone(want, at), numberOrNone(got, at))
	var checks []script.Check
	for _, context := range []int{0, 1, 2, 4, 8} {
		// To play a script is dear, so one that cannot tell them apart is left out.
		if context < at && (at == len(want) || !hasRun(got, want[at-context:at+1])) {
			checks = append(checks, numbersCheck(want, at-context, at))
		}
	}
	padded := make([]string, len(want))
	for i, number := range want {
		padded[i] = "0*" + strings.TrimPrefix(number, "-")
	}
	checks = append(checks, numbersCheck(want, 0, at), numbersCheck(padded, 0, at))
	if script.GoldenOutput(older.output()) != script.GoldenOutput(newer.output()) { // or else the number has been overwritten
		checks = append(checks, older.outputCheck())
	}
	return differs(reason, checks...)
}

func hasRun(numbers, run []string) bool {
	return strings.Contains(" "+strings.Join(numbers, " ")+" ", " "+strings.Join(run, " ")+" ")
}

func numbersIn(text string) []string {
	numbers := strings.Split(string(new(numberReader).scan(text)), " ")[1:]
	for i, number := range numbers {
		if number == "" || number == "-" {
			numbers[i] += "0"
		}
	}
	return numbers
}

func numberOrNone(numbers []string, at int) string {
	if at >= len(numbers) {
		return "none"
	}
	return numbers[at]
}

// numbersCheck wants the numbers from one index to another in a row, whatever
// text is between them. An index past the last number stands for the end.
func numbersCheck(numbers []string, from, to int) script.Check {
	parts := numbers[from:min(to+1, len(numbers))]
	if len(parts) == 0 {
		return script.Expect(`output not match /\d/`)
	}
	start, end := `\D`, `(\D|$)`
	if from == 0 {
		start = `\A\D*`
	}
	if to >= len(numbers) {
		end = `\D*\z`
	}
	return script.Expect("output match /%s%s%s/", start, strings.Join(parts, `\D+`), end)
}
