package conform_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/conform"
	"com86/scenario"
)

func compareSources(t *testing.T, older, newer string, options conform.SearchOptions) *conform.SearchReport {
	t.Helper()
	oldSubject, newSubject := subjectOf(t, older), subjectOf(t, newer)
	report, err := conform.Compare(t.Context(), oldSubject, newSubject, options)
	require.NoError(t, err)
	for _, f := range report.Findings {
		assert.NoError(t, playSaved(t, f.Script, oldSubject), "the script must pass on the old program:\n%s", f.Script.String())
		assert.Error(t, playSaved(t, f.Script, newSubject), "the script must fail on the new program:\n%s", f.Script.String())
	}
	return report
}

func onlyFinding(t *testing.T, report *conform.SearchReport) *conform.Finding {
	t.Helper()
	require.Equal(t, conform.Found, report.Verdict, report.Unclosed)
	require.Len(t, report.Findings, 1)
	return report.Findings[0]
}

func TestCompareProvesOtherCodeTheSame(t *testing.T) {
	report := compareSources(t, tally(""), tally("push ax / mov cx, 20000 / loop $ / pop ax"), conform.SearchOptions{})
	assert.Equal(t, conform.Proved, report.Verdict, report.Unclosed)
	assert.Contains(t, report.Tried[0], "every key")
	assert.Empty(t, report.Coverage.Missed)
}

const pause = "mov ah, 86h / mov cx, 30 / xor dx, dx / int 15h"

func TestCompareJudgesAllThatCanBeNoticed(t *testing.T) {
	const print = "mov ah, 2 / mov dl, 'x' / int 21h / mov ah, 2 / xor bx, bx / xor dx, dx / int 10h"
	for _, c := range []struct{ older, newer, check string }{
		{"", "inc bp", `expect at 0 0 "5"`},
		{"", "add byte [es:3], 10h", "expect color 1 0 07"},
		{"", "mov al, 3 / out 61h, al", "expect tones none"},
		{"", "mov ax, 0E07h / int 10h", "expect bells 0"},
		{"", "mov ax, 4 / xor cx, cx / xor dx, dx / int 33h", "expect pointer at 320 100"},
		{"", "mov ax, 1000h / mov bx, 0107h / int 10h", "expect effect colours none"},
		{"", "mov ah, 1 / xor cx, cx / xor dx, dx / int 1Ah", "expect effect clock none"},
		{"", "ret", "expect waiting"},
		{"ret", "mov ax, 4C01h / int 21h", "expect exit 0"},
		{"", pause, "expect elapsed 17"},
		{pause, "", "expect elapsed 18 to 70"},
		{"", print, `expect output not line "x"`},
		{"", "xor cx, cx / div cx", "expect waiting"},
	} {
		f := onlyFinding(t, compareSources(t, tally(c.older), tally(c.newer), conform.SearchOptions{Keys: keysOf("a+\x1b")}))
		assert.Equal(t, `type "+++++"; `+c.check, bodyOf(f.Script), c.newer)
	}
}

func TestCompareWorksOutTheInputs(t *testing.T) {
	const quit = "quit: ret"
	const keyLoop = "ask: xor ax, ax / int 16h / "
	const mouseLoop = "ask: mov ax, 5 / xor bx, bx / int 33h / "
	const pollLoop = "ask: mov ah, 1 / int 16h / jz idle / xor ax, ax / int 16h / idle: "
	for want, c := range map[string]struct{ loop, extra string }{
		"key Alt+F7":                 {keyLoop, "cmp ax, 6E00h / je quit"},
		"key é":                      {keyLoop, "cmp al, 82h / je quit"},
		`queue 1; type "1"`:          {keyLoop, "mov ah, 1 / int 16h / jnz quit"},
		`clock 65536; type "1"`:      {keyLoop, "xor ax, ax / int 1Ah / test cx, cx / jnz quit"},
		`clock 4; type "1"`:          {keyLoop, "xor ax, ax / mov es, ax / cmp word [es:46Ch], 4 / je quit"},
		`clock 852065; type "1"`:     {keyLoop, "mov ah, 2Ch / int 21h / cmp ch, 13 / je quit"},
		`queue 1; shift 20`:          {keyLoop, "mov ah, 2 / int 16h / test al, 20h / jnz quit"},
		"click 71 0":                 {mouseLoop, "dec bx / js ask / cmp cx, 568 / je quit"},
		"queue click 0 0; click 0 0": {mouseLoop, "cmp bx, 2 / je quit"},
		"wait ":                      {pollLoop, "xor ax, ax / mov es, ax / cmp word [es:46Ch], 12 / je quit"},
		"click right 3 0": {"mov ax, 0Ch / mov cx, 8 / mov dx, handler / int 33h / jmp ask / handler: mov [80h], cx / retf / " + pollLoop,
			"cmp word [80h], 24 / je quit"},
		`click pixel 7 7`: {mouseLoop, "dec bx / js ask / test cl, 7 / jnz quit"},
	} {
		report := compareSources(t, c.loop+"jmp ask", c.loop+c.extra+" / jmp ask / "+quit, conform.SearchOptions{})
		assert.Contains(t, bodyOf(onlyFinding(t, report).Script), want)
	}
}

func TestCompareJudgesFiles(t *testing.T) {
	writing := func(name, text string) string {
		return "xor ax, ax / int 16h / mov ah, 3Ch / xor cx, cx / mov dx, name / int 21h / xchg ax, bx / " +
			"mov ah, 40h / mov cl, 3 / mov dx, text / int 21h / ret / name: db '" + name + "', 0 / text: db '" + text + "'"
	}
	options := conform.SearchOptions{Judge: conform.JudgeOutput, Keys: keysOf("a")}
	older := writing("B.TXT", "one")
	assert.Equal(t, conform.Proved, compareSources(t, older, "nop / "+writing("b.txt", "one"), options).Verdict)
	for want, newer := range map[string]string{
		`B.TXT from offset 2: wanted "e", found "c"`: writing("B.TXT", "once"),
		"the new program leaves A.TXT":               writing("A.TXT", "one"),
		"the old program leaves B.TXT":               writing("NUL", "one"),
	} {
		assert.Contains(t, onlyFinding(t, compareSources(t, older, newer, options)).Reason, want)
	}
}

func TestCompareTriesTheClockAtTheStart(t *testing.T) {
	report := compareSources(t, "ret", "xor ax, ax / int 1Ah / mov al, cl / mov ah, 4Ch / int 21h", conform.SearchOptions{})
	assert.Equal(t, "clock 65536; expect exit 0", bodyOf(onlyFinding(t, report).Script))
}

// State that no clean program can see is left out of the key. These programs see it.
func TestCompareKeepsStateThatAProgramCanSee(t *testing.T) {
	const ask = "ask: mov ah, 0 / int 16h / "
	for name, source := range map[string]string{
		"popped stack": "push ax / pop ax / jmp first / ask: mov bp, sp / cmp byte [bp-20], 'b' / je quit / " +
			"first: xor ax, ax / int 16h / mov cx, 10 / fill: push ax / loop fill / add sp, 20 / xor ax, ax / xor bp, bp / int 16h / jmp ask / quit: ret",
		"AL in a timer's handler": "mov ax, 251Ch / mov dx, tick / int 21h / " + ask + "jmp ask / " +
			"tick: cmp al, 'b' / jne back / mov ax, 0E07h / int 10h / back: iret",
	} {
		report := compareSources(t, ask+"jmp ask", source, conform.SearchOptions{Keys: keysOf("ab")})
		assert.Equal(t, conform.Found, report.Verdict, name)
	}
}

func TestCompareKeepsTheKeyFlagsOfAProgramThatReadsThem(t *testing.T) {
	const ask = "ask: xor ax, ax / int 16h / "
	// The flag is read two keys after it was set, and no key in between leaves a trace.
	const reads = "cmp al, 'a' / jne ask / xor ax, ax / int 16h / cmp al, 'b' / jne ask / " +
		"mov ah, 1 / int 16h / jnz ask / mov ah, 2 / int 16h / test al, 80h / jz ask / ret"
	insert, err := scenario.ParseKey("GreyIns")
	require.NoError(t, err)
	options := conform.SearchOptions{Keys: append(keysOf("ab"), insert)}
	f := onlyFinding(t, compareSources(t, ask+"jmp ask", ask+reads, options))
	assert.Contains(t, bodyOf(f.Script), `key GreyIns; type "ab"`)

	const looks = "xor ax, ax / mov es, ax / cmp byte [es:417h], 0 / cmp ax, ax / "
	assert.Equal(t, 1, compareSources(t, ask+"jmp ask", ask+"jmp ask", options).States)
	assert.Greater(t, compareSources(t, ask+"jmp ask", ask+looks+"jmp ask", options).States,
		compareSources(t, ask+"jmp ask", ask+looks+"jmp ask", conform.SearchOptions{Keys: keysOf("ab")}).States)
}

func TestCompareIsUndecidedWhereItCannotSee(t *testing.T) {
	for want, extra := range map[string]string{
		"both programs stop: unsupported": "mov ax, 0DEADh / int 13h",
		"the register SI":                 "inc si",
		"the variable at offset 0080":     "inc word [80h]",
		"the depth of the stack":          "push bp",
	} {
		source := tally(extra)
		report := compareSources(t, source, source, conform.SearchOptions{Keys: keysOf("+"), MaxInputs: 3000})
		assert.Equal(t, conform.Undecided, report.Verdict)
		assert.LessOrEqual(t, report.Inputs, 3000)
		if assert.Len(t, report.Unclosed, 1) {
			assert.Contains(t, report.Unclosed[0], want)
		}
	}
}

func TestCompareGoesDeep(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes a few seconds")
	}
	const password = "thirty keys deep, and no fewer"
	f := onlyFinding(t, compareSources(t, lock(password, ""), lock(password, "ret"), conform.SearchOptions{Keys: keysOf("abcdefghijklmnopqrstuvwxyz ,"), MaxInputs: 400_000}))
	assert.Equal(t, `type "`+password+`"; expect waiting`, bodyOf(f.Script))
}

func printing(text string) string {
	return "xor ax, ax / int 16h / mov ah, 9 / mov dx, text / int 21h / ret / text: db `" + text + "$`"
}

func TestJudges(t *testing.T) {
	for _, c := range []struct {
		older, newer         string
		all, output, numbers bool // whether each finds them the same
	}{
		{`Sum: 12\r\n`, `Sum: 12\n`, true, true, true},
		{`Sum: 12\r\n`, `Sum: 12  \r\n`, true, true, true},
		{`Sum: 12\r\n`, `Sum: 12`, false, false, true},
		{`Sum: 12`, `Total-012.`, false, false, true},
		{`Sum: 12`, `Sum: -12`, false, false, false},
		{`Sum: 12`, `Sum: 120`, false, false, false},
		{`Sum: 12`, `Sum: 1 2`, false, false, false},
		{`1 2 1`, `1 2 1 2`, false, false, false},
		{`007 008`, `007 009`, false, false, false},
		{`none`, `0`, false, false, false},
	} {
		for judge, same := range map[string]bool{conform.JudgeAll: c.all, conform.JudgeOutput: c.output, conform.JudgeNumbers: c.numbers} {
			report := compareSources(t, printing(c.older), printing(c.newer), conform.SearchOptions{Judge: judge, Input: "a"})
			assert.Equal(t, same, report.Verdict == conform.Proved, "%s: %s against %s", judge, c.older, c.newer)
		}
	}
}

func TestTextThatReadsTheSameMayYetDiffer(t *testing.T) {
	echo := func(extra string) string {
		return "ask: xor ax, ax / int 16h / mov dl, al / cmp al, ' ' / " + extra + " / mov ah, 2 / int 21h / " +
			"xor cx, cx / mov es, cx / mov [es:450h], cx / mov ax, 600h / mov bh, 7 / mov dx, 184Fh / int 10h / jmp ask" // the same screen, on the same line
	}
	report := compareSources(t, echo("nop"), echo("je ask"), conform.SearchOptions{Judge: conform.JudgeOutput, Keys: keysOf("a ")})
	assert.Contains(t, bodyOf(onlyFinding(t, report).Script), `type " a"`)
}

// sumOfTwo reads two numbers, and prints a star if something holds of SI and BX.
func sumOfTwo(test string) string {
	return `
		call read / mov si, bx / call read
		` + test + `
		mov ah, 2 / mov dl, '*' / int 21h
	done:	ret
	read:	xor bx, bx
	digit:	mov ah, 8 / int 21h / cmp al, 13 / je done
		and ax, 15 / xchg ax, bx / mov cx, 10 / mul cx / add bx, ax / jmp digit`
}

func TestTemplatesFindTheSmallestNumbers(t *testing.T) {
	for test, want := range map[string]string{
		"add bx, si / jnc done":                       `type "1\n"; type "65535\n"`,
		"cmp bx, 4711 / jb done":                      `type "0\n"; type "4711\n"`,
		"cmp si, 31337 / jne done":                    `type "31337\n"; type "0\n"`,
		"cmp si, bx / jne done / cmp si, 5 / jb done": `type "5\n"; type "5\n"`,
	} {
		report := compareSources(t, sumOfTwo("ret"), sumOfTwo(test), conform.SearchOptions{Input: `{0..65535}\n{0..65535}\n`})
		assert.Contains(t, bodyOf(onlyFinding(t, report).Script), want)
	}
}

func TestATemplateIsProvedOnlyIfAllOfItWasTyped(t *testing.T) {
	older, newer := sumOfTwo("ret"), sumOfTwo("add bx, si / jnc done")
	report := compareSources(t, older, newer, conform.SearchOptions{Input: `{0..40}\n{0..40}\n`})
	assert.Equal(t, conform.Proved, report.Verdict)
	assert.Contains(t, report.Tried[0], "every value of the template (1,681)")
	for _, budget := range []int{1, 500, 7500} {
		report = compareSources(t, older, newer, conform.SearchOptions{Input: `{0..40}\n{0..40}\n`, MaxInputs: budget})
		assert.Equal(t, conform.Undecided, report.Verdict)
		assert.LessOrEqual(t, report.Inputs, budget)
	}
}

func TestCompareLooksAtTheColoursThatBothHaveChanged(t *testing.T) {
	recolouring := func(colour string) conform.Subject {
		return subjectOf(t, "mov ax, 1000h / mov bl, 7 / mov bh, "+colour+" / int 10h / ret")
	}
	same, err := conform.Compare(t.Context(), recolouring("1"), recolouring("1"), conform.SearchOptions{})
	require.NoError(t, err)
	assert.Equal(t, conform.Proved, same.Verdict)
	other, err := conform.Compare(t.Context(), recolouring("1"), recolouring("2"), conform.SearchOptions{})
	require.NoError(t, err)
	assert.Contains(t, onlyFinding(t, other).Reason, "wanted 7=00002A, found 7=002A00")
}

func TestATemplateThatNoRunGetsThroughProvesNothing(t *testing.T) {
	const line = "ask: mov ah, 1 / int 21h / cmp al, 13 / jne ask / ret"
	assert.Equal(t, conform.Proved, compareSources(t, line, line, conform.SearchOptions{Input: `{0..9}\n`}).Verdict)
	report := compareSources(t, line, line, conform.SearchOptions{Input: `{0..9}`})
	assert.Equal(t, conform.Undecided, report.Verdict)
	assert.Contains(t, strings.Join(report.Unclosed, "\n"), "no run ends")
}
