package conform

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"com86/scenario"
)

func printed(text string) (chars []scenario.Char) {
	for _, code := range []byte(text) {
		chars = append(chars, scenario.Char{Code: code})
	}
	return chars
}

func TestNumbersAreReadHoweverTheTextIsCut(t *testing.T) {
	for text, want := range map[string][]string{
		"Sum: 012, and 0":       {"12", "0"},
		"-5 = 3-8":              {"-5", "3", "8"},
		"x-1 ---2 (-007)":       {"1", "2", "-7"},
		"100\r\n1.50 items":     {"100", "1.50"},
		"3.05 0.5 .05 1,005 2.": {"3.05", "0.5", "0.05", "1", "005", "2"},
		"007, 000 and -012":     {"7", "0", "-12"},
		"10-5 x-3 ---4 (-1":     {"10", "5", "3", "4", "-1"},
		"none":                  {},
	} {
		assert.Equal(t, want, numbersIn(text), text)
		whole, _ := new(numberReader).read(printed(text))
		for cut := range len(text) {
			var reader numberReader
			first, _ := reader.read(printed(text[:cut]))
			second, _ := reader.read(printed(text[cut:]))
			assert.Equal(t, string(whole), string(first)+string(second), "%q cut at %d", text, cut)
		}
	}
}

func TestTheCacheDropsItsOldestState(t *testing.T) {
	var c cache[none]
	root := &path[none]{}
	first := root.then(new(stepOf(scenario.Wait(1))))
	second := first.then(new(stepOf(scenario.Wait(2))))
	for _, each := range []*path[none]{root, first, second} {
		c.add(each, &saved{bytes: cacheBytes / 2})
	}
	assert.Nil(t, root.saved)
	assert.NotNil(t, first.saved)
	assert.NotNil(t, second.saved)
	assert.Equal(t, []Step[none]{first.step, second.step}, second.since(root), "so it can be reached again")
}
