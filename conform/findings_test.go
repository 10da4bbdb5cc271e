package conform

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/emu"
	"com86/internal/result"
	"com86/internal/run"
	"com86/internal/script"
	"com86/internal/testkit"
)

func subject(t *testing.T, source string) run.Spec {
	return run.Spec{Program: run.Program{Name: "P.COM", Image: testkit.COM(t, strings.ReplaceAll(source, "|", "\n"))}}
}

// lock waits for a, b and c in a row, and then does something.
func lock(then string) string {
	return `start: xor si, si | next: xor ax, ax | int 16h | cmp al, [code+si] | jne start | inc si | cmp si, 3 | jb next
		` + then + ` | jmp start | code: db "abc"`
}

func keys(chars string) SearchOptions {
	parsed, _ := script.ParseKeys(chars)
	return SearchOptions{Keys: parsed}
}

// played reports whether a script that the search has written passes on a program.
func played(t *testing.T, written result.Script, spec run.Spec) bool {
	parsed, err := script.Open(written)
	require.NoError(t, err)
	spec.Setup = parsed.Setup
	outcome, err := spec.Play(t.Context(), parsed, run.PlayOptions{Machine: emu.Options{MaxSteps: 1e6}})
	require.NoError(t, err)
	return outcome.Status == result.Passed
}

func TestEachKindOfFaultIsFoundByItsShortestInput(t *testing.T) {
	for then, kind := range map[string]result.Kind{
		"mov bl, 0 | div bl": result.Crash, "jmp $": result.Hang, "cmp byte [3000h], 0 | je start": result.Sanitizer,
	} {
		faulty := subject(t, lock(then))
		found, err := hunt(t.Context(), keys("x c b a"), faulty)
		require.NoError(t, err)
		assert.Equal(t, result.Found, found.Verdict)
		require.Len(t, found.Findings, 1, then)
		f := found.Findings[0]
		assert.Equal(t, kind, f.Kind)
		assert.Contains(t, f.Script.Lines, `type "abc"`)
		assert.False(t, played(t, f.Script, faulty), "%v", f.Script)
		assert.True(t, played(t, f.Script, subject(t, lock("nop"))) || kind == result.Hang, "%v", f.Script)
	}
}

func TestOnlyAClosedSearchProves(t *testing.T) {
	options := keys("a b c")
	options.MaxInputs = 3000
	for then, want := range map[string]result.Verdict{"nop": result.Proved, "inc di": result.Undecided, "mov ah, 2 | int 13h": result.Undecided} {
		found, err := hunt(t.Context(), options, subject(t, lock(then)))
		require.NoError(t, err)
		assert.Equal(t, want, found.Verdict, then)
		assert.Equal(t, want == result.Proved, len(found.Unclosed) == 0, then)
	}
}

func TestEachJudgeSeesItsOwnDifferences(t *testing.T) {
	prints := func(text string) run.Spec {
		return subject(t, `xor ax, ax | int 16h | mov dx, text | mov ah, 9 | int 21h | ret | text: db `+text+`, "$"`)
	}
	older := prints(`"a 1", 13, 10, "b 2"`)
	for text, judges := range map[string][]string{
		`"a 1  ", 13, 10, "b 2"`:  nil,
		`"a 1", 10, "b 2"`:        nil,
		`"a 1", 13, 10, "b 2", 7`: {JudgeAll},
		`"A 01", 13, 10, "b 2"`:   {JudgeAll, JudgeOutput},
		`"a 1", 13, "b 2"`:        {JudgeAll, JudgeOutput, JudgeNumbers},
		`"a -1", 13, 10, "b 2"`:   {JudgeAll, JudgeOutput, JudgeNumbers},
	} {
		for _, judge := range []string{JudgeAll, JudgeOutput, JudgeNumbers} {
			options, newer := keys("a"), prints(text)
			options.Judge = judge
			found, err := hunt(t.Context(), options, older, newer)
			require.NoError(t, err)
			require.Equal(t, slices.Contains(judges, judge), found.Verdict == result.Found, "%s by %s", text, judge)
			for _, f := range found.Findings {
				assert.True(t, played(t, f.Script, older), "%v", f.Script)
				assert.False(t, played(t, f.Script, newer), "%v", f.Script)
			}
		}
	}
}

func TestATemplateIsShrunkToItsSmallestFailingValue(t *testing.T) {
	const sum = `xor bx, bx | next: xor ax, ax | int 16h | sub al, '0' | jb done | cbw | xchg ax, bx | mov cl, 10 | mul cl | add bx, ax | jmp next
		done: mov ax, bx | mov cl, 1 | div cl | ret`
	found, err := hunt(t.Context(), SearchOptions{Input: `{0..999}\n`}, subject(t, sum))
	require.NoError(t, err)
	require.Len(t, found.Findings, 1)
	assert.Contains(t, found.Findings[0].Script.Lines, `type "256\n"`)
}

func TestTheGuidedSearchGoesDeeperThanBreadthCould(t *testing.T) {
	source := strings.NewReplacer(`"abc"`, `"abcabcbacbca"`, "si, 3", "si, 12", "next: ", "next: inc di | ").Replace(lock("mov bl, 0 | div bl"))
	options := keys("a-z")
	options.MaxInputs = 40_000
	var results []*result.Search
	for _, options.Workers = range []int{1, 3} {
		found, err := hunt(t.Context(), options, subject(t, source))
		require.NoError(t, err)
		require.Len(t, found.Findings, 1)
		results = append(results, found)
	}
	assert.Contains(t, results[0].Findings[0].Script.Lines, `type "abcabcbacbca"`)
	assert.Equal(t, results[0], results[1], "on any number of workers")
}

func TestASuitePassesAndCatchesAChange(t *testing.T) {
	options, sound := keys("a b c"), subject(t, lock("mov al, 'y' | int 29h | ret"))
	options.Suite = true
	found, err := hunt(t.Context(), options, sound)
	require.NoError(t, err)
	changed := subject(t, lock("mov al, 'n' | int 29h | ret"))
	assert.False(t, slices.ContainsFunc(found.Suite, func(s result.Script) bool { return !played(t, s, sound) }))
	assert.True(t, slices.ContainsFunc(found.Suite, func(s result.Script) bool { return !played(t, s, changed) }))
}
