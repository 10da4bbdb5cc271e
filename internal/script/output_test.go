package script_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/internal/script"
	"com86/scenario"
)

func TestOutputAsLines(t *testing.T) {
	row := strings.Repeat("x", 80)
	for printed, want := range map[string]string{
		"a\r\nb": "a\nb", "a\nb": "a\nb", "a\n\rb": "a\nb", "a\r\r\nb": "a\nb", "a \t\r\nb ": "a\nb ",
		"a\r\n\r\nb": "a\n\nb", "a\r\n\nb": "a\n\nb", "a\n\r\n\rb": "a\n\nb", "\r\na": "\na",
		"ax\b \bb\a": "ab", "\b\x01\x00\xDB\x1A": "☺ █→",
		// A CR goes back to the start of the screen's row.
		"a\rb\r\n": "b\n", "abc\rx": "xbc", "abc\r": "abc\n", "a\tb\rxy": "xy      b", "a\tb\rx": "x\tb", "abc\r\td": "\td",
		row + "ab\rc": row + "cb", row + "\rc": row + "\nc",
		// After a scroll, nothing is known to be overwritten.
		"Name? Ada\r~Hi": "Name? Ada\nHi", "a\r~\r\nb": "a\nb", "Menu~abc\rx": "Menuxbc",
	} {
		assert.Equal(t, want, newInspectable(printed).printed(), "%q", printed)
	}
}

func TestANSISequencesActButAGoldenFileKeepsThem(t *testing.T) {
	for printed, want := range map[string][2]string{
		"Sum: \x1B[1;33m42\x1B[0m": {"Sum: 42", "Sum: ←[1;33m42←[0m"},
		"working\r\x1B[Kok":        {"ok", "working\n←[Kok"},
		"42\r\x1B[4;1HBye":         {"42\nBye", "42\n←[4;1HBye"},
		"4\x1B[5C2":                {"4 2", "4←[5C2"},
		"42\x1B[2D9":               {"92", "42←[2D9"},
		"4\x1Bx2":                  {"42", "4←x2"},
		"\t\b\x1B[K\bx":            {"      x", "\t←[x"},
	} {
		var chars []scenario.Char
		for _, code := range []byte(printed) {
			chars = append(chars, scenario.Char{Code: code})
		}
		assert.Equal(t, want, [2]string{script.OutputText(chars), script.GoldenOutput(chars)}, "%q", printed)
	}
}

func TestWhatACROverwritesIsGone(t *testing.T) {
	const printed = "7 x 1 = 7\r7 x 2 = 14\r\n"
	assert.ErrorContains(t, play(t, newInspectable(printed), `expect output line "7 x 1 = 7"`), "overwritten after a CR")
	assert.NoError(t, play(t, newInspectable(printed), `expect output line "7 x 2 = 14"`))
}

func TestTheEchoOfInputMeetsNoCheckAlone(t *testing.T) {
	const typed = "Numbers? [3 9 5\r]\n[42\r]\n"
	for check, printed := range map[string]string{
		`"9"`: "9", `match /\b9\b/`: "max 9", `line "42"`: "42\r\n", `"5\n"`: "5\r\n", `"3 9 5\n42"`: "3 9 5\n42", `match /42\s/`: "42 is it",
	} {
		assert.ErrorContains(t, play(t, newInspectable(typed), "expect output "+check), "only in DOS's echo", check)
		assert.NoError(t, play(t, newInspectable(typed+printed), "expect output "+check), check)
	}
	assert.NoError(t, play(t, newInspectable(typed), `expect output line "Numbers? 3 9 5"`), "the prompt is the program's")
	assert.Error(t, play(t, newInspectable(typed), `expect output not "42"`), "a password has to stay off the screen")
}

// Checks remember where they have looked. That must not change any verdict.
func TestAChecksVerdictDoesNotDependOnEarlierChecks(t *testing.T) {
	random := rand.New(rand.NewPCG(20, 1))
	pieces := []string{"a", "b", "ab", " ", "\t", "\r\n", "\r", "\b", "\x82", "~", "[a]", strings.Repeat("-", 39), strings.Repeat("c\r\n", 30)}
	patterns := []string{
		`"ba"`, `"b "`, `"a\nb"`, `line "ab"`, `line "a"`, `"é"`, `match /^b/`, `match /b$/`, `match /\bab\b/`, `match /\Aa/`, `match /b\z/`, `match /a\s+é/`, `match /a.b/`,
	}
	for range 150 {
		var texts []string
		var passed string
		for range 25 {
			texts = append(texts, pieces[random.IntN(len(pieces))]+pieces[random.IntN(len(pieces))])
			check := "expect output " + []string{"", "not "}[random.IntN(2)] + patterns[random.IntN(len(patterns))] + "\n"
			alone := play(t, newInspectable(strings.Join(texts, "")), check)
			passed += "key a\n"
			after := play(t, &typedAt{newRecorder(), texts}, passed+check)
			require.Equal(t, alone == nil, after == nil, "%q\n%s", texts, passed+check)
			if alone == nil {
				passed += check
			}
		}
	}
}

// typedAt prints the next of some texts at each key, and waits.
type typedAt struct {
	*inspectable
	texts []string
}

func (m *typedAt) Send(event scenario.Event) error {
	if event.Kind == scenario.KeyEvent {
		m.print(m.texts[0])
		m.texts = m.texts[1:]
	}
	return nil
}

// The time for a check should not grow with their number.
func BenchmarkOutputChecks(b *testing.B) {
	for _, check := range []string{`"line %d"`, `line "line %d"`, `match /^line %d$/`, `not "error" # %d`, `not match /err.r/ # %d`} {
		for _, count := range []int{2000, 20_000} {
			b.Run(fmt.Sprintf(check, count), func(b *testing.B) {
				var texts, lines []string
				for i := range count {
					texts, lines = append(texts, fmt.Sprint("line ", i, "\r\n")), append(lines, fmt.Sprintf("key a\nexpect output "+check, i))
				}
				for b.Loop() {
					require.NoError(b, play(b, &typedAt{newRecorder(), texts}, strings.Join(lines, "\n")))
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*count), "ns/check")
			})
		}
	}
}
