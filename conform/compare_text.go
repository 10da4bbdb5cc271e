package conform

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"com86/internal/display"
	"com86/internal/script"
	"com86/scenario"
)

// comparePrinted compares what has been printed since the sides were last judged. It also reports whether one has only printed less.
func (j *compareJudge) comparePrinted() (f *fault, lags bool) {
	older, newer := j.older, j.newer
	wanted, wantedErr := older.machine.Output().Since(older.printed)
	found, foundErr := newer.machine.Output().Since(newer.printed)
	if wantedErr != nil || foundErr != nil {
		return &fault{kind: gap, place: "output", reason: "after some input more text is printed than can be compared"}, false
	}
	j.noteCompared(slices.ContainsFunc(wanted, func(c scenario.Char) bool {
		return c.Via != scenario.Echo && c.Code > ' ' && (j.level != JudgeNumbers || c.Code >= '0' && c.Code <= '9')
	}))
	switch {
	case j.level == JudgeNumbers:
		f = compareNumbers(older, newer, wanted, found)
	case older.skew != newer.skew || !slices.Equal(wanted, found):
		f = compareText(older, newer)
	}
	if f != nil && j.level == JudgeAll && older.showsAll(wanted) && newer.showsAll(found) { // one prints what the other draws
		f, older.textFrom, newer.textFrom, older.skew, newer.skew = nil, older.machine.Output().Len(), newer.machine.Output().Len(), "", ""
	}
	if f == nil {
		j.noteDrawnText()
		return nil, false
	}
	f.checks = append(f.checks, script.ExpectEffect(script.OutputSum, script.SumOf(older.output())))
	want, got := script.AllOutput(older.output()), script.AllOutput(newer.output())
	if j.explains {
		f.details = [...]string{"It has printed:\n" + lastLines(want), "It has printed:\n" + lastLines(got)}
	}
	if j.level == JudgeNumbers {
		want, got = strings.Join(numbersIn(want), " "), strings.Join(numbersIn(got), " ")
	}
	want, got = strings.TrimSpace(want), strings.TrimSpace(got)
	return f, strings.HasPrefix(want, got) || strings.HasPrefix(got, want)
}

func lastLines(text string) string {
	const most = 200
	lines := strings.Split(text, "\n")
	return strings.Join(lines[max(len(lines)-most, 0):], "\n")
}

// showsAll reports whether some output is on the screen, and could have gone nowhere else.
func (s *side) showsAll(printed []scenario.Char) bool {
	if s.Setup.IBM || slices.ContainsFunc(printed, func(c scenario.Char) bool { return c.Via == scenario.Console || c.Via == scenario.Echo }) {
		return false
	}
	screen := strings.Join(strings.Fields(s.machine.Observe().Frame.Text()), "")
	return !slices.ContainsFunc(strings.Fields(script.AllOutput(printed)), func(word string) bool { return !strings.Contains(screen, word) })
}

// noteDrawnText keeps a judge of the output from proving programs that show their results in another way.
func (j *compareJudge) noteDrawnText() {
	const caveat = "the screens differ in what is drawn and not printed, which this judge does not compare; --judge screen does"
	drew := j.any(func(s *side) bool { return s.drewText || s.machine.Usage().DrewText })
	if j.looks() || !drew || j.older.machine.ScreenHash() == j.newer.machine.ScreenHash() || isAmong(caveatOf(caveat), j.hunter.gaps) {
		return
	}
	older, newer := &j.older.machine.Observe().Frame, &j.newer.machine.Observe().Frame
	same := older.Text() == newer.Text() && older.Pixels == newer.Pixels
	if !same && (j.level == JudgeOutput || !slices.Equal(numbersIn(older.Text()), numbersIn(newer.Text()))) {
		j.caveat = caveat
	}
}

// compareText compares all the text that has been printed, also what has since been overwritten,
// and then what a golden file would hold. How a line ends, and spaces at its end, do not count.
func compareText(older, newer *side) *fault {
	wanted, found := older.output()[older.textFrom:], newer.output()[newer.textFrom:]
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
		if digits, _ := strings.CutPrefix(number, "-"); digits == "" || digits[0] == '.' {
			numbers[i] = number[:len(number)-len(digits)] + "0" + digits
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
	return script.Expect("output match /%s%s%s/", start, strings.ReplaceAll(strings.Join(parts, `\D+`), ".", `\.`), end)
}
