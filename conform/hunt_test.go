package conform_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/conform"
	"com86/internal/result"
)

func huntSource(t *testing.T, source string, options conform.SearchOptions) *conform.SearchReport {
	t.Helper()
	subject := subjectOf(t, source)
	report, err := conform.Hunt(t.Context(), subject, options)
	require.NoError(t, err)
	for _, f := range report.Findings {
		assert.Error(t, playSaved(t, f.Script, subject), "the script must fail:\n%s", f.Script.String())
	}
	for _, script := range report.Suite {
		assert.NoError(t, playSaved(t, script, subject), script.String())
	}
	return report
}

func TestHuntProvesASoundProgram(t *testing.T) {
	report := huntSource(t, tally("cmp bp, 9 / jne show / dec bp"), conform.SearchOptions{})
	assert.Equal(t, conform.Proved, report.Verdict, report.Unclosed)
	assert.Len(t, report.Coverage.Missed, 2, "no input reaches the DEC and the JMP")
}

func TestHuntReportsEachFaultOnce(t *testing.T) {
	report := huntSource(t, `
	ask:	xor ax, ax / int 16h
		cmp al, '9' / jbe divide
		cmp al, 'a' / je unset
		cmp al, 'd' / je delay
		cmp al, 'p' / jne ask
		jmp $
	divide:	xor cx, cx / div cx
	delay:	hlt / mov ah, 86h / mov cx, 100 / int 15h / jmp delay
	unset:	cmp byte [4000h], 1 / je ask
		xor ax, ax / int 16h / cmp al, 'b' / jne ask
		db 0Fh, 0FFh`, conform.SearchOptions{})
	found := map[string]string{}
	for _, f := range report.Findings {
		found[string(rune(f.Events[len(f.Events)-1].Key.Char()))] = string(f.Kind)
	}
	assert.Len(t, report.Findings, 5)
	assert.Equal(t, map[string]string{"1": "crash", "a": "sanitizer", "\x00": "hang", "p": "hang", "b": "crash"}, found,
		"the crash at b lies behind a finding of the sanitizer")
}

func TestHuntTellsALongComputationFromAHang(t *testing.T) {
	const compute = "mov dx, 20 / outer: xor cx, cx / loop $ / dec dx / jnz outer"
	options := conform.SearchOptions{Keys: keysOf("+-"), MaxInputs: 300}
	assert.Equal(t, conform.Proved, huntSource(t, tally(compute), options).Verdict)
	if testing.Short() {
		return
	}
	f := onlyFinding(t, huntSource(t, tally("spin: inc ax / inc bx / jmp spin"), options))
	assert.Equal(t, result.Hang, f.Kind)
	assert.Equal(t, `type "+++++"; expect waiting`, bodyOf(f.Script))
}

func TestHuntCountsAllThatFollowsALostWayAsOne(t *testing.T) {
	// It has no exit, and so runs what was typed.
	report := huntSource(t, "mov di, line / mov cx, 2 / ask: mov ah, 8 / int 21h / stosb / loop ask / line:", conform.SearchOptions{MaxInputs: 5000})
	const end = 0x10D
	outside := 0
	for _, f := range report.Findings {
		if f.Stop != nil && f.Stop.At.Offset >= end {
			outside++
		}
	}
	assert.Equal(t, 1, outside)
}

func TestHuntOverflowsALine(t *testing.T) {
	const source = `
		mov di, line
	ask:	mov ah, 8 / int 21h / stosb / cmp al, 13 / jne ask
		jmp after
	line:	times 100 db 0
	after:	ret`
	for _, options := range []conform.SearchOptions{{Keys: keysOf("ab\r"), MaxInputs: 50_000}, {Input: `{text 99}\n`, MaxInputs: 20_000}} {
		report := huntSource(t, source, options)
		require.Equal(t, conform.Found, report.Verdict)
		assert.Regexp(t, `^(sanitize; )?type "a{70}"; type "a{30}b?\\n"; expect`, bodyOf(report.Findings[0].Script), "an a over the RET is a POPA, which runs")
	}
}

func TestTheSuiteCatchesWhatBreaks(t *testing.T) {
	report := huntSource(t, tally("cmp al, '+' / jne quit"), conform.SearchOptions{Suite: true})
	require.NotEmpty(t, report.Suite)
	assert.LessOrEqual(t, len(report.Suite), 3)
	broken := subjectOf(t, tally("inc bp"))
	failures := 0
	for _, script := range report.Suite {
		if playSaved(t, script, broken) != nil {
			failures++
		}
	}
	assert.Positive(t, failures)
}

func TestTheSuiteCoversWhatAFaultReachedFirst(t *testing.T) {
	report := huntSource(t, "xor ax, ax / int 16h / sub al, '1' / mov cl, al / mov ax, 100 / div cl / mov ah, 4Ch / int 21h",
		conform.SearchOptions{Keys: keysOf("12"), Suite: true})
	require.Len(t, report.Suite, 1)
	assert.Contains(t, report.Suite[0].String(), "expect exit 100")
}
