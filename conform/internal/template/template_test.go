package template_test

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/conform/internal/template"
)

func parse(t *testing.T, source string) *template.Template {
	t.Helper()
	parsed, err := template.Parse(source)
	require.NoError(t, err)
	return parsed
}

func everyText(parsed *template.Template) (texts []string) {
	for n := range parsed.Size() {
		texts = append(texts, parsed.Text(parsed.Nth(n)))
	}
	return texts
}

func TestEveryFillingComesOnce(t *testing.T) {
	assert.ElementsMatch(t, []string{"-1\na|\x1b", "0\na|\x1b", "-1\n|\x1b", "0\n|\x1b", "-1\n}|\x1b", "0\n}|\x1b"},
		everyText(parse(t, `{-1..0}\n{a||\}}|\e`)))
	assert.Equal(t, []string{"\x82\n"}, everyText(parse(t, "é\r\n")))

	texts := everyText(parse(t, "{text 2}"))
	slices.Sort(texts)
	assert.Len(t, slices.Compact(texts), 1+95+95*95)
	assert.EqualValues(t, int64(template.MaxSize), parse(t, "{text 1000}{0..999999999999}").Size())
}

func TestBoundaries(t *testing.T) {
	values := slices.Concat(parse(t, "{0..65535}").Boundaries()...)
	assert.Subset(t, values, strings.Fields("0 1 9 10 127 128 255 256 32767 32768 65535"))
	assert.NotContains(t, values, "65536")
	assert.Subset(t, slices.Concat(parse(t, "{text 3}").Boundaries()...), []string{"", "aaa", "aaaa", "$"})
	assert.Contains(t, parse(t, "{0..255} {0..255}").Boundaries(), template.Filling{"255", "1"})
	assert.Less(t, len(parse(t, strings.Repeat("{0..65535} ", 64)).Boundaries()), 2000)
}

func TestNumbersStayInRange(t *testing.T) {
	parsed := parse(t, "{-300..-5} {1000..1000}")
	random := rand.New(rand.NewPCG(1, 2))
	fillings := parsed.Boundaries()
	for range 200 {
		filling := parsed.Random(random, 77)
		fillings = append(fillings, filling, parsed.Vary(random, filling, -1))
		fillings = slices.AppendSeq(fillings, parsed.Simpler(filling))
	}
	for _, filling := range fillings {
		n, err := strconv.Atoi(filling[0])
		require.NoError(t, err)
		require.True(t, n >= -300 && n <= -5 && filling[1] == "1000", filling)
	}
}

func TestBadTemplates(t *testing.T) {
	for source, want := range map[string]string{
		"":                            "empty",
		"{0..9":                       "not closed",
		"{a|{b}}":                     "not closed",
		"a}":                          "no { before",
		"{9..0}":                      "lower number must come first",
		"{0-9}":                       `"{0-9}" is no hole`,
		"{}":                          "no hole",
		"{text 0}":                    "from 1 to 1000",
		"{0..99999999999999999999}":   "12 digits",
		`\q`:                          "backslash",
		`a\`:                          "backslash",
		"€":                           "code page 437",
		strings.Repeat("{a|b}", 65):   "more than 64 holes",
		strings.Repeat("long ", 1000): "the limit is 4096",
	} {
		_, err := template.Parse(source)
		assert.ErrorContains(t, err, want, source)
	}
}

func FuzzTemplate(f *testing.F) {
	f.Add(`{-5..70000}\n{a|b\||}{text 3}\e`)
	f.Fuzz(func(t *testing.T, source string) {
		parsed, err := template.Parse(source)
		if err != nil {
			return
		}
		random := rand.New(rand.NewPCG(1, 2))
		require.NotEmpty(t, parsed.Boundaries())
		parsed.Text(parsed.Nth(min(parsed.Size()-1, 1<<20)))
		filling := parsed.Vary(random, parsed.Random(random, 0), 0)
		for simpler := range parsed.Simpler(filling) {
			require.NotEqual(t, filling, simpler, "shrinking would never end")
		}
	})
}
