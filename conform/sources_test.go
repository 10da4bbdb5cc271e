package conform_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/conform"
	"com86/internal/result"
	"com86/scenario"
)

const awaitKey = "xor ax, ax / int 16h / "

// rareValues each set the zero flag for a few values of a source. The key is part of the script that brings one about.
var rareValues = map[string]string{
	"timer ":          "mov al, 0 / out 43h, al / in al, 40h / mov ah, al / in al, 40h / xor ax, 3A7Bh",
	"date 2000-12-1":  "mov ah, 2Ah / int 21h / xor dx, 0C0Dh",
	"date 2038-":      "mov ah, 4 / int 1Ah / xor cx, 2038h",
	"-13":             "mov ah, 2Ah / int 21h / cmp dl, 13 / jne tested / cmp al, 5 / tested:",
	"clock ":          "xor ax, ax / int 1Ah / xor dx, 40000",
	"clock 11":        "mov ah, 2Ch / int 21h / xor cx, 111Eh",
	"date 2038-01-19": "mov ah, 2Ah / int 21h / xor cx, 2038 / xor dx, 0113h / or cx, dx",
	"shift 1000":      "mov ah, 12h / int 16h / xor ax, 1000h",
	"shift 45":        "mov ah, 2 / int 16h / xor al, 45h",
	"shift 0B":        "push ds / xor ax, ax / mov ds, ax / mov al, [417h] / pop ds / xor al, 0Bh",
	"move 104 ":       "mov ax, 3 / int 33h / or cx, bx / xor cx, 104",
}

func TestEveryValueOfASourceIsTried(t *testing.T) {
	for want, test := range rareValues {
		t.Run(want, func(t *testing.T) {
			options := conform.SearchOptions{Allow: []result.Kind{result.Sanitizer}}
			crashes := awaitKey + test + " / jnz fine / xor cx, cx / div cx / fine: ret"
			assert.Contains(t, onlyFinding(t, huntSource(t, crashes, options)).Script.String(), want)
			differs := awaitKey + test + " / jnz fine / mov ax, 0E21h / int 10h / fine: ret"
			assert.Contains(t, onlyFinding(t, compareSources(t, awaitKey+"ret", differs, conform.SearchOptions{})).Script.String(), want)
		})
	}
}

func TestArgumentsAreSampledUnlessGiven(t *testing.T) {
	const prints = "cmp byte [80h], 0 / je quit / mov al, [%s] / int 29h / quit: ret"
	older, newer := fmt.Sprintf(prints, "82h"), fmt.Sprintf(prints, "81h")
	assert.Equal(t, []string{"a"}, onlyFinding(t, compareSources(t, older, newer, conform.SearchOptions{})).Args)

	const parses = "mov si, 82h / xor bx, bx / digit: lodsb / sub al, '0' / cmp al, 9 / ja done / cbw / xchg ax, bx / mov cx, 10 / mul cx / add bx, ax / jmp digit / " +
		"done: cmp bx, 1000 / %s quit / mov al, 'B' / int 29h / quit: ret"
	assert.Equal(t, []string{"1000"}, onlyFinding(t, pair{parses, "jb", "jbe"}.compare(t, conform.SearchOptions{})).Args)

	given := subjectOf(t, older)
	given.Args = []string{"x"}
	report, err := conform.Compare(t.Context(), given, given, conform.SearchOptions{})
	require.NoError(t, err)
	assert.Equal(t, conform.Proved, report.Verdict)
	assert.Contains(t, report.Given[0], "the arguments x")
}

func TestTwoKeysAreHeldTogether(t *testing.T) {
	const shows = `mov ax, 0B800h / mov es, ax / mov ax, 2509h / mov dx, hook / int 21h
	again:	hlt / mov al, [down] / and al, [down+1] / and al, %s / mov [es:0], al / jmp again
	hook:	push ax / in al, 60h / shl al, 1 / sbb ah, ah / not ah
		cmp al, 4Bh*2 / jne up / mov [cs:down], ah
	up:	cmp al, 48h*2 / jne done / mov [cs:down+1], ah
	done:	mov al, 20h / out 20h, al / pop ax / iret
	down:	db 0, 0`
	f := onlyFinding(t, compareSources(t, fmt.Sprintf(shows, "'X'"), fmt.Sprintf(shows, "0"), conform.SearchOptions{}))
	assert.Contains(t, bodyOf(f.Script), "hold Up; hold Left")
}

func TestASourceThatDoesNotFitTheBudgetIsNoProof(t *testing.T) {
	report := huntSource(t, awaitKey+"in al, 40h / ret", conform.SearchOptions{MaxInputs: 10_000})
	assert.Equal(t, conform.Undecided, report.Verdict)
	assert.Contains(t, report.Unclosed[0], "every count of the timer")
}

func TestEveryEffectIsCompared(t *testing.T) {
	for want, c := range map[string]struct{ source, older, newer string }{
		"sound card":     {"mov dx, 330h / mov al, %s / out dx, al", "60", "31"},
		"serial port":    {"mov dx, 3F8h / mov al, %s / out dx, al", "1", "2"},
		"standard error": {"mov ah, 40h / mov bx, %s / mov cx, 1 / mov dx, 100h / int 21h", "1", "2"},
		"printer":        {"mov ah, 40h / mov bx, 4 / mov cx, %s / mov dx, 100h / int 21h", "1", "2"},
		"cursor's shape": {"mov ah, 1 / mov cx, %s / int 10h", "0007h", "0607h"},
		"font": {"mov ax, 1100h / mov bx, 1000h / mov cx, 1 / mov dx, 'A' / mov bp, glyph / int 10h / mov al, 'A' / int 29h / " +
			awaitKey + "ret / glyph: times 16 db %s", "3Ch", "18h"},
		"set the time":    {"mov ah, 1 / xor cx, cx / mov dx, %s / int 1Ah", "5", "6"},
		"pointer's shape": {"mov ax, 0Fh / mov cx, %s / mov dx, 16 / int 33h", "8", "4"},
		"crashes":         {"mov ax, 251Ch / mov dx, hook / int 21h / mov dx, 20h / mov ax, 3100h / int 21h / hook: %s / iret", "nop", "cli / hlt"},
	} {
		older, newer := fmt.Sprintf(c.source, c.older)+" / ret", fmt.Sprintf(c.source, c.newer)+" / ret"
		options := conform.SearchOptions{Keys: keysOf("a")}
		assert.Contains(t, onlyFinding(t, compareSources(t, older, newer, options)).Reason, want)
		assert.Equal(t, conform.Proved, compareSources(t, older, older+" / nop", options).Verdict, want)
	}
}

func TestAJudgeWithNothingToCompareProvesNothing(t *testing.T) {
	const draws = "mov ax, 0900h+'%c' / mov bx, 7 / mov cx, 5 / int 10h / ret"
	for _, judge := range []string{conform.JudgeOutput, conform.JudgeNumbers} {
		report := compareSources(t, fmt.Sprintf(draws, '1'), fmt.Sprintf(draws, '2'), conform.SearchOptions{Judge: judge})
		assert.Equal(t, conform.Undecided, report.Verdict)
		assert.Contains(t, report.Unclosed[0], "--judge screen")
	}
	report := compareSources(t, "mov dx, 388h / out dx, al / ret", "ret", conform.SearchOptions{Judge: conform.JudgeScreen})
	assert.Equal(t, []string{"there was nothing to compare: neither program changes the screen"}, report.Unclosed)
}

// die models a program that shows a digit at its start and after each space.
type die struct {
	throw func(conform.Sources) int
	first func(conform.Sources) int
}

func (d die) Start() int {
	return d.StartFor(conform.Sources{Date: time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)})
}

func (d die) StartFor(sources conform.Sources) int {
	if d.first == nil {
		return 0
	}
	return d.first(sources)
}

func (die) Screen(n int, f *scenario.Frame) { f.Print(0, 0, fmt.Sprint(n), 0x07) }

func (d die) Steps(int) []conform.Step[int] {
	step := conform.OnKey(scenario.KeyFor(' '), 0).AsMove(1)
	step.NextFor = d.throw
	return []conform.Step[int]{step}
}

// dieProgram runs one piece of code at its start and another at each space. Each leaves the digit in AL.
func dieProgram(t *testing.T, first, throw string) conform.Program {
	return subjectOf(t, `mov ax, 3 / int 10h / mov ax, 0B800h / mov es, ax / `+first+`
	show:	add al, '0' / mov [es:0], al
	ask:	xor bx, bx / xor cx, cx / xor dx, dx / `+awaitKey+`cmp al, ' ' / jne ask / `+throw+` / jmp show`).Program
}

func verifyDie(t *testing.T, program conform.Program, model conform.Model[int], skip conform.Skip) *conform.Finding {
	t.Helper()
	verified, err := conform.Verify(t.Context(), program, model, conform.VerifyOptions{Skip: skip, Machines: []scenario.Setup{}})
	require.NoError(t, err)
	if verified.Failure != nil {
		assert.Error(t, playSaved(t, verified.Failure.Script, conform.Subject{Program: program}), verified.Failure.Script.String())
	}
	return verified.Failure
}

func TestVerifyVariesWhatTheModelIgnores(t *testing.T) {
	for want, test := range rareValues {
		t.Run(want, func(t *testing.T) {
			program := dieProgram(t, "mov al, 0", test+" / mov al, 0 / jnz show / inc ax")
			failure := verifyDie(t, program, die{}, conform.Skip{})
			require.NotNil(t, failure)
			assert.Contains(t, failure.Script.String(), want)
			if !strings.HasPrefix(want, "clock") && want != "move 104 " { // Skip.Time has the one, and a click may meet the other
				assert.Nil(t, verifyDie(t, program, die{}, conform.Skip{Sources: true}))
			}
		})
	}
}

func TestAModelDrawsFromAnySource(t *testing.T) {
	for name, c := range map[string]struct {
		code  string
		value func(conform.Sources) int
	}{
		"timer":   {"in al, 40h / mov ah, al / in al, 40h / mov al, ah", func(s conform.Sources) int { return int(s.Timer) }},
		"date":    {"mov ah, 2Ah / int 21h / mov al, dl / dec ax", func(s conform.Sources) int { return s.Date.Day() - 1 }},
		"shift":   {"mov ah, 2 / int 16h / and al, 3", func(s conform.Sources) int { return int(s.Shift) }},
		"pointer": {"mov ax, 3 / int 33h / mov al, cl / mov cl, 3 / shr al, cl", func(s conform.Sources) int { return s.X / 8 }},
	} {
		t.Run(name, func(t *testing.T) {
			model := die{throw: func(s conform.Sources) int { return c.value(s) & 3 }}
			right, wrong := c.code+" / and al, 3", c.code+" / and al, 3 / cmp al, 2 / jne show / inc ax"
			assert.Nil(t, verifyDie(t, dieProgram(t, "mov al, 0", right), model, conform.Skip{}))
			assert.NotNil(t, verifyDie(t, dieProgram(t, "mov al, 0", wrong), model, conform.Skip{}))
		})
	}
	model := die{first: func(s conform.Sources) int { return s.Date.Year() % 4 }}
	assert.Nil(t, verifyDie(t, dieProgram(t, "mov ah, 2Ah / int 21h / xchg ax, cx / and al, 3", "mov al, 0"), model, conform.Skip{}))
	assert.NotNil(t, verifyDie(t, dieProgram(t, "mov ah, 2Ah / int 21h / xchg ax, cx / and al, 1", "mov al, 0"), model, conform.Skip{}))
}
