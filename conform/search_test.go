package conform_test

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/conform"
	"com86/emu"
	"com86/internal/result"
	"com86/internal/run"
	"com86/internal/testkit"
	"com86/scenario"
)

// subjectOf assembles a program whose lines may also be parted by " / ".
func subjectOf(t *testing.T, source string) conform.Subject {
	t.Helper()
	image := testkit.COM(t, strings.ReplaceAll(source, " / ", "\n"))
	return conform.Subject{Program: conform.Program{Name: "TEST.COM", Image: image}}
}

func keysOf(chars string) (keys []scenario.Key) {
	for _, char := range []byte(chars) {
		keys = append(keys, scenario.KeyFor(char))
	}
	return keys
}

// playSaved saves a script with its golden files, and runs it on a program.
func playSaved(t *testing.T, found result.Script, subject conform.Subject) error {
	t.Helper()
	folder := t.TempDir()
	for name, data := range found.Golden {
		testkit.WriteFile(t, folder, name, data)
	}
	loader := run.Loader{Base: subject}
	parsed, spec, err := loader.Script(testkit.WriteFile(t, folder, found.Name, []byte(found.String())))
	require.NoError(t, err, found)
	spec.Setup = parsed.Setup
	played, err := spec.Play(t.Context(), parsed, run.PlayOptions{Machine: emu.Options{MaxSteps: 50_000_000}})
	require.NoError(t, err)
	for _, failure := range played.Findings {
		return failure
	}
	return nil
}

// bodyOf is a script without its first line, on one line.
func bodyOf(script result.Script) string {
	lines := strings.Split(strings.TrimSpace(script.String()), "\n")
	return strings.Join(lines[1:], "; ")
}

// tally shows a digit that + raises modulo 8, and ends on Esc. It runs extra code at 5.
func tally(extra string) string {
	return `
		mov ax, 0B800h / mov es, ax / xor bp, bp
	show:	lea ax, [bp+0730h] / mov [es:0], ax
	ask:	xor ax, ax / int 16h
		cmp al, 27 / je quit
		cmp al, '+' / jne ask
		inc bp / and bp, 7
		cmp bp, 5 / jne show
		` + extra + `
		jmp show
	quit:	mov ax, 4C00h / int 21h`
}

func TestSearchOptionsAreChecked(t *testing.T) {
	subject := subjectOf(t, "ret")
	for want, options := range map[string]conform.SearchOptions{
		"unknown judge":      {Judge: "loose"},
		"bad template":       {Input: "{1..}"},
		"cannot go with":     {Input: "a", Keys: keysOf("a")},
		"inputs is negative": {MaxInputs: -1},
	} {
		_, err := conform.Hunt(t.Context(), subject, options)
		assert.ErrorContains(t, err, want)
	}
}

func TestAnInterruptedSearchHasNoVerdict(t *testing.T) {
	subject := subjectOf(t, tally(""))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := conform.Compare(ctx, subject, subject, conform.SearchOptions{Progress: func(int, int) { cancel() }})
	assert.ErrorIs(t, err, context.Canceled)
}

func TestSearchesGiveOneResultOnAnyNumberOfWorkers(t *testing.T) {
	subject := subjectOf(t, lock("DEEPSECRET", "xor cx, cx / div cx"))
	other := subjectOf(t, lock("DEEPSECRET", "ret"))
	for name, search := range map[string]func(workers int) (*conform.SearchReport, error){
		"keys": func(workers int) (*conform.SearchReport, error) {
			return conform.Hunt(t.Context(), subject, conform.SearchOptions{Workers: workers, Keys: keysOf("CDEPRST"), MaxInputs: 30_000, Suite: true})
		},
		"template": func(workers int) (*conform.SearchReport, error) {
			return conform.Compare(t.Context(), other, subject, conform.SearchOptions{Workers: workers, Input: "{text 12}", MaxInputs: 20_000})
		},
	} {
		first, err := search(1)
		require.NoError(t, err)
		second, err := search(5)
		require.NoError(t, err)
		assert.Equal(t, first, second, name)
	}
}

// lock runs some code once a password has been typed. It counts and sums the
// keys, so that its states never close, and each letter runs the same code.
func lock(password, opened string) string {
	return `
	again:	mov si, password
	ask:	xor ax, ax / int 16h
		inc word [count] / add [sum], ax
		cmp al, [si] / jne again
		inc si / cmp si, count / jne ask
		` + opened + `
		jmp again
	password: db "` + password + `"
	count:	dw 0
	sum:	dw 0`
}
